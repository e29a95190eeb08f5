"""The link classifier's cues and kernels, corrected links, and an encoder that the tests build."""

import itertools
from importlib.util import find_spec

import numpy as np
import pytest
from generators import bitext_of, rngs, sentences
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import log_expit

import adika as api
from adika.align.classifier import Evidence, Network
from adika.align.cues import CARRY, Tokens, exchanged
from adika.align.encoder import Encoded, Subwords
from adika.align.grid import build_grid, token_sums
from adika.align.habits import AFTER_MARK, BEFORE_MARK, LEAN, LENGTH, TRAITS, Habits
from adika.align.reliance import Reliance, blocks
from adika.align.similarity import Likeness, cosines_of, learn_whitening, whitened
from adika.align.subwords import WAYS, cut, learn_cutting, pooled
from adika.support.arrays import unit
from adika.support.files import read_lines, read_table
from adika.text.arrays import encode

PAIRS = st.lists(
    st.tuples(sentences(["ab", "abc", "c"], 0, 5), sentences(["x", "xy", "zyx"], 0, 5)), min_size=1, max_size=3
)
PLUS = "align", "--system", "joint-plus"
encoders = pytest.mark.skipif(not find_spec("transformers"), reason="needs the extra `encoder`")


def grid_of(bitext):
    return build_grid(bitext, (len(bitext.source.words), len(bitext.target.words) + 1))[0].bare()


def token_cues(maps, j, i, traits, lengths):
    """For the token of row j. Also what is carried to the cell."""
    padded = np.pad(maps, ((0, 0), (2, 2), (0, 0)))
    q, sums, (row, top) = padded[0, :, i], padded[0].sum(axis=1), (maps[:, j].sum(axis=1), maps[:, j].max(axis=1))
    carried = [
        sum(q[k] * np.prod([CARRY * max(1 - sums[b], 0) for b in range(j + 2 + step, k, step)]) for k in others)
        for step, others in ((1, range(j + 3, len(q))), (-1, range(j + 2)))
    ]
    onward, backward = np.array(carried) * (1 - min(row[0] - maps[0, j, i], 1))
    fixed = [q[j + 4], q[j], sums[j + 3], sums[j + 1], onward, backward]
    fixed += [
        onward * traits[BEFORE_MARK],
        backward * traits[AFTER_MARK],
        onward * traits[LEAN],
        backward * traits[LEAN],
    ]
    fixed += [*traits[:LENGTH], np.log((maps[0, j] @ lengths + 0.6) / (traits[LENGTH] + 0.6))]
    own = maps[:, j, i]
    by_map = padded[:, j + 3, i], padded[:, j + 1, i], np.minimum(row - own, 3), top - own, own / (row + 0.01)
    return fixed, np.column_stack(by_map).tolist(), max(carried)


def cues_of(maps, j, i, f, e):
    """None for a pair that nothing speaks for."""
    ours, theirs = token_cues(maps, j, i, f[j], e[:, LENGTH]), token_cues(maps.swapaxes(1, 2), i, j, e[i], f[:, LENGTH])
    if max(ours[2], theirs[2]) <= 0.05 and (maps[:3, j, i] <= [0.005, 0.017, 0.017][: len(maps)]).all():
        return None
    near = np.pad(maps, ((0, 0), (2, 2), (2, 2)))[:, j : j + 5, i : i + 5]
    q = near[0]
    found = [np.log(q[2, 2] + 1e-4) / 5, q[2, 2] ** 0.25, q[3, 1] + q[1, 3], q[4, 4] + q[0, 0], q[3, 4] + q[4, 3]]
    found += [q[1, 0] + q[0, 1], abs((j + 0.5) / len(f) - (i + 0.5) / len(e)), 0.5, *ours[0], *theirs[0]]
    for own, first, second in zip(near, ours[1], theirs[1], strict=True):
        found += [own[2, 2], own[2, 2] ** 0.5, own[3, 3], own[1, 1], *first, *second]
    return found


@given(PAIRS, rngs, st.sampled_from([2, 5]))
def test_the_cues_are_what_their_formulas_say_and_the_same_from_either_side(pairs, rng, count):
    bitext = bitext_of(pairs)
    grid, tokens = grid_of(bitext), [Tokens(text.ids, rng.random((3, TRAITS), np.float32)) for text in bitext]
    maps = [(rng.random(grid.cells[-1]) * (rng.random(grid.cells[-1]) < 0.2)).astype(np.float32) for _ in range(count)]
    cells, cues = Evidence(grid, *tokens, maps, 0.5, 0).cues((0, len(pairs)))
    expected, sums = {}, [np.zeros(len(text.ids)) for text in bitext]
    for line, own in blocks(bitext, *maps):
        own, spans = np.array(own), [slice(*text.offsets[line : line + 2]) for text in bitext]
        f, e = (side.traits[side.ids[span]] for side, span in zip(tokens, spans, strict=True))
        sums[0][spans[0]], sums[1][spans[1]] = own[0].sum(axis=1), own[0].sum(axis=0)
        for j, i in itertools.product(range(len(f)), range(len(e))):
            if found := cues_of(own, j, i, f, e):
                expected[grid.cells[line] + j * (len(e) + 1) + i] = found
                assert np.array(found)[exchanged(count)] == pytest.approx(cues_of(own.swapaxes(1, 2), i, j, e, f))
    assert cells.tolist() == list(expected)
    assert cues == pytest.approx(np.reshape(list(expected.values()), cues.shape), abs=1e-4)
    assert np.concatenate(token_sums(grid, maps[0])) == pytest.approx(np.concatenate(sums), abs=1e-5)


