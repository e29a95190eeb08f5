"""Features that judge whole translations, after the search. decode/rescoring.py gives them some to choose among."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from adika.align.links import Links
from adika.decode.features.feature import Feature
from adika.decode.features.source_context import Network, affiliated, hidden, source_cues, summed, target_cues
from adika.support.arrays import find, rows_of
from adika.support.jit import Array
from adika.text.arrays import Text

_LEAST = -14  # of a word's log probability


class Candidates(NamedTuple):
    """Translations of one sentence. Each but the first differs from the first in one place."""

    source: Sequence[str]
    target: Text
    links: Links
    fluency: Array  # each one's score by the n-gram models of words, in nats
    written: Callable[[], tuple[str, list[str]]]  # the source and each translation, as people read them


class Rescorer(Feature):
    """Its weights are tuned after the search's. With all of them at 0 it is neither loaded nor run."""

    tuned = False
    signed: ClassVar[bool] = False  # its weights may be negative

    def scores(self, candidates: Candidates) -> Array:
        """[candidates, weights]. Only their differences count."""
        raise NotImplementedError


class Rebalancing(Rescorer):
    """What the other rescorers leave to be put right: the number of words, and the say of the n-gram models."""

    start, key, signed = (0.0, 0.05), "rebalancing", True

    def scores(self, candidates: Candidates) -> Array:
        return np.column_stack([candidates.target.lengths, candidates.fluency])


class CausalLM(Rescorer):
    """log P(e), by a pretrained language model."""

    start, key, file, pretrained = (0.45,), "causal-lm", "causal-lm.json", "causal"
    arguments: ClassVar[dict[str, Any]] = {"path": None}

    def scores(self, candidates: Candidates) -> Array:
        return self.data.changes(candidates.written()[1])[:, None]


class EncoderMatch(Rescorer):
    """How much of the translation a pretrained encoder finds in the source, and of the source in the translation."""

    start, key, file, pretrained = (0.8, 2.4), "encoder-match", "encoder-match.json", "encoder"
    arguments: ClassVar[dict[str, Any]] = {"path": None}

    def scores(self, candidates: Candidates) -> Array:
        return self.data.changes(*candidates.written())


class ReverseModel(Rescorer):
    """log P(f|e) of the noisy channel (Yee, Dauphin and Auli 2019), by the model of source context, turned round.

    Its values: each source word's chance, given the translation round its link; and that of the words with no link.
    """

    start, key, file, reads_links = (0.14, 0.18), "reverse-model", "reverse-model.npz", True
    arguments: ClassVar[dict[str, Any]] = {"path": None}
    stored = Network

    def scores(self, candidates: Candidates) -> Array:
        (ours, theirs, heads), (source, target, links, *_) = self.data, candidates
        states = hidden(summed(ours.vectors, find(ours.cues, source_cues(target, ours.classes))), heads)
        words = summed(theirs.vectors, find(theirs.cues, target_cues(list(source), theirs.classes)))
        lines = rows_of(links.offsets)
        f, e = lines * len(source) + links.source, target.offsets[lines] + links.target
        order, anchors = np.lexsort((e, f)), np.full(len(target) * len(source), -1)
        linked, first, counts = np.unique(f[order], return_index=True, return_counts=True)
        anchors[linked] = e[order][first + counts // 2]
        places = affiliated(anchors, np.arange(len(target) + 1) * len(source)).reshape(len(target), -1)
        contexts = states[places, (anchors < 0).astype(int).reshape(places.shape)]
        chances = np.where(places < 0, _LEAST, (contexts * words).sum(axis=2).clip(_LEAST, 0))
        added = (states[:, 0] * heads[2]).sum(axis=1)
        added[e] = 0
        return np.column_stack([chances.sum(axis=1), np.bincount(rows_of(target.offsets), added, len(target))])
