"""Counts of phrase pairs in several kinds of text, held by hash. They need no file, so a round can make them anew."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from adika.align.links import Links
from adika.phrases.extract import extract
from adika.support.arrays import distinct, find
from adika.support.hashing import SCATTER, hash_runs
from adika.support.jit import Array, kernel
from adika.text.arrays import Bitext
from adika.text.reserved import hash_escaped


def pair_keys(sources: Array, targets: Array) -> Array:
    """From the hashes of two phrases."""
    return sources * SCATTER + targets


class Counted(NamedTuple):
    keys: Annotated[Array, "keys"]  # sorted hashes
    counts: Annotated[Array, "counts"]  # [keys, kinds]

    @staticmethod
    def among(keys: Array, seen: Iterable[Array]) -> "Counted":
        """How often each of the keys is in each kind's array."""
        keys = distinct(keys)
        counts = [np.searchsorted(own, keys, "right") - np.searchsorted(own, keys) for own in map(np.sort, seen)]
        return Counted(keys, np.column_stack(counts).astype(np.float32))

    def where(self, chosen: Array) -> "Counted":
        return Counted(self.keys[chosen], self.counts[chosen])

    def of(self, keys: Array) -> Array:
        """Zeros for a key that it lacks."""
        if not len(self.keys):
            return np.zeros((len(keys), self.counts.shape[1]), np.float32)
        places = find(self.keys, keys)
        return self.counts.take(places, axis=0) * (places >= 0)[:, None]


class PhrasePairs(NamedTuple):
    """The distinct pairs, in the order of their keys."""

    counted: Counted
    sources: Array  # hashes
    targets: Array
    firsts: Array  # the first INSTANCE of each
    turns: Array  # [pairs, 6] counts of each orientation in the first kind of text, as in a reordering table
    totals: Sequence[Counted]  # the source phrases and the target phrases, with their counts in all pairs, kept or not


@kernel
def _tally(ways: tuple[Array, Array], numbers: Array, kinds: Array, firsts: Array, counts: Array, turns: Array) -> None:
    """`ways` has each instance's two orientations, and `numbers` its pair, or -1."""
    for at in range(len(numbers) - 1, -1, -1):
        pair = numbers[at]
        if pair >= 0:
            firsts[pair] = at
            counts[pair, kinds[at]] += 1
            if not kinds[at]:
                turns[pair, ways[0][at]] += 1
                turns[pair, 3 + ways[1][at]] += 1


def count_phrases(bitext: Bitext, links: Links, kinds: Array, trusted: Sequence[bool], longest: int) -> PhrasePairs:
    """`kinds` has each line's. A pair that is seen only once is left out, unless its kind is `trusted`."""
    instances, hashes = extract(bitext, links, longest), []
    for side, text in zip(("source", "target"), bitext, strict=True):
        starts = instances[side].astype(np.int64)
        hashes.append(hash_runs(hash_escaped(text.words)[text.ids], starts, starts + instances[f"{side}_length"]))
    keys, own = pair_keys(*hashes), np.repeat(kinds, bitext.source.lengths)[instances["source"]]
    sure = np.array(trusted)[own]
    others = np.sort(keys[~sure])
    kept = distinct(np.append(keys[sure], others[1:][others[1:] == others[:-1]]))
    del starts, others
    firsts = np.empty(len(kept), np.int64)
    counts, turns = np.zeros((len(kept), len(trusted)), np.float32), np.zeros((len(kept), 6), np.float32)
    _tally((instances["previous"], instances["next"]), find(kept, keys), own, firsts, counts, turns)
    totals = [Counted.among(side[firsts], (side[own == kind] for kind in range(len(trusted)))) for side in hashes]
    return PhrasePairs(Counted(kept, counts), hashes[0][firsts], hashes[1][firsts], instances[firsts], turns, totals)
