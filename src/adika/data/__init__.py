"""From data sets to clean, tokenised text."""
