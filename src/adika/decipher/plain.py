"""The fixed model B of target-language bigrams."""

import numpy as np
from scipy.sparse import csr_array

from adika.align.ttable import Table, with_values

_DISCOUNT = 0.75
# Added to each word's number of distinct neighbours, so that a word unseen in one role stays possible in it.
_UNSEEN = 0.01


def bigram_model(counts: csr_array, swap: float = 0) -> Table:
    """B[e1, e2] = (c(e1 e2) - D)+ / N + (D n / N) q1(e1) q2(e2), which sums to 1.

    This is Kneser-Ney smoothing of the joint distribution: n is the number of distinct bigrams, and q1 and
    q2 are in proportion to the distinct words after e1 and before e2. A share `swap` of B then goes to the
    same pairs in the other order.
    """
    after = np.diff(counts.indptr) + _UNSEEN
    before = np.bincount(counts.indices, minlength=counts.shape[1]) + _UNSEEN
    sparse = with_values(counts, (counts.data - _DISCOUNT) / max(counts.sum(), 1))
    model = Table(sparse, (1 - sparse.sum()) * after / after.sum(), before / before.sum())
    return model.scaled(1 - swap).plus(model.transposed().scaled(swap)) if swap else model
