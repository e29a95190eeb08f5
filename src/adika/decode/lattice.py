"""Paths through a finished search, drawn at random."""

from typing import NamedTuple

import numpy as np

from adika.decode.options import Options
from adika.decode.search import NONE
from adika.support.hashing import chain
from adika.support.jit import Array, inner, kernel


class Lattice(NamedTuple):
    hypotheses: Array
    goal: int
    options: Options


class Paths(NamedTuple):
    """Path n has the hypotheses steps[n, : counts[n]], last first."""

    steps: Array
    counts: Array


@inner
def _mass(hypotheses: Array, slack: Array, at: int) -> float:
    """log Σ exp(score) over the paths whose last step is this hypothesis."""
    return hypotheses[at]["score"] + slack[hypotheses[at]["previous"]]


@kernel
def sample_paths(hypotheses: Array, goal: int, wanted: int, state: np.uint64) -> Paths:
    """Draws in proportion to exp(score), by forward filtering and backward sampling. `state` seeds them."""
    # For the best hypothesis of a state: by how much all paths into that state outweigh its own, as a logarithm.
    slack = np.full(len(hypotheses), np.nan)
    slack[0] = 0
    for number in range(1, len(hypotheses) + 1):
        at = winner = hypotheses[number]["previous"] if number < len(hypotheses) else goal
        if np.isnan(slack[winner]):
            total = -np.inf
            while at != NONE:
                total = np.logaddexp(total, _mass(hypotheses, slack, at))
                at = hypotheses[at]["recombined"]
            slack[winner] = total - hypotheses[winner]["score"]
    paths = Paths(np.empty((wanted, hypotheses[goal]["covered"]), np.int32), np.zeros(wanted, np.int64))
    for row in range(wanted):
        at = goal
        while at:
            state = chain(state, np.uint64(row))
            whole, rest = hypotheses[at]["score"] + slack[at], (state >> np.uint64(11)) / 2.0**53
            while hypotheses[at]["recombined"] != NONE:
                rest -= np.exp(_mass(hypotheses, slack, at) - whole)
                if rest < 0:
                    break
                at = hypotheses[at]["recombined"]
            paths.steps[row, paths.counts[row]] = at
            paths.counts[row] += 1
            at = hypotheses[at]["previous"]
    return paths
