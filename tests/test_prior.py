import itertools
from difflib import SequenceMatcher

import numpy as np
import pytest
from generators import rngs, sentences
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import check_grad
from scipy.sparse import csr_array

from adika.lexicon.contexts import Window, context_counts
from adika.lexicon.forms import changes
from adika.lexicon.loglinear import fit, loss
from adika.lexicon.nearest import Neighbours
from adika.lexicon.neighbours import weighted_sums
from adika.lexicon.ranker import Examples, Layers, Ranker, forward, gradient
from adika.lexicon.signals import cosines
from adika.lexicon.spelling import DOUBT, TAIL, Spelling, expect_edits, log_odds
from adika.lexicon.vectors import SIZE, ppmi, shared_space
from adika.support.arrays import offsets_of, unit
from adika.text.arrays import encode

WORDS = st.text("abé", min_size=1, max_size=3)


def ways(f, e):
    """Each list of edits of a start of f into a start of e, with the number of letters that it leaves."""
    yield [], len(f) + len(e)
    for down, across in ((1, 1), (1, 0), (0, 1)):
        if down <= len(f) and across <= len(e):
            for rest, left in ways(f[down:], e[across:]):
                yield [(f[0] if down else 0, e[0] if across else 0), *rest], left


@given(WORDS, WORDS, rngs)
def test_odds_and_expected_edits_equal_the_sums_over_all_ways_to_edit(f, e, rng):
    edits = Spelling([f], [e]).edits
    edits = edits._replace(odds=rng.random(edits.odds.shape))
    total, counts = 0, np.zeros_like(edits.odds)
    for way, left in ways(edits.source.letters, edits.target.letters):
        total += (odds := np.prod([edits.odds[edit] for edit in way]) * TAIL**left)
        for edit in way:
            counts[edit] += odds
    first = np.zeros(1, np.int32)
    assert log_odds(edits, first, first)[0] == pytest.approx(np.log(total), abs=1e-5)
    assert expect_edits(edits, first, first, np.full(1, 0.5)) == pytest.approx(0.5 * counts / (total + DOUBT))


def test_letters_of_another_script_are_learned_when_most_pairs_are_unrelated():
    rng, cyrillic = np.random.default_rng(0), str.maketrans("abdefgiklmnoprst", "абдефгиклмнопрст")
    targets, others = (["".join(word) for word in rng.choice(list("abdefgiklmnoprst"), (500, 6))] for _ in range(2))
    spelling = Spelling([word.translate(cyrillic) for word in targets[:150] + others[150:]], targets)
    taught = np.arange(50, 500, dtype=np.int32)
    spelling.learn(taught, taught, np.ones(len(taught)))
    assert spelling.rewritten()[:50] == targets[:50]


@given(rngs, st.integers(1, 8), st.booleans())
def test_the_nearest_words_are_those_that_sorting_finds(rng, count, sparse):
    queries, others = (rng.random((size, 4), np.float32) * (rng.random((size, 4)) < 0.5) for size in (3, 70))
    bonus, products, form = rng.random(70), queries @ others.T, csr_array if sparse else np.asarray
    found, error = Neighbours(form(others), bonus).nearest(form(queries), count), 1e-6 if sparse else 0.02
    for row, words, scores in zip(products, *found, strict=True):
        wanted = [word for word in np.argsort(-row - bonus) if row[word] or not sparse][:count]
        assert scores[np.isfinite(scores)] == pytest.approx((row + bonus)[wanted], abs=error)
        assert scores[: len(wanted)] == pytest.approx((row + bonus)[words[: len(wanted)]], abs=error)
    rows, columns = np.indices(products.shape).reshape(2, -1)
    assert cosines(queries, others, rows, columns) == pytest.approx(products.ravel(), abs=1e-6)


