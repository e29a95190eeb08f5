"""What makes a system: its recipe, its aligner, its features, its rounds and its weights."""
