"""Results follow the content of the inputs, whatever their dates."""

import os
import re
import shutil

import pytest
from running import snakemake

from adika.support.files import read_lines, write_lines

MODEL, WORDS = "results/own/plain/model", "results/own/words.tsv"
FILES = {"train": 60, "tune": 10, "test": 10, "monolingual": 200}
CONFIG = {
    "experiment": "own",
    "languages": {"source": "f", "target": "e"},
    "train": [{"source": "train.source", "target": "train.target"}],
    "word_lists": [{"files": "words"}],
    "tune": [{"source": "tune.source", "target": "tune.target"}],
    "test": {"news": [{"source": "test.source", "target": "test.target"}]},
    "monolingual": {"source": [{"files": "news"}], "target": [{"files": "monolingual.target"}]},
    "dictionary": [{"files": "dictionary"}],
    "systems": ["plain", "given"],
    "recipes": {"plain": {"extends": "joint-plus", "features": []}, "given": {"links_file": "links"}},
    "tuning": {"runs": 1, "iterations": 1, "nbest": 10},
    "decoding_shards": 1,
    "monolingual_shards": 1,
    "resamples": 100,
}


def backdated(name, change=lambda lines: [line.replace("a", "o") for line in lines]):
    """An edit that keeps the file's size, and makes it older."""

    def edit(folder):
        write_lines(path := folder / name, change(list(read_lines(path)) if path.exists() else []))
        os.utime(path, (1e9, 1e9))
        return {}

    return edit


def removed(folder):
    (folder / "news/b").unlink()
    return {}


# Each edit, and the rule that reads what it changes.
EDITS = {
    "training text": (backdated("train.source"), "prepare_parallel"),
    "tuning text": (backdated("tune.target"), "prepare_set"),
    "a file added to a folder": (backdated("news/c", lambda _: ["Zz yy."]), "split_monolingual"),
    "a file taken from a folder": (removed, "split_monolingual"),
    "a word list": (backdated("words"), "prepare_parallel"),
    "the dictionary": (backdated("dictionary"), "score_words"),
    "given links": (backdated("links", lambda lines: ["0-1", *lines[1:]]), "train_system"),
    "a word list added": (lambda _: {"word_lists": [{"files": "words"}, {"files": "dictionary"}]}, "prepare_parallel"),
    "no monolingual text": (lambda _: {"monolingual": {}}, "estimate_language_model"),
    "a tokeniser": (lambda _: {"tokenisers": {"source": {"letters": "."}}}, "make_tokeniser"),
}


@pytest.fixture(scope="module")
def finished(generated, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    for name, size in FILES.items():
        for side in ("source", "target"):
            write_lines(folder / f"{name}.{side}", list(read_lines(generated / f"{name}.{side}"))[:size])
    for name, start in (("a", 0), ("b", 1)):
        write_lines(folder / "news" / name, list(read_lines(folder / "monolingual.source"))[start::2])
    write_lines(folder / "words", ["vaovao\tfresh"])
    write_lines(folder / "dictionary", ["taloha\tpast"])
    snakemake(folder, "results/own/common/train.source", base=CONFIG)
    write_lines(folder / "links", ("0-0" for _ in read_lines(folder / "results/own/common/train.source")))
    snakemake(folder, MODEL, WORDS, "results/own/check.txt", base=CONFIG)
    return folder


# These are made together, and followed to the end.
RUN = "training text", "a word list", "a word list added", "no monolingual text"


@pytest.mark.parametrize("name", [None, *(name for name in EDITS if name not in RUN[1:])])
def test_each_kind_of_edit_reruns_what_reads_it_and_all_after(finished, tmp_path, name):
    folder = shutil.copytree(finished, tmp_path / "copy")
    changes = EDITS[name][0](folder) if name else {}
    planned = snakemake(folder, MODEL, WORDS, "results/own/check.txt", "--dry-run", base=CONFIG, **changes)
    rules = set(re.findall(r"^(?:local)?rule (\w+):", planned, re.MULTILINE))
    assert rules >= {EDITS[name][1], "score_words"} if name else not rules
    assert ("choose_run" in rules) == (name not in (None, "the dictionary", "given links"))


def test_after_edits_one_run_gives_what_a_run_from_nothing_gives(finished, tmp_path):
    again = shutil.copytree(finished, tmp_path / "again")
    changes = {"systems": ["plain"]}
    for name in RUN:
        changes |= EDITS[name][0](again)
    fresh = shutil.copytree(again, tmp_path / "fresh", ignore=shutil.ignore_patterns("results", ".snakemake"))
    for folder in (again, fresh):
        snakemake(folder, "results/own/plain/untuned", base=CONFIG, **changes)
    names = "lexicon.tsv", "links.txt", "untuned/moses.ini", "untuned/phrase-table.gz", "untuned/lm.arpa.gz"
    before, *after = (
        {name: list(read_lines(folder / "results/own/plain" / name)) for name in names}
        for folder in (finished, again, fresh)
    )
    assert before != after[0] == after[1]
