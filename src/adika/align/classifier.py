"""Discriminative word alignment (Ayan and Dorr 2006; Taskar et al. 2005): a small network judges each likely link.

Its cues are the same for any two languages, so the weights that adika comes with were fitted to a few and serve all.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

import numpy as np
from scipy.special import expit

from adika.align.cues import Tokens, cue_count, describe, exchanged
from adika.align.grid import Grid
from adika.support.adam import adam
from adika.support.jit import Array
from adika.support.resources import resource_path
from adika.support.stored import read_stored
from adika.support.threads import ordered_map

SHIPPED = "resources/link-classifier.npz"
PLAIN_MAPS = 2
_UNITS, _BATCH, _STEPS, _RATE, _DECAY = 32, 512, 1000, 0.02, 1.5
# Corrected links move the weights for a step for each few of their pairs of tokens, at this rate.
_ADAPTING_RATE, _EACH_STEP, _MOST_STEPS = 0.002, 20, 1000
_CELLS = 50_000  # in a chunk


class Network(NamedTuple):
    inner: Annotated[Array, "inner"]  # [cues, units]
    biases: Annotated[Array, "biases"]
    outer: Annotated[Array, "outer"]
    level: Annotated[Array, "level"]  # [1]

    def units(self, cues: Array) -> Array:
        """It reads only as many cues as it has weights for."""
        units = cues[:, : len(self.inner)] @ self.inner
        units += self.biases
        return np.maximum(units, 0, out=units)

    def odds(self, cues: Array) -> Array:
        return self.units(cues) @ self.outer + self.level

    def gradient(self, cues: Array, truth: Array) -> "Network":
        """Of the mean log loss."""
        units = self.units(cues)
        excess = (expit(units @ self.outer + self.level) - truth) / len(truth)
        inside = np.outer(excess, self.outer) * (units > 0)
        return Network(
            cues[:, : len(self.inner)].T @ inside, inside.sum(axis=0), excess @ units, excess.sum(keepdims=True)
        )

    def adapted(self, cues: Array, truth: Array, rng: np.random.Generator) -> "Network":
        copy = Network(*(part.copy() for part in self))

        def gradient() -> Network:
            batch = rng.integers(len(truth), size=_BATCH)
            return copy.gradient(cues[batch], truth[batch])

        adam(copy, gradient, min(len(truth) // _EACH_STEP, _MOST_STEPS), _ADAPTING_RATE, [0] * len(copy))
        return copy


def fit(cues: Array, truth: Array, maps: int, rng: np.random.Generator) -> Network:
    """Its second half is its first with source and target exchanged, so it favours neither."""
    size, order = cue_count(maps), exchanged(maps)
    start = rng.standard_normal((size, _UNITS)) / size**0.5, np.zeros(_UNITS), rng.standard_normal(_UNITS) / _UNITS, [0]
    half = Network(*(np.array(part, np.float32) for part in start))

    def whole() -> Network:
        return Network(
            np.hstack([half.inner, half.inner[order]]), np.tile(half.biases, 2), np.tile(half.outer, 2), half.level
        )

    def gradient() -> Network:
        batch = rng.integers(len(truth), size=_BATCH)
        inner, biases, outer, level = whole().gradient(cues[batch], truth[batch])
        sums = (own.reshape(2, -1).sum(axis=0) for own in (biases, outer))
        return Network(inner[:, :_UNITS] + inner[order, _UNITS:], next(sums), next(sums), level)

    adam(half, gradient, _STEPS, _RATE, [_DECAY, _DECAY, _DECAY, 0])
    return whole()


class Evidence(NamedTuple):
    """All that the cues are drawn from."""

    grid: Grid
    source: Tokens
    target: Tokens
    maps: Sequence[Array]
    pieces: float  # the share of the ways to cut words that was used
    trust: float  # in the encoder, from 0 to 1

    def spans(self) -> Iterator[tuple[int, int]]:
        edges = np.searchsorted(self.grid.cells, np.arange(0, self.grid.cells[-1], _CELLS), "right") - 1
        return itertools.pairwise([*np.unique(edges).tolist(), len(self.grid.cells) - 1])

    def cues(self, span: tuple[int, int]) -> tuple[Array, Array]:
        """The cells of some sentences that are worth judging, and their cues."""
        given = np.stack([own[self.grid.cells[span[0]] : self.grid.cells[span[1]]] for own in self.maps])
        cues = np.empty((given.shape[1], cue_count(len(given))), np.float32)
        cells = describe(self.grid, self.source, self.target, given, self.pieces, span, cues)
        return cells, cues[: len(cells)]

    def lessons(self, sentences: Sequence[int], linked: Array) -> tuple[Array, Array]:
        """The cues of sentences whose true links are the cells `linked`, and whether each row is one."""
        found = (self.cues((line, line + 1)) for line in sentences)
        # A copy lets go of the rows that were not filled.
        cells, cues = zip(*((judged, rows.copy()) for judged, rows in found), strict=True)
        return np.concatenate(cues), np.isin(np.concatenate(cells), linked).astype(np.float32)


class Classifier(NamedTuple):
    plain: Annotated[Network, "plain"]
    encoded: Annotated[Network, "encoded"]  # also reads an encoder's maps

    @staticmethod
    def shipped() -> "Classifier":
        return read_stored(resource_path(SHIPPED), Classifier)

    def adapted(self, evidence: Evidence, sentences: Sequence[int], linked: Array, seed: int) -> "Classifier":
        """To the ways of whoever drew these sentences' links."""
        lessons, rng = evidence.lessons(sentences, linked), np.random.default_rng(seed)
        encoded = self.encoded.adapted(*lessons, rng) if evidence.trust else self.encoded
        return Classifier(self.plain.adapted(*lessons, rng), encoded)

    def judge(self, evidence: Evidence, threshold: float, threads: int) -> tuple[Array, Array]:
        """The cells whose chance of being a link is above the threshold, and those chances."""

        def chunk(span: tuple[int, int]) -> tuple[Array, Array]:
            cells, cues = evidence.cues(span)
            odds = self.plain.odds(cues)
            if evidence.trust:
                odds += evidence.trust * (self.encoded.odds(cues) - odds)
            chances = expit(odds)
            return cells[chances > threshold], chances[chances > threshold]

        none = np.empty(0, np.int64), np.empty(0, np.float32)
        cells, chances = map(np.concatenate, zip(none, *ordered_map(chunk, evidence.spans(), threads), strict=True))
        return cells, chances
