"""Letter and word substitution ciphers."""
