"""The E-steps on bigrams, and substitution ciphers."""
