"""Learning the decoder's optional features."""
