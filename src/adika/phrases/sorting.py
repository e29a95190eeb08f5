"""Sorting and scoring phrase pairs on disk, so that memory holds only those that start with a few words.

They are dealt out by the target's first word, for its counts, and then by the source's, in the table's order.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from adika.align.links import Links
from adika.phrases.extract import INSTANCE, extract
from adika.phrases.lexical import WordTable
from adika.phrases.numbering import Ranked, number_phrases
from adika.phrases.probabilities import Estimates, Pairs, Side, counts_of_counts, good_turing, table_lines
from adika.support.arrays import rows_of
from adika.support.emit import spell
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.spill import Spill, buckets_for
from adika.support.threads import ordered_map, sized_spans, spans
from adika.text.arrays import Bitext

_BUCKET = 10_000  # tokens
_BUCKETS = 1000
_WRITTEN = 10_000  # pairs
_SIDES = "source", "target"


class Sorter:
    """Each of the `weightings` has a weight for each line."""

    def __init__(
        self, bitext: Bitext, weightings: Sequence[Array], spill: Callable[[Any], Spill], threads: int
    ) -> None:
        self._bitext, self._weightings, self._threads = bitext, weightings, threads
        self._ranked, self._spellings = list(map(Ranked.of, bitext)), [spell(text.words) for text in bitext]
        self._lines, self._size = rows_of(bitext.source.offsets), max(_BUCKET, len(bitext.source.ids) // _BUCKETS)
        self._buckets = [buckets_for(np.bincount(own.ids, minlength=own.size), self._size) for own in self._ranked]
        # An instance, with the count of its target phrase, and its mass under each weighting.
        self._kind = np.dtype([("own", INSTANCE), ("count", np.int64), ("mass", float, (len(weightings),))], align=True)
        self._spills = spill(self._kind), spill(INSTANCE)

    def _each(self, function: Callable[[Any], Any], items: Sequence[Any], label: str) -> Iterable[Any]:
        return progress(ordered_map(function, items, self._threads), label, len(items))

    def _deal(self, side: int, piece: int, records: Array, instances: Array) -> None:
        self._spills[side].add(piece, records, self._buckets[side][self._ranked[side].ids[instances[_SIDES[side]]]])

    def _numbers(self, instances: Array) -> list[Array]:
        sides = zip(self._ranked, _SIDES, strict=True)
        return [number_phrases(own, instances[name], instances[f"{name}_length"]) for own, name in sides]

    def _count_targets(self, bucket: int) -> Array:
        records = np.empty(len(instances := self._spills[1].read(bucket)), self._kind)
        (f, e), lines = self._numbers(instances), self._lines[instances["source"]]
        records["own"], records["count"] = instances, np.bincount(e)[e]
        records["mass"] = np.column_stack([np.bincount(e, own[lines])[e] for own in self._weightings])
        self._deal(0, bucket, records, instances)
        return counts_of_counts(np.unique(f * len(e) + e, return_counts=True)[1])

    def count(self, links: Links, longest: int) -> Array:
        """Returns the `counts_of_counts` of the pairs."""

        def deal(lines: tuple[int, int]) -> None:
            self._deal(1, lines[0], instances := extract(self._bitext, links, longest, lines), instances)

        list(self._each(deal, sized_spans(self._bitext.source.lengths.tolist(), self._size), "extracting"))
        frequencies = np.sum(list(self._each(self._count_targets, range(self._buckets[1][-1] + 1), "counting")), axis=0)
        self._spills[1].discard()
        return frequencies

    def lines(
        self, words: Sequence[tuple[WordTable, WordTable]], frequencies: Array | None
    ) -> Iterator[tuple[Array, Array]]:
        """Pieces of the two tables. `words` has each weighting's w(f|e) and w(e|f). `frequencies` discount."""

        def scored(bucket: int) -> tuple[Side, Side, Pairs]:
            f, e = self._numbers((records := self._spills[0].read(bucket))["own"])
            order = np.lexsort((records["own"]["links"], keys := f * len(e) + e))
            offsets = np.append(np.flatnonzero(np.diff(keys[order], prepend=-1)), len(order))
            firsts, instances, counts = order[offsets[:-1]], records["own"][order], np.diff(offsets)
            kept = 1 if frequencies is None else good_turing(counts, frequencies)
            lines, estimates = self._lines[instances["source"]], []
            for weights, totals, (inverse, direct) in zip(self._weightings, records["mass"].T, words, strict=True):
                mass = np.add.reduceat(weights[lines], offsets[:-1])
                theirs = np.bincount(f[firsts], mass)[f[firsts]]
                estimates.append(Estimates(kept * mass / totals[firsts], inverse, kept * mass / theirs, direct))
            source = Side(self._bitext.source.ids, self._spellings[0], np.bincount(f)[f[firsts]])
            target = Side(self._bitext.target.ids, self._spellings[1], records["count"][firsts])
            return source, target, Pairs(instances, offsets, tuple(estimates))

        buckets = self._each(scored, range(self._buckets[0][-1] + 1), "phrases")
        pieces = ((f, e, pairs, span) for f, e, pairs in buckets for span in spans(len(pairs.offsets) - 1, _WRITTEN))
        return ordered_map(lambda piece: table_lines(*piece), pieces, self._threads)
