"""Choosing a model's weights."""
