"""Domain weighting: cross-entropy difference (Moore and Lewis 2010) under unigram models, as a probability."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from adika.support.arrays import rows_of
from adika.support.jit import Array
from adika.text.arrays import Bitext, Text
from adika.text.marks import GAP

# No word gives more than these log odds, and a rate of one in a million is added to both of its rates.
_MOST, _RATE = 3, 1e-6


def in_domain(bitext: Bitext, monolingual: Sequence[Text]) -> Array:
    """The chance that a pair's words were drawn from the monolingual texts, and not from the bitext as a whole.

    `monolingual` is the source's and the target's, or empty.
    """
    odds = np.zeros(len(bitext.source))
    for side, text in zip(bitext, monolingual, strict=False):
        text = text.without(GAP)
        wanted = dict(zip(text.words, (text.counts / len(text.ids)).tolist(), strict=True))
        rates = np.array([wanted.get(word, 0) for word in side.words]), side.counts / max(len(side.ids), 1)
        ratios = np.clip(np.log((rates[0] + _RATE) / (rates[1] + _RATE)), -_MOST, _MOST)
        odds += np.bincount(rows_of(side.offsets), ratios[side.ids], len(odds))
    # The two sides say the same thing, so each counts for half.
    return expit(odds / 2)
