"""A model in one file."""
