"""BLEU (Papineni et al. 2002) from sufficient statistics, fast enough for tuning and resampling.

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


@kernel
def statistics(words: Array, offsets: Array, reference: Array) -> Array:
    """A row for each hypothesis, words[offsets[h] : offsets[h + 1]], against one reference."""
    rows = np.zeros((len(offsets) - 1, STATISTICS), np.int32)
    # Bit n of used[j] says that the reference's (n + 1)-gram at j has been matched, which clips the counts.
    used = np.empty(len(reference), np.uint8)
    for h in range(len(rows)):
        hypothesis = words[offsets[h] : offsets[h + 1]]
        rows[h, 0], rows[h, 1] = len(hypothesis), len(reference)
        used[:] = 0
        for i in range(len(hypothesis)):
            matched = 0
            for j in range(len(reference)):
                n = 0
                while n < min(ORDER, len(hypothesis) - i, len(reference) - j) and hypothesis[i + n] == reference[j + n]:
                    if not (matched | used[j]) & 1 << n:
                        matched |= 1 << n
                        used[j] |= 1 << n
                        rows[h, 2 + n] += 1
                    n += 1
        for n in range(ORDER):
            rows[h, 2 + ORDER + n] = max(len(hypothesis) - n, 0)
    return rows
