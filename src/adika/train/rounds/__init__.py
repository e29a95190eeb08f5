"""Iterative back-translation: each direction translates monolingual text for the other."""
