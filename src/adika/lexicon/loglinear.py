"""The prior: how many times likelier than chance it is that two words translate each other.

It is log-linear in the signals, and is fitted by negative sampling with a softmax over each example's candidates.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp

from adika.lexicon.signals import Pairs, Signals
from adika.support.jit import Array
from adika.support.memory import release_memory
from adika.support.threads import ordered_map, spans

_PENALTY, _NEGATIVES, _MOST = 1.0, 30, 1e4
# From the numbers of some pairs to their source words and their target words.
Words = Callable[[Array], tuple[Array, Array]]


class LogLinear(NamedTuple):
    names: Annotated[list[str], "names"]
    weights: Annotated[Array, "weights"]  # empty where only like spelling counts
    log_normaliser: Annotated[float, "level"]

    def ratios(self, signals: Signals, words: Words, size: int, threads: int, out: Array | None = None) -> Array:
        """For `size` pairs. Their words are looked up a chunk at a time, to save memory."""
        found = np.empty(size, np.float32) if out is None else out

        def chunk(span: tuple[int, int]) -> None:
            features = signals.features(*words(np.arange(*span)))
            logs = features["spelling"]
            if len(self.weights):
                columns = [features[name] for name in self.names[: len(self.weights)]]
                logs = np.stack(columns, axis=1, dtype=np.float32) @ self.weights - self.log_normaliser
            found[slice(*span)] = np.exp(np.clip(logs, -np.log(_MOST), np.log(_MOST)), dtype=np.float32)

        list(ordered_map(chunk, spans(size, 50_000), threads))
        return found


UNTRAINED = LogLinear([], np.empty(0), 0.0)


def loss(weights: Array, features: Array, truth: Array) -> tuple[float, Array]:
    """-Σ truth log softmax(features · weights), over [groups, candidates], and its gradient."""
    logs = log_softmax(features @ weights, axis=1)
    excess = np.exp(logs) * truth.sum(axis=1, keepdims=True) - truth
    return -float(logs[truth > 0] @ truth[truth > 0]), np.tensordot(excess, features, 2)


def fit(features: Array, truth: Array, start: Array) -> Array:
    """The likeliest weights under a Gaussian prior around `start`."""
    features = features.astype(float)
    # The search runs on scaled weights, which it converges on in far fewer steps.
    scale = 1 / np.sqrt(features.var(axis=(0, 1)) * truth.sum() + _PENALTY)
    release_memory()

    def penalised(scaled: Array) -> tuple[float, Array]:
        change = scaled * scale
        value, gradient = loss(start + change, features, truth)
        return value + _PENALTY * change @ change / 2, (gradient + _PENALTY * change) * scale

    found = minimize(penalised, 0 * start, jac=True, method="L-BFGS-B", options={"maxiter": 100, "ftol": 1e-6})
    return start + found.x * scale


def fit_prior(signals: Signals, hidden: Pairs, seed: int) -> LogLinear:
    """Weights that tell each hidden word's translation from words drawn by their frequency."""
    if not len(hidden.source):
        return UNTRAINED
    counts, shape = signals.target.parallel_counts, (len(hidden.source), _NEGATIVES)
    negatives = np.random.default_rng(seed).choice(len(counts), shape, p=counts / counts.sum())
    candidates = np.column_stack([hidden.target, negatives])
    named = signals.features(np.repeat(hidden.source, _NEGATIVES + 1), candidates.ravel())
    names = list(named)
    features = np.stack([named.pop(name) for name in names], axis=1, dtype=np.float32).reshape(*candidates.shape, -1)
    release_memory()
    truth = np.column_stack([hidden.weight, np.zeros(shape)])
    weights = fit(features, truth, np.array([float(name == "spelling") for name in names]))
    logs = features[:, 1:] @ weights
    # A negative that happens to be a true translation would swamp the mean.
    return LogLinear(names, weights, logsumexp(np.minimum(logs, np.quantile(logs, 0.999))) - np.log(logs.size))
