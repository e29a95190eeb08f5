"""The Python interface, given what programs really have."""

import shutil
from pathlib import Path

import pytest

import adika

PAIRS = [("trano lehibe", "big house"), ("trano", "house"), ("alika lehibe", "big dog")]
MODEL = Path(__file__).with_name("stored") / "1/model-baseline"


@pytest.fixture(scope="module")
def aligner():
    return adika.Aligner.train(PAIRS, system="baseline")


def test_pairs_may_be_token_lists_or_dicts(aligner):
    links = aligner.align(PAIRS)
    assert links[1] == [(0, 0)]
    assert aligner.align([[f.split(), tuple(e.split())] for f, e in PAIRS]) == links
    assert aligner.align({"id": 1, "target": e, "source": f} for f, e in PAIRS) == links


@pytest.mark.parametrize(
    ("pair", "cause"),
    [
        (None, "expected .source, target."),
        ("ab", "expected .source, target."),
        ({"mg": "a", "en": "b"}, 'keys "source" and "target"'),
        ({"a", "b"}, "expected .source, target."),
        (("a", "b", "c"), "expected .source, target."),
        (("a", None), "found None"),
        ((b"a", "b"), "found b'a'"),
        (("a", float("nan")), "found nan"),
        ((["a", 1], "b"), "list of strings"),
        ((["a b"], "c"), "holds a blank"),
        ((["a", ""], "c"), "is empty"),
    ],
)
def test_a_faulty_pair_is_named_by_its_number(aligner, pair, cause):
    for call in (aligner.align, adika.Aligner.train):
        with pytest.raises(adika.AdikaError, match=f"pair 2: .*{cause}"):
            call([PAIRS[0], pair])


def test_faulty_lines_are_named_too():
    translator = adika.Translator(MODEL)
    assert translator.translate([["Tia", "vary", "."]]) == translator.translate(["Tia vary."])
    with pytest.raises(adika.AdikaError, match="lines, line 2: expected a string"):
        translator.translate(["a", None])
    with pytest.raises(TypeError, match="expected a list"):
        translator.translate("one line")
    with pytest.raises(adika.AdikaError, match="target_mono, line 1"):
        adika.Aligner.train(PAIRS, source_mono=["a"], target_mono=[b"b"])


def test_what_was_opened_does_not_depend_on_the_working_folder(aligner, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(MODEL, "model")
    aligner.save("kept")
    lexicon, translator, loaded = adika.Lexicon("model"), adika.Translator("model"), adika.Aligner.load("kept")
    monkeypatch.chdir(tmp_path / "kept")
    assert lexicon.lookup("trano")[0].target == "house" and translator.translate(["trano"]) == ["House"]
    loaded.save(tmp_path / "again")
    assert adika.Lexicon(tmp_path / "again").lookup("trano")[0].target == "house"


def test_a_loaded_aligner_is_saved_whole_after_its_folder_was_replaced(aligner, tmp_path):
    aligner.save(tmp_path / "kept")
    loaded = adika.Aligner.load(tmp_path / "kept")
    adika.Aligner.train([("saka", "cat")], system="baseline").save(tmp_path / "kept")
    loaded.save(tmp_path / "again")
    lexicon = adika.Lexicon(tmp_path / "again")
    assert lexicon.lookup("trano")[0].target == "house" and not lexicon.lookup("saka")


def test_a_lexicon_whose_folder_has_gone_says_so(aligner, tmp_path):
    aligner.save(tmp_path / "kept")
    lexicon = adika.Lexicon(tmp_path / "kept")
    shutil.rmtree(tmp_path / "kept")
    with pytest.raises(adika.AdikaError, match=r"has no lexicon\.tsv"):
        lexicon.lookup("trano")
