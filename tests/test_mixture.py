"""Language models of several sources: mixed, pruned and quantised."""

import math
import re

import numpy as np
import pytest
from generators import sentences
from hypothesis import given
from hypothesis import strategies as st
from preparing import PLAIN, parts_of, sharded
from twins import log_probability, parse_arpa

from adika.data.domain import mixture_weights
from adika.lm.build import build_language_model, store_language_model
from adika.lm.estimate import MARKERS, estimated
from adika.lm.mixture import mixed, pruned
from adika.lm.ngrams import Tree
from adika.lm.reading import load_model, read_model
from adika.support.files import read_lines, write_lines
from adika.text.arrays import encode
from adika.text.vocabulary import Block, Vocabulary

texts = st.lists(sentences("abcde", 0, 6), min_size=1, max_size=12).filter(any)


def tree_of(text, vocabulary, order, prune=(), most=None):
    with estimated([vocabulary.read(Block.of(encode(text)))], order, prune, most, None, 1) as model:
        return Tree.of(model.pieces, order)


def listed(tree, vocabulary):
    """As `parse_arpa` gives it."""
    rows = (row for piece in tree.pieces() for row in zip(*(own.tolist() for own in piece), strict=True))
    return {tuple(vocabulary.words[word] for word in words): values for words, *values in rows}


def chance(arpa, gram):
    return math.exp(log_probability(arpa, list(gram[:-1]), gram[-1])) if gram[-1:] in arpa else 0


def sums_to_one(arpa):
    words = [gram for gram in arpa if len(gram) == 1 and gram != ("<s>",)]
    return all(sum(chance(arpa, history + word) for word in words) == pytest.approx(1, abs=1e-4) for history in arpa)


@given(st.lists(texts, min_size=2, max_size=3), st.integers(1, 4), st.sampled_from([(), (0, 1)]))
def test_a_mixture_has_the_weighted_sum_for_each_ngram_of_any_source(sources, order, prune):
    vocabulary, weights = Vocabulary(first=MARKERS), np.array([0.1, 0.3, 0.6] if sources[2:] else [0.2, 0.8])
    trees = [tree_of(text, vocabulary, order, prune[:order]) for text in sources]
    whole, each = listed(mixed(trees, weights), vocabulary), [listed(tree, vocabulary) for tree in trees]
    assert whole.keys() == {gram for own in each for gram in own}
    for gram, (value, _) in whole.items():
        assert 10**value == pytest.approx(weights @ [chance(own, gram) for own in each], rel=1e-4)
    assert sums_to_one(whole)


@given(texts, sentences("abcde", 0, 8), st.integers(1, 4))
def test_a_tree_scores_by_backing_off(text, words, order):
    vocabulary = Vocabulary(first=[*MARKERS, *"abcde"])
    tree, words = tree_of(text, vocabulary, order), ("<s>", *words, "</s>")
    found = 10 ** tree.scores(np.array([vocabulary.words.index(word) for word in words * 2], np.int32))
    wanted = [chance(listed(tree, vocabulary), words[: stop + 1]) for stop in range(1, len(words))]
    assert found[len(words) + 1 :].tolist() == found[1 : len(words)].tolist() == pytest.approx(wanted, rel=1e-4)


@given(texts, st.integers(0, 30))
def test_pruning_to_a_size_leaves_a_whole_model(text, most):
    vocabulary = Vocabulary(first=MARKERS)
    tree = tree_of(text, vocabulary, 4)
    for smaller in (pruned(tree, most, (1, 2)), tree_of(text, vocabulary, 4, most=most)):
        arpa = listed(smaller, vocabulary)
        assert sum(smaller.sizes[1:]) <= most and smaller.sizes[0] == tree.sizes[0] and sums_to_one(arpa)
        assert all(gram[1:] in arpa for gram in arpa if gram[1:])


def test_pruning_keeps_what_is_seen_most():
    vocabulary = Vocabulary(first=MARKERS)
    tree = tree_of(["ab"] * 30 + ["ba", "cd", "dc"], vocabulary, 2)
    kept = {gram for gram in listed(pruned(tree, 3, (1, 2)), vocabulary) if gram[1:]}
    assert kept == {("<s>", "a"), ("a", "b"), ("b", "</s>")}


def test_weights_are_the_shares_of_the_held_out_tokens():
    chances = np.array([[0.5] * 299 + [0] * 100, [0] * 299 + [0.01] * 99 + [0]])
    assert mixture_weights(chances) == pytest.approx([0.75, 0.25])


def topic(name, lines, seed):
    rng = np.random.default_rng(seed)
    return [" ".join(f"{name if word % 2 else 'w'}{word}" for word in rng.zipf(1.6, 8) % 60) for _ in range(lines)]


def built(folder, names, threads=1, portion=10**6):
    folder.mkdir()
    given = folder.parent / "train", sharded(parts_of(folder.parent, *names), folder), folder.parent / "tune"
    build_language_model(*given, PLAIN, 3, [0, 0, 1], 2000, portion, out := folder / "lm.arpa.gz", threads)
    return out


@pytest.fixture
def topics(tmp_path, monkeypatch):
    monkeypatch.setattr("adika.data.shards._BLOCK", 20_000)
    monkeypatch.setattr("adika.lm.estimate._BUCKET", 2000)
    sizes = {"train": ("a", 100), "tune": ("a", 100), "test": ("a", 200), "like": ("a", 300), "unlike": ("b", 5000)}
    for seed, (name, own) in enumerate(sizes.items()):
        write_lines(tmp_path / name, topic(*own, seed))
    return tmp_path


def test_much_text_of_another_kind_does_no_harm(topics):
    def perplexity(*names):
        arpa = parse_arpa(read_lines(built(topics / "-".join(["with", *names]), names)))
        lines = [["<s>", *line.split()] for line in read_lines(topics / "test")]
        return math.exp(-np.mean([log_probability(arpa, own[:at], own[at]) for own in lines for at in range(1, 9)]))

    alone, helped = perplexity(), perplexity("like")
    assert helped < 0.97 * alone and perplexity("like", "unlike") < 1.02 * helped


def test_a_small_text_loses_no_ngram(tmp_path):
    store_language_model(encode(["ab", "cd"]), 2, [0], 100, path := tmp_path / "lm.arpa")
    assert sum(len(gram) == 2 for gram in parse_arpa(read_lines(path))) == 6


def test_a_part_that_only_repeats_another_adds_nothing(topics):
    assert built(topics / "once", ["like"]).read_bytes() == built(topics / "twice", ["like", "like"]).read_bytes()


def test_the_stored_trie_is_that_of_the_arpa_file_on_any_number_of_threads(topics, capsys):
    path, other = (built(topics / str(threads), ["like", "unlike"], threads, 15_000) for threads in (1, 3))
    assert path.read_bytes() == other.read_bytes()
    assert len(re.findall(r"weights are (.*)", capsys.readouterr().err)[0].split()) == 5
    assert all(map(np.array_equal, stored := load_model(path), read_model(path)))
    arpa = parse_arpa(read_lines(path))
    assert 1900 < sum(len(gram) > 1 for gram in arpa) <= 2000
    assert stored.arcs.nbytes + stored.states.nbytes < 6 * len(arpa)
