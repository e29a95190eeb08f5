"""The translation table, the E-steps on parallel text, and word links."""
