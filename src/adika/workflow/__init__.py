"""What the Snakefile asks of Python: the checked config, and each rule's settings."""