@given(st.lists(sentences("abcd", 2, 7), min_size=1, max_size=4), st.integers(1, 3), st.booleans(), st.booleans())
def test_contexts_are_counted_as_defined_and_weighted_by_mutual_information(lines, reach, sided, crosses):
    text = encode(lines)
    size = len(text.words)
    counts = np.zeros((size, size * (1 + sided)))
    for line in [text.ids] if crosses else np.split(text.ids, text.offsets[1:-1]):
        for a, b in np.ndindex(len(line), len(line)):
            if 0 < abs(a - b) <= reach:
                counts[line[a], line[b] + size * (sided and b > a)] += 1 / abs(a - b) if sided else 1
    found = context_counts(text, Window(reach, sided, crosses), size, size)
    assert found.toarray() == pytest.approx(counts, abs=1e-5)
    contexts = counts.sum(axis=0) ** 0.75
    wanted = np.log(np.maximum(counts / np.outer(counts.sum(axis=1), contexts / contexts.sum()).clip(1e-9), 1))
    assert ppmi(found).toarray() == pytest.approx(wanted, abs=1e-5)


@given(rngs)
def test_weighted_sums_are_the_cells_of_a_product(rng):
    counts, logs = csr_array(rng.random((3, 5), np.float32) * (rng.random((3, 5)) < 0.5)), rng.random((4, 5), "f")
    found = weighted_sums((counts.indptr, counts.indices, counts.data), logs, *np.indices((4, 5)).reshape(2, -1))
    assert found == pytest.approx(np.pad(counts @ logs.T, (0, 1)).ravel(), abs=1e-5)


@given(st.lists(st.text("ab", min_size=1, max_size=4), min_size=2, max_size=4))
def test_two_pairs_share_a_change_if_the_same_letters_lie_around_their_longest_common_run(words):
    letters, pairs = np.frombuffer("".join(words).encode("utf-32-le"), np.int32), np.indices((len(words),) * 2)
    found, around = changes(letters, offsets_of(np.array(list(map(len, words)))), *pairs.reshape(2, -1)), []
    for place, (a, b) in enumerate(itertools.product(words, repeat=2)):
        x, y, run = SequenceMatcher(None, a, b).find_longest_match()
        assert found.letters[:, place].tolist() == [run, len(a) - run, len(b) - run]
        around.append((a[:x], b[:y], a[x + run :], b[y + run :]))
    for keys, part in zip(found.keys, (slice(2), slice(2, 4), slice(4)), strict=True):
        parts = [own[part] for own in around]
        assert len(set(keys)) == len(set(parts)) == len(set(zip(keys, parts, strict=True)))


def test_the_network_has_the_right_gradient_and_learns_a_choice_that_no_line_separates():
    rng = np.random.default_rng(0)
    features, allowed = rng.standard_normal((2000, 4, 2)), rng.random((2000, 4)) < 0.8
    truth = np.eye(5)[np.column_stack([np.where(allowed, features.prod(axis=2), -9), np.zeros(2000)]).argmax(axis=1)]
    few = Examples(features[:9], allowed[:9], truth[:9])

    def layers(at):
        return Layers(at[:6].reshape(2, 3), at[6:9], at[9:12], at[12:])

    def value(at):
        return -np.log(forward(layers(at), *few[:2])[1][few.truth > 0]).sum()

    assert check_grad(value, lambda at: np.concatenate(gradient(layers(at), few), None), rng.random(13)) < 1e-4
    chances = Ranker(Examples(features, allowed, truth), 0).chances(features, allowed)
    assert np.mean(np.column_stack([chances, 1 - chances.sum(axis=1)]).argmax(axis=1) == truth.argmax(axis=1)) > 0.85


def test_a_turned_space_is_turned_back_for_words_that_were_not_given():
    rng = np.random.default_rng(0)
    source = unit(rng.standard_normal((1000, SIZE), np.float32))
    turn = np.linalg.qr(rng.standard_normal((SIZE, SIZE), np.float32))[0]
    space = shared_space(source, source[::-1] @ turn, np.array([np.arange(200), 999 - np.arange(200)]), 3)
    assert (space.source @ space.target.T).argmax(axis=1).tolist() == list(range(1000))[::-1]


def test_the_log_linear_model_recovers_the_weights_that_chose_among_the_candidates():
    rng, weights = np.random.default_rng(0), np.array([2, -1, 0])
    features = rng.standard_normal((3000, 5, 3))
    truth = np.eye(5)[(features @ weights + rng.gumbel(size=(3000, 5))).argmax(axis=1)]
    value, gradient = (lambda at, part=part: loss(at, features, truth)[part] for part in (0, 1))
    assert check_grad(value, gradient, np.ones(3)) < 0.01
    assert fit(features, truth, np.zeros(3)) == pytest.approx(weights, abs=0.15)
