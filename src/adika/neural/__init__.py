"""Pretrained models: finding and loading them, and running them cheaply."""
