"""Text as the parsers take it: batches of sentences of one length."""

import numpy as np

from adika.support.jit import Array
from adika.text.arrays import Text

# Time for a sentence grows with the cube of its length, so a longer one is parsed in pieces.
LONGEST = 150
LETTERS = 40  # of a word, which the tagger sees


def batches(text: Text, tokens: int, order: Array) -> list[Array]:
    """[sentences, length] places in the text. Each has up to `tokens`, from sentences taken in this order."""
    by_length: dict[int, list[int]] = {}
    for start, stop in zip(text.offsets[order].tolist(), text.offsets[order + 1].tolist(), strict=True):
        for piece in range(start, stop, LONGEST):
            by_length.setdefault(min(stop - piece, LONGEST), []).append(piece)
    return [
        starts[:, None] + np.arange(length)
        for length, found in sorted(by_length.items())
        for starts in np.array_split(np.array(found), min(-(-len(found) * length // tokens), len(found)))
    ]
