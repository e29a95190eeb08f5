"""The stages that run an installed Moses."""
