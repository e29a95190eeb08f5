"""Learning which source words change places, by logistic regression."""

from pathlib import Path

import numpy as np

from adika.decode.features.factors import WORD
from adika.decode.features.word_order import (
    MOST_SLOTS,
    REACH,
    SLOTS,
    TEMPLATES,
    OrderWeights,
    pair_slots,
    token_factors,
)
from adika.support.jit import Array, kernel
from adika.support.progress import progress
from adika.support.stored import write_stored
from adika.train.features.material import Material

_PASSES, _RATE = 3, 0.05


@kernel
def _train(tokens: Array, places: Array, order: Array, templates: Array, state: Array, rate: float) -> None:
    """A pass of AdaGrad over the pairs that start at the rows in `order`. An unlinked word's place is -1.

    state[slot] is a weight and its sum of squares.
    """
    slots = np.empty(MOST_SLOTS, np.int64)
    for first in order:
        for second in range(first + 1, first + REACH + 1):
            if not tokens[second, WORD]:
                break
            if places[second] < 0 or places[second] == places[first]:
                continue
            size, odds = pair_slots(tokens, first, second, templates, slots), 0.0
            for slot in slots[:size]:
                odds += state[slot, 0]
            error = np.float32((places[second] < places[first]) - 1 / (1 + np.exp(-odds)))
            for slot in slots[:size]:
                state[slot, 1] += error * error
                state[slot, 0] += np.float32(rate) * error / np.sqrt(state[slot, 1])


def learn_word_order(material: Material, path: Path) -> None:
    tokens, rows = token_factors(material.bitext.source, material.capitals, material.classes[0])
    f, e = material.links.tokens(material.bitext)
    linked, numbers, counts = np.unique(rows[f], return_inverse=True, return_counts=True)
    places = np.full(len(tokens), -1.0)
    places[linked] = np.bincount(numbers, e) / counts
    state, rng = np.tile(np.array([0, 1], np.float32), (SLOTS, 1)), np.random.default_rng(material.seed)
    for _ in progress(range(_PASSES), "word order"):
        _train(tokens, places, rng.permutation(linked), TEMPLATES, state, _RATE)
    slots = np.flatnonzero(state[:, 0]).astype(np.int32)
    write_stored(path, OrderWeights(material.classes[0], slots, state[slots, 0].astype(np.float16)))
