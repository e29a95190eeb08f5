"""The parts that a sentence shares with a near match in a translation memory (Koehn and Senellart 2010).

The paper holds the decoder to the match's translation wherever the sources agree. Here those parts are phrase pairs
that lead the rest of the model, the more the nearer the match, so a wrong link or a changed neighbour can overrule one.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from adika.decode.features.feature import Entries, Feature, Phrases, Source
from adika.decode.features.offers import Offer
from adika.decode.features.relative import Relative, stands_alone, unlinked
from adika.phrases.extract import LONGEST
from adika.phrases.spotting import Link, Spotted, spot
from adika.support.arrays import rows_of
from adika.support.jit import Array

# A pair's lead for each of its words, in nats, is _LEAD × (the match's score - _EVEN). Each pair pays _PHRASE.
_LEAD, _EVEN, _PHRASE = 4.0, 0.5, 1.0


class Shared(NamedTuple):
    """A sentence's near match."""

    score: float
    places: Sequence[int]  # for each of the sentence's words, that of the same word in the match's source, or -1
    source: Sequence[str]
    target: Sequence[str]
    links: Sequence[Link]

    def translations(self, start: int, length: int) -> Iterator[tuple[tuple[str, ...], list[Link]]]:
        """Of one of the sentence's phrases, if the match has it, with any unlinked words at their ends."""
        first, linked = self.places[start], {j for _, j in self.links}
        if first < 0 or list(self.places[start : start + length]) != list(range(first, first + length)):
            return
        if not (own := spot(self.links, first, first + length)):
            return
        # Beside the translation of what differs, an unlinked word may belong to that.
        sure = {j for i, j in self.links if i in self.places} | {-1, len(self.target)}
        before = max((j for j in linked if j < own.start), default=-1)
        after = min((j for j in linked if j >= own.stop), default=len(self.target))
        least, most = (
            before + 1 if before in sure or _LOOSE else own.start,
            after if after in sure or _LOOSE else own.stop,
        )
        lost = unlinked(self.source, self.links).difference(self.places)
        for a in range(max(least, own.stop - LONGEST), own.start + 1):
            for b in range(own.stop, min(most, a + LONGEST) + 1):
                wider = Spotted(a, b, [(i, j + own.start - a) for i, j in own.links])
                if stands_alone((self.source, self.target), range(first, first + length), wider, lost):
                    yield tuple(self.target[a:b]), wider.links


_LOOSE = False


class NearMatch(Relative):
    """It stands in no moses.ini. Its value is its entries' lead."""

    key = "near-match"

    @staticmethod
    def of(matches: Mapping[tuple[str, ...], Shared], unit: float) -> Feature:
        """By the sentences' words. `unit` is the weight of a nat."""
        return NearMatch((unit, 0), None, {"table-limit": 0}, data=matches)

    @property
    def longest(self) -> int:
        return LONGEST

    def notes(self, source: Source) -> Array:
        """So that no other sentence shares a matched one's phrases."""
        matched = np.array([tuple(own) in self.data for own in source.text.sentences()], np.bool_)
        return matched[rows_of(source.text.offsets)] * np.arange(1, len(source.text.ids) + 1)

    def offer(self, phrases: Phrases) -> Offer:
        text, found = phrases.source.text, []
        matches, lines = [self.data.get(tuple(own)) for own in text.sentences()], rows_of(text.offsets)[phrases.start]
        for phrase in np.flatnonzero(phrases.source.notes[self.key][phrases.start]).tolist():
            match, length = matches[lines[phrase]], int(phrases.length[phrase])
            for words, links in match.translations(phrases.start[phrase] - text.offsets[lines[phrase]], length):
                lead = _LEAD * (match.score - _EVEN) * (length + len(words)) - _PHRASE
                found.append((phrase, words, sum(1 << LONGEST * j + i for i, j in set(links)), (0, lead)))
        return self.offered(found)

    def leads(self, entries: Entries, rows: Array, offer: Offer, best: Array) -> Array:
        return offer.values[:, 1]
