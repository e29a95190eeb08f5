"""The text boundary: how a language's raw text becomes tokens, and tokens text. tokeniser.py is the way in."""
