from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adika.support.arrays import find
from adika.support.products import COLUMNS, VNNI, Linear


def rounded(rows):
    steps = np.abs(rows).max(axis=1, keepdims=True, initial=1e-9) / 127
    return np.round(rows / steps) * steps


@pytest.mark.parametrize("vnni", sorted({False, VNNI}))
@given(st.integers(0, 1000), st.integers(0, 9), st.integers(1, 70), st.integers(1, 130))
def test_a_product_is_that_of_the_rounded_matrices(vnni, seed, count, inputs, outputs):
    rng = np.random.default_rng(seed)
    # No value lies half-way between two steps, where rounding could go either way.
    rows, weights = (rng.integers(-126, 127, (size, inputs)) + 0.3 for size in (count, outputs))
    rows[:, 0], weights[:, -1], bias = -127, 127, rng.normal(size=outputs)
    rows, weights = (own * rng.choice([0, 1e-3, 1], (len(own), 1)) for own in (rows, weights))
    with patch("adika.support.products.VNNI", vnni):
        found = Linear(weights, bias)(rows)
    assert np.allclose(found[:, :outputs], rounded(rows) @ rounded(weights).T + bias, rtol=1e-5, atol=1e-5)
    assert found.shape[1] % COLUMNS == 0 and not found[:, outputs:].any()


@given(st.integers(0, 1000), st.integers(0, 600), st.sampled_from([4, 20, 64]))
def test_hashes_are_found_at_their_first_place_however_they_are_spread(seed, size, bits):
    rng = np.random.default_rng(seed)
    known, others = np.sort(rng.integers(1 << bits, size=(2, size), dtype=np.uint64))
    keys = np.concatenate([known, others, np.array([0, 2**64 - 1], np.uint64)])
    places = {key: place for place, key in reversed(list(enumerate(known.tolist())))}
    assert find(known, keys).tolist() == [places.get(key, -1) for key in keys.tolist()]
