"""Translating SRT and WebVTT."""

import re

import pytest
from scrambling import request_for, scramble

import adika as api
from adika.formats.registry import DOCUMENTS, read_rows
from adika.support.errors import AdikaError


def srt(*cues):
    return "".join(f"{at}\n00:00:{at:02},000 --> 00:00:{at:02},900\n{own}\n\n" for at, own in enumerate(cues, 1))


def vtt(*cues):
    head = "WEBVTT Saka\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE Saka\n\n"
    return head + "".join(f"Saka\n00:{at:02}.000 --> 00:{at:02}.900 line:0\n{own}\n\n" for at, own in enumerate(cues))


CASES = [
    (["Mahita <b>vary</b> ny alika."], ["The dog sees <b>rice</b>."]),
    (["Mahita vary\nny alika."], ["The dog sees\nrice."]),
    (["- Ny saka\n- Ny alika"], ["- The cat\n- The dog"]),
    (["<i>Mahita vary</i>", "<i>ny alika.</i>"], ["<i>The dog sees</i>", "<i>rice.</i>"]),
    (["Ny saka", "Ny alika."], ["The cat", "The dog."]),
    (["<v Saka>Ny saka", "<v Alika>Ny alika"], ["<v Saka>The cat", "<v Alika>The dog"]),
    (["{\\an8}♪ Saka ♪", "", "♪"], ["{\\an8}♪ Cat ♪", "", "♪"]),
]


@pytest.fixture(scope="module")
def translate(tiny_model):
    return api.Translator(tiny_model, threads=1).translate_document


@pytest.mark.parametrize("kind", [srt, vtt])
@pytest.mark.parametrize(("source", "target"), CASES)
def test_all_but_the_text_stays_and_a_sentence_is_shared_among_its_cues(translate, kind, source, target):
    assert translate(kind(*source), kind.__name__) == kind(*target)


def test_a_file_as_people_save_it_is_read_alike(translate):
    source, target = (
        srt(own, own).replace("\n\n", "\n").replace("\n", "\r\n") for own in ("Saka\n\n\nVary", "Cat\n\n\nRice")
    )
    assert translate("\ufeff\r\n" + source, "srt") == "\r\n" + target


@pytest.mark.parametrize(
    ("translation", "wanted"),
    [
        ("Ok.", ["Ok.", "Ok."]),
        ("猫在吃米饭吗", ["猫\n在吃", "米饭吗"]),
        ("Aa\n\nbb, cc dd ee ff", ["Aa\nbb,", "cc dd ee ff"]),
    ],
)
def test_no_cue_is_left_empty(translation, wanted):
    (document := DOCUMENTS["srt"](request_for(srt("Tia\nvary", "ny saka.")))).flows[0].items = [translation]
    assert document.write().decode() == srt(*wanted)


@pytest.mark.parametrize("kind", [srt, vtt])
@pytest.mark.parametrize("seed", range(8))
def test_any_translation_keeps_the_cues_and_their_tags_in_pairs(kind, seed):
    source = kind(
        *(own for cues, _ in CASES[:-1] for own in cues), "Tia <b>vary sy\nrano</b> ny", "saka <u>ny</u> alika."
    )
    found = scramble(source, kind.__name__, seed).decode()
    assert re.findall(".*-->.*", found) == re.findall(".*-->.*", source) and found.count("\n\n") == source.count("\n\n")
    assert all(cue.count(f"<{own}>") == cue.count(f"</{own}>") for cue in found.split("\n\n") for own in "biu")


def test_text_stays_text(translate):
    terms = {"saka": "A <b> --> &"}
    assert translate(vtt("saka"), "vtt", terms=terms) == vtt("A &lt;b&gt; --&gt; &amp;")
    assert translate(srt("saka"), "srt", terms=terms) == srt("A <\u2060b> --\u2060> &")


def test_its_sentences_are_monolingual_text():
    rows = read_rows(request_for(vtt("<i>Tia &amp;</i>", "<i>rano.</i>\n- Saka"), ["mg"]))
    assert [(row.line, *row.cells) for row in rows] == [(11, "Tia & rano."), (16, "Saka")]


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("srt", srt("a", "b").replace("2,000 -->", "2,000 ->"), "line 6: these times are not written as"),
        ("srt", srt("a") + "2\nb\n", "line 5: this cue has no times"),
        ("srt", "Saka\n", "line 1: this cue has no times"),
        ("vtt", srt("a"), "line 1: not WebVTT"),
        ("vtt", vtt("a\n\nb"), "line 13: this cue has no times"),
    ],
)
def test_a_fault_is_named_with_its_line(kind, text, message):
    with pytest.raises(AdikaError, match=message):
        DOCUMENTS[kind](request_for(text))
