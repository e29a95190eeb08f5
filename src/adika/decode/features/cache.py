"""A cache of the phrase pairs in a user's corrections (Nepveu et al. 2004; Bertoldi, Cettolo and Federico 2013).

Pairs are extracted when a phrase is asked for, from its latest occurrences, so a new correction costs no training. No
tuning has seen them, so each is scored from the best that the rest of the model does with its phrase.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from adika.decode.features.feature import Entries, Feature, Phrases, phrase_places
from adika.decode.features.offers import Dictionary, Offer
from adika.decode.features.penalties import UNKNOWN
from adika.decode.features.reordering import TYPICAL
from adika.phrases.extract import LONGEST
from adika.phrases.spotting import Link, Spotted, spot
from adika.support.arrays import find, rows_of
from adika.support.hashing import hash_runs
from adika.support.jit import Array
from adika.text.arrays import encode
from adika.text.marks import is_word
from adika.text.reserved import hash_escaped

_WORDS, _LATEST = 5, 40
# A pair's lead over the rest of the model, in nats, is
# _SHARE log(count / (phrase's count + 1)) + _PHRASE + _WORD × source words + _NEW_WORD if it is unseen.
_SHARE, _PHRASE, _WORD = 2.5, -0.5, 0.25
_NEW_WORD, _FORGIVEN = 4.0, 0.75
# What any entry gains by a word's corrected translation.
_LINK = 1.5
# The further lead of a replacement, which falls by a factor of e over this many later corrections.
_INSISTENCE, _MEMORY = 7.25, 50


class _Found(NamedTuple):
    words: tuple[str, ...]
    links: int  # as in Entries
    lead: float
    insistence: float


class Linked:
    """A corrected pair, whose sides are lowercased."""

    def __init__(self, source: Sequence[str], target: Sequence[str], links: Sequence[Link]) -> None:
        self.source, self.target, self.links = source, target, links
        self.ends = np.array(links, np.int64).reshape(-1, 2)
        self._unlinked = {at for at, word in enumerate(source) if is_word(word)}.difference(i for i, _ in links)
        self._spotted: dict[tuple[int, int], Spotted | None] = {}

    def _stands_alone(self, start: int, stop: int, own: Spotted) -> bool:
        """Whether the target words say nothing that may belong to the rest of the sentence, or to this one alone."""
        phrase, words = self.source[start:stop], self.target[own.start : own.stop]
        if len(words) > LONGEST or not any(map(is_word, phrase)) or _figures(phrase) != _figures(words):
            return False
        # The translation of a word with no link may be one of these: any that has none, or a neighbour's spare one.
        lost, linked = self._unlinked.difference(range(start, stop)), {j for _, j in own.links}
        if lost and any(is_word(word) and j not in linked for j, word in enumerate(words)):
            return False
        return lost.isdisjoint((start - 1, stop)) or sum(map(is_word, words)) <= sum(map(is_word, phrase))

    def translation(self, start: int, stop: int) -> Spotted | None:
        if (start, stop) not in self._spotted:
            own = spot(self.links, start, stop)
            self._spotted[start, stop] = own if own and self._stands_alone(start, stop, own) else None
        return self._spotted[start, stop]


class Occurrences(NamedTuple):
    """Each source phrase of some linked pairs, by its hash and then from the earliest."""

    keys: Array
    lines: Array
    starts: Array
    pairs: Sequence[Linked]
    words: Sequence[str]  # of the targets
    linked: Array  # sorted hashes, of pairs of words
    shares: Array  # of its source word's occurrences, for each of those; then a zero

    @staticmethod
    def of(pairs: Sequence[Linked]) -> "Occurrences":
        source, target = encode(own.source for own in pairs), encode(own.target for own in pairs)
        lines, (starts, lengths) = rows_of(source.offsets), phrase_places(source, _WORDS)
        f, e = (hash_escaped(text.words)[text.ids] for text in (source, target))
        keys = hash_runs(f, starts, starts + lengths)
        starts = starts[order := np.argsort(keys, kind="stable")]
        line = np.repeat(np.arange(len(pairs)), [len(own.links) for own in pairs])
        i, j = np.vstack([own.ends for own in pairs]).T
        i, j = source.offsets[line] + i, target.offsets[line] + j
        # A mark is in most sentences, and a link to a number may be to its place alone.
        worded = np.array(list(map(is_word, source.words)), np.bool_)[source.ids[i]]
        worded &= np.array([not _figures([word]) for word in target.words], np.bool_)[target.ids[j]]
        i, j = i[worded], j[worded]
        linked, examples, counts = np.unique(_pairs(f[i], e[j]), return_index=True, return_counts=True)
        shares = np.append(np.minimum(counts / (source.counts[source.ids[i[examples]]] + 1), 1), 0)
        places = keys[order], lines[starts], starts - source.offsets[lines[starts]]
        return Occurrences(*places, pairs, target.words, linked, shares)

    def translations(self, first: int, last: int, length: int) -> Iterator[_Found]:
        """Of these occurrences of one phrase."""
        counts, latest = Counter[tuple[str, ...]](), {}
        for line, start in zip(self.lines[first:last].tolist(), self.starts[first:last].tolist(), strict=True):
            if own := self.pairs[line].translation(start, start + length):
                counts[words := tuple(self.pairs[line].target[own.start : own.stop])] += 1
                latest[words] = line, own.links
        for words, (line, links) in latest.items():
            lead = _SHARE * math.log(counts[words] / (last - first + 1)) + _PHRASE + _WORD * length
            # All its occurrences agree, and its words cannot be translated one by one.
            whole = length == 1 or (len({i for i, _ in links}) == length and len({j for _, j in links}) == 1)
            sure = whole and counts[words] == last - first and any(map(is_word, words))
            insistence = sure * _INSISTENCE * math.exp((line + 1 - len(self.pairs)) / _MEMORY)
            yield _Found(words, sum(1 << LONGEST * j + i for i, j in set(links)), lead, insistence)


def _figures(words: Sequence[str]) -> list[str]:
    """Numbers, and the signs that placeholders are made of."""
    return sorted(word for word in words if word in ("%", "{", "}") or any(map(str.isdigit, word)))


def _pairs(source: Array, target: Array) -> Array:
    starts = 2 * np.arange(len(source))
    return hash_runs(np.column_stack([source, target]).ravel(), starts, starts + 2)


def _rivals(entries: Entries, best: Array, spans: Array, parts: Array) -> Array:
    """[phrases, 2]: the score and the guess of the best way to cover each phrase, given each one's best entry."""
    phrases, found = entries.phrases, np.vstack([parts, [-np.inf] * 2])[best]
    for length in range(2, _WORDS + 1):
        own = np.flatnonzero(phrases.length == length)
        for cut in range(1, length):
            both = found[spans[phrases.start[own], cut - 1]] + found[spans[phrases.start[own] + cut, length - cut - 1]]
            found[own] = np.where((both.sum(axis=1) > found[own].sum(axis=1))[:, None], both, found[own])
    return found


