import numpy as np
import pytest
from generators import bitext_of, dense, pairs, random_table, rngs, sentences
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from adika.align.ttable import Table
from adika.data.bigrams import adjacent_bigrams
from adika.decipher.exact import Channel, ExactStep
from adika.decipher.plain import bigram_model
from adika.decipher.sampled import SampledStep, Sampling
from adika.support.blocks import LANES
from adika.text.arrays import encode
from adika.train.aligners.aligner import Corpus, Run
from adika.train.aligners.schedule import Schedule


def random_counts(rng, size):
    return csr_array(rng.integers(1, 5, (size, size)) * (rng.random((size, size)) < 0.4) + np.eye(size))


def random_problem(rng, sources, targets, types):
    channels = [Channel(random_counts(rng, sources), bigram_model(random_counts(rng, targets))) for _ in range(types)]
    return channels, random_table(rng, (sources, targets))


def over_all_plain_bigrams(channels, t):
    counts, log_likelihood = np.zeros_like(t), 0
    for cipher, model in channels:
        for (f1, f2), count in cipher.todok().items():
            joint = dense(model) * np.outer(t[f1], t[f2])
            log_likelihood += count * np.log(joint.sum())
            counts[f1] += count * joint.sum(axis=1) / joint.sum()
            counts[f2] += count * joint.sum(axis=0) / joint.sum()
    return counts, log_likelihood


@given(rngs, st.integers(1, 9))
def test_the_bigram_model_is_a_distribution_with_no_zeros(rng, size):
    model = dense(bigram_model(random_counts(rng, size)))
    assert model.sum() == pytest.approx(1)
    assert model.min() > 0


@given(rngs, st.floats(0.01, 0.99))
def test_swapping_gives_a_share_of_each_seen_pair_to_its_reverse(rng, swap):
    counts = random_counts(rng, 5)
    plain, mixed = bigram_model(counts), bigram_model(counts, swap)
    seen = plain.sparse.toarray()
    assert mixed.sparse.toarray() == pytest.approx((1 - swap) * seen + swap * seen.T)
    assert mixed.row_totals() == pytest.approx((1 - swap) * plain.row_totals() + swap * plain.column_totals())


@given(rngs, st.sampled_from([1, 2, 5, LANES + 3]), st.integers(1, 11), st.integers(1, 2))
@settings(max_examples=30)
def test_the_exact_step_equals_the_sum_over_all_plain_bigrams(rng, sources, targets, types):
    channels, table = random_problem(rng, sources, targets, types)
    counts, log_likelihood = over_all_plain_bigrams(channels, dense(table))
    found = ExactStep(channels, csr_array((sources, targets)), targets, 2).expect(table)
    assert found.log_likelihood == pytest.approx(log_likelihood, rel=1e-5, abs=1e-5)
    assert found.counts.sparse.toarray() == pytest.approx(counts, rel=1e-4)


@given(rngs)
def test_pruning_keeps_the_largest_counts_the_parallel_pairs_and_the_totals(rng):
    channels, table = random_problem(rng, 5, 8, 1)
    counts, _ = over_all_plain_bigrams(channels, dense(table))
    keep = rng.random(counts.shape) < 0.2
    found = ExactStep(channels, csr_array(keep), 2, 1).expect(table).counts
    kept = keep | (counts >= np.sort(counts)[:, -2:-1])
    assert found.sparse.toarray() == pytest.approx(counts * kept, rel=1e-4)
    assert found.row_totals() == pytest.approx(counts.sum(axis=1), rel=1e-4)
    assert found.column_totals() == pytest.approx(counts.sum(axis=0), rel=1e-4)


