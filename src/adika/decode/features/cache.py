"""A cache of the phrase pairs in a user's corrections (Nepveu et al. 2004; Bertoldi, Cettolo and Federico 2013).

Pairs are extracted when a phrase is asked for, from its latest occurrences, so a new correction costs no training.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from adika.decode.features.feature import Entries, Feature, Phrases, phrase_places
from adika.decode.features.offers import Offer
from adika.decode.features.relative import Relative, figures_in, stands_alone, unlinked
from adika.phrases.extract import LONGEST
from adika.phrases.spotting import Link, spot
from adika.support.arrays import find, rows_of
from adika.support.hashing import hash_runs
from adika.support.jit import Array
from adika.text.arrays import Text, encode
from adika.text.marks import is_word
from adika.text.reserved import hash_escaped

_WORDS, _LATEST = 5, 40
# A pair's lead over the rest of the model, in nats, is
# _SHARE log(count / (phrase's count + 1)) + _PHRASE + _WORD × source words + _NEW_WORD if it is unseen.
_SHARE, _PHRASE, _WORD = 2.5, -0.5, 0.25
_NEW_WORD = 4.0
# What any entry gains by a word's corrected translation.
_LINK = 1.5
# The further lead of a replacement, which falls by a factor of e over this many later corrections.
_INSISTENCE, _MEMORY = 7.25, 50


class _Found(NamedTuple):
    words: tuple[str, ...]
    links: int  # as in Entries
    lead: float
    insistence: float


class Occurrences(NamedTuple):
    """Each source phrase of some linked pairs, by its hash and then from the earliest."""

    keys: Array
    lines: Array
    starts: Array
    sources: Sequence[Sequence[str]]
    targets: Sequence[Sequence[str]]
    links: Sequence[Sequence[Link]]
    linked: Array  # sorted hashes, of pairs of words
    shares: Array  # of its source word's occurrences, for each of those; then a zero

    @staticmethod
    def of(source: Text, targets: Sequence[Sequence[str]], links: Sequence[Sequence[Link]]) -> "Occurrences":
        """Both sides are lowercased."""
        lines, target, (starts, lengths) = rows_of(source.offsets), encode(targets), phrase_places(source, _WORDS)
        f, e = (hash_escaped(text.words)[text.ids] for text in (source, target))
        keys = hash_runs(f, starts, starts + lengths)
        starts = starts[order := np.argsort(keys, kind="stable")]
        line, i, j = np.array([(line, *own) for line, pair in enumerate(links) for own in pair], int).reshape(-1, 3).T
        i, j = source.offsets[line] + i, target.offsets[line] + j
        # A mark is in most sentences, and a link to a number may be to its place alone.
        worded = np.array(list(map(is_word, source.words)), np.bool_)[source.ids[i]]
        worded &= np.array([not figures_in([word]) for word in target.words], np.bool_)[target.ids[j]]
        i, j = i[worded], j[worded]
        linked, examples, counts = np.unique(_pairs(f[i], e[j]), return_index=True, return_counts=True)
        shares = np.append(np.minimum(counts / (source.counts[source.ids[i[examples]]] + 1), 1), 0)
        places = keys[order], lines[starts], starts - source.offsets[lines[starts]]
        return Occurrences(*places, list(source.sentences()), targets, links, linked, shares)

    def translations(self, first: int, last: int, length: int) -> Iterator[_Found]:
        """Of these occurrences of one phrase."""
        counts, latest = Counter[tuple[str, ...]](), {}
        for line, start in zip(self.lines[first:last].tolist(), self.starts[first:last].tolist(), strict=True):
            own = spot(self.links[line], start, start + length)
            sides = self.sources[line], self.targets[line]
            if own and stands_alone(sides, range(start, start + length), own, unlinked(sides[0], self.links[line])):
                counts[words := tuple(self.targets[line][own.start : own.stop])] += 1
                latest[words] = line, own.links
        for words, (line, links) in latest.items():
            lead = _SHARE * math.log(counts[words] / (last - first + 1)) + _PHRASE + _WORD * length
            # All its occurrences agree, and its words cannot be translated one by one.
            whole = length == 1 or (len({i for i, _ in links}) == length and len({j for _, j in links}) == 1)
            sure = whole and counts[words] == last - first and any(map(is_word, words))
            insistence = sure * _INSISTENCE * math.exp((line + 1 - len(self.targets)) / _MEMORY)
            yield _Found(words, sum(1 << LONGEST * j + i for i, j in set(links)), lead, insistence)


def _pairs(source: Array, target: Array) -> Array:
    starts = 2 * np.arange(len(source))
    return hash_runs(np.column_stack([source, target]).ravel(), starts, starts + 2)


class Cache(Relative):
    """It stands in no moses.ini. Its values are any entry's gain, in nats, and its own entries' two leads."""

    @staticmethod
    def of(occurrences: Occurrences, unit: float) -> Feature:
        """`unit` is the weight of a nat."""
        return Cache((unit, 0, 0), None, {"table-limit": 5}, data=occurrences)

    @property
    def longest(self) -> int:
        return _WORDS

    def offer(self, phrases: Phrases) -> Offer:
        firsts, lasts = (np.searchsorted(self.data.keys, phrases.hashes, side) for side in ("left", "right"))
        bounds = np.column_stack([np.maximum(firsts, lasts - _LATEST), lasts, phrases.length])
        known = np.flatnonzero(lasts > firsts).tolist()
        found = [(phrase, own) for phrase in known for own in self.data.translations(*bounds[phrase].tolist())]
        return self.offered([(at, own.words, own.links, (0, own.lead, own.insistence)) for at, own in found])

    def _shares(self, entries: Entries) -> Array:
        """For each entry, the sum over its source words of the largest share that one of its words has."""
        text, rows, total = entries.phrases.source.text, rows_of(entries.offsets), np.zeros(len(entries.phrase))
        source, phrase = hash_escaped(text.words)[text.ids], entries.phrase[rows]
        for place in range(entries.phrases.length.max(initial=0)):
            own, best = np.flatnonzero(entries.phrases.length[phrase] > place), np.zeros(len(total))
            pairs = _pairs(source[entries.phrases.start[phrase[own]] + place], entries.vocabulary[entries.words[own]])
            np.maximum.at(best, rows[own], self.data.shares[find(self.data.linked, pairs)])
            total += best
        return total

    def values(self, entries: Entries) -> Array:
        return np.outer(_LINK * self._shares(entries), [1, 0, 0])

    def leads(self, entries: Entries, rows: Array, offer: Offer, best: Array) -> Array:
        spelling = hash_runs(entries.vocabulary[entries.words], entries.offsets[:-1], entries.offsets[1:])
        replaces = spelling[rows] != spelling[best[offer.phrase]]
        new = (entries.phrases.length[offer.phrase] == 1) & ~np.isin(offer.phrase, entries.phrase[entries.table == 0])
        return offer.values[:, 1] + _NEW_WORD * new + offer.values[:, 2] * replaces
