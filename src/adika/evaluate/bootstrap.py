"""The paired bootstrap over sentences (Koehn 2004), and a t-test that adds tuning runs (Clark et al. 2011).

The t-test is Welch's (1947), with sentences and runs as crossed random effects. It differs in its degrees of freedom.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from adika.support.jit import Array

_CHUNK_CELLS = 1 << 21


class _Estimate(NamedTuple):
    """A system's scores, [runs], and the same in each bootstrap sample of sentences, [samples, runs]."""

    runs: Array
    samples: Array

    @property
    def spread(self) -> float:
        """R: the variance of the mean score, as the differences between runs give it."""
        return float(self.runs.var(ddof=1)) / len(self.runs) if len(self.runs) > 1 else 0.0

    @property
    def interaction(self) -> float:
        """I: the part of R that comes of runs differing sentence by sentence, which the samples have too."""
        centred = self.samples - self.samples.mean(axis=0)
        return float(centred.var(axis=1, ddof=1).mean()) / len(self.runs) if len(self.runs) > 1 else 0.0


def _resample(
    statistics: Mapping[str, Array], score: Callable[[Array], Array], resamples: int, seed: int
) -> dict[str, _Estimate]:
    """All runs of all systems get the same sentences, whichever other systems are there."""
    if not statistics:
        return {}
    rows = np.concatenate(list(statistics.values()))
    runs, sentences, width = rows.shape
    columns = rows.transpose(1, 0, 2).reshape(sentences, runs * width).astype(float)
    rng, step, pieces = np.random.default_rng(seed), 1 + _CHUNK_CELLS // (sentences + runs * width), []
    for start in range(0, resamples, step):
        times = np.empty((min(step, resamples - start), sentences))
        for sample in times:
            sample[:] = np.bincount(rng.integers(sentences, size=sentences), minlength=sentences)
        pieces.append(score((times @ columns).reshape(-1, width)))
    edges = np.cumsum([len(own) for own in statistics.values()])[:-1]
    scores = np.split(score(columns.sum(axis=0).reshape(runs, width)), edges)
    samples = np.split(np.concatenate(pieces).reshape(resamples, runs), edges, axis=1)
    return dict(zip(statistics, map(_Estimate, scores, samples), strict=True))


def _paired_bootstrap(value: float, samples: Array) -> tuple[float, float, float]:
    """The samples' central 95%, and how often a centred sample is as far from 0 as the value."""
    low, high = np.percentile(samples, [2.5, 97.5])
    extreme = np.abs(samples - samples.mean()) >= abs(value)
    return low, high, (1 + extreme.sum()) / (1 + len(samples))


def _welch(value: float, samples: Array, systems: list[_Estimate]) -> tuple[float, float, float]:
    """The variance is V = var(samples) + Σ max(R - I, 0), with V ΣR / Σ(R² / (runs - 1)) degrees of freedom.

    Satterthwaite (1946) has V² for V ΣR. That trusts runs which agree by chance too much: with two of them,
    equal systems then get p < 0.05 in up to 9% of trials. The two agree where the runs' spread is all or nothing.
    """
    variance = samples.var(ddof=1) + sum(max(own.spread - own.interaction, 0) for own in systems)
    spread = sum(own.spread for own in systems)
    doubt = sum(own.spread**2 / max(len(own.runs) - 1, 1) for own in systems)
    freedom = max(variance, spread) * spread / doubt if doubt else np.inf
    error = np.sqrt(variance)
    p = 2 * stdtr(freedom, -abs(value) / error) if error else float(not value)
    half = stdtrit(freedom, 0.975) * error
    # The floor is the bootstrap's: its samples say nothing of rarer events.
    return value - half, value + half, max(p, 1 / (1 + len(samples)))


def _test(system: _Estimate, other: _Estimate | None = None) -> dict[str, float]:
    """A mean score, or the gain over `other`, with its 95% interval and two-sided p-value."""
    value, samples, systems = system.runs.mean(), system.samples.mean(axis=1), [system]
    if other:
        value, samples, systems = value - other.runs.mean(), samples - other.samples.mean(axis=1), [system, other]
    several = any(len(own.runs) > 1 for own in systems)
    found = _welch(value, samples, systems) if several else _paired_bootstrap(value, samples)
    return dict(zip(("value", "low", "high", "p"), map(float, (value, *found)), strict=True))


def compare(
    statistics: Mapping[str, Array],
    score: Callable[[Array], Any],
    bootstrap: Mapping[str, int],
    vectorised: bool = False,
) -> list[dict[str, Any]]:
    """A row for each system, with its interval, and under `against` its paired gain over each of the others.

    `statistics` is [runs, sentences, statistics] for each system. `score` takes their sum over sentences, or if
    `vectorised` an array with one such sum in each row.
    """
    scores = score if vectorised else lambda totals: np.array([score(row) for row in totals])
    estimates = _resample(statistics, scores, **bootstrap)
    return [
        {"system": system, "runs": own.runs.tolist()}
        | {key: value for key, value in _test(own).items() if key != "p"}
        | {"against": {name: _test(own, other) for name, other in estimates.items() if name != system}}
        for system, own in estimates.items()
    ]


def percentage(totals: Array) -> float:
    """The score of statistics that count the right answers and the questions."""
    return 100 * float(totals[0] / max(totals[1], 1))
