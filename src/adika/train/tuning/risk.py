"""Minimum risk training (Smith and Eisner 2006) by natural gradient (Amari 1998), on samples from lattices.

A change δ of the weights moves the expectation of any statistic by its covariance with the features, times δ. It moves
the distribution by δᵀFδ, where F is the features' own covariance. So a step needs no list of past translations, and
does not depend on the features' units or on how much they overlap.
"""

from typing import NamedTuple

import numpy as np

from adika.support.jit import Array
from adika.train.tuning.objective import objective

# Added to each feature's variance: a share of itself, and an amount for each token that holds rare features back.
_RIDGE, _FLOOR = 0.02, 1e-3
_SEARCH_STEPS = 50


class Moments(NamedTuple):
    """Sums over sentences."""

    tokens: float
    totals: Array  # [3, orders] the statistics of what the decoder gives
    response: Array  # [3, orders, weights] Cov(statistics, features)
    fisher: Array  # [weights, weights] Cov(features, features)

    @staticmethod
    def of(tokens: int, output: Array, statistics: Array, features: Array) -> "Moments":
        """One sentence's, from its output's statistics and its samples'."""
        centred = features - features.mean(axis=0)
        response, fisher = np.tensordot(statistics, centred, (0, 0)), centred.T @ centred
        return Moments(tokens, output, response / len(features), fisher / len(features))


def spread(weights: Array, moments: Moments) -> float:
    """The standard deviation of the score, for one token."""
    return float(np.sqrt(max(weights @ moments.fisher @ weights, 0) / max(moments.tokens, 1)))


def step(weights: Array, moments: Moments, metric: str, radius: float) -> Array:
    """The change, of spread up to `radius`, that is expected to score best. It does not just scale the weights."""
    fisher = moments.fisher / max(moments.tokens, 1)
    # Its columns are changes of spread 1 that are independent of each other.
    basis = np.linalg.inv(np.linalg.cholesky(fisher + np.diag(_RIDGE * fisher.diagonal() + _FLOOR))).T
    along = np.linalg.solve(basis, weights)
    basis -= np.outer(weights, along) / max(float(along @ along), 1e-12)
    response = np.moveaxis(moments.response @ basis, -1, 0)
    # Frank-Wolfe, since the brevity penalty has a corner that one gradient would step over.
    place, nudge = np.zeros(len(weights)), 1e-3 * radius * response
    for number in range(_SEARCH_STEPS):
        totals = moments.totals + np.tensordot(place, response, 1)
        slope = objective(totals + nudge, metric) - objective(totals - nudge, metric)
        place += (radius * slope / max(float(np.linalg.norm(slope)), 1e-12) - place) * 2 / (number + 2)
    return basis @ place
