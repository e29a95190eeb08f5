"""The requests that editors really make, and the rest of LibreTranslate's interface."""

import gzip
import shutil
from io import BytesIO
from urllib.parse import quote_plus

import docx
import pytest

import adika as api
from adika.apps import pickup
from adika.apps.offered import Served
from adika.apps.server import application
from adika.formats.lexicon import Entry, write_lexicon
from adika.translate.translator import Translator

LINE, DRAFT = "Mahita vary ny alika.", "The dog sees rice."
PAIR = {"source": "mg", "target": "en"}


def client_of(*models, key=None):
    served = {
        languages: Served(Translator(path, 1, languages), None)
        for path, *codes in models
        for languages in [tuple(codes)]
    }
    return application(served, 2000, ["127.0.0.1"], key).test_client()


@pytest.fixture
def client(tiny):
    return client_of((tiny, "mlg", "eng_Latn"))


def weblate(client, texts, source="mg", target="en"):
    headers = {"Referer": "https://weblate.example/", "Accept": "application/json; charset=utf-8"}
    return client.post(
        "/translate", json={"api_key": "", "q": texts, "source": source, "target": target}, headers=headers
    )


def upload(client, name, content, **fields):
    return client.post("/translate_file", data=PAIR | {"file": (BytesIO(content), name)} | fields)


def test_weblate_can_save_its_settings_and_finds_its_own_codes(client):
    targets = {own["code"]: own["targets"] for own in client.get("/languages").json}
    assert list(targets) == ["mlg", "eng_Latn", "mg", "en-Latn", "en"] and "en" in targets["mg"] and not targets["en"]
    assert weblate(client, ["test"], "en", "de").json == {"translatedText": ["test"]}
    assert "en to de is not served" in weblate(client, ["house"], "en", "de").json["error"]
    assert weblate(client, [LINE] * 20, target="en-Latn").json == {"translatedText": [DRAFT] * 20}


def test_a_language_goes_by_its_macrolanguage_unless_two_do(tiny):
    assert weblate(client_of((tiny, "plt", "en")), [LINE]).json["translatedText"] == [DRAFT]
    client = client_of((tiny, "plt", "en"), (tiny, "skg", "en"))
    assert "mg" not in [own["code"] for own in client.get("/languages").json]
    assert "unclear" in weblate(client, [LINE]).json["error"]


def test_weblates_marks_come_back_whole_and_round_their_words(client):
    texts = ["Mahita [X7X]vary[X14X] ny alika.", "Mahita [X7X] ny alika.\n[X21X][X23X]", "{X1X} [X6X]"]
    found = weblate(client, texts).json["translatedText"]
    assert found[0] == "The dog sees [X7X]rice[X14X]." and found[2] == texts[2]
    assert " [X7X]" in found[1] and found[1].endswith("\n[X21X][X23X]")


@pytest.mark.parametrize("path", ["/translate", "/translate/"])
def test_omegat_posts_a_form_with_its_tags(client, path):
    body = f"q={quote_plus('Mahita <f0>vary</f0> ny alika é<x1/>.')}&source=mg&target=en"
    answer = client.post(path, data=body, content_type="application/x-www-form-urlencoded")
    assert answer.data.isascii() and all(
        own in answer.json["translatedText"] for own in ("<f0>rice</f0>", "é", "<x1/>")
    )


def test_a_language_is_detected_and_chooses_the_model(tiny, tmp_path):
    other = shutil.copytree(tiny, tmp_path / "other")
    write_lexicon(other / "lexicon.tsv", [Entry(own, "dog", 1, 1, 5) for own in ("собака", "видит", "рис")])
    (other / "adika.json").write_text('{"format": 3}')
    api.Translator(other).learn([("Собака.", "Hound.")], as_is=True)
    client = client_of((tiny, "mg", "en"), (other, "ru", "en"))
    for text, language in ((LINE, "mg"), (DRAFT, "en"), ("Собаки видят", "ru")):
        [best] = client.post("/detect", data={"q": text}).json
        assert best["language"] == language and 20 < best["confidence"] <= 100
    assert [client.post("/detect", json={"q": own}).json[0]["confidence"] for own in ("12", "", "ξένο")] == [0] * 3
    for text, language, draft in ((LINE, "mg", DRAFT), ("Собака.", "ru", "Hound.")):
        answer = client.post("/translate", json={"q": text, "source": "auto", "target": "en"}).json
        assert (answer["translatedText"], answer["detectedLanguage"]["language"]) == (draft, language)
    url = upload(client, "a.html", "<p>Собака.</p>".encode(), source="auto").json["translatedFileUrl"]
    assert client.get(url).text.strip() == "<p>Hound.</p>"
    assert client.post("/detect", json={}).status_code == 400


