"""Faults in a user's text, and the estimate of a run's cost."""
