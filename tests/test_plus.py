import numpy as np
import pytest

from adika.corpus.bitext import Bitext
from adika.corpus.demo import generate_demo
from adika.corpus.likeness import likeness
from adika.corpus.text import encode
from adika.support.files import read_table
from adika.systems.induced import read_guesses, train_plus

PLUS = "align", "--system", "joint-plus"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plus") / "demo"
    generate_demo(1, folder)
    for path in (*folder.glob("*.source"), *folder.glob("*.target")):
        path.write_text(path.read_text().lower().replace(".", " ."))
    return folder, {row["f"]: row["e"] for row in read_table(folder / "key.tsv")} | {".": "."}


def test_links_follow_the_key_on_any_number_of_threads(adika, demo):
    folder, key = demo
    sides = ("--source", folder / "train.source", "--target", folder / "train.target")
    lines = adika(*PLUS, *sides, "--threads", 2)
    assert lines == adika(*PLUS, *sides, "--threads", 1)
    sources, targets = ([line.split() for line in path.read_text().splitlines()] for path in sides[1::2])
    right = [
        key[source[int(j)]] == target[int(i)]
        for line, source, target in zip(lines, sources, targets, strict=True)
        for j, i in (link.split("-") for link in line.split())
    ]
    assert np.mean(right) > 0.97
    assert sum(right) > 0.95 * sum(map(len, sources))


def test_words_that_only_the_monolingual_text_has_are_translated_unless_it_is_shuffled(demo, tmp_path, write):
    folder, key = demo
    train, texts = ([folder / f"{name}.{side}" for side in ("source", "target")] for name in ("train", "monolingual"))
    outs = [tmp_path / name for name in ("links", "lexicon", "guesses", "likelihoods")]
    casings, held_out = [write("casing", "")] * 2, [write("test", f"{next(iter(key))}x")]

    def found(shuffled):
        train_plus(*train, texts, casings, held_out, {}, 0.3, None, {}, {"seed": 1, "shuffled": shuffled}, *outs, [], 2)
        best = {guess.source: guess.target for guess in reversed(list(read_guesses(outs[2]))) if not guess.seen}
        assert held_out[0].read_text() not in best
        return sum(key[word] == target for word, target in best.items()) / len(unseen)

    unseen = set(texts[0].read_text().split()) - set(train[0].read_text().split())
    assert len(unseen) > 30
    assert found(False) > 0.6
    assert found(True) < 0.2


def test_a_pair_is_as_like_the_monolingual_text_as_its_words_are():
    bitext = Bitext(encode([["thee"], ["web"], ["the"], []]), encode([["x"], ["x"], ["x"], []]))
    old, new, neutral, empty = likeness(bitext, [encode([["web", "web", "the"]]), encode([["x"]])])
    assert old < 0.2 and new == pytest.approx(2**0.5 / (1 + 2**0.5), abs=1e-3) and neutral == empty == 0.5


def test_case_changes_nothing(adika, demo, write):
    sides = ((demo[0] / f"train.{side}").read_text().splitlines()[:15] for side in ("source", "target"))
    lines = [" ||| ".join(pair) for pair in zip(*sides, strict=True)]
    mixed = [line.upper() if number % 2 else line for number, line in enumerate(lines)]
    assert adika(*PLUS, "-i", write("a", "\n".join(lines))) == adika(*PLUS, "-i", write("b", "\n".join(mixed)))


def test_one_pair_is_linked_by_its_spelling(adika, write):
    assert adika(*PLUS, "-i", write("pairs", "Unión Europea ||| European Union\n")) == ["0-1 1-0"]


@pytest.mark.parametrize("text", ["", "\n", "a |||\n||| b\n", "\na ||| b\n|||\n", "a a a ||| b\n" * 3])
@pytest.mark.parametrize("monolingual", [None, "", "c\n", "a c a c a c\n"])
def test_every_line_keeps_its_place_however_little_there_is_to_learn_from(adika, write, text, monolingual):
    path = write("mono", monolingual or "")
    flags = [] if monolingual is None else ["--source-mono", path, "--target-mono", path]
    lines = adika(*PLUS, "-i", write("pairs", text), *flags)
    for pair, links in zip(text.splitlines(), lines, strict=True):
        assert not links or " ||| " in pair


def test_flags_that_would_do_nothing_are_refused(adika, write):
    path = write("pairs", "a ||| b\n")
    assert "or neither" in adika(*PLUS, "-i", path, "--source-mono", path, fails=True)
    assert "paper's systems" in adika(*PLUS, "-i", path, "--links", "union", fails=True)


def test_a_word_can_be_taken_out_of_a_text():
    text = encode([["a", "-"], ["-"], ["b", "-", "b"]]).without("-")
    assert (text.words, list(text.sentences())) == (["b", "a"], [["a"], [], ["b", "b"]])
