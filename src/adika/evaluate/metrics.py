"""BLEU (Papineni et al. 2002) and chrF (Popović 2015), by sacrebleu (Post 2018)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from adika.evaluate.bleu import bleu
from adika.support.jit import Array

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
    It works through the per-sentence statistics that sacrebleu's own significance tests use.
    """

    def __init__(self, name: str, references: Sequence[str], tokeniser: str | None = None) -> None:
        lowercase = not name.endswith("-cased")
        tokeniser = tokeniser or ("intl" if lowercase else BLEU.TOKENIZER_DEFAULT)
        self._metric: Any = (
            BLEU(lowercase=lowercase, tokenize=tokeniser, force=True, references=[references])
            if name.startswith("bleu")
            else CHRF(lowercase=lowercase, references=[references])
        )
        # Runs and systems often agree on a line.
        self._known: dict[tuple[int, str], list[int]] = {}

    def _line(self, line: int, hypothesis: str) -> list[int]:
        if (line, hypothesis) not in self._known:
            prepared, reference = self._metric._preprocess_segment(hypothesis), self._metric._ref_cache[line]
            self._known[line, hypothesis] = self._metric._compute_segment_statistics(prepared, reference)
        return self._known[line, hypothesis]

    def statistics(self, hypotheses: Sequence[str]) -> Array:
        """[sentences, statistics], whose sum over any sentences gives their score."""
        return np.array([self._line(*line) for line in enumerate(hypotheses)], np.int64)

    def score(self, totals: Array) -> float:
        return self._metric._compute_score_from_stats(totals.tolist()).score

    def scores(self, totals: Array) -> Array:
        """`score` for each row, without a Python call for each bootstrap sample."""
        return bleu(totals) if isinstance(self._metric, BLEU) else _chrf(totals)

    def corpus_score(self, hypotheses: Sequence[str]) -> float:
        return self.score(self.statistics(hypotheses).sum(axis=0))

    @property
    def signature(self) -> str:
        return str(self._metric.get_signature())