def test_a_suggestion_is_a_correction_for_each_line(client, tiny):
    fields = PAIR | {"q": f"{LINE}\r\n\r\nTsara.", "s": "The hound sees rice.\nGood."}
    assert client.post("/suggest", data=fields).json == {"success": True}
    assert weblate(client, [LINE, "Tsara."]).json["translatedText"] == ["The hound sees rice.", "Good."]
    assert len(api.Translator(tiny).corrections()) == 2


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"q": DRAFT, "s": LINE}, "seem exchanged"),
        ({"q": "Tia {name} ny saka."}, "lacks the source's placeholder {name}"),
        ({"s": " "}, "its translation as `s`"),
        ({"s": [DRAFT]}, "its translation as `s`"),
        ({"s": "One.\nTwo."}, "have 1 and 2"),
        ({"target": "fr"}, "not served"),
    ],
)
def test_a_doubtful_suggestion_is_not_learned(client, tiny, fields, cause):
    answer = client.post("/suggest", json=PAIR | {"q": LINE, "s": DRAFT} | fields)
    assert answer.status_code == 400 and cause in answer.json["error"] and "--" not in answer.json["error"]
    assert not (tiny / "corrections.jsonl").exists()


def test_with_a_key_only_texts_are_translated_without_it(tiny):
    client, fields = client_of((tiny, "mg", "en"), key="secret"), PAIR | {"q": "Tsara.", "s": "Good."}
    assert weblate(client, [LINE]).status_code == 200
    for key, status in (("", 403), ("wrong", 403), ("secret", 200)):
        assert not (tiny / "corrections.jsonl").exists()
        assert client.post("/suggest", json=fields | {"api_key": key}).status_code == status
        assert upload(client, "a.txt", b"Saka", api_key=key).status_code == status


def test_a_file_comes_back_in_its_own_format(client):
    text = f"\ufeff{LINE}\r\n{' ' * 3000}\r\nSaka".encode()
    answer = client.get(upload(client, "../tantara é.txt", text).json["translatedFileUrl"])
    assert answer.text == f"{DRAFT}\n{' ' * 3000}\nCat\n" and answer.content_type == "text/plain; charset=utf-8"
    assert answer.headers["Content-Disposition"].startswith('attachment; filename="tantara e_eng_Latn.txt"')
    (document := docx.Document()).add_paragraph(LINE)
    document.save(saved := BytesIO())
    answer = client.get(upload(client, "a.docx", saved.getvalue()).json["translatedFileUrl"])
    assert [own.text for own in docx.Document(BytesIO(answer.data)).paragraphs] == [DRAFT]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.4", "a.pdf is PDF"),
        ("a.txt", b"Saka\n\xff", "a.txt, line 2: not UTF-8"),
        ("a.txt", gzip.compress(b"Saka", mtime=0), "unpack it first"),
        ("a.docx", b"PK\x03\x04", "a.docx"),
        ("", b"Saka", "give the document as `file`"),
    ],
)
def test_a_faulty_file_gets_its_cause(client, name, content, cause):
    answer = upload(client, name, content)
    assert answer.status_code == 400 and cause in answer.json["error"]


def test_a_translated_file_needs_its_token_and_is_kept_only_so_long(client, monkeypatch):
    monkeypatch.setattr(pickup, "_MOST_BYTES", 10)
    urls = [upload(client, "a.txt", b"Saka").json["translatedFileUrl"] for _ in range(3)]
    guessed = urls[2].replace("/download_file/", "/download_file/a")
    assert [client.get(own).status_code for own in (*urls, guessed)] == [404, 200, 200, 404]
    later = pickup.monotonic() + 60 * pickup.MINUTES + 1
    monkeypatch.setattr(pickup, "monotonic", lambda: later)
    assert "kept for up to" in client.get(urls[2]).json["error"]
