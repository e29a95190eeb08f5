"""Dependency trees: treebanks, projection, Stanza parsers, and the bigrams that trees give."""
