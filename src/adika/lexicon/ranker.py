"""The ranker: a network with one hidden layer, which chooses among a word's candidates or none of them."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from adika.support.adam import adam
from adika.support.jit import Array

_NETWORKS, _UNITS = 3, 48
_EPOCHS, _BATCH, _LEAST_STEPS = 12, 64, 300
_RATE, _DECAY = 0.01, 0.1


class Layers(NamedTuple):
    inner: Array  # [features, units]
    biases: Array
    outer: Array
    level: Array  # [1] a candidate's score beside that of none, which is 0


class Examples(NamedTuple):
    features: Array  # [words, candidates, features]
    allowed: Array  # [words, candidates]
    truth: Array  # [words, candidates + 1] the weight of each answer. The last is none.


def forward(layers: Layers, features: Array, allowed: Array) -> tuple[Array, Array]:
    """The hidden units of the allowed candidates, and the chance of each answer."""
    units = np.maximum(features[allowed] @ layers.inner + layers.biases, 0)
    scores = np.pad(np.full(allowed.shape, -np.inf, units.dtype), ((0, 0), (0, 1)))
    scores[:, :-1][allowed] = units @ layers.outer + layers.level
    return units, softmax(scores, axis=1)


def gradient(layers: Layers, examples: Examples) -> Layers:
    """Of -Σ truth log chance."""
    features, allowed, truth = examples
    units, chances = forward(layers, features, allowed)
    excess = (chances * truth.sum(axis=1, keepdims=True) - truth)[:, :-1][allowed]
    inside = np.outer(excess, layers.outer) * (units > 0)
    return Layers(features[allowed].T @ inside, inside.sum(axis=0), excess @ units, excess.sum(keepdims=True))


def _train(examples: Examples, rng: np.random.Generator) -> Layers:
    words, _, features = examples.features.shape
    start = rng.standard_normal((features, _UNITS)) / features**0.5, np.zeros(_UNITS), np.zeros(_UNITS), np.full(1, -5)
    layers = Layers(*(part.astype(np.float32) for part in start))

    def slopes() -> Layers:
        batch = rng.integers(words, size=_BATCH)
        return gradient(layers, Examples(*(part[batch] for part in examples)))

    adam(layers, slopes, max(_EPOCHS * words // _BATCH, _LEAST_STEPS), _RATE, [_DECAY, _DECAY, _DECAY, 0])
    return layers


class Ranker:
    """The mean of a few networks, on standardised features."""

    def __init__(self, examples: Examples, seed: int) -> None:
        rows = examples.features[examples.allowed]
        self._mean, self._spread = rows.mean(axis=0, dtype=float).astype(np.float32), np.maximum(rows.std(axis=0), 0.01)
        examples = examples._replace(features=self._standard(examples.features))
        self.networks = [_train(examples, rng) for rng in np.random.default_rng(seed).spawn(_NETWORKS)]

    def _standard(self, features: Array) -> Array:
        return (features - self._mean) / self._spread

    def chances(self, features: Array, allowed: Array) -> Array:
        """[words, candidates]. A row sums to the chance that the word's translation is among them."""
        features = self._standard(features)
        return np.mean([forward(layers, features, allowed)[1][:, :-1] for layers in self.networks], axis=0)
