"""The counts of IBM Model 1 (Brown et al. 1993), by source word, so that one row of t at a time is in the cache."""

import itertools
from typing import NamedTuple

import numpy as np

from adika.support.arrays import offsets_of, rows_of
from adika.support.jit import Array, kernel
from adika.text.arrays import Bitext

_CHUNKS = 32


class Occurrences(NamedTuple):
    """Source word f stands in the sentences[starts[f] : starts[f + 1]]."""

    starts: Array
    sentences: Array
    target: Array
    offsets: Array  # of the target's sentences

    @staticmethod
    def of(bitext: Bitext) -> "Occurrences":
        source, target = bitext
        sentences = rows_of(source.offsets)[np.argsort(source.ids, kind="stable")]
        return Occurrences(offsets_of(source.counts), sentences, target.ids.view(np.uint32), target.offsets)

    def even_spans(self) -> list[tuple[int, int]]:
        """Runs of words with about as many tokens each."""
        edges = np.searchsorted(self.starts, np.linspace(0, self.starts[-1], _CHUNKS + 1))
        return list(itertools.pairwise(edges.tolist()))


@kernel
def expect_words(
    text: Occurrences, starts: Array, columns: Array, t: Array, null: int, span: tuple[int, int], counts: Array
) -> float:
    """Set the span's rows of `counts`, which like t has a value for each stored pair. Returns their log likelihood."""
    row, shares = np.zeros(null + 1), np.zeros(null + 1)
    log_likelihood = 0.0
    for f in range(span[0], span[1]):
        for slot in range(starts[f], starts[f + 1]):
            row[columns[slot]], shares[columns[slot]] = t[slot], 0
        for sentence in text.sentences[text.starts[f] : text.starts[f + 1]]:
            words = text.target[text.offsets[sentence] : text.offsets[sentence + 1]]
            if not len(words):
                continue
            total = row[null]
            for place in range(len(words)):
                total += row[words[place]]
            shares[null] += 1 / total
            for place in range(len(words)):
                shares[words[place]] += 1 / total
            log_likelihood += np.log(total / (len(words) + 1))
        for slot in range(starts[f], starts[f + 1]):
            counts[slot] = t[slot] * shares[columns[slot]]
    return log_likelihood
