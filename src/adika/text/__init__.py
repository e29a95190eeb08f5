"""Sentences, protected spans, tokens and their numbers, and writing tokens as text."""
