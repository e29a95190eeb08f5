"""A model in one file: what it holds, that it translates as its folder does, and that opening it is safe."""

import json
import os
import shutil
import unicodedata
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import inflecting
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from adika import Translator
from adika.decode.features.rescoring import CausalLM
from adika.evaluate.scores import choose_run
from adika.lm.build import store_language_model
from adika.lm.reading import load_model
from adika.neural.knowledge import Verdict
from adika.phrases.reading import load_phrase_table
from adika.store.corrections import history
from adika.store.folder import Folder
from adika.store.packed import members
from adika.store.packed.arrays import NO_HASHES, get_array, put_array, with_hashes
from adika.store.packed.container import Packer, unpacker
from adika.store.packed.tabular import get_lines, put_lines
from adika.store.packed.trie import get_model, put_model
from adika.store.pretrained import write_record
from adika.support.errors import AdikaError
from adika.support.files import read_lines
from adika.support.index import index_arrays, write_index_arrays
from adika.text.arrays import encode
from adika.workflow.experiment import Experiment
from adika.workflow.provenance import data_of

STORED = Path(__file__).with_name("stored")
LINE, DRAFT = "Mahita dokotera ny alika.", "The dog sees doctor."


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("adika.store.packed.cache.user_cache_path", lambda _: tmp_path / "cache")
    return tmp_path / "cache/packs"


@pytest.fixture(scope="module")
def original(adika, tiny_model, tmp_path_factory):
    adika("pack", tiny_model, path := tmp_path_factory.mktemp("packed") / "tiny.adika")
    return path


@pytest.fixture
def pack(original, tmp_path):
    return Path(shutil.copy(original, tmp_path))


@contextmanager
def round_trip(put, *given):
    """Yield an unpacker, and the node that `put` gave. All that it declared must be used."""
    with ThreadPoolExecutor(1) as pool:
        node = put(packer := Packer(pool), *given)
        packer.write(Path(), stream := BytesIO(), "", {"node": node})
    with unpacker(Path(), BytesIO(stream.getvalue())) as opened:
        yield opened, opened.contents["node"]
    assert not opened.room


def test_a_pack_without_its_bitext_still_refuses_exchanged_pairs(pack):
    with pytest.raises(AdikaError, match="exchanged"):
        Translator(pack).learn([("The dog sees rice.", "Mahita vary ny alika.")])


def unpacked(cache):
    return [path for path in cache.glob("*") if path.is_dir()]


def card(adika, *arguments):
    return " ".join(" ".join(adika("pack", "--card", *arguments)).split())


@given(arrays.arrays(st.sampled_from("?bBeifdqQ"), arrays.array_shapes(min_dims=0, min_side=0)), st.integers(0, 2))
def test_any_array_comes_back_bit_for_bit(array, change):
    array = (array, array.T, np.sort(array, axis=None))[change]
    known = np.unique(array.ravel()[::2]) if array.dtype == np.uint64 else NO_HASHES
    with round_trip(put_array, array, known) as (opened, node):
        found = get_array(opened, node, known)
    assert (found.dtype, found.shape, found.tobytes("A")) == (array.dtype, array.shape, array.tobytes("A"))


@given(st.lists(st.lists(st.sampled_from(["a", "é", "", "|||", " ", "\r", "1 2"]), min_size=3, max_size=3)), st.data())
def test_any_table_comes_back_byte_for_byte(rows, data):
    separator = data.draw(st.sampled_from(["\t", " ||| ", " "]))
    lines = [f"{separator.join(row)}\n".encode() for row in rows]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("adika.store.packed.tabular._ROWS", 5)
        with round_trip(put_lines, iter(lines)) as (opened, node):
            assert b"".join(get_lines(opened, node)) == b"".join(lines)


def test_a_language_model_comes_back_with_its_words_as_the_decoder_had_them(tmp_path):
    words = ["a", "b", "|", unicodedata.normalize("NFD", "한국"), "é"]
    text = encode(np.random.default_rng(1).choice(words, (40, 6)).tolist())
    store_language_model(text, 4, (0, 0, 1), 1000, old := tmp_path / "old.gz")
    with round_trip(put_model, old) as (opened, node):
        get_model(opened, node, new := tmp_path / "new.gz")
    assert list(read_lines(new, composed=False)) == list(read_lines(old, composed=False))
    assert all(map(np.array_equal, load_model(new), load_model(old)))


