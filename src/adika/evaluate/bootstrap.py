"""The paired bootstrap (Koehn 2004), over both sentences and tuning runs (Clark et al. 2011)."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from adika.support.jit import Array


class Estimate(NamedTuple):
    """A system's mean score over its runs, and the same in each bootstrap sample."""

    runs: list[float]
    samples: Array

    @property
    def value(self) -> float:
        return float(np.mean(self.runs))


def resample(
    statistics: Mapping[str, Array], score: Callable[[Array], float], resamples: int, seed: int
) -> dict[str, Estimate]:
    """`statistics` is [runs, sentences, statistics] for each system. All systems get the same sentences.

    A sample draws n - 1 of a system's n runs: drawing n would understate their variance by (n - 1) / n,
    which is a third with three runs. A system's draws do not depend on which other systems are there.
    """
    estimates = {}
    for system, rows in statistics.items():
        runs, sentences, _ = rows.shape
        shared, own = np.random.default_rng(seed), np.random.default_rng([seed, zlib.crc32(system.encode())])
        columns = rows.transpose(0, 2, 1).astype(float, order="C")
        samples = np.empty(resamples)
        for sample in range(resamples):
            times = np.bincount(shared.integers(sentences, size=sentences), minlength=sentences).astype(float)
            drawn = own.integers(runs, size=max(runs - 1, 1))
            samples[sample] = sum(score(columns[run] @ times) for run in drawn) / len(drawn)
        estimates[system] = Estimate([score(run.sum(axis=0)) for run in rows], samples)
    return estimates


def interval(samples: Array) -> tuple[float, float]:
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)


def p_value(system: Estimate, baseline: Estimate) -> float:
    """Two-sided: how often the centred difference between the systems is as large as the one observed."""
    differences = system.samples - baseline.samples
    extreme = np.abs(differences - differences.mean()) >= abs(system.value - baseline.value)
    return float((1 + extreme.sum()) / (1 + len(differences)))


def compare(
    statistics: Mapping[str, Array], score: Callable[[Array], float], bootstrap: Mapping[str, int]
) -> list[dict[str, Any]]:
    """A row for each system, with its interval, and under `against` its paired gain over each of the others."""
    estimates = resample(statistics, score, **bootstrap)

    def gain(own: Estimate, other: Estimate) -> dict[str, float]:
        low, high = interval(own.samples - other.samples)
        return {"value": own.value - other.value, "low": low, "high": high, "p": p_value(own, other)}

    return [
        {"system": system, "value": own.value, "runs": own.runs}
        | dict(zip(("low", "high"), interval(own.samples), strict=True))
        | {"against": {name: gain(own, other) for name, other in estimates.items() if name != system}}
        for system, own in estimates.items()
    ]


def percentage(totals: Array) -> float:
    """The score of statistics that count the right answers and the questions."""
    return 100 * float(totals[0] / max(totals[1], 1))
