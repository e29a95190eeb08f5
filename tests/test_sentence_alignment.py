import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from adika.align.sentences.corridor import band_through
from adika.align.sentences.lattice import (
    CLOSE,
    FIRST_OPEN,
    OPEN,
    PAIRED,
    SHAPES,
    STAY,
    SWITCH,
    WIDEST,
    Band,
    Beads,
    forward_backward,
)
from adika.align.sentences.lexical import BINS, JUMP, Direction, Order, hmm_odds, model1_odds, spelling
from adika.support.arrays import offsets_of

SEEDS = st.integers(0, 10_000)


def some_band(draw, tall, wide, first=0, start=0):
    corners = np.sort(draw.integers(0, wide + 1, tall))
    low, high = np.append(0, np.sort(draw.integers(0, corners + 1))), np.append(corners, wide) + 1
    return Band.of(first, start + low, start + high)


def paths(band, odds, priors, node=(0, 0), gap=None):
    """Each path's log weight and beads. `gap` is the side that is being skipped."""
    number = {own: at for at, own in enumerate(zip(*band.nodes(), strict=True))}
    if number[node] == len(number) - 1:
        yield 0.0, []
        return
    for kind, (a, b) in enumerate(SHAPES):
        if (after := (node[0] + a, node[1] + b)) in number:
            closed = 0 if gap is None else CLOSE
            weight = closed + math.log(priors[kind]) + (odds[number[after], kind] if kind < PAIRED else 0)
            moves = [(weight, None, [(*after, kind)])]
            if kind >= PAIRED:
                moves.append((closed + (OPEN if number[node] else FIRST_OPEN), kind, []))
                moves += [(STAY if gap == kind else SWITCH, kind, [])] * (gap is not None)
            for weight, state, beads in moves:
                yield from ((weight + more, beads + rest) for more, rest in paths(band, odds, priors, after, state))


@given(SEEDS, st.integers(1, 3), st.integers(1, 2))
def test_posteriors_are_sums_over_all_paths(seed, tall, wide):
    draw = np.random.default_rng(seed)
    band, priors = some_band(draw, tall, wide), draw.dirichlet(np.ones(len(SHAPES)))
    odds, expected, total = draw.normal(-3, 4, (band.starts[-1], PAIRED)).astype(np.float32), Counter(), 0
    for weight, beads in paths(band, odds, priors):
        total += math.exp(weight)
        expected.update(dict.fromkeys(beads, math.exp(weight)))
    beads, weight = forward_backward(band, odds, priors, 0)
    found = Counter({own[:3]: own[3] for own in zip(*beads, strict=True)})
    assert weight == pytest.approx(math.log(total), abs=1e-4)
    assert all(found[own] == pytest.approx(expected[own] / total, abs=1e-4) for own in {*found, *expected})


@given(SEEDS)
def test_a_turned_band_has_the_same_nodes(seed):
    band = some_band(np.random.default_rng(seed), 6, 9, 3, 5)
    turned, there = band.turned()
    assert sorted(there) == list(range(turned.starts[-1]))
    assert np.array_equal(np.array(turned.nodes())[::-1, there], band.nodes())


@given(st.lists(st.tuples(st.integers(1, 400), st.integers(1, 400)), min_size=1, max_size=4))
def test_a_band_is_connected_and_holds_its_anchors(steps):
    i, j = 7 + np.cumsum(steps, axis=0).T
    none = Beads(*np.empty((4, 0), int))
    band = band_through((7, 7), (i[-1], j[-1]), none._replace(source=i[:-1], target=j[:-1]), lambda _: none)
    assert (band.low[0], band.high[-1]) == (7, j[-1] + 1) and (band.low[1:] < band.high[:-1]).all()
    assert (band.low[i - 7] <= j).all() and (j < band.high[i - 7]).all()


@pytest.mark.parametrize("shift", [0, 4800])
def test_probes_find_a_short_translation_at_either_end_of_a_long_text(shift):
    def align(probe):
        rows = np.arange(probe.first + 1, probe.first + len(probe.low))
        rows = rows[(probe.low[0] < rows - shift) & (rows - shift < probe.high[0])]
        return Beads(rows, rows - shift, 0 * rows, np.ones(len(rows)))

    band, columns = band_through((0, 0), (5000, 200), Beads(*np.empty((4, 0), int)), align), np.arange(201)
    assert (band.low[columns + shift] <= columns).all() and (columns < band.high[columns + shift]).all()


def some_direction(draw):
    t = (draw.dirichlet(np.ones(6), 4)[:, :5] * draw.integers(0, 2, (4, 5))).astype(np.float32)
    given, told, table = offsets_of(draw.integers(1, 4, 8)), offsets_of(draw.integers(1, 20, 8)), csr_array(t)
    rows, words = draw.integers(0, 4, given[-1]), draw.integers(0, 5, told[-1], np.int32)
    unsure = np.append(0, np.cumsum(1 - t.sum(axis=1)[rows], dtype=float))[given]
    trust, rarity = (draw.uniform(0, most, told[-1]).astype(np.float32) for most in (0.9, 30))
    sparse = table.indptr.astype(np.int64), table.indices, table.data
    way = Direction(given, rows, *sparse, unsure, told, words, trust, rarity)
    return way, t[rows][:, words] * rarity + 1 - t.sum(axis=1)[rows, None]


@given(SEEDS)
def test_model_1_averages_over_the_given_words(seed):
    draw = np.random.default_rng(seed)
    (way, ratios), band, sums = some_direction(draw), some_band(draw, 6, 5, 1, 2), np.zeros((5, WIDEST), np.float32)
    for found, i, j in zip(model1_odds(way, band, sums), *band.nodes(), strict=True):
        for size in range(1, min(WIDEST, i - 1) + 1) if j > 2 else ():
            f, e = slice(way.given[i - size], way.given[i]), slice(*way.told[j - 1 : j + 1])
            expected = np.log(1 - way.trust[e] + way.trust[e] * ratios[f, e].mean(axis=0)).sum()
            assert found[size - 1] == pytest.approx(expected, abs=1e-3)
    assert not sums.any()


@given(SEEDS)
def test_the_hmm_is_a_product_of_its_transitions(seed):
    draw = np.random.default_rng(seed)
    way, ratios = some_direction(draw)
    order = Order(draw.dirichlet(np.ones(2 * JUMP + 2))[1:], draw.uniform(0.1, 1, BINS))
    f, e = np.arange(way.given[1], way.given[4]), np.arange(way.told[2], way.told[4])
    places, forward = np.arange(len(f)), np.eye(len(f))[0]
    near = np.array([[order.jumps[b - a + JUMP] if abs(b - a) <= JUMP else 0 for b in places] for a in places])
    for at, token in enumerate(e):
        far = order.diagonal[(np.abs((places + 0.5) / len(f) - (at + 0.5) / len(e)) * BINS - 1e-9).astype(int)]
        moves = near + np.outer(1 - near.sum(axis=1), far / far.sum())
        forward = (1 - way.trust[token]) * forward + way.trust[token] * (forward @ moves) * ratios[f, token]
    found = hmm_odds(way, order, np.array([[1, 4, 2, 4]] * 2), np.full(5, -1, np.int32))
    assert found == pytest.approx(math.log(forward.sum()), abs=1e-3)


def test_spellings_meet_across_accents_and_digits():
    assert list(map(spelling, ["àbújá", "१,९८६", "1␣986", "किताब"])) == ["abuja", "1986", "1986", "किताब"]
