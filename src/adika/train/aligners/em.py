"""The one EM loop."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from adika.align.ttable import Step, Table

DECIPHER = "decipher"


class Iteration(NamedTuple):
    table: Table
    counts: Table
    log_likelihoods: dict[str, float]  # of each step, under the table that the iteration started from


def iterate(table: Table, steps: Mapping[str, tuple[Step, float]]) -> Iteration:
    """Add the steps' weighted counts, and take one M-step. The weighted log likelihood cannot fall."""
    weighted, log_likelihoods = [], {}
    for name, (step, weight) in steps.items():
        counts, log_likelihoods[name] = step.expect(table)
        weighted.append(counts if weight == 1 else counts.scaled(weight))
    total = reduce(Table.plus, weighted)
    return Iteration(total.normalised(), total, log_likelihoods)
