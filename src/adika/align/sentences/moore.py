"""Sentence alignment after Moore (2002): from lengths to a lexicon, and again until it finds no more pairs."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import expit

from adika.align.sentences.corridor import band_through
from adika.align.sentences.lattice import NEVER, PAIRED, SHAPES, Band, Beads, forward_backward
from adika.align.sentences.lexical import Wording
from adika.align.sentences.outward import Lengths, Paragraphs
from adika.formats.lexicon import Entry
from adika.support.jit import Array
from adika.support.progress import progress
from adika.text.arrays import Bitext, Text

# Of each kind of bead, until the documents show better. They weigh as much as so many beads.
_PRIORS, _ASSUMED = np.array([0.75, 0.06, 0.06, 0.01, 0.01, 0.01, 0.05, 0.05]), 30
# The posteriors of a pair that is learned from, of one that the band follows, and of one that the HMM looks at.
_SURE, _ANCHOR, _CANDIDATE = 0.7, 0.9, 1e-3
# This share of translations is free, so that the evidence counts only to this power.
_FREE, _POWER = 0.1, 0.4
# Candidates are chosen by evidence to this power, so that few are missed.
_TEMPERED = 0.6
# Unrelated texts may reach the first log odds. Nothing is learned unless these are passed by the second, since a
# lexicon would come to match topics.
_BY_CHANCE, _RELATED = 4, 3
_FEWEST_ROUNDS, _MOST_ROUNDS, _GROWTH = 3, 8, 1.02


class Side(NamedTuple):
    """The sentences of one language's documents, end to end. No document is empty."""

    text: Text
    characters: Array
    last: Array  # whether each is its paragraph's last
    documents: Array  # offsets


class Evidence(Protocol):
    def learn(self, sure: Beads) -> None: ...

    def add(self, band: Band, odds: Array) -> None:
        """Add to odds[node, kind] the log odds that the bead which ends there is a translation."""


class _Aligner:
    """`log_odds` are those that each two documents have any pair, before anything is learned from them."""

    def __init__(self, source: Side, target: Side, wording: Wording, others: Sequence[Evidence]) -> None:
        self._corners = list(pairwise(zip(source.documents.tolist(), target.documents.tolist(), strict=True)))
        self._wording, self._others, self._priors = wording, others, _PRIORS
        self.beads, self.log_odds = Beads(*np.empty((4, 0), np.int64)), list[float]()
        self._align(first=True)

    def _in_band(self, band: Band, closely: bool = False) -> tuple[Beads, float]:
        words, others = self._wording.odds(band), np.zeros((band.starts[-1], PAIRED), np.float32)
        for own in self._others:
            own.add(band, others)
        if closely:
            found = forward_backward(band, _TEMPERED * (words + others), self._priors, _CANDIDATE)[0].pairs(0)
            words[band.numbers(found.source, found.target), found.kind] = self._wording.ordered_odds(found)
        odds = words + others
        if closely:
            odds = np.logaddexp(odds + np.float32(np.log(1 - _FREE)), _POWER * odds + np.float32(np.log(_FREE)))
        return forward_backward(band, odds, self._priors)

    def _align(self, first: bool = False) -> None:
        anchors, found = self.beads.pairs(_ANCHOR), []
        for start, end in self._corners:
            own = anchors.chosen(np.arange(*np.searchsorted(anchors.source, [start[0], end[0]], "right")))
            band = band_through(start, end, own, lambda probe: self._in_band(probe)[0])
            beads, weight = self._in_band(band, self._wording.knows_order)
            if first:
                self.log_odds.append(weight - self._weight_of_no_pairs(band))
            found.append(beads)
        self.beads = Beads(*map(np.concatenate, zip(*found, strict=True)))

    def _weight_of_no_pairs(self, band: Band) -> float:
        return forward_backward(band, np.full((band.starts[-1], PAIRED), NEVER, np.float32), self._priors)[1]

    def improve(self) -> int:
        """Learn from the sure pairs, and align again. Returns how many were sure."""
        if size := len((sure := self.beads.pairs(_SURE)).kind):
            self._wording.learn(sure)
            for own in self._others:
                own.learn(sure)
            counts = np.bincount(self.beads.kind, self.beads.chance, len(SHAPES)) + _ASSUMED * _PRIORS
            self._priors = counts / counts.sum()
            self._align()
        return size


def align_sentences(
    source: Side, target: Side, lexicon: Sequence[Entry] = (), further: Sequence[Evidence] = (), threads: int = 1
) -> Beads:
    """All beads that are not most unlikely, in order."""
    wording = Wording(Bitext(source.text, target.text), lexicon, threads)
    paragraphs = Paragraphs(source.last, target.last)
    # The ratio of whole lengths misleads if one side lacks much, and that of mean lengths if it is split otherwise.
    whole, mean = (float(own(target.characters) / own(source.characters)) for own in (np.sum, np.mean))
    ratios = [whole] if abs(np.log(whole / mean)) < 0.1 else [whole, mean]
    lengths = (Lengths(source.characters, target.characters, ratio) for ratio in ratios)
    tried = (_Aligner(source, target, wording, [own, paragraphs, *further]) for own in lengths)
    aligner, before = max(tried, key=lambda own: sum(own.log_odds)), 0
    beyond = np.array(aligner.log_odds) - _BY_CHANCE
    if beyond.clip(0).sum() < _RELATED * len(beyond) ** 0.5:
        related = expit(beyond)[np.searchsorted(source.documents[1:], aligner.beads.source)]
        return aligner.beads._replace(chance=aligner.beads.chance * related)
    for number in progress(range(1, _MOST_ROUNDS + 1), "pairing"):
        if (sure := aligner.improve()) <= _GROWTH * before and number >= _FEWEST_ROUNDS:
            break
        before = sure
    return aligner.beads
