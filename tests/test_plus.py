import numpy as np
import pytest

import adika as api
from adika.apps.aligner import choose_aligner
from adika.data.bitext import read_bitext
from adika.data.demo import generate_demo
from adika.data.domain import in_domain
from adika.data.texts import read_text
from adika.data.thinning import thinned_text
from adika.support.files import read_json, read_table
from adika.text.arrays import Bitext, encode
from adika.train.aligners.aligner import Corpus, Run

SIDES = "source", "target"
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


def induced_by(demo, shuffled=False, seed=1, **changes):
    """Whether each word that only the monolingual text has is given its translation."""
    folder, key = demo
    bitext = read_bitext(folder / "train.source", folder / "train.target")
    texts = [thinned_text(read_text(folder / f"monolingual.{side}"), 1, shuffled=shuffled) for side in SIDES]
    aligner, wanted = choose_aligner("joint-plus", 2, seed, classifier=False, **changes), f"{next(iter(key))}x"
    induced = aligner.train(Corpus(bitext, texts, wanted=[wanted]), Run(2)).lexicon().induced
    best = {entry.source: entry.target for entry in reversed(induced) if not entry.seen}
    assert wanted not in best
    return {word: best.get(word) == key[word] for word in texts[0].words if word in key.keys() - bitext.source.words}


def test_unseen_words_are_translated_by_use_and_with_shuffled_text_only_by_spelling_and_form(demo):
    key, seen = demo[1], set((demo[0] / "train.source").read_text().split())
    real, shuffled = induced_by(demo), induced_by(demo, shuffled=True)
    cognates = [word for word in real if len(key[word]) > 7]
    inflected = [word for word in real if word not in cognates and {word[2:], f"mi{word[2:]}"} & seen]
    others = [word for word in real if word not in cognates + inflected]
    assert min(map(len, (cognates, inflected, others))) > 25

    def rate(found, chosen):
        return np.mean([found[word] for word in chosen])

    assert rate(real, cognates) > 0.6 and rate(real, inflected) > 0.9 and rate(real, others) > 0.5
    assert rate(shuffled, others) < 0.2 and rate(shuffled, cognates) > 0.6
    assert rate(induced_by(demo, shuffled=True, without="spelling"), cognates) < 0.2


def test_induction_and_named_weights_reach_the_command_and_python(adika, demo, tmp_path):
    folder, key = demo
    f, e, *monolingual = (
        (folder / f"{name}.{side}").read_text().splitlines()[:5000]
        for name in ("train", "monolingual")
        for side in SIDES
    )
    for seed in (1, 2):
        trained = api.Aligner.train(
            zip(f, e, strict=True), source_mono=monolingual[0], target_mono=monolingual[1], seed=seed
        )
        trained.save(tmp_path / str(seed))
    first, second = (read_json(tmp_path / seed / "features.json") for seed in "12")
    assert first["prior"]["csls"] != second["prior"]["csls"] and first["ranker"]["forms"] != second["ranker"]["forms"]

    flags = []
    for name, lines in zip(("source", "target", "source-mono", "target-mono"), (f, e, *monolingual), strict=True):
        (tmp_path / name).write_text("\n".join(lines))
        flags += [f"--{name}", tmp_path / name]
    adika(*PLUS, *flags, "--seed", 2, "--table", tmp_path / "table")
    assert (tmp_path / "table").read_bytes() == (tmp_path / "2/lexicon.tsv").read_bytes()
    # Any one word may turn on how the processor rounds.
    words = list(dict.fromkeys(row["f"] for row in read_table(tmp_path / "table") if row["count"] == "0"))[:20]
    bests = [own[0] for own in map(api.Lexicon(tmp_path / "2").lookup, words)]
    assert sum(best.target == key[word] for word, best in zip(words, bests, strict=True)) >= 16
    assert all(best.evidence.keys() <= {"spelling", "use", "forms"} for best in bests)


def test_a_pair_is_as_like_the_monolingual_text_as_its_words_are():
    bitext = Bitext(encode([["thee"], ["web"], ["the"], []]), encode([["x"], ["x"], ["x"], []]))
    old, new, neutral, empty = in_domain(bitext, [encode([["web", "web", "the"]]), encode([["x"]])])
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
