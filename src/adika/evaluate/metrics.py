"""BLEU and chrF, by sacrebleu."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from adika.support.jit import Array

METRICS = ("bleu", "chrf")


class Metric:
    """A metric bound to its references. Both ignore case, and BLEU splits at all punctuation.

    It works through the per-sentence statistics that sacrebleu's own significance tests use.
    """

    def __init__(self, name: str, references: Sequence[str]) -> None:
        self._metric: Any = (
            BLEU(lowercase=True, tokenize="intl", force=True, references=[references])
            if name == "bleu"
            else CHRF(lowercase=True, references=[references])
        )

    def statistics(self, hypotheses: Sequence[str]) -> Array:
        """[sentences, statistics], whose sum over any sentences gives their score."""
        return np.array(self._metric._extract_corpus_statistics(hypotheses, None), np.int64)

    def score(self, totals: Array) -> float:
        return self._metric._compute_score_from_stats(totals.tolist()).score

    def corpus_score(self, hypotheses: Sequence[str]) -> float:
        return self.score(self.statistics(hypotheses).sum(axis=0))

    @property
    def signature(self) -> str:
        return str(self._metric.get_signature())
