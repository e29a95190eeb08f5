"""A cache of the phrase pairs in a user's corrections (Nepveu et al. 2004; Bertoldi, Cettolo and Federico 2013).

Pairs are extracted when a phrase is asked for, from its latest occurrences, so a new correction costs no training. No
tuning has seen them, so each is scored from the best that the rest of the model does with its phrase.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from adika.corpus.corrections import Link
from adika.corpus.reserved import hash_escaped
from adika.corpus.text import Text
from adika.features.feature import Entries, Phrases
from adika.features.offers import Dictionary, Offer
from adika.features.penalties import UNKNOWN
from adika.features.reordering import TYPICAL
from adika.phrases.extract import LONGEST
from adika.phrases.spotting import spot
from adika.support.arrays import rows_of
from adika.support.jit import Array
from adika.support.scan import hash_runs

_WORDS, _LATEST = 5, 40
P = {"smoothing": 1.0, "share": 1.0, "phrase": 1.0, "word": 1.0, "lm": 0.5, "edges": 1}


class Occurrences(NamedTuple):
    """Each phrase of some linked pairs, by its hash and then from the earliest."""

    keys: Array
    lines: Array
    starts: Array
    targets: Sequence[Sequence[str]]
    links: Sequence[Sequence[Link]]

    @staticmethod
    def of(source: Text, targets: Sequence[Sequence[str]], links: Sequence[Sequence[Link]]) -> "Occurrences":
        """Both sides are lowercased."""
        lines = rows_of(source.offsets)
        room = source.offsets[lines + 1] - np.arange(len(lines))
        starts, extra = map(np.ascontiguousarray, np.nonzero(np.arange(_WORDS) < room[:, None]))
        keys = hash_runs(hash_escaped(source.words)[source.ids], starts, starts + extra + 1)
        starts = starts[order := np.argsort(keys, kind="stable")]
        return Occurrences(keys[order], lines[starts], starts - source.offsets[lines[starts]], targets, links)

    def translations(self, first: int, last: int, length: int) -> list[tuple[tuple[str, ...], float, int]]:
        """Of these occurrences of one phrase: each translation, its share, and its latest links as in Entries."""
        counts, shapes = Counter[tuple[str, ...]](), {}
        for line, start in zip(self.lines[first:last].tolist(), self.starts[first:last].tolist(), strict=True):
            if (own := spot(self.links[line], start, start + length)) and own.stop - own.start <= LONGEST:
                if not P["edges"] and not {0, length - 1} <= {i for i, _ in own.links}:
                    continue
                counts[words := tuple(self.targets[line][own.start : own.stop])] += 1
                shapes[words] = sum(1 << LONGEST * j + i for i, j in set(own.links))
        return [(words, count / (last - first + P["smoothing"]), shapes[words]) for words, count in counts.items()]


def _rivals(entries: Entries, rows: Array, spans: Array, parts: Array) -> Array:
    """[phrases, 2]: the score and the guess of the best way to cover each phrase with these entries."""
    phrases = entries.phrases
    best = np.full((len(phrases.start) + 1, 2), -np.inf)
    rows = rows[np.argsort(parts[rows].sum(axis=1), kind="stable")]
    best[entries.phrase[rows]] = parts[rows]
    for length in range(2, _WORDS + 1):
        own = np.flatnonzero(phrases.length == length)
        for cut in range(1, length):
            both = best[spans[phrases.start[own], cut - 1]] + best[spans[phrases.start[own] + cut, length - cut - 1]]
            best[own] = np.where((both.sum(axis=1) > best[own].sum(axis=1))[:, None], both, best[own])
    return best


class Cache(Dictionary):
    """It stands in no moses.ini. Its one value is the logarithm of a translation's share."""

    @staticmethod
    def of(occurrences: Occurrences) -> "Cache":
        cache = Cache((0.0,), None, {"table-limit": 5})
        cache._loaded.append(occurrences)
        return cache

    @property
    def longest(self) -> int:
        return _WORDS

    def offer(self, phrases: Phrases) -> Offer:
        firsts, lasts = (np.searchsorted(self.data.keys, phrases.hashes, side) for side in ("left", "right"))
        found = [
            (phrase, *own)
            for phrase in np.flatnonzero(lasts > firsts).tolist()
            for own in self.data.translations(
                max(firsts[phrase], lasts[phrase] - _LATEST), lasts[phrase], int(phrases.length[phrase])
            )
        ]
        numbers, words, shares, links = ([own[at] for own in found] for at in range(4))
        offer = Offer.for_words(np.array(numbers, np.int64), np.log(shares).reshape(-1, 1), words)
        return offer._replace(pairs=offer.pairs + TYPICAL, links=np.array(links, np.uint64))

    @staticmethod
    def scores(
        unit: float, entries: Entries, rows: Array, offer: Offer, spans: Array, score: Array, guess: Array
    ) -> Array:
        """For the cache's `rows` among the entries. docs/drafting.md has the formula."""
        parts = np.column_stack([np.where(score < UNKNOWN / 2, score - UNKNOWN * (entries.table < 0), score), guess])
        rival = _rivals(entries, np.delete(np.arange(len(score)), rows), spans, parts)[offer.phrase]
        lead = P["share"] * offer.values[:, 0] + P["phrase"] + P["word"] * entries.phrases.length[offer.phrase]
        return rival[:, 0] + P["lm"] * (rival[:, 1] - guess[rows]) + unit * lead
