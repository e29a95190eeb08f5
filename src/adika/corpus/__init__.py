"""From data sets to tokenised text and integer arrays."""
