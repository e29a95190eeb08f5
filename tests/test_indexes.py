"""Binary files in a model folder: its own indexes, and other programs' formats."""

import gzip
import shutil
from pathlib import Path

import pytest

from adika.lm.reading import load_model, read_model
from adika.phrases.reading import read_phrase_table, read_reordering_table
from adika.store.manifest import write_manifest
from adika.support.files import read_json
from adika.support.index import write_index

STORED = Path(__file__).with_name("stored") / "2"
KENLM = b"mmap lm http://kheafield.com/code format version 5\n\0\0\0\0\0\0\0\0\0\0\0\x80\x3f\xff"


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(STORED / "model-baseline", tmp_path / "model")


def decode(adika, model, fails=False):
    return adika("decode", "-f", model / "moses.ini", "-i", STORED / "story.txt", fails=fails)


def index_again(model):
    write_index(path := model / "lm.arpa.gz", read_model(path))
    write_index(path := model / "phrase-table.gz", read_phrase_table(path, 4))
    write_index(path := model / "reordering-table.gz", read_reordering_table(path))
    write_manifest(model / "adika.json", read_json(model / "adika.json"), ["moses.ini"])


def zeroed(path):
    whole = path.read_bytes()
    return whole[:128] + bytes(len(whole) - 128)


def test_an_index_with_its_numbers_zeroed_is_refused(adika, model):
    wanted = decode(adika, model)
    index_again(model)
    arrays = sorted(model.rglob("*.npy"))
    assert len(arrays) == 18
    for path in arrays:
        whole = path.read_bytes()
        path.write_bytes(zeroed(path))
        assert f"{path.parents[1]} is damaged ({path.name}" in decode(adika, model, fails=True)
        assert path.name in adika("translate", model, "-i", STORED / "story.txt", fails=True)
        path.write_bytes(whole)
    assert decode(adika, model) == wanted


def test_an_index_that_cannot_be_checked_is_passed_over(adika, model):
    wanted = decode(adika, model)
    for path in model.rglob("checksums.json"):
        path.unlink()
    for path in model.rglob("*.npy"):
        path.write_bytes(zeroed(path))
    assert decode(adika, model) == wanted


def test_an_index_is_used_and_only_its_checksums_are_in_the_manifest(model, monkeypatch):
    words = load_model(model / "lm.arpa.gz").words.tolist()
    index_again(model)
    monkeypatch.setattr("adika.lm.reading.read_model", None)
    assert load_model(model / "lm.arpa.gz").words.tolist() == words
    listed = [Path(name).name for name in read_json(model / "adika.json")["files"] if ".index/" in name]
    assert listed == ["checksums.json"] * 3


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("lm.arpa.gz", gzip.compress(KENLM, mtime=0), "KenLM's binary format; give the ARPA file"),
        ("lm.arpa.gz", gzip.compress(b"blmt 3 5 9 2\n\xff", mtime=0), "IRSTLM's binary format"),
        ("phrase-table.gz", gzip.compress(b"\x07\0\0\0\0\0\0\0\xff", mtime=0), "a binary format"),
        ("reordering-table.minlexr", b"\xff", "binarised table"),
    ],
    ids=["kenlm", "irstlm", "table", "compact"],
)
def test_another_programs_binary_file_is_named_as_such(adika, model, write, name, content, words):
    stem = name.rpartition(".")[0]
    (model / f"{stem}.gz").unlink()
    write(f"model/{name}", content)
    write("model/moses.ini", (model / "moses.ini").read_text().replace(f"{stem}.gz", stem))
    message = decode(adika, model, fails=True)
    assert "moses.ini, line " in message and name in message and words in message