def test_the_networks_gradient_is_that_of_its_loss():
    rng = np.random.default_rng(0)
    cues, truth, start = rng.normal(size=(20, 3)), rng.integers(0, 2, 20), rng.normal(size=11)

    def network(flat):
        return Network(flat[:6].reshape(3, 2), flat[6:8], flat[8:10], flat[10:])

    slopes = approx_fprime(start, lambda flat: -log_expit(network(flat).odds(cues) * (2 * truth - 1)).mean())
    assert np.concatenate([own.ravel() for own in network(start).gradient(cues, truth)]) == pytest.approx(
        slopes, abs=1e-5
    )


@given(PAIRS, rngs, st.sampled_from(WAYS))
def test_two_words_get_the_strongest_link_between_their_pieces(pairs, rng, way):
    models = [learn_cutting(encode([words]), *way) for words in (["ab", "c"], ["x", "y"])]
    parts = cut(bitext := bitext_of(pairs), models)
    given_links, whole = (rng.random(grid_of(own).cells[-1], np.float32) for own in (parts.bitext, bitext))
    for side in (0, 1):
        assert list(map("".join, parts.bitext[side].sentences())) == ["".join(pair[side]) for pair in pairs]
    found = blocks(bitext, pooled(parts, given_links, bitext, whole))
    for (line, [words]), (_, [pieces]) in zip(found, blocks(parts.bitext, given_links), strict=True):
        f, e = (own[slice(*text.offsets[line : line + 2])] for own, text in zip(parts[1:], parts.bitext, strict=True))
        assert words.tolist() == [[pieces[f == j][:, e == i].max() for i in np.unique(e)] for j in np.unique(f)]


def test_an_article_leans_on_the_word_after_it():
    text = encode([["the", f"cat{n}", "saw", "the", f"dog{n}", "."] for n in range(30)])
    habits = Habits.of(text, np.ones(len(text.ids)))
    article, new = habits.traits(["the", "unheard"], habits)
    assert article[BEFORE_MARK] < -1 and article[LEAN] < -1 and new[BEFORE_MARK] == new[LEAN] == 0


@pytest.fixture(scope="module")
def linked(generated):
    """Pairs, with their true links."""
    key = {row["f"]: row["e"] for row in read_table(generated / "key.tsv")}
    sides = (
        [line.lower()[:-1].split() for line in read_lines(generated / f"train.{side}")] for side in ("source", "target")
    )
    pairs = [(f, e) for f, e in zip(*sides, strict=True) if len(set(e)) == len(e)][:150]
    return pairs, [[(i, e.index(key[word])) for i, word in enumerate(f)] for f, e in pairs], key


def f1(found, gold):
    right = sum(len(set(own) & set(wanted)) for own, wanted in zip(found, gold, strict=True))
    return 2 * right / sum(map(len, [*found, *gold]))


def test_corrected_links_are_kept_and_teach_their_convention(adika, linked, write):
    # Each target sentence ends in a particle, which the corrections link to the first source word.
    pairs = [(f, [*e, "eh"]) for f, e in linked[0]]
    gold = [sorted([*own, (0, len(e) - 1)]) for own, (_, e) in zip(linked[1], pairs, strict=True)]
    given_links = [None, *gold[1:41]]
    found, plain = (api.Aligner.train(pairs, gold=own).align(pairs) for own in (given_links, None))
    assert found[1:41] == gold[1:41] and f1(found[41:], gold[41:]) > f1(plain[41:], gold[41:]) + 0.02
    text = write("pairs", "".join(f"{' '.join(f)} ||| {' '.join(e)}\n" for f, e in pairs))
    lines = [" ".join(f"{i}-{j}" for i, j in own or ()) for own in (*given_links, *found)]
    assert adika("align", "-i", text, "--gold", write("gold", "\r\n".join(lines[:41]))) == lines[41:]


