"""What spelling and monolingual text say of a pair of words, before any link between them is seen."""
