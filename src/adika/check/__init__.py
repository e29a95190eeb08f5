"""What is wrong with a user's text, and what a run on it will cost."""
