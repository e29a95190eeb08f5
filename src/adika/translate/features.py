"""The layout of a feature vector, and Moses' default weights."""

LM, DISTORTION, WORDS, PHRASES, UNKNOWN = range(5)
# Monotone, swap and discontinuous towards the previous phrase, then the same towards the next.
REORDERING = 5
# The scores of each phrase table follow, in the order of the tables.
TABLES = 11

# The value of UNKNOWN for each word that is copied because no table has it.
UNKNOWN_SCORE = -100.0
DEFAULT_WEIGHTS = (0.5, 0.3, -1.0, 0.2, 1.0, *[0.3] * 6)
DEFAULT_TABLE_WEIGHTS = (0.2,) * 4
