"""Pairs that the text itself shows to be no translations, and which nothing is therefore learned from or scored on."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from adika.data.drift import drifts
from adika.data.sides import Sides

DRIFTED, SWAPPED = "the sides have drifted apart", "the sides are swapped"


def mispaired(parts: Sequence[Sequence[Sequence[str]]]) -> list[dict[int, str]]:
    """For each part of a bitext, such pairs' places and faults. The largest part says which language is which."""
    main = max(parts, key=len, default=())
    sides = Sides(*(Counter(word for pair in main for word in pair[side].lower().split()) for side in (0, 1)))
    found = []
    for pairs in parts:
        lengths = (np.array([len(pair[side]) - pair[side].count(" ") for pair in pairs]) for side in (0, 1))
        shifted = (own for own in drifts(*lengths) if own.shift)
        faults = {place: DRIFTED for own in shifted for place in range(own.start, own.stop)}
        languages = ([sides.side_of(side.lower().split()) for side in pair] for pair in pairs)
        found.append(faults | {place: SWAPPED for place, own in enumerate(languages) if own == [1, 0]})
    return found
