"""BLEU (Papineni et al. 2002) from sufficient statistics, fast enough for resampling.

A row of statistics is laid out as sacrebleu's: the two lengths, four counts of matches, and four totals.
"""

import numpy as np

from adika.support.jit import Array, inner, kernel

ORDER = 4
STATISTICS = 2 + 2 * ORDER


@inner
def bleu_of(row: Array) -> float:
    """Corpus BLEU from 0 to 100, with sacrebleu's smoothing of orders that have no match."""
    log_precision, misses = 0.0, 1.0
    for order in range(ORDER):
        matches, total = row[2 + order], row[2 + ORDER + order]
        if not total or not row[2]:
            return 0.0
        misses *= 1 if matches else 2
        log_precision += np.log((matches if matches else 1 / misses) / total)
    return 100 * np.exp(log_precision / ORDER + min(0.0, 1 - row[1] / row[0]))


@kernel
def bleu(rows: Array) -> Array:
    """BLEU for each row of summed statistics."""
    scores = np.empty(len(rows))
    for row in range(len(rows)):
        scores[row] = bleu_of(rows[row])
    return scores
