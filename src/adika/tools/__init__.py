"""What the commands and the Python interface share: aligners to keep, and look-up."""
