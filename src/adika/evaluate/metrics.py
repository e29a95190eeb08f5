"""BLEU (Papineni et al. 2002), chrF (Popović 2015) and chrF++ (Popović 2017), by sacrebleu (Post 2018)."""

import re
import string
from collections.abc import Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from adika.evaluate.bleu import ORDER, bleu
from adika.support.hashing import hash_words
from adika.support.jit import Array
from adika.train.tuning.matching import Lines, statistics

METRICS = ("bleu", "chrf", "bleu-cased", "chrf-cased", "chrf++")
_LOWERCASED = "bleu", "chrf"
_MARK = f"[{re.escape(string.punctuation)}]"
# chrF++ parts a word from its last mark, or else from its first.
_EDGE = re.compile(rf"(.+)({_MARK})|({_MARK})(.+)")


def led_by(headline: str) -> list[str]:
    """The metrics, with this one first, and then the other that treats case as it does."""
    return sorted(METRICS, key=lambda name: (name != headline, (name in _LOWERCASED) != (headline in _LOWERCASED)))


def _chrf_words(line: str) -> list[str]:
    parts = (found.groups() if (found := _EDGE.fullmatch(word)) else [word] for word in line.split())
    return [part for own in parts for part in own if part]


def _chrf(totals: Array) -> Array:
    """For each row of (hypothesis's, reference's, matched) n-grams by order. An order that a side lacks is left out."""
    found, wanted, matched = (totals[:, start::3] for start in range(3))
    orders = np.maximum(((found > 0) & (wanted > 0)).sum(axis=1), 1)
    precision, recall = ((matched / np.maximum(own, 1)).sum(axis=1) / orders for own in (found, wanted))
    weight = CHRF.BETA**2
    return 100 * (1 + weight) * precision * recall / np.where(recall > 0, weight * precision + recall, 1)


class Metric:
    """A metric bound to its references, at sacrebleu's defaults.

    But `bleu` and `chrf` ignore case, and that BLEU splits at all punctuation. A language's own `tokeniser` serves both
    BLEUs. sacrebleu splits the text and signs. It keeps a sentence's statistics private, so they are counted here.
    """

    def __init__(self, name: str, references: Sequence[str], tokeniser: str | None = None) -> None:
        lowercase = name in _LOWERCASED
        tokeniser = tokeniser or ("intl" if lowercase else BLEU.TOKENIZER_DEFAULT)
        # Given a reference, it knows all of its signature.
        self._metric: Any = (
            BLEU(lowercase=lowercase, tokenize=tokeniser, force=True, references=[references[:1]])
            if name.startswith("bleu")
            else CHRF(lowercase=lowercase, word_order=name.count("+"), references=[references[:1]])
        )
        self._lowercase, self._bleu = lowercase, isinstance(self._metric, BLEU)
        self._references = list(map(self._symbols, references))

    def words(self, line: str) -> list[str]:
        line = line.lower() if self._lowercase else line
        return self._metric.tokenizer(line.rstrip()).split() if self._bleu else _chrf_words(line)

    def _symbols(self, line: str) -> list[tuple[Array, int]]:
        """Each kind whose n-grams are counted, with their greatest length."""
        if self._bleu:
            return [(hash_words(self.words(line)), ORDER)]
        letters = "".join((line.lower() if self._lowercase else line).split())
        found = [(np.frombuffer(letters.encode("utf-32-le"), np.uint32).astype(np.uint64), CHRF.CHAR_ORDER)]
        return [*found, (hash_words(self.words(line)), order)] if (order := self._metric.word_order) else found

    def _line(self, hypothesis: str, reference: list[tuple[Array, int]]) -> Array:
        """In sacrebleu's order."""
        kinds = zip(self._symbols(hypothesis), reference, strict=True)
        found, wanted, matched = np.hstack(
            [statistics(Lines(own, np.array([0, len(own)])), *right)[0] for (own, _), right in kinds]
        )
        if self._bleu:
            return np.concatenate([found[:1], wanted[:1], matched, found])
        return np.column_stack([found * (wanted > 0), wanted, matched]).ravel()

    def statistics(self, hypotheses: Sequence[str]) -> Array:
        """[sentences, statistics], whose sum over any sentences gives their score."""
        return np.array(list(map(self._line, hypotheses, self._references)), np.int64)

    def score(self, totals: Array) -> float:
        return float(self.scores(totals[None])[0])

    def scores(self, totals: Array) -> Array:
        """`score` for each row, without a Python call for each bootstrap sample."""
        return bleu(totals) if self._bleu else _chrf(totals)

    def corpus_score(self, hypotheses: Sequence[str]) -> float:
        return self.score(self.statistics(hypotheses).sum(axis=0))

    @property
    def signature(self) -> str:
        return str(self._metric.get_signature())
