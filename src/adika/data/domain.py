"""Domain weighting: of a bitext's lines, and of the models of several texts."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from adika.support.arrays import rows_of
from adika.support.jit import Array
from adika.text.arrays import Bitext, Text
from adika.text.marks import GAP

# No word gives more than these log odds, and a rate of one in a million is added to both of its rates.
_MOST, _RATE = 3, 1e-6
_ITERATIONS = 100


def in_domain(bitext: Bitext, monolingual: Sequence[Text]) -> Array:
    """The chance that a pair's words were drawn from the monolingual texts, and not from the bitext as a whole.

    It is the cross-entropy difference (Moore and Lewis 2010) under unigram models, as a probability. `monolingual` is
    the source's and the target's, or empty.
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


def mixture_weights(chances: Array) -> Array:
    """The weights that make held-out tokens likeliest, by EM (Jelinek and Mercer 1980). chances is [models, tokens].

    Each model has one token more to itself, so that no weight is 0.
    """
    chances, weights = chances[:, chances.any(axis=0)], np.full(len(chances), 1 / len(chances))
    for _ in range(_ITERATIONS):
        joint = weights[:, None] * chances
        weights = (1 + (joint / joint.sum(axis=0)).sum(axis=1)) / sum(chances.shape)
    return weights
