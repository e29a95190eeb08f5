"""The one translator: raw text or a document in, and the same out."""
