"""BLEU (Papineni et al. 2002) and chrF (Popović 2015), by sacrebleu (Post 2018)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from adika.evaluate.bleu import ORDER, bleu
from adika.support.hashing import hash_words
from adika.support.jit import Array
from adika.train.tuning.matching import Lines, statistics

METRICS = ("bleu", "chrf", "bleu-cased", "chrf-cased")


def _chrf(totals: Array) -> Array:
    """For each row of (hypothesis's, reference's, matched) n-grams by order. An order that a side lacks is left out."""
    found, wanted, matched = (totals[:, start::3] for start in range(3))
    orders = np.maximum(((found > 0) & (wanted > 0)).sum(axis=1), 1)
    precision, recall = ((matched / np.maximum(own, 1)).sum(axis=1) / orders for own in (found, wanted))
    weight = CHRF.BETA**2
    return 100 * (1 + weight) * precision * recall / np.where(recall > 0, weight * precision + recall, 1)


class Metric:
    """A metric bound to its references. The cased ones are at sacrebleu's defaults.

    The others ignore case, and their BLEU splits at all punctuation. A language's own `tokeniser` serves both BLEUs.
    sacrebleu splits the text and signs. It keeps a sentence's statistics private, so they are counted here.
    """

    def __init__(self, name: str, references: Sequence[str], tokeniser: str | None = None) -> None:
        lowercase = not name.endswith("-cased")
        tokeniser = tokeniser or ("intl" if lowercase else BLEU.TOKENIZER_DEFAULT)
        # Given a reference, it knows all of its signature.
        self._metric: Any = (
            BLEU(lowercase=lowercase, tokenize=tokeniser, force=True, references=[references[:1]])
            if name.startswith("bleu")
            else CHRF(lowercase=lowercase, references=[references[:1]])
        )
        self._lowercase, self._words = lowercase, isinstance(self._metric, BLEU)
        self._references = list(map(self._symbols, references))

    def _symbols(self, line: str) -> Array:
        line = line.lower() if self._lowercase else line
        if self._words:
            return hash_words(self._metric.tokenizer(line.rstrip()).split())
        return np.frombuffer("".join(line.split()).encode("utf-32-le"), np.uint32).astype(np.uint64)

    def _line(self, hypothesis: str, reference: Array) -> Array:
        """In sacrebleu's order."""
        lines = Lines(symbols := self._symbols(hypothesis), np.array([0, len(symbols)]))
        [(found, wanted, matched)] = statistics(lines, reference, ORDER if self._words else CHRF.CHAR_ORDER)
        if self._words:
            return np.concatenate([found[:1], wanted[:1], matched, found])
        return np.column_stack([found * (wanted > 0), wanted, matched]).ravel()

    def statistics(self, hypotheses: Sequence[str]) -> Array:
        """[sentences, statistics], whose sum over any sentences gives their score."""
        return np.array(list(map(self._line, hypotheses, self._references)), np.int64)

    def score(self, totals: Array) -> float:
        return float(self.scores(totals[None])[0])

    def scores(self, totals: Array) -> Array:
        """`score` for each row, without a Python call for each bootstrap sample."""
        return bleu(totals) if self._words else _chrf(totals)

    def corpus_score(self, hypotheses: Sequence[str]) -> float:
        return self.score(self.statistics(hypotheses).sum(axis=0))

    @property
    def signature(self) -> str:
        return str(self._metric.get_signature())
