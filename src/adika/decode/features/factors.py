"""The several ways in which a learned feature sees a word, so that it can judge one that it never met."""

from collections.abc import Sequence

import numpy as np

from adika.lm.classes import SIZES, Classes, affixes
from adika.support.hashing import hash_words
from adika.support.jit import Array

WORD, COARSE, FINE, PREFIX, STEM, LONG_STEM, ENDING, SUFFIX, LONG_SUFFIX, KIND = range(10)


def factors(words: Sequence[str], classes: Classes) -> Array:
    """[words, 10] hashes. Those from PREFIX on are the affixes."""
    names = hash_words([f"<class>{number}" for number in range(sum(SIZES))])
    return np.column_stack([hash_words(words), names[np.add(classes.of(words), [0, SIZES[0]])], affixes(words)])
