"""Saved aligners, and training that is taken up again."""

import json
from pathlib import Path

import pytest

import adika as api
from adika.align.files import lines_of
from adika.apps.aligner import TrainedAligner, choose_aligner
from adika.data.bigrams import adjacent_bigrams
from adika.data.bitext import encode_pairs
from adika.support.checkpoint import Checkpoint
from adika.support.files import read_lines, read_table
from adika.text.arrays import encode
from adika.train.aligners.aligner import Corpus, Run


@pytest.fixture(scope="module")
def texts(generated):
    def lines(name):
        sides = (
            [line.lower()[:-1] for line in read_lines(generated / f"{name}.{side}")] for side in ("source", "target")
        )
        return list(zip(*sides, strict=True))

    return lines("train")[:200], lines("test"), list(zip(*lines("monolingual")[:3000], strict=True))


@pytest.mark.parametrize("system", ["baseline", "joint", "joint-plus"])
def test_a_saved_aligner_repeats_its_links_and_links_new_words(adika, generated, texts, system, write, tmp_path):
    old, new = (write(name, "\n".join(map(" ||| ".join, own))) for name, own in zip("ab", texts[:2], strict=True))
    given = zip(
        ("--source-mono", "--target-mono"),
        (write(n, "\n".join(t)) for n, t in zip("fe", texts[2], strict=True)),
        strict=True,
    )
    flags = "-i", old, "--system", system, *(part for pair in given for part in pair if system != "baseline")
    links = adika("align", *flags, "--save", tmp_path / "kept", "--table", tmp_path / "table")
    folder = (tmp_path / "kept").rename(tmp_path / "moved")
    assert links == adika("align", *flags) == adika("align", "--load", folder, "-i", old)

    key = {row["f"]: row["e"] for row in read_table(generated / "key.tsv")}
    seen = {word for f, _ in texts[0] for word in f.split()}
    aligner = api.Aligner.load(folder)
    found = aligner.align(texts[1])
    assert [" ".join(f"{i}-{j}" for i, j in own) for own in found] == adika("align", "--load", folder, "-i", new)
    assert [aligner.align([pair])[0] for pair in texts[1][:10]] == found[:10]
    right = {True: [], False: []}
    for (f, e), own in zip(texts[1], found, strict=True):
        for i, word in enumerate(f.split()):
            right[word in seen].append(any(e.split()[j] == key[word] for at, j in own if at == i))
    assert sum(right[True]) > 0.9 * len(right[True]) and sum(right[False]) > 0.5 * len(right[False]) > 50
    assert aligner.align([("", "a"), ("qq ww", "ww qq"), ("", "")]) == [[], [(0, 1), (1, 0)], []] and not aligner.align(
        []
    )

    word = texts[0][0][0].split()[0]
    row, best = (
        next(row for row in read_table(tmp_path / "table") if row["f"] == word),
        api.Lexicon(folder).lookup(word)[0],
    )
    assert (row["e"], float(row["P(e|f)"])) == (key[word], best.probability) and best.evidence["links"] > 0
    assert key[word] in best.examples[0].target and not api.Lexicon(folder).lookup("f")


def test_an_aligner_with_given_links_keeps_them_and_links_new_text_like_them(generated, texts, write, tmp_path):
    key = {row["f"]: row["e"] for row in read_table(generated / "key.tsv")}
    pairs = [(f.split(), e.split()) for f, e in texts[0]]
    gold = [[(i, e.index(key[word])) for i, word in enumerate(f)] for f, e in pairs]
    path = write("links", "\n".join(" ".join(f"{i}-{j}" for i, j in own) for own in gold[:150]))
    aligner = choose_aligner("baseline", 0, 1, links_file=str(path))
    TrainedAligner.train(aligner, encode_pairs(texts[0][:150], path), [], Run(1, keep=True)).save(tmp_path / "kept")
    found = api.Aligner.load(tmp_path / "kept").align(texts[0])
    assert found[:150] == gold[:150]
    right = sum(len(set(own) & set(wanted)) for own, wanted in zip(found[150:], gold[150:], strict=True))
    assert right > 0.8 * max(sum(map(len, own[150:])) for own in (found, gold))


def test_a_damaged_or_newer_aligner_is_refused_and_no_other_folder_is_replaced(adika, write, tmp_path):
    pairs, folder = write("pairs", "a b ||| x y\n"), tmp_path / "kept"
    assert "holds other files" in adika("align", "-i", pairs, "--save", tmp_path, fails=True)
    for _ in range(2):
        adika("align", "-i", pairs, "--save", folder)
    write("kept/forward.npz", (folder / "forward.npz").read_bytes()[:-1])
    assert "forward.npz is not as it was saved" in adika("align", "-i", pairs, "--load", folder, fails=True)
    write("kept/aligner.json", json.dumps({"format": 99}))
    with pytest.raises(api.AdikaError, match="has format 99"):
        api.Aligner.load(folder)


class Stopping(Checkpoint):
    """The disk fills after each iteration."""

    def save(self, *arguments):
        super().save(*arguments)
        raise OSError


@pytest.mark.parametrize("system", ["disjoint", "joint", "sampled", "joint-plus"])
def test_training_that_stops_after_every_iteration_ends_the_same(texts, system, tmp_path):
    bitext, monolingual = encode_pairs(texts[0][:60], Path()), [encode(map(str.split, own[:600])) for own in texts[2]]

    def run(checkpoint):
        changes = {"e_step": "sampled", "samples": 4, "list_size": 20} if system == "sampled" else {}
        changes |= {"classifier": False} if system == "joint-plus" else {}
        aligner = choose_aligner(system.replace("sampled", "joint"), 2, 1, **changes)
        corpus = Corpus(bitext, monolingual, [adjacent_bigrams(text, 100) for text in monolingual])
        trained = aligner.train(corpus, Run(1, checkpoint=checkpoint))
        return list(lines_of(trained.links)), trained.lexicon(), repr(trained.likelihoods)

    for stops in range(99):
        try:
            assert run(Stopping(tmp_path, "key")) == run(Checkpoint()) and stops > 10
            return
        except OSError:
            pass
    pytest.fail("training never ended")


def test_a_state_is_taken_up_only_whole_and_for_the_same_job_and_files(write, tmp_path):
    def checkpoint(job="job", content="text"):
        return Checkpoint.of(tmp_path / "states", job, [write("in/file", content).parent, tmp_path / "output"])

    checkpoint().save("a", 1, "saved")
    assert [own.load("a", "fresh") for own in (checkpoint(), checkpoint("other"), checkpoint(content="next"))] == [
        "saved",
        "fresh",
        "fresh",
    ]
    write("states/a", (tmp_path / "states/a").read_bytes()[:-3])
    assert checkpoint().load("a", "fresh") == "fresh"