class Cache(Dictionary):
    """It stands in no moses.ini. Its values are any entry's gain, in nats, and its own entries' two leads."""

    relative = True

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
        values = np.array([(0, own.lead, own.insistence) for _, own in found]).reshape(-1, 3)
        offer = Offer.for_words(np.array([at for at, _ in found], np.int64), values, [own.words for _, own in found])
        return offer._replace(pairs=offer.pairs + TYPICAL, links=np.array([own.links for _, own in found], np.uint64))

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

    def scores(self, entries: Entries, rows: Array, offer: Offer, spans: Array, score: Array, guess: Array) -> Array:
        parts = np.column_stack([score - UNKNOWN * (entries.table < 0) * (score < UNKNOWN / 2), guess])
        others, best = np.delete(np.arange(len(score)), rows), np.full(len(entries.phrases.start) + 1, -1)
        others = others[np.argsort(parts[others].sum(axis=1), kind="stable")]
        best[entries.phrase[others]] = others
        spelling = hash_runs(entries.vocabulary[entries.words], entries.offsets[:-1], entries.offsets[1:])
        replaces = spelling[rows] != spelling[best[offer.phrase]]
        new = (entries.phrases.length[offer.phrase] == 1) & ~np.isin(offer.phrase, entries.phrase[entries.table == 0])
        lead = offer.values[:, 1] + _NEW_WORD * new + offer.values[:, 2] * replaces
        rival = _rivals(entries, best, spans, parts)[offer.phrase]
        return rival[:, 0] + _FORGIVEN * (rival[:, 1] - guess[rows]) + self.weights[0] * lead
