"""The ways to link words, behind one interface."""
