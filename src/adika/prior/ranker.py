"""Learning how to weigh the signals: a log-linear choice of one candidate in each group."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from adika.support.jit import Array

_PENALTY = 1.0


def loss(weights: Array, features: Array, offsets: Array, truth: Array) -> tuple[float, Array]:
    """-Σ truth log softmax(features · weights + offsets), over [groups, candidates], and its gradient."""
    logs = log_softmax(features @ weights + offsets, axis=1)
    excess = np.exp(logs) * truth.sum(axis=1, keepdims=True) - truth
    return -float(logs[truth > 0] @ truth[truth > 0]), np.tensordot(excess, features, 2)


def fit(features: Array, offsets: Array, truth: Array, start: Array) -> Array:
    """The likeliest weights under a Gaussian prior around `start`. An offset of -inf rules a candidate out."""
    features = features.astype(float)
    # The search runs on scaled weights, which it converges on in far fewer steps.
    scale = 1 / np.sqrt(features.var(axis=(0, 1)) * truth.sum() + _PENALTY)

    def penalised(scaled: Array) -> tuple[float, Array]:
        change = scaled * scale
        value, gradient = loss(start + change, features, offsets, truth)
        return value + _PENALTY * change @ change / 2, (gradient + _PENALTY * change) * scale

    found = minimize(
        penalised, np.zeros(len(start)), jac=True, method="L-BFGS-B", options={"maxiter": 100, "ftol": 1e-6}
    )
    return start + found.x * scale
