"""Phrase extraction and scoring, and tables in Moses' formats."""
