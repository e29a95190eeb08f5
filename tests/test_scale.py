"""Text that is larger than memory: spills, blocks, shards and samples."""

import errno
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from preparing import PLAIN, parts_of, sampled, sharded

from adika.data.bigrams import count_adjacent, read_bigrams
from adika.data.monolingual import tokenised
from adika.data.parts import Part
from adika.support.arrays import equal_shares
from adika.support.errors import AdikaError
from adika.support.files import create, read_lines, write_lines
from adika.support.resources import read_resource
from adika.support.spill import spills
from adika.text.marks import GAP
from adika.text.tokeniser import Tokeniser

ENGLISH = read_resource("resources/languages.yaml")["en"]
TOKENISERS = [Tokeniser(own) for own in (ENGLISH, {"letters": "!"}, {"split": "blanks"}, {"split": "characters"})]
RUNS = [
    *[
        "5",
        "70",
        "000",
        "%",
        "$",
        "(12)",
        "345-6789",
        "Mr.",
        "mr,",
        "ab.",
        "ab!",
        "a.",
        "do,",
        "can't",
        "<b",
        "c>",
        "{a",
        "b}",
        "`x`",
        "\u200e5",
        "\u200e",
        "你好",
        "好",
    ],
    "é,",
]


@given(st.lists(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 9)), max_size=9), max_size=4), st.randoms())
def test_a_bucket_comes_back_in_the_order_of_its_pieces(pieces, random):
    with spills(None) as spill:
        own = spill((np.int32, 2))
        for number in random.sample(range(len(pieces)), len(pieces)):
            records = np.array(pieces[number], np.int32).reshape(-1, 2)
            own.add(number, records, records[:, 0])
        for bucket in {0, 301, *(row[0] for piece in pieces for row in piece)}:
            assert own.read(bucket).tolist() == [list(row) for piece in pieces for row in piece if row[0] == bucket]


@given(st.lists(st.integers(0, 50), max_size=5), st.integers(0, 200))
def test_equal_shares_are_what_dealing_one_at_a_time_gives(wanted, total):
    level = max(level for level in range(51) if sum(min(own, level) for own in wanted) <= total)
    assert equal_shares(np.array(wanted, np.int64), total).tolist() == [min(own, level) for own in wanted]


@pytest.mark.parametrize("tokeniser", TOKENISERS)
@given(st.lists(st.lists(st.sampled_from(RUNS), max_size=6).map(" ".join), min_size=1, max_size=12), st.data())
def test_a_block_is_tokenised_as_its_lines_are(tokeniser, lines, data):
    blanked = sorted(data.draw(st.sets(st.integers(0, len(lines) - 1), max_size=2)))
    text = tokenised("".join(f"{line}\n" for line in lines), np.array(blanked, np.int32), tokeniser)
    wanted = [[own.form for own in tokeniser.read(line)] * (at not in blanked) for at, line in enumerate(lines)]
    assert list(text.sentences()) == wanted


