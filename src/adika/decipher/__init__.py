"""The E-step on monolingual bigrams."""
