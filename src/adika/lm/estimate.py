"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), with the conventions of KenLM's lmplz.

The text and its counts lie on disk. Memory holds the vocabulary, and for each thread one bucket of tokens.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from adika.lm.arpa import Ngrams, write_arpa
from adika.lm.contexts import HIGHEST, MARKED_BEGIN, ROW, VALUE, grouped, histories, interpolate, statistics
from adika.lm.model import BEGIN, END, UNKNOWN
from adika.support.disk import require_room
from adika.support.errors import AdikaError
from adika.support.jit import Array
from adika.support.progress import note, progress
from adika.support.spill import Spill, buckets_for, spills, temporary
from adika.support.threads import ordered_map
from adika.text.arrays import Text, wrap_sentences
from adika.text.reserved import escape
from adika.text.vocabulary import Block, Vocabulary, added

MARKERS = [UNKNOWN, BEGIN, END]
MARKED_END = MARKERS.index(END)
_FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])
# A bucket has about this many tokens, unless there would be more buckets than the next.
_BUCKET, _BUCKETS = 1 << 19, 256
# Places are numbered in 32 bits.
_MOST_TOKENS = 4_000_000_000


class Estimate(NamedTuple):
    sizes: list[int]  # of each length
    pieces: Iterator[Ngrams]  # shortest first


def _discounts(n: Array, length: int) -> Array:
    """D(k) = k - (k + 1) Y n(k + 1) / n(k) for k of 1, 2 and 3 or more, where Y = n(1) / (n(1) + 2 n(2))."""
    k = np.arange(1, 4)
    if n[k].all():
        discounts = k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k]
        if (discounts > 0).all():
            return np.concatenate(([0], discounts))
    note(f"too few distinct {length}-grams to estimate discounts; using 0.5, 1 and 1.5")
    return _FALLBACK_DISCOUNTS


def thresholds_of(prune: Sequence[int], order: int) -> list[int]:
    if len(prune) > order or list(prune) != sorted(prune) or any(prune[:1]):
        raise AdikaError(f"pruning takes up to {order} counts that start at 0 and never fall, such as 0 0 1")
    return [*prune, *[max(prune, default=0)] * (order - len(prune))]


def _raised(thresholds: list[int], raw: Array, most: int | None) -> list[int]:
    """Until at most `most` longer n-grams are left: one length after another, from the longest, and round again."""
    raised, depths = thresholds.copy(), range(len(thresholds) - 1, 0, -1)
    for least, depth in ((least, depth) for least in range(1, HIGHEST) for depth in depths):
        if most is None or sum(raw[own, raised[own] + 1 :].sum() for own in depths) <= most:
            break
        raised[depth] = max(raised[depth], least)
    return raised


def _unigrams(adjusted: Array, listed: Array) -> Array:
    discounts = _discounts(np.bincount(np.minimum(adjusted, 5), minlength=6), 1)
    own = (adjusted - discounts[np.minimum(adjusted, 3)]) / adjusted.sum()
    return own + (1 - own.sum()) / (len(listed) - 1)