def test_hashes_that_a_table_gives_take_almost_no_room(tiny_model):
    table = load_phrase_table(tiny_model / "phrase-table.gz", 4)
    given = dict(zip(members._TABLE, table, strict=True))
    given = {"keys": np.union1d(with_hashes(NO_HASHES, table), np.uint64([7]))} | given
    with round_trip(members._put_arrays, given, NO_HASHES) as (opened, node):
        found = members._get_arrays(opened, node, NO_HASHES)
    assert all(np.array_equal(found[name], own) for name, own in given.items())
    assert [size for _, size, _ in node["keys"][-1]["gaps"]] == [1]


@pytest.mark.parametrize("name", ["1/model-joint", "2/model-joint-plus"])
def test_an_earlier_release_s_model_is_packed_and_its_card_says_what_is_unknown(adika, tmp_path, name):
    adika("pack", folder := STORED / name, pack := tmp_path / "m.adika")
    story = folder.with_name("story.txt")
    assert adika("translate", pack, "-i", story) == adika("translate", folder, "-i", story)
    assert "no record of its data or their terms" in card(adika, pack) and "no record of its scores" in card(
        adika, pack
    )


def test_every_feature_s_arrays_come_back(adika, tmp_path):
    folder = inflecting.build(tmp_path, True)
    adika("pack", folder, pack := tmp_path / "m.adika")
    files = Folder.model(pack).files
    assert list(folder.glob("*.npz"))[3:]
    for path in folder.glob("*.npz"):
        with np.load(path) as old, np.load(files / path.name) as new:
            assert {name: own.tobytes() for name, own in old.items()} == {name: new[name].tobytes() for name in new}


def test_each_command_opens_a_pack_which_is_unpacked_once(adika, pack, tiny_model, write, cache, monkeypatch):
    text = write("text", LINE)
    assert adika("translate", pack, "-i", text) == adika("translate", tiny_model, "-i", text) == [DRAFT]
    monkeypatch.setattr(members, "get_files", None)
    assert Translator(pack).translate([LINE]) == [DRAFT] and "dog" in adika("lookup", pack, "alika")[1]
    adika("export", pack, words := text.with_name("words.tsv"))
    assert "alika" in words.read_text() and adika("corrections", pack)[1:] == []
    adika("pack", pack, again := pack.with_name("again.adika"))
    assert again.read_bytes() == pack.read_bytes() and len(unpacked(cache)) == 1
    assert len(list(unpacked(cache)[0].glob("*.index"))) == 4


def test_nothing_private_goes_in_unless_asked(adika, tiny, write):
    adika("learn", tiny, write("fixes.tsv", "Tia vary ny saka.\tSECRET one.\nTia rano ny saka.\tSECRET two.\n"))
    adika("corrections", tiny, "--undo", 1)
    for name in ("desk.sqlite", "notes.txt", "moses.ini.~1~", "mine.npz"):
        write(f"tiny/{name}", "SECRET")
    write("tiny/moses.ini", (tiny / "moses.ini").read_text().replace("path=", f"path={tiny}/") + "# SECRET\n")
    write_index_arrays(tiny / "examples.tsv.gz", {"keys": np.arange(3)})

    def held(*flags):
        adika("pack", tiny, path := tiny.with_name("m.adika"), *flags)
        files = (own for own in Folder.model(path).files.iterdir() if own.is_file())
        assert list(index_arrays(Folder.model(path).examples)) == ["keys"] * bool(flags)
        return "\n".join(line for own in files for line in read_lines(own)), card(adika, path)

    text, said = held()
    assert not any(own in text + said for own in ("SECRET", str(tiny), "Mahita alika ny saka"))
    assert "Does not hold the bitext" in said and "Does not hold corrections" in said and "fragments" in said
    text, said = held("--bitext", "--corrections")
    assert "Mahita alika ny saka" in text and "SECRET two" in text and "SECRET one" not in text
    assert "Holds the bitext" in said and "Holds 1 corrected sentence." in said


