"""The layout of every stored folder, a user's corrections, and all migrations."""
