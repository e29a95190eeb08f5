import itertools
from itertools import accumulate

import numba
import numpy as np
import pytest
from generators import bitext_of, dense, links_of, pairs, random_table, rngs
from hypothesis import given
from hypothesis import strategies as st
from twins import hmm_prior, model1_prior

from adika.align import posteriors
from adika.align.expectation import Hmm, Model1, ParallelText
from adika.align.files import read_links
from adika.align.posteriors import MAX_JUMP
from adika.align.symmetrise import METHODS, symmetrise
from adika.data.bitext import read_bitext

NULL = 0.3
TOY = "a b ||| x y\na c ||| x z\nc b ||| z y\nb ||| y\n"


def over_all_alignments(bitext, t, prior, jumps):
    """Counts, log likelihood and each sentence's posteriors."""
    counts, log_likelihood, posteriors = np.zeros_like(t), 0, []
    for s in range(len(bitext.source)):
        f, e = (text.ids[text.offsets[s] : text.offsets[s + 1]] for text in bitext)
        e = np.append(e, t.shape[1] - 1)
        posterior = np.zeros((len(f), len(e)))
        if len(f) and len(e) > 1:
            for alignment in map(list, itertools.product(range(len(e)), repeat=len(f))):
                posterior[range(len(f)), alignment] += (
                    prior(alignment, len(e) - 1, jumps, NULL) * t[f, e[alignment]].prod()
                )
            log_likelihood += np.log(posterior[0].sum())
            posterior /= posterior[0].sum()
            np.add.at(counts, np.ix_(f, e), posterior)
        posteriors.append(posterior)
    return counts, log_likelihood, posteriors


def check_against_brute_force(sentence_pairs, rng, hmm):
    bitext = bitext_of(sentence_pairs)
    shape = len(bitext.source.words), len(bitext.target.words) + 1
    text, table = ParallelText(bitext, shape, 2), random_table(rng, shape)
    step = Hmm(text, NULL) if hmm else Model1(text)
    step.jumps = rng.random(len(step.jumps)) + 0.01
    prior = hmm_prior if hmm else model1_prior
    counts, log_likelihood, posteriors = over_all_alignments(bitext, dense(table), prior, step.jumps)
    for links, posterior in zip(step.links(table).sentences(), posteriors, strict=True):
        for j, row in enumerate(posterior):
            assert row[dict(links).get(j, -1)] == pytest.approx(row.max(), rel=1e-5)
    found = step.expect(table)
    assert found.log_likelihood == pytest.approx(log_likelihood)
    assert dense(found.counts) == pytest.approx(counts)


@given(pairs(), rngs, st.booleans())
def test_an_e_step_equals_the_sum_over_all_alignments(sentence_pairs, rng, hmm):
    check_against_brute_force(sentence_pairs, rng, hmm)


def test_the_hmm_is_exact_for_jumps_past_the_longest_weight():
    check_against_brute_force([("ab", "wxyz" * 5)], np.random.default_rng(0), hmm=True)


@given(pairs(1, 6), rngs)
def test_updating_the_jumps_alone_never_lowers_the_likelihood(sentence_pairs, rng):
    bitext = bitext_of(sentence_pairs)
    shape = len(bitext.source.words), len(bitext.target.words) + 1
    step, table = Hmm(ParallelText(bitext, shape, 1), NULL), random_table(rng, shape)
    assert np.diff([step.expect(table).log_likelihood for _ in range(6)]).min() > -1e-9


@numba.njit
def hmm_of(cell, jumps, sums):
    height, width = cell.shape[0], cell.shape[1] - 1
    return posteriors.hmm(cell, height, width, jumps, NULL, posteriors.new_trellis(height, width), sums)


@given(rngs, st.integers(1, 4), st.sampled_from([100, 101, 111, 112, 113, 140]))
def test_a_long_sentence_has_the_posteriors_and_jumps_of_the_whole_transition_matrix(rng, height, width):
    cell, jumps = rng.random((height, width + 1)) ** 9, rng.random(31) + 0.01
    bucket = np.clip(np.arange(1, width + 1) - np.arange(width + 1)[:, None], -15, 15) + 15
    share = 1 / jumps[bucket].sum(axis=1, keepdims=True)
    links = [(1 - NULL) * share * jumps[bucket] * row[:-1] for row in cell]
    steps = [
        np.pad(own, [(0, 0), (1, 0)]) + NULL * row[-1] * np.eye(width + 1) for own, row in zip(links, cell, strict=True)
    ]
    ahead = list(accumulate(steps, np.matmul, initial=np.eye(width + 1)[0]))
    behind = list(accumulate(steps[::-1], lambda rest, step: step @ rest, initial=np.ones(width + 1)))[::-1]
    moves = np.array([ahead[j][:, None] * links[j] * behind[j + 1][1:] for j in range(height)]) / ahead[-1].sum()
    sums = posteriors.Sums(np.empty(0), np.zeros(31), np.zeros(31), np.empty(0, np.int32))
    assert hmm_of(cell, jumps, sums) == pytest.approx(np.log(ahead[-1].sum()))
    assert np.allclose(cell[:, :-1], moves.sum(axis=1), atol=0)
    assert np.allclose(sums.jumps, np.bincount(bucket.ravel(), moves.sum(axis=0).ravel()), atol=0)
    chances = np.broadcast_to(share * moves.sum(axis=(0, 2))[:, None], bucket.shape)
    assert np.allclose(sums.chances, np.bincount(bucket.ravel(), chances.ravel()), atol=0)


