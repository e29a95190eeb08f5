"""A module for each file format, which reads it and writes it. registry.py lists them."""
