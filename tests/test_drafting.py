"""Terms, placeholders, corrections and confidence."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import adika as api
from adika.decode.features.cache import Cache, Linked, Occurrences
from adika.decode.options import Batch, Sentence
from adika.phrases.spotting import spot
from adika.store.folder import Folder
from adika.store.model import open_model
from adika.support.files import files_under
from adika.text.tokeniser import Tokeniser
from adika.translate.postedit import inherited_links
from adika.translate.terms import Terms
from adika.translate.units import units_of

STORED = Path(__file__).with_name("stored")
LINE, DRAFT = "Mahita vary ny alika.", "The dog sees rice."
CORRECTED = "The hound sees rice."


@pytest.fixture(scope="module")
def translator(tiny_model):
    return api.Translator(tiny_model, threads=1)


@pytest.fixture(scope="module", params=["2/model-joint-plus", "1/model-baseline"])
def stored(request):
    return api.Translator(STORED / request.param, threads=1)


@pytest.mark.parametrize(
    ("terms", "wanted"),
    [
        ({"alika": "hound"}, "hound"),
        ({"NY ALIKA": "Old Shep"}, "Old Shep"),
        ({"alika": "x", "ny alika": "iPod <b> & a|b"}, "iPod <b> & a|b"),
        ({"alika": None}, "alika"),
        ({"alika": ["zzz", "cat"]}, "cat"),
        ({"Alika": "Rex", "alika": "pup"}, "pup"),
        ({"alika": "one two three four five six seven eight nine ten"}, "one two three four five six seven eight nine"),
    ],
)
def test_a_term_is_obeyed_and_its_neighbours_are_translated(translator, terms, wanted):
    [found] = translator.translate([LINE], terms=terms)
    assert wanted in found and "dog" not in found and "sees" in found.lower() and "rice" in found.lower()


def test_words_are_reordered_round_a_term_which_holds_only_for_its_call(translator):
    assert translator.translate([LINE], terms={"alika": "hound"}) == [CORRECTED]
    assert translator.translate([LINE]) == [DRAFT]


def test_a_term_takes_a_capital_at_the_start_unless_it_is_left_as_it_is(translator):
    terms = {"alika": "hound", "iphone": None}
    assert translator.translate(["alika", "iPhone", "iphone"], terms=terms) == ["Hound", "iPhone", "iphone"]


@given(st.lists(st.sampled_from(["alika", "ny", "vary", "mahita", "saka", ",", "%s"]), max_size=8))
def test_each_occurrence_of_a_term_or_placeholder_appears_once(stored, words):
    line = " ".join(words)
    [found] = stored.translate([line], terms={"ny alika": "QQ", "vary": ["WW", "WW x"]})
    assert [found.count(own) for own in ("QQ", "WW", "%s")] == [line.count(own) for own in ("ny alika", "vary", "%s")]


def test_a_term_is_found_inside_the_pieces_of_a_script_without_blanks():
    tokeniser = Tokeniser({"split": "words"})
    [units], _ = units_of("我爱圣灵啊", tokeniser, Terms([("圣灵", ["Spirit"])], tokeniser), {}.get)
    assert [(own.token.form, own.forms) for own in units] == [("我爱", ()), ("圣灵", ["Spirit"]), ("啊", ())]


def test_terms_are_read_from_a_file(adika, tiny, write):
    terms = write("terms.csv", "\ufeffEnglish,Malagasy\r\nzzz|hound|cat,alika\r\n\r\n,vary\r\n")
    flags = "-i", write("in", LINE), "--terms", terms, "--languages", "mg", "en"
    assert adika("translate", tiny, *flags) == ["The cat sees vary."]
    write("terms.csv", "mg,en\nalika,dog\n,cat\n")
    assert "terms.csv, line 3: 'cat' is the translation of nothing" in adika("translate", tiny, *flags, fails=True)


@pytest.mark.parametrize("own", ["%s", "%1$d", "%(Name)s", "%.2f", "{name}", "{0:>3}", "{{ vary }}", "${Vary}", "%ds"])
def test_a_placeholder_passes_unchanged(translator, own):
    [found] = translator.translate([f"Mahita {own} ny alika."], terms={"vary": "x", "name": "y"})
    assert f" {own} " in f" {found[:-1]} "
    assert "dog" in found


def test_placeholders_that_go_by_their_order_keep_it(translator):
    for first, second in product(("%s", "%d", "{}"), repeat=2):
        [found] = translator.translate([f"Mahita {first} ny {second}."])
        assert second in found.partition(first)[2]
    assert "doctor" in translator.translate(["50%dokotera"])[0].lower()


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=8), st.integers(0, 5), st.integers(1, 3))
def test_a_spotted_translation_is_the_shortest_consistent_one(links, start, length):
    runs = [
        (a, b)
        for a, b in product(range(7), repeat=2)
        if all((start <= i < start + length) == (a <= j < b) for i, j in links) and any(a <= j < b for _, j in links)
    ]
    found = spot(sorted(links), start, start + length)
    assert (found and found[:2]) == min(runs, key=lambda run: run[1] - run[0], default=None)


@pytest.mark.parametrize("name", ["2/model-joint-plus", "1/model-baseline"])
def test_a_stored_model_takes_corrections(name, tmp_path):
    translator = api.Translator(shutil.copytree(STORED / name, tmp_path / "model"))
    translator.learn([("Tia zavatra ny saka.", "The cat likes McThing.")])
    same, new = translator.translate(["Tia zavatra ny saka.", "Mitady zavatra ny alika."])
    assert same == "The cat likes McThing." and "McThing" in new


def test_a_correction_comes_back_and_its_phrases_are_preferred(tiny):
    running, other = api.Translator(tiny), api.Translator(tiny)
    running.learn([(LINE, "The pup  sees RICE!"), ("Tia zavatra ny saka.", "The cat likes McThing.")])
    assert running.translate([LINE]) == ["The pup  sees RICE!"]
    running.learn([(LINE, CORRECTED)])
    for own in (running, other, api.Translator(tiny)):
        same, among, new = own.translate([" Mahita  vary ny alika .", f"Tia rano. {LINE}", "Mitady zavatra ny alika."])
        assert same == f" {CORRECTED}" and among.endswith(f" {CORRECTED}") and "water" in among.lower()
        assert "hound" in new and "McThing" in new and "seeks" in new.lower()
    (tiny / "corrections.jsonl").unlink()
    assert "dog" in running.translate([LINE])[0]


def test_the_models_own_pairs_gain_by_corrected_links(tiny):
    lines, links = [["vary", "ny"], ["vary"], ["ny"]], [[(0, 0), (1, 1)], [(0, 0)], []]
    known = Occurrences.of(list(map(Linked, lines, [["rice", "the"], ["rice", "the"], ["a", "dog"]], links)))
    configuration = open_model(Folder.model(tiny))[0]
    configuration = replace(configuration, features=[*configuration.features, Cache.of(known, 1)])
    batch = Batch(configuration, [Sentence(["vary", "ny", "alika"])])
    words = np.split(np.array(batch.words)[batch.options.words], batch.options.offsets[1:-1])
    gains = dict(zip(map(" ".join, words), batch.options.values[:, -3], strict=True))
    wanted = {"rice": 1.5 * 2 / 3, "dog": 0, "the dog": 1.5 / 3}
    assert {own: gains[own] for own in wanted} == pytest.approx(wanted)


def test_a_word_that_replaces_another_in_a_draft_takes_its_links():
    draft = [("The", [2]), ("dog", [3]), ("sees", [0]), ("rice", [1]), (".", [4])]
    source = ["Mahita", "vary", "ny", "alika", "."]
    found = inherited_links([source, ["The", "dog", "is", "seeing", "rice", "."]], draft)
    assert found == [(0, 2), (0, 3), (1, 4), (2, 0), (3, 1), (4, 5)]
    assert inherited_links([source, ["Rice", "is", "what", "a", "hound", "sees", "."]], draft) is None


def test_learning_changes_no_file_that_is_shared(adika, tiny, write, tmp_path):
    adika("learn", tiny, write("first.tsv", f"{LINE}\t{CORRECTED}\n"))
    twin = shutil.copytree(tiny, tmp_path / "twin", copy_function=os.link)
    before = {path: path.read_bytes() for path in files_under(twin)}
    adika("learn", tiny, "--source", write("f", "Saka.\n\n"), "--target", write("e", "Puss.\n\n"))
    assert {path: path.read_bytes() for path in files_under(twin)} == before
    assert adika("translate", tiny, "-i", write("in", f"{LINE}\nSaka.")) == [CORRECTED, "Puss."]


def test_a_learn_that_fails_or_is_interrupted_leaves_the_model_as_it_was(adika, tiny, write, monkeypatch):
    (translator := api.Translator(tiny)).learn([(LINE, CORRECTED)])
    before = {path: path.read_bytes() for path in files_under(tiny)}
    assert "line 2: this pair has no translation" in adika("learn", tiny, write("p", "a\tb\nc\t\n"), fails=True)

    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        translator.learn([(LINE, "Another.")])
    assert {path: path.read_bytes() for path in files_under(tiny)} == before
    assert translator.translate([LINE]) == [CORRECTED]


def test_damaged_corrections_are_named(adika, tiny, write):
    write("tiny/corrections.jsonl", '\n{"source": "a", "target": "b", "tokens": ["a", "b"], "links": "0-1"}\n')
    assert "corrections.jsonl, line 2: not as" in adika("translate", tiny, "-i", write("in", "a"), fails=True)


def test_json_lines_say_where_each_word_is_from(adika, tiny, write):
    api.Translator(tiny).learn([("Tia vary ny saka.", "The cat loves rice.")])
    text = write("in", "Mahita dokotera ny alika sy Rabe\u0301 %s.\n\nTia vary ny saka.\n")
    first, blank, last = map(
        json.loads, adika("translate", tiny, "-i", text, "--format", "jsonl", "--terms", write("t", "sy\tand also"))
    )
    assert [own["translation"] for own in (first, blank, last)] == adika(
        "translate", tiny, "-i", text, "--terms", write("t", "sy\tand also")
    )
    assert [first["source"][a:b] for a, b in first["source_offsets"]] == first["source_tokens"]
    assert all(first["translation"][own["start"] : own["end"]] == own["text"] for own in first["words"])
    found = {
        own["text"].lower(): (own["origin"], [first["source_tokens"][i] for i in own["links"]])
        for own in first["words"]
    }
    assert found["dog"] == ("seen", ["alika"]) and found["also"] == ("term", ["sy"])
    assert found["rabé"] == ("copied", ["Rabe\u0301"]) and found["%s"] == ("copied", ["%s"])
    assert found["doctor"] == ("induced", ["dokotera"])
    assert len({first["translation"], *first["alternatives"]}) == 4
    assert all("and also" in own.lower() and "%s" in own for own in first["alternatives"])
    assert blank["words"] == [] and {(own["origin"], own["confidence"]) for own in last["words"]} == {("corrected", 1)}
    assert [own["links"] for own in last["words"] if own["text"] == "cat"] == [[3]]


def test_a_guess_has_less_confidence_than_a_known_word(translator):
    [draft] = translator.drafts(["Mahita dokotera ny alika."])
    confidence = {own.text: own.confidence for own in draft.words}
    assert 0 < confidence["doctor"] < confidence["dog"] < 1


def test_each_line_is_answered_before_the_next_is_sent(tiny):
    command = [sys.executable, "-m", "adika", "translate", tiny, "--threads", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def answer(line):
            print(line, file=process.stdin, flush=True)
            return process.stdout.readline().removesuffix("\n")

        assert [answer(""), answer("a"), answer(LINE)] == ["", "a", DRAFT]
        api.Translator(tiny).learn([(LINE, CORRECTED)])
        assert answer(LINE) == CORRECTED


def test_bad_input_leaves_no_output_file(adika, tiny, write, tmp_path):
    message = adika("translate", tiny, "-i", write("in", "a\n" + "b " * 5001), "-o", tmp_path / "out", fails=True)
    assert "in, line 2: 5001 tokens" in message and not (tmp_path / "out").exists()
