"""Counts of phrase pairs in several kinds of text, held by hash. They need no file, so a round can make them anew."""

from typing import Annotated, NamedTuple

import numpy as np

from adika.align.links import Links
from adika.phrases.extract import extract
from adika.support.arrays import find, rows_of
from adika.support.hashing import SCATTER, hash_runs
from adika.support.jit import Array
from adika.text.arrays import Bitext
from adika.text.reserved import hash_escaped


def pair_keys(sources: Array, targets: Array) -> Array:
    """From the hashes of two phrases."""
    return sources * SCATTER + targets


class Counted(NamedTuple):
    keys: Annotated[Array, "keys"]  # sorted hashes
    counts: Annotated[Array, "counts"]  # [keys, kinds]

    @staticmethod
    def summed(keys: Array, counts: Array) -> "Counted":
        distinct, numbers = np.unique(keys, return_inverse=True)
        sums = [np.bincount(numbers, own, len(distinct)) for own in counts.T]
        return Counted(distinct, np.column_stack(sums).astype(np.float32))

    def where(self, chosen: Array) -> "Counted":
        return Counted(self.keys[chosen], self.counts[chosen])

    def of(self, keys: Array) -> Array:
        """Zeros for a key that it lacks."""
        places, found = find(self.keys, keys), np.zeros((len(keys), self.counts.shape[1]), np.float32)
        found[places >= 0] = self.counts[places[places >= 0]]
        return found


class PhrasePairs(NamedTuple):
    """The distinct pairs, in the order of their keys."""

    counted: Counted
    sources: Array  # hashes
    targets: Array
    firsts: Array  # the first INSTANCE of each
    turns: Array  # [pairs, 6] counts of each orientation in the first kind of text, as in a reordering table


def count_phrases(bitext: Bitext, links: Links, kinds: Array, size: int, longest: int) -> PhrasePairs:
    """`kinds` has a number below `size` for each line."""
    instances, hashes = extract(bitext, links, longest), []
    for side, text in zip(("source", "target"), bitext, strict=True):
        starts = instances[side].astype(np.int64)
        hashes.append(hash_runs(hash_escaped(text.words)[text.ids], starts, starts + instances[f"{side}_length"]))
    order = np.argsort(keys := pair_keys(*hashes))
    keys = keys[order]
    opens = np.append(np.ones(len(keys[:1]), np.bool_), keys[1:] != keys[:-1])
    firsts, numbers = np.minimum.reduceat(order, np.flatnonzero(opens)), np.cumsum(opens) - 1
    own = kinds[rows_of(bitext.source.offsets)][instances["source"]][order]

    def counts(rows: Array, columns: Array, width: int) -> Array:
        return np.bincount(rows * width + columns, minlength=len(firsts) * width).reshape(-1, width).astype(np.float32)

    turns = np.hstack([counts(numbers[own == 0], instances[way][order[own == 0]], 3) for way in ("previous", "next")])
    counted = Counted(keys[opens], counts(numbers, own, size))
    return PhrasePairs(counted, hashes[0][firsts], hashes[1][firsts], instances[firsts], turns)
