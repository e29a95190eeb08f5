"""A dictionary that no tuning has seen. Each entry is scored from the best that the rest does with its phrase."""

from collections.abc import Sequence

import numpy as np

from adika.decode.features.feature import Entries
from adika.decode.features.offers import Dictionary, Offer
from adika.decode.features.penalties import UNKNOWN
from adika.decode.features.reordering import TYPICAL
from adika.phrases.extract import LONGEST
from adika.phrases.spotting import Link, Spotted
from adika.support.jit import Array
from adika.text.marks import is_word

# The share by which an entry is excused for what the language models think of its words.
_FORGIVEN = 0.75


def figures_in(words: Sequence[str]) -> list[str]:
    """Numbers, and the signs that placeholders are made of."""
    return sorted(word for word in words if word in ("%", "{", "}") or any(map(str.isdigit, word)))


def unlinked(source: Sequence[str], links: Sequence[Link]) -> set[int]:
    return {at for at, word in enumerate(source) if is_word(word)}.difference(i for i, _ in links)


def stands_alone(sides: Sequence[Sequence[str]], span: range, own: Spotted, lost: set[int]) -> bool:
    """Whether a phrase's translation in a sentence pair says nothing that belongs to that sentence alone.

    The source words that are `lost` have no link. Their translations may be any unlinked word, or a neighbour's spare one.
    """
    phrase, words, lost = sides[0][span.start : span.stop], sides[1][own.start : own.stop], lost.difference(span)
    if len(words) > LONGEST or not any(map(is_word, phrase)) or figures_in(phrase) != figures_in(words):
        return False
    if lost and unlinked(words, [(j, i) for i, j in own.links]):
        return False
    return lost.isdisjoint((span.start - 1, span.stop)) or sum(map(is_word, words)) <= sum(map(is_word, phrase))


class Relative(Dictionary):
    """Its first weight is that of a nat."""

    def offered(self, found: Sequence[tuple[int, Sequence[str], int, Sequence[float]]]) -> Offer:
        """From each entry's phrase, words, links and values."""
        phrase, words, links, values = zip(*found, strict=True) if found else [()] * 4
        offer = Offer.for_words(np.array(phrase, np.int64), np.reshape(values, (-1, len(self.weights))), words)
        return offer._replace(pairs=offer.pairs + TYPICAL, links=np.array(links, np.uint64))

    def leads(self, entries: Entries, rows: Array, offer: Offer, best: Array) -> Array:
        """In nats, for its own `rows` among the entries. `best` has each phrase's best other entry, or -1."""
        raise NotImplementedError

    def _rivals(self, entries: Entries, best: Array, spans: Array, parts: Array) -> Array:
        """[phrases, 2]: the score and the guess of the best way to cover each phrase, given each one's best entry."""
        phrases, found = entries.phrases, np.vstack([parts, [-np.inf] * 2])[best]
        for length in range(2, self.longest + 1):
            own = np.flatnonzero(phrases.length == length)
            start = phrases.start[own]
            for cut in range(1, length):
                both = found[spans[start, cut - 1]] + found[spans[start + cut, length - cut - 1]]
                found[own] = np.where((both.sum(axis=1) > found[own].sum(axis=1))[:, None], both, found[own])
        return found

    def scores(self, entries: Entries, rows: Array, offer: Offer, spans: Array, score: Array, guess: Array) -> Array:
        """For its own `rows`, given all entries' guesses and scores. Those that have none yet have -inf."""
        parts = np.column_stack([score - UNKNOWN * (entries.table < 0) * (score < UNKNOWN / 2), guess])
        others, best = np.flatnonzero(score > -np.inf), np.full(len(entries.phrases.start) + 1, -1)
        others = others[np.argsort(parts[others].sum(axis=1), kind="stable")]
        best[entries.phrase[others]] = others
        rival, lead = self._rivals(entries, best, spans, parts)[offer.phrase], self.leads(entries, rows, offer, best)
        return rival[:, 0] + _FORGIVEN * (rival[:, 1] - guess[rows]) + self.weights[0] * lead