def test_corrections_are_kept_beside_a_pack_and_packed_ones_count_from_the_start(adika, tiny, write, cache):
    adika("learn", tiny, write("a.tsv", "Tia vary ny saka.\tThe cat loves rice.\n"))
    adika("pack", tiny, pack := tiny.with_name("m.adika"), "--corrections")
    before, text = pack.read_bytes(), write("text", "Tia vary ny saka.\nTia rano ny saka.\n")
    assert adika("translate", pack, "-i", text)[0] == "The cat loves rice."
    adika("learn", pack, write("b.tsv", "Tia rano ny saka.\tThe cat loves water.\n"))
    adika("corrections", pack, "--undo", 1)
    shutil.rmtree(cache)
    assert adika("translate", pack, "-i", text)[1] == "The cat loves water."
    assert [own.state for own in history(Folder.model(pack))] == ["undone", "current"]
    assert pack.read_bytes() == before and Folder.model(pack).kept("desk") == pack.with_name("m.adika.desk")
    for own in (pack, pack.with_name("m.adika.corrections.jsonl")):
        assert "would be lost" in adika("translate", pack, "-i", text, "-o", own, fails=True)
    # A newer pack's corrections join the user's.
    adika("learn", tiny, write("c.tsv", "Tia boky ny saka.\tThe cat loves books.\n"))
    adika("pack", tiny, pack, "--corrections")
    assert Translator(pack).translate(["Tia boky ny saka.", "Tia rano ny saka."]) == [
        "The cat loves books.",
        "The cat loves water.",
    ]


def test_in_a_read_only_place_packed_corrections_count_and_none_goes_to_the_cache(adika, tiny, write, monkeypatch):
    adika("learn", tiny, write("a.tsv", "Tia vary ny saka.\tThe cat loves rice.\n"))
    adika("pack", tiny, pack := write("shelf/m.adika", ""), "--corrections")
    monkeypatch.setattr(os, "access", lambda path, _, **__: Path(path) != pack.parent)
    assert Translator(pack).translate(["Tia vary ny saka."]) == ["The cat loves rice."]
    assert "read-only" in adika("learn", pack, write("b.tsv", "Tia rano ny saka.\tThe cat loves water.\n"), fails=True)


def test_the_card_gives_data_terms_and_scores_and_needs_no_adika(adika, tiny_model, write, tmp_path):
    config = {"experiment": "x", "systems": ["baseline"], "languages": {"source": "mg", "target": "en"}}
    config["train"] = [{"files": str(write("private/mine.tsv", "a\tb"))}, {"dataset": "mafand", "files": "a.tsv"}]
    config["monolingual"] = {"target": [{"files": "https://name:key@example.org/news.txt?token=key"}]}
    data, built, model = data_of(Experiment(config), "baseline"), tiny_model.parent, tmp_path / "model"
    references = [write("tune.target", f"{DRAFT}\n"), write("news.target", f"{DRAFT}\n" * 2)]
    drafts = [references[0], write("news.hyp", "zzz\n" * 2)]
    inputs = [built / "untuned"], references[0], [built / "weights"], drafts, drafts[:1], []
    outputs = [tmp_path / "a", tmp_path / "b"], tmp_path / "c", model / ".published"
    choose_run(*inputs, *outputs, ["mg", "en"], references, data)
    adika("pack", model.rename(tmp_path / "moved"), pack := tmp_path / "m.adika")
    said = card(adika, pack)
    assert " ".join(zipfile.ZipFile(pack).read("README.txt").decode().split()) == said
    assert "From Malagasy (mg) to English (en)" in said and "Terms: CC BY-NC 4.0" in said
    assert "own mine.tsv, for training. Terms: not stated" in said and "own news.txt, for monolingual en" in said
    assert "tune, 1 lines: BLEU 100.0, chrF 100.0" in said and "news, 2 lines: BLEU 0.0, chrF 0.0" in said
    assert not any(own in said for own in ("private", "key", "example.org", "edited"))
    write("moved/moses.ini", (tmp_path / "moved/moses.ini").read_text().replace("Distortion0= 0.1", "Distortion0= 1"))
    assert "edited since" in card(adika, tmp_path / "moved")


