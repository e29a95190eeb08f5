"""`translate` tells a file's format, and never takes another format for plain lines."""

import gzip
import subprocess
import sys
import zipfile
from io import BytesIO

import pytest
from test_docx import docx, paragraph, texts
from test_markup import BOOK, TRANSLATED, xliff

import adika as api
from adika.formats.reading import Request
from adika.formats.registry import read_rows


def zipped(**members):
    with zipfile.ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "/"), content)
    return packed.getvalue()


JOB = xliff("<trans-unit><source>Saka</source></trans-unit>")
SRT, PPTX = "1\n00:00:01,000 --> 00:00:02,000\nSaka\n", zipped(ppt_presentation="Saka")
REFUSED = [
    ("doc", b"\xd0\xcf\x11\xe0".ljust(512, b"\0") + b"\xec\xa5", "a Word document"),
    ("pptx", PPTX, "a PowerPoint file"),
    ("odt", zipped(mimetype="application/vnd.oasis.opendocument.text"), "an OpenDocument file"),
    ("rtf", "{\\rtf1 Saka}", "RTF"),
    ("pdf", "%PDF-1.7\n", "PDF"),
    ("tmx", '<?xml version="1.0"?>\n<tmx version="1.4"/>', "TMX"),
    ("xml", '<?xml version="1.0"?>\n<resources/>', "XML"),
    ("xlsx", zipped(xl_workbook=""), "workbook"),
    ("jsonl", '{"text": "Saka"}\n', "JSON"),
]


@pytest.mark.parametrize(("ending", "content", "title"), REFUSED, ids=[own[0] for own in REFUSED])
def test_another_format_is_refused_by_its_name_or_its_start(adika, tiny_model, write, tmp_path, ending, content, title):
    packed = gzip.compress(content if isinstance(content, bytes) else content.encode())
    for path in (write("a.txt", content), write("a.gz", packed), write(f"a.{ending}", "Saka\n")):
        for flags in ((), ("--format", "jsonl")):
            message = adika("translate", tiny_model, "-i", path, "-o", tmp_path / "out", *flags, fails=True)
            assert f"{path} is " in message and title in message and not (tmp_path / "out").exists()
    assert adika("translate", tiny_model, "-i", path, "--format", "text") == ["Cat"]


@pytest.mark.parametrize(
    ("name", "content", "wanted"),
    [
        ("41MAT.SFM", BOOK.partition("\n")[2], TRANSLATED.partition("\n")[2]),
        ("a.txt", "\ufeff" + BOOK, TRANSLATED),
        ("a.htm", "<p id=saka>Saka", "<p id=saka>Cat"),
        ("a", "<!-- a > b -->\n<html lang=mg>\n<p>Saka", "<!-- a > b -->\n<html lang=mg>\n<p>Cat"),
        ("a.xml", f'<?xml version="1.0"?>\n<!-- a > b -->{JOB}', ">Cat</target>"),
        ("a.xlf", JOB.encode("utf-16"), ">Cat</target>"),
        ("a", '# Saka\n#, fuzzy\n\nmsgid ""\nmsgstr ""\n\nmsgid "Saka"\nmsgstr ""\n', 'msgstr "Cat"'),
        ("a.txt", 'msgctxt "a"\nmsgid "Saka"\nmsgstr ""\n', 'msgstr "Cat"'),
        ("a.pot", '# Saka\n\n## Vary\nmsgid "Saka"\nmsgstr ""\n', 'msgstr "Cat"'),
        ("a.txt", SRT, SRT.replace("Saka", "Cat")),
        ("a", "WEBVTT\n\n00:01.000 --> 00:02.000\nSaka\n", "WEBVTT\n\n00:01.000 --> 00:02.000\nCat\n"),
        ("a", "---\ntitle: Saka\n---\nAlika\n", "---\ntitle: Saka\n---\nDog\n"),
        ("a.txt", "# Saka\n\nAlika\n\n- Vary\n", "# Cat\n\nDog\n\n- Rice\n"),
        ("a.MD", "    Saka\n\nSaka", "    Saka\n\nCat\n"),
    ],
    ids=lambda _: "",
)
def test_a_document_is_translated_in_its_format(adika, tiny_model, write, name, content, wanted):
    assert wanted in "\n".join([*adika("translate", tiny_model, "-i", (path := write(name, content))), ""])
    assert "not plain lines" in adika("translate", tiny_model, "-i", path, "--format", "jsonl", fails=True)


@pytest.mark.parametrize(
    "text",
    [
        "# Saka\n\nAlika\n# Vary\n",
        "#1 saka\n\n- vary\n",
        "1\nSaka\n2\n",
        "1\n10:30:00 saka\n",
        "**Saka** vary\n\n- alika\n",
        "<b>Saka</b>\nAlika\n",
        "<html> saka\nAlika\n",
        "---\nSaka\n---\n",
        "{name} saka\n",
        "WEBVTT saka\n",
        "",
    ],
)
def test_prose_is_plain_text(adika, tiny_model, write, text):
    flags = "translate", tiny_model, "-i", write("a.txt", text)
    assert adika(*flags) == adika(*flags, "--format", "text")


def test_an_ending_may_be_the_code_of_the_language(adika, tiny_model, write):
    assert adika("translate", tiny_model, "-i", write("a.doc", "Saka"), "--languages", "doc", "en") == ["Cat"]
    for name in ("train.pot", "train.txt"):
        lines = ["# Saka", "", "- Alika", "- Vary"]
        assert [row.cells[0] for row in read_rows(Request(write(name, "\n".join(lines)), ["pot"]))] == lines


def piped(model):
    command = [sys.executable, "-m", "adika", "translate", model, "--threads", "1"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_a_pipe_shows_its_format_too(tiny_model):
    assert piped(tiny_model).communicate(gzip.compress(BOOK.encode()))[0].decode() == TRANSLATED
    assert texts(piped(tiny_model).communicate(docx(paragraph("Saka")))[0]) == ["Cat"]
    output, message = (process := piped(tiny_model)).communicate(PPTX)
    assert process.returncode and not output and b"standard input is a PowerPoint file" in message


def test_a_slow_pipe_is_answered_until_it_shows_another_format(tiny_model):
    with piped(tiny_model) as process:
        process.stdin.write(b"1\n")
        process.stdin.flush()
        assert process.stdout.readline() == b"1\n"
        output, message = process.communicate(SRT[2:].encode())
    assert process.returncode and not output and b"is an SRT file" in message


def test_python_refuses_an_open_file_of_another_format(tiny_model, write):
    translator = api.Translator(tiny_model, threads=1)
    with write("a.srt", SRT).open() as file, pytest.raises(api.AdikaError, match=r"a\.srt is an SRT file"):
        translator.translate(file)
    with write("a.txt", "Saka").open() as file:
        assert translator.translate(file) == ["Cat"] == translator.translate(SRT.splitlines())[2:]
