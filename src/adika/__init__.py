"""Word alignment, decipherment and phrase-based translation.

The public interface is the `adika` command and the workflow's config. Every module here is private.
"""
