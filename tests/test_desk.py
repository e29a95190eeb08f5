"""The desk's work on documents, through its HTTP interface."""

import gzip
import html
import re
import shutil
import sqlite3
from contextlib import closing
from io import BytesIO

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import adika as api
from adika.apps.offered import Served
from adika.apps.server import application
from adika.formats.reading import Request
from adika.store.corrections import history, undo
from adika.translate.retracing import Retracer, Settled
from adika.translate.rows import Translated, split_rows, write_rows
from adika.translate.translator import Translator

DESK = "/desk/mg-en"
XLIFF = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file source-language="mg"><body>
{}</body></file></xliff>"""


@pytest.fixture(scope="module")
def translator(tiny_model, tmp_path_factory):
    return Translator(shutil.copytree(tiny_model, tmp_path_factory.mktemp("desk") / "model"), 1)


def client_of(translator, terms=None, key=None):
    return application({("mg", "en"): Served(translator, terms)}, 2000, ["127.0.0.1"], key).test_client()


@pytest.fixture
def client(translator):
    for path in (translator.folder.corrections, translator.folder.kept("desk.sqlite")):
        path.unlink(missing_ok=True)
    return client_of(translator)


def upload(client, name, content):
    return client.post(f"{DESK}/documents", data={"file": (BytesIO(content), name)})


class Opened:
    def __init__(self, client, content, name="a.txt"):
        answer = upload(client, name, content if isinstance(content, bytes) else content.encode())
        self.client, self.path = client, f"{DESK}/documents/{answer.json['id']}"

    def column(self, name):
        return [own[name] for own in self.client.get(self.path).json["rows"]]

    def drafts(self):
        numbers = self.column("number")
        return [own["draft"] for own in self.client.post(f"{self.path}/drafts", json={"rows": numbers}).json]

    def save(self, number, text, *seen):
        return self.client.put(f"{self.path}/rows/{number}", json={"text": text, "seen": seen or [None]})

    def confirm(self, number, text, *seen, as_is=False):
        fields = {"text": text, "seen": seen or [None], "as_is": as_is}
        return self.client.post(f"{self.path}/rows/{number}/confirmation", json=fields)

    def undo(self, number):
        return self.client.delete(f"{self.path}/rows/{number}/confirmation").json

    def file(self):
        return self.client.get(f"{self.path}/file").data


def states(translator):
    return [(own.target, own.state) for own in history(translator.folder)]


def test_plain_text_keeps_its_line_ends_and_blanks_and_has_exactly_the_rows(client):
    own = Opened(client, "\ufeff  Tia vary ny saka.  Tia rano ny alika.\r\n\r\n* * *\r\nBoky")
    assert own.column("source") == ["Tia vary ny saka.", "Tia rano ny alika.", "Boky"]
    own.save(1, "my  OWN , te\u0301xt 😀 ")
    assert own.file().decode() == "\ufeff  The cat likes rice.  my  OWN , te\u0301xt 😀\r\n\r\n* * *\r\nBook"


def test_a_confirmation_redrafts_only_the_untouched_rows_below(client):
    own = Opened(client, "Zavatra\n" * 2 + "Zavatra. Zavatra\nZavatra")
    own.drafts()
    own.save(2, "Mine")
    row, following = own.confirm(1, "Thing").json
    assert row["learned"] == "Thing" and following["number"] == 2
    assert own.drafts()[3:] == ["Thing", "Thing"]
    assert own.file() == b"Zavatra\nThing\nMine Thing\nThing"
    own.undo(1)
    assert own.drafts()[3:] == ["Zavatra", "Zavatra"] and own.column("text")[1:3] == ["Thing", "Mine"]


def test_undo_takes_back_exactly_the_row_s_correction(client, translator):
    own = Opened(client, "Zavatra\nTsara\nZavatra")
    own.confirm(0, "Thing"), own.confirm(1, "Good"), own.confirm(2, "Item"), own.confirm(0, "Stuff", "Thing")
    assert own.undo(0)["learned"] == "Thing"
    assert states(translator) == [("Thing", "replaced"), ("Good", "current"), ("Item", "current"), ("Stuff", "undone")]
    undo(translator.folder, 1)
    assert own.undo(0)["learned"] is None
    assert [state for _, state in states(translator)] == ["undone", "current", "current", "undone"]


def test_a_correction_stays_while_another_row_or_an_earlier_lesson_has_it(client, translator):
    earlier = Opened(client, "Tsara")
    earlier.confirm(0, "Good")
    client.delete(earlier.path)
    own = Opened(client, "Zavatra\nZavatra\nTsara")
    own.confirm(0, "Thing"), own.confirm(1, "Thing"), own.confirm(2, "Good")
    own.undo(0), own.undo(2)
    assert states(translator) == [("Good", "current"), ("Thing", "current")]
    own.undo(1)
    assert states(translator)[1] == ("Thing", "undone")


def test_a_doubt_keeps_the_text_and_can_be_overruled(client, translator):
    own = Opened(client, "Tia %s ny saka.")
    answer = own.confirm(0, "The cat likes it.")
    assert (answer.status_code, answer.json["error"]) == (422, "the translation lacks the source's placeholder %s")
    assert own.column("text") == ["The cat likes it."] and not states(translator)
    assert own.confirm(0, "The cat likes it.", as_is=True).json[0]["learned"] == "The cat likes it."


def test_a_text_that_the_writer_has_not_seen_is_never_replaced(client, translator):
    own = Opened(client, "Saka")
    own.save(0, "First")
    for answer in (own.save(0, "Second"), own.confirm(0, "Second"), own.confirm(0, own.drafts()[0])):
        assert answer.status_code == 409 and answer.json["row"]["text"] == "First"
    assert not states(translator) and own.save(0, "Second", "First").status_code == 200


def test_terms_are_obeyed_beside_those_given_and_by_editors_too(client, translator):
    client = client_of(translator, translator.terms([("alika", ["hound"]), ("Saka", ["feline"])]))
    own = Opened(client, "Tia saka ny alika.\nSaka tia alika")
    assert "feline" in own.drafts()[1].lower()
    assert client.put(f"{DESK}/terms", json={"source": "saka", "target": "puss"}).json[0]["target"] == "puss"
    assert {"puss", "hound"} < set(own.drafts()[1].lower().split())
    assert (
        client.post("/translate", json={"q": "Saka", "source": "mg", "target": "en"}).json["translatedText"] == "Puss"
    )
    assert client.put(f"{DESK}/terms", json={"source": "saka", "target": None}).json == []
    assert "feline" in own.drafts()[1].lower()


def test_its_terms_hold_for_the_commands_and_python_too_unless_others_are_given(adika, client, translator, write):
    model, text = translator.folder.path, write("in", "Saka")
    python = api.Translator(model, threads=1)
    client.put(f"{DESK}/terms", json={"source": "saka", "target": "puss"})
    assert adika("translate", model, "-i", text) == python.translate(["Saka"], terms={"alika": "hound"}) == ["Puss"]
    assert api.Lexicon(model).lookup("saka")[0].target == "puss"
    given = write("terms.tsv", "saka\tfeline")
    assert adika("translate", model, "-i", text, "--terms", given) == ["Feline"]
    assert python.translate(["Saka"], terms=given) == ["Feline"]


def test_marks_go_round_the_words_of_a_draft_an_edit_and_a_person_s_own_text(client):
    own = Opened(client, "<p>Tia <b>vary</b> ny saka. Tia <i>rano</i> ny alika. Tia <u>boky</u> ny saka.</p>", "a.html")
    own.drafts()
    own.save(1, "The dog likes milk.")
    own.save(2, "Our old cat really likes this book & <more>!")
    edited = "The cat likes <b>rice</b>. The dog likes <i>milk</i>."
    typed = "Our old cat really likes this <u>book</u> &amp; &lt;more&gt;!"
    assert own.file().decode().strip() == f"<p>{edited} {typed}</p>"


def test_things_are_numbered_can_be_moved_and_keep_their_places_when_learned(client):
    own = Opened(client, "<p>Tia <code>a</code> ny <code>b</code></p>" * 2, "a.html")
    assert own.column("source") == ["Tia ① ny ②"] * 2 and {"①", "②"} < set(own.drafts()[0])
    whole = client.post(f"{own.path}/rows/0/completion", json={"prefix": "The ② l"}).json["text"]
    assert whole.startswith("The ② l") and whole.count("①") == whole.count("②") == 1
    assert own.confirm(0, "So ② loves ①!").json[1]["draft"] == "So ② loves ①!"
    assert own.file().decode().strip() == "<p>So <code>b</code> loves <code>a</code>!</p>" * 2


def test_only_unconfirmed_segments_are_marked_as_drafts(client):
    own = Opened(client, 'msgid "Saka"\nmsgstr ""\n\nmsgid "Alika. Vary."\nmsgstr ""\n', "a.po")
    own.confirm(0, "Puss"), own.confirm(1, "Hound.")
    first, second = own.file().decode().split("\n\n")[-2:]
    assert 'msgstr "Puss"' in first and "fuzzy" not in first and "fuzzy" in second
    units = (f'<trans-unit id="{own}"><source>{own}</source></trans-unit>' for own in ("Rano", "Boky"))
    own = Opened(client, XLIFF.format("".join(units)), "a.xlf")
    own.confirm(0, "Aqua")
    assert re.findall(r'<target state="([\w-]+)"[^>]*>(\w+)', own.file().decode()) == [
        ("translated", "Aqua"),
        ("needs-review-translation", "Book"),
    ]


def test_a_word_document_comes_back_with_its_runs(client):
    document, content = docx.Document(), BytesIO()
    paragraph = document.add_paragraph("Tia ")
    paragraph.add_run("vary").bold = True
    paragraph.add_run(" ny saka.")
    document.save(content)
    own = Opened(client, content.getvalue(), "a.docx")
    own.drafts()
    own.save(0, "The cat loves rice.")
    [paragraph] = docx.Document(BytesIO(own.file())).paragraphs
    assert [(run.text, bool(run.bold)) for run in paragraph.runs] == [
        ("The cat loves ", False),
        ("rice", True),
        (".", False),
    ]


PARTS = ["Saka", "tia", "vary.", "Ny", "<b>alika</b>", "<a href=x>rano. Boky</a>", "<br>", "<img>", "<i></i>", "猫。"]
WORDS = ["cat", "Dog.", "①", "②", "<", "&amp;", "\u200f", "كتاب", "e\u0301", "😀", "猫", " ", " ", "\xa0", ","]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PARTS), max_size=8), st.data())
def test_any_text_is_written_as_typed_with_every_mark_once(translator, parts, data):
    def request(content):
        return Request(translator.folder.path / "a.html", ("mg", "en"), opener=lambda: BytesIO(content), composes=False)

    source, rows = f"<p>Vary {' '.join(parts)} ny</p>".encode(), []
    for (piece, start), signed in split_rows(translator, request(source), "html"):
        text = "".join(data.draw(st.lists(st.sampled_from(WORDS), max_size=6))).strip()
        rows.append(Translated(piece, Settled(start, signed, text, None), False))
    written = write_rows(Retracer(translator), request(source), "html", rows)
    assert sorted(re.findall(b"<[^>]*>", written)) == sorted(re.findall(b"<[^>]*>", source))
    typed = ""
    for _, (_, signed, text, _), _ in rows:
        for sign in signed.signs:
            text = text.replace(sign, "", 1)
        typed += text
    assert "".join(html.unescape(re.sub("<[^>]*>", "", written.decode())).split()) == "".join(typed.split())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"Saka\n\xff", "a.txt, line 2: not UTF-8"),
        ("a.txt", b"\n- - -\n", "no text that awaits"),
        ("a.docx", b"PK\x03\x04 broken", "a.docx is damaged"),
        ("a.xlf", b"<xliff><file>", "a.xlf"),
        ("a.tmx", b"<tmx/>", "Paste its text"),
        ("a.txt.gz", gzip.compress(b"Saka " * 99)[:-9], "damaged"),
        ("a.txt", b"Saka\n" * 4, "limit of 3 sentences"),
    ],
)
def test_a_faulty_document_gets_its_cause_and_is_not_kept(client, monkeypatch, name, content, message):
    monkeypatch.setattr("adika.apps.desk.MOST_ROWS", 3)
    answer = upload(client, name, content)
    assert answer.status_code == 400 and message in answer.json["error"]
    assert client.get(f"{DESK}/documents").json == []


def test_a_document_may_be_larger_than_other_requests_up_to_its_own_limit(client, monkeypatch):
    monkeypatch.setattr("adika.apps.access.DOCUMENT_BYTES", 5000)
    assert upload(client, "a.txt", b"Saka\n" * 600).status_code == 200
    assert "limit of 5,000 bytes" in upload(client, "a.txt", b"Saka\n" * 1200).json["error"]


def test_a_faulty_request_gets_its_cause(client):
    own = Opened(client, "Saka")
    assert [own.save(0, text).status_code for text in ("a\nb", "\ud800", 1)] == [400] * 3
    assert "no translation" in own.confirm(0, " ").json["error"]
    assert own.save(1, "a").status_code == own.save(10**30, "a").status_code == 404
    assert client.get("/desk/mg-fr/documents").status_code == 404


def test_deleting_leaves_none_of_its_text(client, translator):
    own = Opened(client, "Tsiambaratelo")
    own.save(0, "Secret")
    client.delete(own.path)
    assert own.save(0, "a").status_code == 404
    assert not re.search(b"Tsiambaratelo|Secret", translator.folder.kept("desk.sqlite").read_bytes())


def test_reading_writes_nothing_and_a_later_format_is_left_alone(client, translator):
    path, fields = translator.folder.kept("desk.sqlite"), {"q": "Saka", "source": "mg", "target": "en"}
    assert client.post("/translate", json=fields).status_code == client.get(f"{DESK}/documents").status_code == 200
    assert not path.exists()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 2")
    assert "later adika" in upload(client, "a.txt", b"Saka").json["error"]


def test_with_a_key_only_translating_and_the_empty_page_are_open(client, translator):
    client, opened = client_of(translator, key="secret"), set()
    for rule in client.application.url_map.iter_rules():
        path = re.sub("<[^>]*>", "0", rule.rule.replace("<desk>", "mg-en"))
        for method in rule.methods - {"OPTIONS"}:
            wrong = client.open(path, method=method, headers={"Authorization": "Bearer other"}, json={"api_key": "é"})
            opened |= {rule.rule.rstrip("/")} if wrong.status_code != 403 else set()
    assert {"", "/translate", "/languages"} <= opened and not [own for own in opened if own.startswith("/desk")]
    assert client.get("/desk", headers={"Authorization": "Bearer secret"}).status_code == 200
    assert client.post(f"{DESK}/lookup", json={"text": "saka", "api_key": "secret"}).json[0]["target"] == "cat"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://localhost:8000"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_another_origin_can_neither_read_nor_write(client, headers, status):
    answers = [client.get(path, headers=headers) for path in ("/languages", f"{DESK}/documents")]
    answers.append(client.post(f"{DESK}/documents", headers=headers, json={"text": "Saka"}))
    for own in answers:
        assert own.status_code == status and "Access-Control-Allow-Origin" not in own.headers
        assert "frame-ancestors 'none'" in own.headers["Content-Security-Policy"]
