"""The decoder, the tuner and model folders."""
