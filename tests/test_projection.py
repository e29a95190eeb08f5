import itertools
from collections import Counter

import numpy as np
from generators import rngs
from hypothesis import given
from hypothesis import strategies as st
from preparing import parts_of, sharded

from adika.data.bigrams import count_pairs
from adika.evaluate.attachment import branching, parser_statistics
from adika.syntax.bigrams import arcs_of
from adika.syntax.eisner import best_trees
from adika.syntax.projected_treebank import settle_tags
from adika.syntax.projection import project
from adika.syntax.shards import sample_blocks
from adika.syntax.trees import Word, as_arrays
from adika.text.marks import GAP


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = word and heads[word - 1]
        return word == 0

    inside = all(0 <= head <= len(heads) for head in heads)
    return inside and list(heads).count(0) == 1 and all(map(reaches_root, range(1, len(heads) + 1)))


def random_tree(rng, size, forms="abc"):
    order = rng.permutation(size).tolist()
    heads = {word: order[rng.integers(place)] + 1 if place else 0 for place, word in enumerate(order)}
    return [
        Word(
            str(rng.choice(list(forms))),
            str(rng.choice(["NOUN", "VERB"])),
            heads[word],
            str(rng.choice(["obj", "nsubj"])) if heads[word] else "root",
            True,
        )
        for word in range(size)
    ]


@given(rngs, st.integers(1, 8), st.integers(1, 8), st.integers(0, 20))
def test_any_links_give_a_tree(rng, size, length, count):
    links = rng.integers([length, size], size=(count, 2)).tolist()
    projected = project(random_tree(rng, size), ["w"] * length, links)
    assert len(projected) == length and is_tree([word.head for word in projected])


@given(rngs, st.integers(1, 10))
def test_identity_links_give_the_same_tree(rng, size):
    tree = random_tree(rng, size)
    assert project(tree, [word.form for word in tree], [(at, at) for at in rng.permutation(size).tolist()]) == tree


def test_only_an_arc_between_two_matched_words_is_sure():
    tree = [Word("old", "ADJ", 2, "amod", True), Word("dogs", "NOUN", 3, "nsubj", True)]
    tree += [Word("bark", "VERB", 0, "root", True), Word("loudly", "ADV", 3, "advmod", True)]
    # v1 and v2 share the verb, which v1 also shares with the adverb. x has no link.
    projected = project(tree, ["v1", "v2", "x", "n", "a"], [(0, 2), (3, 1), (4, 0), (1, 2), (0, 3)])
    assert [(word.head, word.sure) for word in projected] == [(0, True), (1, False), (4, False), (1, True), (4, True)]
    assert [word.tag for word in projected] == ["VERB", "_", "_", "NOUN", "ADJ"]


def test_a_dictionary_and_the_majority_overrule_stray_tags():
    trees = [[Word("a", "NOUN")]] * 9 + [[Word("a", "VERB"), Word("A"), Word("b", "NOUN"), Word("c")]]
    assert [word.tag for word in settle_tags(trees, {"b": ["ADP"]})[-1]] == ["NOUN", "NOUN", "ADP", "_"]


@given(rngs, st.integers(1, 5))
def test_eisner_finds_the_best_projective_tree(rng, size):
    def projective(heads):
        spans = [sorted(arc) for arc in enumerate(heads, 1)]
        return not any(a < c < b < d for a, b in spans for c, d in spans)

    scores = rng.normal(size=(2, size + 1, size + 1)).astype(np.float32)
    trees = [heads for heads in itertools.product(range(size + 1), repeat=size) if is_tree(heads) and projective(heads)]
    for found, own in zip(best_trees(scores), scores, strict=True):
        assert tuple(found) == max(trees, key=lambda heads: own[range(1, size + 1), heads].sum())


@given(rngs)
def test_bigrams_are_the_arcs_that_fit_and_span_no_lost_word(rng):
    trees = [random_tree(rng, rng.integers(1, 8), [*"abcd", GAP]) for _ in range(8)]
    patterns = {"object": {"head": ["VERB"], "labels": ["obj"]}, "turned": {"dependent": ["NOUN"], "turned": True}}
    expected = {kind: Counter() for kind in patterns}
    for tree in trees:
        for place, word in enumerate(tree):
            left, right = sorted((place, word.head - 1))
            if word.head and all(other.form != GAP for other in tree[left : right + 1]):
                head = tree[word.head - 1]
                expected["object"][head.form, word.form] += head.tag == "VERB" and word.label == "obj"
                expected["turned"][word.form, head.form] += word.tag == "NOUN"
    words, counts = count_pairs(lambda: [arcs_of(*as_arrays(trees), patterns)], patterns, 100)
    for kind, matrix in counts.items():
        assert {(words[a], words[b]): count for (a, b), count in matrix.todok().items()} == +expected[kind]


def test_shards_share_out_the_lines_within_the_budget(write, tmp_path, monkeypatch):
    monkeypatch.setattr("adika.data.shards._BLOCK", 200)
    write("text", "".join(f"w{line:02} x y\n" for line in range(50)))
    prepared = sharded(parts_of(tmp_path, "text"), tmp_path)
    for budget, lines in ((None, 50), (31, 10)):
        texts = [text for shard in range(3) for _, text in sample_blocks(prepared, budget, 1, shard, 3)]
        firsts = [words[0] for text in texts for words in text.sentences()]
        assert len(firsts) == len(set(firsts)) == lines


def test_parsers_are_scored_on_what_the_gold_knows():
    text, gold = as_arrays([[Word("a", "NOUN", 2, "obj", True), Word("b", "VERB", 0, "root", True), Word("c", "X")]])
    _, found = as_arrays([[Word("a", "NOUN", 2, "dep", True), Word("b", "VERB", 0, "root", True), Word("c", "X", 1)]])
    counts = {metric: rows.tolist() for metric, rows in parser_statistics(gold, found, text.offsets)}
    assert counts == {"upos": [[3, 3]], "uas": [[2, 2]], "las": [[1, 2]]}
    chains = {name: parse.heads.tolist() for name, parse in branching(text.offsets).items()}
    assert chains == {"left-branching": [2, 3, 0], "right-branching": [0, 1, 2]}
