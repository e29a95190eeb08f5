"""Tuning the rescorers' weights, by minimum risk over all sets of each sentence's edits.

The search's weights stay as they are, so a sentence is judged once. An edit is taken to add the same to the
statistics whichever others are made, and so their expectation needs only each edit's chance.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from adika.decode.configuration import Configuration
from adika.decode.edits import best_edits, edit_chances
from adika.support.arrays import offsets_of
from adika.support.jit import Array
from adika.train.tuning.objective import objective

# A set of edits has a chance in proportion to exp(this × its score in nats).
_SHARPNESS = 3
# What it costs the objective to move a weight from its start, by as much as spreads the edits as the search does.
_PRIOR = 0.15


class Outcomes(NamedTuple):
    """One sentence's edits. The first three are as in Judged."""

    slots: Array
    gains: Array
    values: Array
    statistics: Array  # [edits, 3, orders] what each adds to its line's


def rescorers_weights(
    configuration: Configuration, totals: Array, outcomes: Sequence[Outcomes], share: float, metric: str
) -> Array:
    """`totals` are the statistics of the search's translations of a tune set, of which `outcomes` are this share."""
    rescorers, unit = configuration.rescorers, configuration.unit
    start = unit * np.concatenate([own.start for own in rescorers])
    slots, gains, values, changes = map(np.concatenate, zip(*outcomes, strict=True))
    if not len(gains):
        return start
    offsets = offsets_of(np.array([len(own.statistics) for own in outcomes]))
    changes = changes.reshape(len(gains), -1) / share
    # A weight whose value never varies stays at its start.
    scales = np.divide(gains.std(), spreads := values.std(axis=0), out=np.zeros(len(start)), where=spreads > 1e-9)
    signed = np.array([own.signed for own in rescorers for _ in own.weights])

    def risk(moves: Array) -> float:
        chances = edit_chances(offsets, slots, _SHARPNESS / unit * (gains + values @ (start + moves * scales)))
        expected = totals + (chances @ changes).reshape(totals.shape)
        return _PRIOR * float(moves @ np.where(signed, moves / 10, moves)) - float(objective(expected, metric))

    floors = np.where(signed | (scales == 0), -np.inf, -start / np.maximum(scales, 1e-12))
    moves = minimize(risk, np.zeros(len(start)), bounds=[(own, None) for own in floors], options={"eps": 1e-5}).x
    return np.where(moves <= floors, 0, start + moves * scales)


def rescoring_scores(totals: Array, outcomes: Sequence[Outcomes], share: float, weights: Array) -> dict[str, float]:
    """BLEU with no edit, with those that these weights choose, and with an oracle's, which sees the references.

    A low oracle means a poor search. One far above the rescored score means a poor judge, or a task with many answers.
    """
    rescored = oracle = totals
    for slots, gains, values, statistics in outcomes:
        rescored = rescored + statistics[best_edits(slots, gains + values @ weights)].sum(axis=0) / share
        leads = objective(oracle + statistics / share, "bleu") - objective(oracle, "bleu")
        oracle = oracle + statistics[best_edits(slots, leads)].sum(axis=0) / share
    found = {"search": totals, "rescored": rescored, "oracle": oracle}
    return {name: round(float(objective(own, "bleu")), 2) for name, own in found.items()}