def test_a_damaged_or_other_file_is_refused(adika, pack, cache):
    whole = pack.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in (99, len(whole) // 3, len(whole) - 400)]
    for content in (*flipped, whole[:100], whole[:-10], whole[:50] + whole[500:]):
        pack.write_bytes(content)
        assert f"{pack} is damaged or cut short" in adika("lookup", pack, "alika", fails=True)
    for content in (b"", b"text"):
        pack.write_bytes(content)
        assert f"{pack} is not a model" in adika("lookup", pack, "alika", fails=True)
    assert not unpacked(cache)


def renamed(name):
    return lambda contents: contents["files"].update({name: contents["files"].pop("lexicon.tsv")})


CHANGES = {
    "../out is no name": renamed("../out"),
    "/out is no name": renamed("/out"),
    "cut short (FileNotFound": lambda contents: contents["files"].pop("moses.ini"),
    "names lm.arpa.gz, which is outside it": lambda contents: contents["files"].pop("lm.arpa.gz"),
    "would unpack to 1,000.0 GB, and the limit is 100 times": lambda contents: contents.update(size=10**12),
    "more than it declares": lambda contents: contents.update(size=contents["size"] - 1),
    "upgrade adika": lambda contents: contents.update(format=99),
    "not numbers": lambda contents: contents["files"].update({"a.npz": {"arrays": {"a": ["O", [1], "C", {}]}}}),
    "parts differ in size": lambda contents: contents["files"]["lm.arpa.gz"]["ngrams"].pop(1),
    "is damaged": lambda contents: contents.update(files=[]),
}


@pytest.mark.parametrize("message", CHANGES)
def test_contents_that_adika_did_not_write_are_refused(adika, original, pack, cache, message):
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(pack, "w") as new:
        CHANGES[message](contents := json.loads(old.read("contents.json")))
        for name in old.namelist():
            new.writestr(name, json.dumps(contents) if name == "contents.json" else old.read(name))
    assert message in adika("lookup", pack, "alika", fails=True)
    assert [path.suffix for path in cache.iterdir()] == [".lock"]


def test_unpacking_survives_a_kill_a_rival_and_a_cleaned_cache(pack, cache, monkeypatch):
    real, calls = members.get_files, []

    def killed(*given):
        real(*given)
        shutil.copytree(given[1].parent, f"{given[1].parent}left")
        raise AdikaError("killed")

    monkeypatch.setattr(members, "get_files", killed)
    with pytest.raises(AdikaError, match="killed"):
        Folder.model(pack)
    monkeypatch.setattr(members, "get_files", lambda *given: calls.append(real(*given)))
    with ThreadPoolExecutor(3) as pool:
        folders = {own.files for own in pool.map(Folder.model, [pack] * 3)}
    assert [*folders] == unpacked(cache) and len(calls) == 1
    (folders.pop() / "lm.arpa.gz").unlink()
    assert Translator(pack).translate([LINE]) == [DRAFT] and len(calls) == 2


def test_a_pretrained_model_s_folder_is_named_without_its_path_and_sought_beside_the_pack(adika, tiny, write):
    write_record(tiny, CausalLM, Verdict("/home/someone/small-lm", "0", True, ""), [1])
    lines = "CausalLM path=causal-lm.json\n[weight]\nCausalLM0= 1"
    write("tiny/moses.ini", (tiny / "moses.ini").read_text().replace("[weight]", lines))
    adika("pack", tiny, pack := tiny.with_name("m.adika"))
    assert "needs the pretrained model ./small-lm, which is not included" in card(adika, pack)
    assert "someone" not in card(adika, pack) and Folder.model(pack).json("causal-lm.json")["common"] == "1"
    assert not [
        own for own in Folder.model(pack).files.glob("*.*n*") if own.is_file() and b"someone" in own.read_bytes()
    ]
    assert f"model {pack.with_name('small-lm')} " in adika("translate", pack, "-i", write("in", LINE), fails=True)