@pytest.mark.parametrize(
    ("gold", "flags", "cause"),
    [
        ("\n0-2", [], "gold, line 2: the link 0-2 is outside a pair of 2 source and 2 target"),
        ("\n\n0-0", [], "gold, line 3: there is no pair 3"),
        ("0-0\r1-1", [], "gold, line 1: a carriage return"),
        ("0:0", [], "gold, line 1: expected a link"),
        ("\n", [], "has no links"),
        ("0-0", ["--system", "baseline"], "cannot learn from corrected links"),
    ],
)
def test_faulty_corrections_are_named(adika, write, gold, flags, cause):
    pairs = write("pairs", "a b ||| x y\n" * 2)
    assert cause in adika("align", "-i", pairs, "--gold", write("gold", gold), *flags, fails=True)


def test_without_the_extra_the_flag_says_what_to_install(adika, write, monkeypatch):
    monkeypatch.setattr("adika.neural.hub.find_spec", lambda _: None)
    assert "pip install '.[encoder]'" in adika("align", "-i", write("pairs", "a ||| b"), "--encoder", "x", fails=True)


def tiny_encoder(folder, key, knows):
    """A BERT whose layers change little. If it `knows` the languages, a word has its translation's vector."""
    import torch
    import transformers

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *dict.fromkeys([*key.values(), *key])]
    numbers = {word: number for number, word in enumerate(words)}
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 1, "intermediate_size": 8}
    model = transformers.BertModel(transformers.BertConfig(vocab_size=len(words), max_position_embeddings=12, **sizes))
    vectors = model.embeddings.word_embeddings.weight.data
    vectors *= 10
    for f, e in key.items() if knows else ():
        vectors[numbers[f]] = vectors[numbers[e]]
    model.save_pretrained(folder)
    transformers.BertTokenizer(numbers).save_pretrained(folder)
    return folder


@encoders
def test_an_encoder_helps_where_it_knows_the_languages_and_else_changes_nothing(adika, linked, tmp_path, write):
    pairs, gold, key = linked[0][:40], linked[1][:40], linked[2]
    seeing, blind = (tiny_encoder(tmp_path / str(knows), key, knows) for knows in (True, False))
    plain, helped, unhelped = (api.Aligner.train(pairs, encoder=own) for own in (None, seeing, blind))
    assert unhelped.details(pairs) == plain.details(pairs)
    assert f1(helped.align(pairs), gold) > max(0.97, f1(plain.align(pairs), gold) + 0.05)
    helped.save(tmp_path / "kept")
    loaded, new = api.Aligner.load(tmp_path / "kept"), [*linked[0][40:], ([], ["a"])]
    assert max(len(f) for f, _ in new) > 8, "no sentence needs two windows"
    assert f1(loaded.align(new), [*linked[1][40:], []]) > 0.95 > f1(plain.align(new), [*linked[1][40:], []])
    text = write("pairs", "a ||| b")
    assert "has only 2 layers" in adika("align", "-i", text, "--encoder", seeing, "--encoder-layer", 3, fails=True)
    assert "needs --encoder" in adika("align", "-i", text, "--encoder-layer", 3, fails=True)
    assert "can be read" in adika("align", "-i", text, "--encoder", tmp_path, fails=True)


def test_trust_ignores_what_any_encoder_would_match():
    bitext = bitext_of([(["paris", ",", "aa", "bb"], ["paris", ",", "xx", "yy"])] * 50)
    soft = np.tile(np.eye(4, 5, dtype=np.float32).ravel(), 50)
    sides = [Subwords(np.arange(4), np.eye(4, dtype=np.float32)[order]) for order in ([0, 1, 2, 3], [0, 1, 3, 2])]
    right, wrong = (Reliance.of(bitext, soft, [Encoded(line, sides[0], own) for line in range(50)]) for own in sides)
    assert (right.trust, wrong.trust) == (1, 0)


def test_whitening_finds_the_links_that_a_shared_direction_hides():
    rng = np.random.default_rng(0)
    meanings, places = unit(rng.normal(size=(1200, 32))).reshape(200, 6, 32), np.arange(6)
    pairs = [
        Encoded(line, *(Subwords(places, unit(own + np.outer(rng.normal(size=6), np.eye(32)[0]))) for _ in range(2)))
        for line, own in enumerate(meanings)
    ]
    whitening = learn_whitening(pairs[:100], dict.fromkeys(range(100), np.array([places, places])))
    plain, white = (
        np.mean(
            [
                cosines_of(pair if own is None else whitened(pair, own), (6, 6)).argmax(axis=1) == places
                for pair in pairs[100:]
            ]
        )
        for own in (None, whitening)
    )
    assert plain < 0.8 and white > 0.97


def test_a_word_matches_as_many_subwords_as_answer_to_its_own():
    vectors = np.eye(3, dtype=np.float32)
    pair = Encoded(0, Subwords(np.array([0, 0, 1]), vectors), Subwords(np.array([0, 0, 2]), vectors))
    cosines, matches = Likeness.of(pair, (2, 3))
    assert cosines.tolist() == [[1, 0, 0], [0, 0, 1]] and matches.round(3).tolist() == [[2, 0, 0], [0, 0, 1]]
