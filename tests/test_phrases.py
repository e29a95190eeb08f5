import itertools
import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from generators import bitext_of, links_of, pairs, rngs
from hypothesis import given
from hypothesis import strategies as st

from adika.decode.features.feature import phrase_places
from adika.phrases.build import write_tables
from adika.phrases.numbering import Ranked, number_phrases
from adika.support.files import create, read_lines
from adika.text.arrays import encode


def read_table(path):
    rows = ([cell.strip() for cell in line.split("|||")] for line in read_lines(path))
    return {(f, e): ([float(score) for score in scores.split()], rest) for f, e, scores, *rest in rows}


def all_consistent_pairs(f, e, links, longest):
    """Yield each pair with its inner links and its two orientations."""
    corners = links | {(-1, -1), (len(f), len(e))}

    def turn(straight, crossed):
        return {(True, False): 0, (False, True): 1}.get((straight in corners, crossed in corners), 2)

    for (a, b), (c, d) in itertools.product(*(itertools.combinations(range(len(side) + 1), 2) for side in (f, e))):
        inside = {(i - a, j - c) for i, j in links if a <= i < b and c <= j < d}
        if inside and max(b - a, d - c) <= longest and all((a <= i < b) == (c <= j < d) for i, j in links):
            turns = turn((a - 1, c - 1), (b, c - 1)), 3 + turn((b, d), (a - 1, d))
            yield (" ".join(f[a:b]), " ".join(e[c:d])), frozenset(inside), turns


def lexical_weight(words, given_words, links, counts):
    def w(word, given_word):
        return counts[given_word, word] / sum(count for (other, _), count in counts.items() if other == given_word)

    linked = ([given_words[i] for i, j in links if j == place] or [None] for place in range(len(words)))
    return math.prod(np.mean([w(word, other) for other in others]) for word, others in zip(words, linked, strict=True))


@given(pairs(0, 5), rngs, st.integers(1, 4))
def test_tables_equal_their_definition(tmp_path, sentence_pairs, rng, longest):
    link_sets = [{link for link in np.ndindex(len(f), len(e)) if rng.random() < 0.25} for f, e in sentence_pairs]
    write_tables(
        bitext_of(sentence_pairs), links_of(link_sets), longest, False, lambda name: create(tmp_path / name), 2
    )
    found, word_counts = defaultdict(list), Counter()
    for (f, e), links in zip(sentence_pairs, link_sets, strict=True):
        word_counts.update((f[i], e[j]) for i, j in links)
        word_counts.update((f[i], None) for i in set(range(len(f))) - {i for i, _ in links})
        word_counts.update((None, e[j]) for j in set(range(len(e))) - {j for _, j in links})
        for pair, *instance in all_consistent_pairs(f, e, links, longest):
            found[pair].append(instance)
    phrases, reordering = read_table(tmp_path / "phrase-table.gz"), read_table(tmp_path / "reordering-table.gz")
    assert phrases.keys() == reordering.keys() == found.keys()
    inverse_counts = {pair[::-1]: count for pair, count in word_counts.items()}
    for (f, e), instances in found.items():
        totals = [sum(len(rows) for pair, rows in found.items() if pair[side] == (f, e)[side]) for side in (1, 0)]
        scores = phrases[f, e][0]
        assert scores[0::2] == pytest.approx([len(instances) / total for total in totals], rel=1e-5)
        commonest = [links for links, _ in instances]
        commonest = [links for links in commonest if commonest.count(links) == max(map(commonest.count, commonest))]
        direct = [lexical_weight(e.split(), f.split(), links, word_counts) for links in commonest]
        inverse = [
            lexical_weight(f.split(), e.split(), [link[::-1] for link in links], inverse_counts) for links in commonest
        ]
        assert pytest.approx(scores[3], rel=1e-4) in direct
        assert pytest.approx(scores[1], rel=1e-4) in inverse
        turns = np.bincount([turn for _, both in instances for turn in both], minlength=6)
        assert reordering[f, e][0] == pytest.approx((turns + 0.5) / (len(instances) + 1.5), rel=1e-5)