class _Counts:
    """The steps of one estimate, in order."""

    def __init__(self, texts: Iterable[Text], order: int, spill: Callable[[Any], Spill], threads: int) -> None:
        self._order, self._spill, self._threads = order, spill, threads
        self.text, self.words = spill(np.int32), np.zeros(len(MARKERS), np.int64)
        for number, text in enumerate(progress(texts, "reading")):
            self.text.add(number, ids := wrap_sentences(text.ids, text.offsets, MARKED_BEGIN, MARKED_END))
            self.words = added(self.words, ids, len(text.words))
            if self.text.size > _MOST_TOKENS:
                raise AdikaError(f"a language model's text is over the limit of {_MOST_TOKENS:,} tokens; use less")
        if not self.words[len(MARKERS) :].any():
            raise AdikaError("the text for the language model has no words")
        self._span = max(_BUCKET, self.text.size // _BUCKETS)
        self._spans, self._bucket = -(-self.text.size // self._span), buckets_for(self.words, self._span)
        self._buckets = int(self._bucket[-1]) + 1 if order > 1 else 0
        self._rows = spill(ROW)
        # By length, and in a bucket for each span of the text.
        self.probabilities, self._backoffs = ([spill(VALUE) for _ in range(order + 1)] for _ in range(2))

    def _each(self, function: Callable[[int], Any], count: int, label: str) -> Iterable[Any]:
        return progress(ordered_map(function, range(count), self._threads), label, count)

    def _ids(self, span: int) -> tuple[Array, int]:
        """The span's, after as many before it as the second says."""
        first = span * self._span
        return self.text.between(max(first - self._order, 0), first + self._span), min(first, self._order)

    def sort(self) -> tuple[Array, Array]:
        """Returns the sums of `statistics`."""
        tokens, size = self._spill((np.uint32, 1 + self._order)), len(self.words)

        def deal(span: int) -> None:
            own = histories(*self._ids(span), span * self._span, self._order)
            tokens.add(span, own, self._bucket[own[:, 2]])

        def count(bucket: int) -> tuple[Array, Array]:
            rows = grouped(tokens.read(bucket), size)
            self._rows.add(bucket, rows)
            return statistics(rows, self._order, size)

        list(self._each(deal, self._spans * (self._order > 1), "dealing"))
        counts, before = np.zeros((self._order, 2, HIGHEST + 1), np.int64), self.words * (self._order == 1)
        for own, more in self._each(count, self._buckets, "counting"):
            counts, before = counts + own, before + more
        tokens.discard()
        before[MARKED_BEGIN] = 0
        return counts, before

    def interpolate(self, unigrams: Array, discounts: Sequence[Array], thresholds: Sequence[int]) -> None:
        def score(bucket: int) -> None:
            lower = unigrams[(rows := self._rows.piece(bucket))["word"]]
            for depth in range(1, self._order):
                found = interpolate(rows, depth, discounts[depth - 1], thresholds[depth], lower, len(unigrams))
                for spill, own in zip((self.probabilities[depth + 1], self._backoffs[depth]), found, strict=True):
                    spill.add(bucket, own, own["place"] // self._span)

        list(self._each(score, self._buckets, "interpolating"))
        self._rows.discard()

    def _longer(self, length: int, span: int) -> Ngrams:
        (ids, skipped), own = self._ids(span), self.probabilities[length].read(span)
        backoffs, contexts = np.zeros(self._span, np.float32), self._backoffs[length].read(span)
        backoffs[contexts["place"] % self._span], places = contexts["value"], own["place"] % self._span
        words = ids[(places.astype(np.int64) + skipped)[:, None] + np.arange(1 - length, 1)]
        return Ngrams(words, own["value"].copy(), backoffs[places])

    def pieces(self, unigrams: Array, listed: Array) -> Iterator[Ngrams]:
        probability, backoff = np.log10(unigrams).astype(np.float32), np.zeros(len(unigrams), np.float32)
        for span in range(self._spans):
            (ids, skipped), own = self._ids(span), self._backoffs[1].read(span)
            backoff[ids[skipped + own["place"] % self._span]] = own["value"]
        probability[MARKED_BEGIN] = 0
        yield Ngrams(listed[:, None].astype(np.int32), probability[listed], backoff[listed])
        for length in range(2, self._order + 1):
            yield from self._each(partial(self._longer, length), self._spans, f"{length}-grams")


@contextmanager
def estimated(
    texts: Iterable[Text], order: int, prune: Sequence[int], most: int | None, folder: Path | None, threads: int
) -> Iterator[Estimate]:
    """The texts share a vocabulary that starts with MARKERS. Its counts go to `folder`, or else to TMPDIR.

    An n-gram seen no more often than its length's threshold in `prune` is left out. Those are raised to leave `most`.
    """
    thresholds = thresholds_of(prune, order)
    with spills(folder) as spill:
        counts = _Counts(texts, order, spill, threads)
        require_room(temporary(folder), counts.text.size * (4 * (1 + order) + ROW.itemsize) * (order > 1))
        (found, before), listed = counts.sort(), np.append(0, np.flatnonzero(counts.words))
        unigrams = _unigrams(before, listed)
        discounts = [_discounts(found[depth, 1], depth + 1) for depth in range(1, order)]
        counts.interpolate(unigrams, discounts, _raised(thresholds, found[:, 0], most))
        yield Estimate([len(listed), *(own.size for own in counts.probabilities[2:])], counts.pieces(unigrams, listed))


def write_language_model(
    blocks: Iterable[Block], order: int, prune: Sequence[int], out: BinaryIO, threads: int
) -> None:
    vocabulary = Vocabulary(escape, MARKERS)
    with estimated(map(vocabulary.read, blocks), order, prune, None, None, threads) as model:
        write_arpa(out, vocabulary.words, *model, threads)
