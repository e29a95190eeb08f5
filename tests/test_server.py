"""`adika serve`, as LibreTranslate's clients use it."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from libretranslatepy import LibreTranslateAPI

import adika as api
from adika.apps.access import answers_to, is_local

STORED = Path(__file__).with_name("stored")
LINE, DRAFT = "Mahita vary ny alika.", "The dog sees rice."


@pytest.fixture(scope="module")
def model(tiny_model, tmp_path_factory):
    return shutil.copytree(tiny_model, tmp_path_factory.mktemp("served") / "model")


@pytest.fixture(scope="module")
def printed(model):
    flags = "--languages", "mg", "en", "--languages", "mg", "fr", "--port", "0", "--max-bytes", "2000"
    flags += "--allow-host", "Desk.Example"
    command = [sys.executable, "-m", "adika", "serve", model, model, *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(found[0] for line in process.stderr if (found := re.search(r"http://127\.0\.0\.1:\S+", line)))
        finally:
            process.kill()


@pytest.fixture(scope="module")
def address(printed):
    return printed.partition("/#")[0]


def post(address, **fields):
    return requests.post(f"{address}/translate", json={"q": LINE, "source": "mg", "target": "en"} | fields, timeout=120)


def test_a_client_lists_the_languages_and_translates_with_the_latest_corrections(address, model):
    client = LibreTranslateAPI(f"{address}/")
    assert client.languages()[0] == {"code": "mg", "name": "Malagasy", "targets": ["en", "fr"]}
    assert client.translate(f"{LINE}\n\nSaka", "mg", "en") == f"{DRAFT}\n\nCat"
    api.Translator(model).learn([("Tsara.", "Good.")])
    assert client.translate("Tsara.", "auto", "en-GB") == "Good."


def test_json_may_have_a_list_markup_or_alternatives(address):
    assert post(address, q=["<b>Alika</b>", ""], format="html").json() == {"translatedText": ["<b>Dog</b>", ""]}
    answer = post(address, alternatives=2).json()
    assert answer["translatedText"] == DRAFT and len({DRAFT, *answer["alternatives"]}) == 3


def test_a_text_with_no_format_is_taken_in_the_one_that_it_shows(address):
    answer = post(address, q=["Saka", "\\id MAT\n\\c 1\n\\p\n\\v 1 Alika", "# Vary"]).json()["translatedText"]
    assert answer[:2] == ["Cat", "\\id MAT\n\\c 1\n\\p\n\\v 1 Dog"] and "rice" in answer[2].lower()
    assert "cat" in post(address, q='msgid "saka"', format="text").json()["translatedText"].lower()


@pytest.mark.parametrize(
    ("fields", "status", "message"),
    [
        ({"q": "a " * 1000}, 413, "limit of 2,000 bytes"),
        ({"q": None}, 400, "give the text"),
        ({"q": "\ud800"}, 400, "give the text"),
        ({"target": "de"}, 400, "mg to de is not served"),
        ({"source": 1}, 400, "give the languages"),
        ({"format": "pdf"}, 400, "text or html"),
        ({"q": "<tmx version='1.4'/>"}, 400, "q is TMX"),
        ({"alternatives": "some"}, 400, "whole number"),
    ],
)
def test_a_faulty_request_gets_its_cause(address, fields, status, message):
    answer = post(address, **fields)
    assert answer.status_code == status and message in answer.json()["error"]


def test_a_model_must_name_its_languages_and_the_extra_is_asked_for(adika, monkeypatch):
    assert "give them by --languages" in adika("serve", STORED / "1/model-baseline", fails=True)
    monkeypatch.setattr("adika.cli.listen.find_spec", lambda _: None)
    assert ".[serve]" in adika("serve", STORED / "1/model-baseline", fails=True)


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("desk.example", 200), ("other.example", 403), ("127.0.0.1.other.example", 403)],
)
def test_it_answers_only_to_its_own_names(address, host, status):
    fields = {"q": LINE, "source": "mg", "target": "en"}
    for path in ("languages", "translate"):
        assert requests.post(f"{address}/{path}", fields, headers={"Host": host}, timeout=120).status_code == status


def test_on_every_address_it_answers_to_any_address_but_not_to_any_name():
    hosts = "192.0.2.7:5000", "[::1]:5000", "LOCALHOST.", "other.example", ""
    assert [answers_to(own, ["0.0.0.0"]) for own in hosts] == [True, True, True, False, False]
    assert [answers_to(own, ["::1"]) for own in hosts] == [False, True, True, False, False]


def test_behind_another_name_the_desk_needs_the_key_in_the_printed_address(printed, address):
    key = printed.partition("/#key=")[2]
    assert len(key) > 20 and "<title>adika" in requests.get(address, timeout=120).text
    assert requests.get(f"{address}/desk", timeout=120).status_code == 403
    models = requests.get(f"{address}/desk", headers={"Authorization": f"Bearer {key}"}, timeout=120).json()["models"]
    assert [own["id"] for own in models] == ["mg-en", "mg-fr"]


def test_only_loopback_needs_no_key():
    hosts = "127.0.0.1", "::1", "localhost", "0.0.0.0", "::", "", "192.0.2.7", "desk.example"
    assert [own for own in hosts if is_local(own)] == ["127.0.0.1", "::1", "localhost"]
