"""The stages of `engine: moses`, which run an installed Moses in place of adika's own tools."""
