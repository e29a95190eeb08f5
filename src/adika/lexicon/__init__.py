"""Word translations, and those that are induced from spelling, vectors and forms."""