@given(pairs(0, 5), rngs)
def test_a_weighted_line_scores_as_that_many_copies_of_it(tmp_path, sentence_pairs, rng):
    # Each word has one possible partner, so the copies cannot change which links are the commonest.
    lines = [(f, [word.upper() for word in f] + ["alone"], {(j, j) for j in range(len(f))}) for f, _ in sentence_pairs]
    copies = rng.integers(1, 4, len(lines))

    def scores(repeats, weights):
        own = [line for line, count in zip(lines, repeats, strict=True) for _ in range(count)]
        bitext, links = bitext_of([line[:2] for line in own]), links_of([line[2] for line in own])
        write_tables(bitext, links, 3, False, lambda name: create(tmp_path / name), 1, weights)
        return {pair: row[0] for pair, row in read_table(tmp_path / "phrase-table.gz").items()}

    plain, repeated = scores([1] * len(lines), None), scores(copies, None)
    for pair, both in scores([1] * len(lines), copies / 7).items():
        assert both == pytest.approx(plain[pair] + repeated[pair], rel=1e-4)


@given(st.lists(st.lists(st.sampled_from(["a", "a!", "ab", "~", "é", "!"]), max_size=6), min_size=1, max_size=4))
def test_phrases_are_numbered_in_byte_order(lines):
    text = encode(lines)
    starts, lengths = phrase_places(text, 6)
    # So large a vocabulary has to be numbered afresh on the way.
    for ranked in (own := Ranked.of(text), own._replace(size=1 << 30)):
        found = zip(number_phrases(ranked, starts, lengths).tolist(), starts, starts + lengths, strict=True)
        spelled = {(at, " ".join(text.words[word] for word in text.ids[a:b]) + " ||| ") for at, a, b in found}
        assert sorted(spelled) == list(enumerate(sorted({own for _, own in spelled}, key=str.encode)))


@pytest.mark.parametrize(
    ("flags", "table"), [([], "phrase-table.gz"), (["--good-turing"], "phrase-table.good-turing.gz")]
)
def test_tables_equal_moses(adika, small, tmp_path, monkeypatch, flags, table):
    monkeypatch.setattr("adika.phrases.sorting._BUCKET", 300)
    sides = "--source", small / "train.mg", "--target", small / "train.en"
    adika("phrases", *sides, "--links", small / "grow-diag-final-and.links", "--out", tmp_path, *flags)
    for own, name in (("phrase-table.gz", table), ("reordering-table.gz",) * 2):
        ours, theirs = read_table(tmp_path / own), read_table(small / name)
        assert list(ours) == list(theirs)
        assert [rest for _, rest in ours.values()] == [rest for _, rest in theirs.values()]
        np.testing.assert_allclose(*([scores for scores, _ in rows.values()] for rows in (ours, theirs)), rtol=0.002)
    for name in ("lex.f2e", "lex.e2f"):
        ours, theirs = (dict(line.rsplit(" ", 1) for line in read_lines(folder / name)) for folder in (tmp_path, small))
        assert ours.keys() == theirs.keys()
        assert max(abs(float(ours[pair]) - float(theirs[pair])) for pair in ours) < 2e-7


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ("0-0\n0-2\n", "links, line 2: the link 0-2 is outside a pair of 1 source and 2 target tokens"),
        ("0:0\n\n", "links, line 1: expected a link such as 3-4, found '0:0'"),
        ("0-0\n", "f, line 2: no matching line in"),
    ],
)
def test_faulty_links_are_named_and_nothing_is_written(adika, write, tmp_path, links, message):
    files = "--source", write("f", "a\nb\n"), "--target", write("e", "x\ny z\n"), "--links", write("links", links)
    assert message in adika("phrases", *files, "--out", tmp_path / "out", fails=True)
    assert not (tmp_path / "out").exists()