def test_the_hmm_learns_the_jump_that_the_text_uses():
    rng = np.random.default_rng(0)
    bitext = bitext_of([(words[::-1], words) for words in (rng.permutation(list("abcdefgh"))[:5] for _ in range(50))])
    step, table = Hmm(ParallelText(bitext, (8, 9), 1), 0.1), random_table(rng, (8, 9))
    for _ in range(30):
        table = step.expect(table).counts.normalised()
    assert all(links == [(j, 4 - j) for j in range(5)] for links in step.links(table).sentences())
    assert step.jumps[MAX_JUMP - 1] > 100 * step.jumps[MAX_JUMP + 1]


def symmetrise_sets(forward, reverse, method):
    if method == "union":
        return forward | reverse
    chosen = forward & reverse

    def covered(f, e):
        return any(f == link[0] for link in chosen) + any(e == link[1] for link in chosen)

    size = None
    while method != "intersection" and size != len(chosen):
        size = len(chosen)
        for e, f in itertools.product(range(6), repeat=2):
            for down, across in ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)):
                link = f + across, e + down
                if (f, e) in chosen and link in forward | reverse and covered(*link) < 2:
                    chosen.add(link)
    if "final" in method:
        for links in (reverse, forward):
            for link in sorted(links, key=lambda link: link[::-1]):
                if covered(*link) < (1 if method.endswith("and") else 2):
                    chosen.add(link)
    return chosen


directed = st.dictionaries(st.integers(0, 5), st.integers(0, 5))


@given(directed, directed, st.sampled_from(METHODS))
def test_symmetrisation_equals_its_definition_on_sets(by_source, by_target, method):
    forward, reverse = set(by_source.items()), {(f, e) for e, f in by_target.items()}
    [found] = symmetrise(links_of([forward]), links_of([reverse]), method).sentences()
    assert set(found) == symmetrise_sets(forward, reverse, method)


@pytest.mark.parametrize("method", ["grow-diag-final", "grow-diag-final-and"])
def test_symmetrised_links_equal_moses(small, method):
    bitext = read_bitext(small / "train.mg", small / "train.en")
    # Those files name the directions the other way round.
    forward, reverse, moses = (
        read_links(small / f"{name}.links", bitext, small) for name in ("reverse", "forward", method)
    )
    assert list(symmetrise(forward, reverse, method).sentences()) == list(moses.sentences())


def test_each_form_of_input_gives_the_same_links(adika, write):
    expected = ["0-0 1-1", "0-0 1-1", "0-0 1-1", "0-0"]
    source, target = write("f", "A b\na  c\nc b\nb\n"), write("e", "x y\nx\tz\nz y\ny")
    assert adika("align", "--source", source, "--target", target) == expected
    for text in (TOY, TOY.replace(" ||| ", "|||"), TOY.replace(" ||| ", "\t"), TOY.replace(" ||| ", "\t\t")):
        assert adika("align", "-i", write("pairs", text)) == expected


@pytest.mark.parametrize(("text", "lines"), [("", []), ("\n", [""]), ("a |||\n", [""]), ("||| x\n", [""])])
def test_a_bitext_with_nothing_to_link_keeps_its_lines(adika, write, text, lines):
    assert adika("align", "-i", write("pairs", text)) == lines


def test_empty_pairs_shift_nothing(adika, write):
    assert adika("align", "-i", write("pairs", f"\na |||\n{TOY}\t x\n"))[:3] == ["", "", "0-0 1-1"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("a b", "no '|||' or tab"), ("a ||| b ||| c", "more than one '|||'"), ("a " * 2001 + "||| b", "2001 tokens")],
    ids=["none", "two", "long"],
)
def test_a_faulty_line_is_named(adika, write, line, cause):
    assert f"pairs, line 5: {cause}" in adika("align", "-i", write("pairs", TOY + line), fails=True)


def test_joint_needs_monolingual_text_and_uses_it(adika, write):
    pairs_file = write("pairs", TOY)
    assert "--source-mono" in adika("align", "-i", pairs_file, "--system", "joint", fails=True)
    assert "did you mean 'joint'" in adika("align", "-i", pairs_file, "--system", "jiont", fails=True)
    mono = "--source-mono", write("f", "a b\na c\n"), "--target-mono", write("e", "x y\nx z\n")
    assert adika("align", "-i", pairs_file, "--system", "joint", *mono) == ["0-0 1-1"] * 3 + ["0-0"]