@given(rngs, st.integers(1, 4), st.integers(1, 7), st.integers(1, 2), st.sampled_from([1, 3, 2000]), st.booleans())
@settings(max_examples=30)
def test_sampled_counts_converge_to_the_exact_ones(rng, sources, targets, types, list_size, floor):
    channels, table = random_problem(rng, sources, targets, types)
    if not floor:
        table = Table.of(table.sparse + csr_array(np.eye(targets)[rng.integers(targets, size=sources)] / 4))
    exact, _ = over_all_plain_bigrams(channels, dense(table))

    def error(samples):
        step = SampledStep(channels, csr_array((sources, targets)), targets, Sampling(samples, list_size, 1), 2)
        return np.abs(dense(step.expect(table).counts) - exact).sum() / exact.sum()

    assert error(40_000) < min(0.025, error(10) + 1e-9)


@given(rngs)
@settings(max_examples=10)
def test_sampling_keeps_each_words_mass_and_ignores_the_number_of_threads(rng):
    channels, table = random_problem(rng, 80, 30, 2)
    one, two = (
        SampledStep(channels, csr_array((80, 30)), 3, Sampling(4, 5, 1), threads).expect(table).counts
        for threads in (1, 2)
    )
    assert np.array_equal(dense(one), dense(two))
    assert one.row_totals() == pytest.approx(sum(counts.sum(axis=0) + counts.sum(axis=1) for counts, _ in channels))
    assert np.diff(one.sparse.indptr).max() == 3 and one.rows.min() > 0


def train(bitext, bigrams, phases, links, alpha):
    settings = {"links": links, "alpha": alpha, "null_probability": 0.2, "link_smoothing": 0, "floor": 0.1, "top_k": 99}
    schedule = [{"steps": steps, "iterations": iterations} for steps, iterations in phases]
    return Schedule(settings | {"schedule": schedule}).train(Corpus(bitext, bigrams=bigrams), Run(1))


def monolingual(alphabet):
    return st.lists(sentences(alphabet, 2, 6), min_size=1, max_size=8).map(
        lambda text: adjacent_bigrams(encode(text), 99)
    )


@given(
    pairs(1),
    monolingual("abcdef"),
    monolingual("uvwxyz"),
    st.sampled_from([["model1"], ["hmm"], ["decipher"], ["model1", "decipher"], ["hmm", "decipher"]]),
    st.sampled_from([0.1, 1, 30]),
)
def test_unpruned_em_never_lowers_its_objective(sentence_pairs, cipher, plain, steps, alpha):
    objective = np.zeros(10)
    trained = train(bitext_of(sentence_pairs), [cipher, plain], [(["model1"], 1), (steps, 8)], "forward", alpha)
    for _, iteration, _, weight, _, log_likelihood in trained.likelihoods:
        objective[iteration] += weight * log_likelihood
    assert np.diff(objective[2:]).min() > -1e-5 * (1 + abs(objective[2]))


def test_alpha_is_a_ratio_of_masses():
    bitext = bitext_of([("ab", "xy"), ("a", "x")])
    bigrams = [adjacent_bigrams(encode([text] * 7), 99) for text in ("abc", "xyz")]
    [counts], _ = train(bitext, bigrams, [(["model1", "decipher"], 1)], "forward", 4).lexicon.args
    assert counts.table.row_totals().sum() == pytest.approx(3 * (1 + 4))


@pytest.mark.parametrize("links", ["forward", "reverse", "grow-diag-final"])
def test_either_direction_learns_a_word_that_only_monolingual_text_has(links):
    bitext = bitext_of([("ab", "xy"), ("a", "x"), ("b", "y")])
    bigrams = [adjacent_bigrams(encode(text * 20), 99) for text in (["ab", "bc"], ["xy", "yz"])]
    lexicon = train(bitext, bigrams, [(["model1"], 5), (["hmm", "decipher"], 5)], links, 1).lexicon().entries
    assert {(f, e, seen) for f, e, direct, _, seen, _ in lexicon if direct > 0.9} == {
        ("a", "x", 2),
        ("b", "y", 2),
        ("c", "z", 0),
    }
