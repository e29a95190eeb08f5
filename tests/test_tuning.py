import itertools

import numpy as np
import pytest
from generators import rngs
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU

from adika.support.arrays import offsets_of
from adika.translate.bleu import bleu, statistics
from adika.translate.mert import Pool, line_search, optimise

numbers = st.lists(st.integers(0, 2), max_size=9)


@given(numbers, numbers)
def test_bleu_equals_sacrebleu(hypothesis, reference):
    rows = statistics(np.array(hypothesis, np.int32), np.array([0, len(hypothesis)]), np.array(reference, np.int32))
    theirs = BLEU(tokenize="none").corpus_score([" ".join(map(str, hypothesis))], [[" ".join(map(str, reference))]])
    assert rows[0].tolist() == [theirs.sys_len, theirs.ref_len, *theirs.counts, *theirs.totals]
    assert bleu(rows.astype(np.int64))[0] == pytest.approx(theirs.score)


def random_pool(rng, sentences, translations, features):
    size = sentences * translations
    rows = statistics(rng.integers(0, 3, size * 8, np.int32), np.arange(size + 1) * 8, rng.integers(0, 3, 8, np.int32))
    return Pool(
        offsets_of(np.full(sentences, translations)), rng.normal(size=(features, size)).astype(np.float32), rows
    )


def bleu_of_best(pool, scores):
    best = [start + np.argmax(scores[start:stop]) for start, stop in itertools.pairwise(pool.offsets)]
    return bleu(pool.statistics[best].sum(axis=0, keepdims=True))[0]


@given(rngs, st.integers(1, 4), st.integers(1, 7), st.booleans(), st.sampled_from([0.3, 50.0]))
def test_a_line_search_equals_trying_every_interval(rng, sentences, translations, ties, bound):
    pool = random_pool(rng, sentences, translations, 2)
    heights, slopes = pool.features[0].astype(float), pool.features[1].round() if ties else pool.features[1]
    pairs = itertools.combinations(zip(heights, slopes.astype(float), strict=True), 2)
    crossings = np.unique(np.clip([-99, 99, *((h - i) / (t - s) for (h, s), (i, t) in pairs if s != t)], -bound, bound))
    expected = max(bleu_of_best(pool, heights + x * slopes) for x in (crossings[1:] + crossings[:-1]) / 2)
    step, score = line_search(pool, heights, slopes, -bound, bound)
    assert abs(step) < bound
    assert score == pytest.approx(expected)
    assert bleu_of_best(pool, heights + np.float64(step) * slopes) == pytest.approx(expected)


def test_optimising_finds_the_feature_that_predicts_bleu_on_any_number_of_threads():
    pool = random_pool(np.random.default_rng(0), 40, 20, 7)
    pool.features[2] = -pool.statistics[:, 2:6].sum(axis=1)
    pool.features[4] = 0
    radius = 30 * (np.arange(7) != 4)
    one, two = (optimise(pool, np.ones(7), radius, 3, np.random.default_rng(1), threads) for threads in (1, 2))
    assert one.tolist() == two.tolist()
    assert one[4] == 1
    assert bleu_of_best(pool, one @ pool.features) >= bleu_of_best(pool, -pool.features[2]) - 2