def lines_about(names, count, seed):
    """Each run of 100 lines has one of the topics."""
    rng = np.random.default_rng(seed)
    topics = np.repeat(rng.choice(list(names), count // 100), 100)
    return [" ".join(f"{name}{word}" for word in rng.integers(40, size=10)) for name in topics]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr("adika.data.shards._BLOCK", 10_000)
    monkeypatch.setattr("adika.data.bigrams._BUCKET", 500)


def test_the_sample_has_a_small_part_whole_and_the_best_of_a_large_one(tmp_path, small_blocks):
    write_lines(tmp_path / "small", small := lines_about("a", 100, 1))
    write_lines(tmp_path / "large", large := lines_about("abcd", 4000, 2))
    parts, known = parts_of(tmp_path, "large", "small"), {"parallel": lines_about("d", 100, 3)}
    found = []
    for shards in (1, 3):
        out = sampled(parts, tmp_path, shards=shards, tokens=6000, tune=lines_about("a", 100, 4), **known)
        found.append((out.read_text(), (tmp_path / "tally").read_text()))
    chosen = list(read_lines(out))
    assert found[0] == found[1] and chosen[-100:] == small and 570 <= len(chosen) <= 600
    assert {line[0] for line in chosen} == {"a"} and chosen[:-100] == [line for line in large if line in {*chosen}]


def test_the_sample_is_random_where_the_other_text_is_unlike_the_tune_set(tmp_path, small_blocks):
    write_lines(tmp_path / "large", lines_about("abcd", 4000, 2))
    known = {"parallel": lines_about("d", 100, 3), "tune": lines_about("a", 300, 4) + lines_about("d", 100, 5)}
    out = sampled(parts_of(tmp_path, "large"), tmp_path, tokens=9000, **known)
    assert {line[0] for line in read_lines(out)} == set("abcd")


def test_a_wrapped_paragraph_is_not_cut_between_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr("adika.data.shards._BLOCK", 12)
    write_lines(
        tmp_path / "news",
        [line for number in range(9) for line in (f"A{number} bbbb", f"c{number} d", "e" + str(number), "")],
    )
    out = sampled(parts_of(tmp_path, "news", wrapped=True), tmp_path)
    assert list(read_lines(out)) == [f"A{n} bbbb {GAP} c{n} d {GAP} e{n}" for n in range(9)]


def test_bigrams_are_counted_across_blocks_and_buckets(tmp_path, small_blocks):
    rng = np.random.default_rng(1)
    write_lines(tmp_path / "text", lines := [" ".join(f"W{own}" for own in rng.zipf(1.3, 9)) for _ in range(2000)])
    shards = sharded(parts_of(tmp_path, "text"), tmp_path)
    count_adjacent(shards, PLAIN, 50, {"seed": 1}, tmp_path / "all.npz")
    words, counts = read_bigrams(tmp_path / "all.npz")
    pairs = Counter(pair for line in set(lines) for pair in pairwise(line.lower().split()) if {*pair} <= {*words})
    assert words[:3] == ["w1", "w2", "w3"] and len(words) == 50
    assert {(words[a], words[b]): count for (a, b), count in counts["adjacent"].todok().items()} == pairs
    count_adjacent(shards, PLAIN, 10**6, {"seed": 1, "tokens": 4500}, tmp_path / "some.npz")
    assert 3900 < read_bigrams(tmp_path / "some.npz").counts["adjacent"].sum() <= 4000


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("a.tsv", '{0}\t"Line {0}\nsays ""a"""'),
        ("a.tsv", '{0}\t"Line {0} says\n{0}\tb "a" c'),
        ("a.csv", '{0},"a, {0}\nb"'),
    ],
)
def test_a_large_table_is_read_as_a_small_one_is(write, tmp_path, monkeypatch, name, row):
    content = "\n".join(["id,text" if "csv" in name else "id\ttext", *map(row.format, range(40)), ""])
    part = Part(str(write(name, content).parent), "", files=name, column="text")
    whole = list(part.placed_lines())
    assert len(whole) == 80
    for head in range(200, 230):
        monkeypatch.setattr("adika.formats.delimited._HEAD", head)
        assert list(part.placed_lines()) == whole
    write(name, content + '1\t2\t,"3')
    with pytest.raises(AdikaError, match="line 82"):
        list(part.placed_lines())


def test_the_check_counts_only_the_start_of_a_large_text(adika, generated, monkeypatch):
    monkeypatch.setattr("adika.data.check.survey._COUNTED", 1000)
    sides = "--source", generated / "train.source", "--target", generated / "train.target"
    found = "\n".join(adika("check", *sides, "--target-mono", path := generated / "monolingual.target"))
    counted, further = (int(own.replace(",", "")) for own in re.search(r"(\S+) words;.*About (\S+)", found).groups())
    assert 1000 <= counted < 1020 and counted + further == pytest.approx(len(path.read_text().split()), abs=20)
    assert "of disk" in found


def test_a_full_disk_is_named_with_the_room_that_is_needed(adika, write, tmp_path, monkeypatch):
    monkeypatch.setattr("adika.support.disk.free_bytes", lambda _: 2_000_000)
    found = adika("lm", "-i", write("text", "a b c d e f g h\n" * 30_000), fails=True)
    assert "this step needs about 11 MB, and 2 MB is free" in found
    with pytest.raises(AdikaError, match=r"needs over 2 MB\. Make room"), create(tmp_path / "out"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert list(tmp_path.iterdir()) == [tmp_path / "text"]
