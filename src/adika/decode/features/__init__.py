"""The decoder's features. registry.py lists them."""
