"""A translator's daily work with a model: terms, corrections, markup, confidence and a server."""
