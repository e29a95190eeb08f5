"""Tables, workbooks, JSON lines and TMX as people save them: the right text, or a message that names the fault."""

import csv
import gzip
import io
import json
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter
from click.testing import CliRunner

from adika.cli.main import main
from adika.cli.options import given_bitext, given_text
from adika.data.parts import Part
from adika.support.errors import AdikaError
from adika.support.files import read_lines
from adika.workflow.launch import read_config

PAIRS = [
    ('He said "no", and then he left us', "Ó sọ pé rárá; ó sì lọ ní àná"),
    ("a ||| b is the form of the file", '"Bẹ́ẹ̀ ni"'),
    ("the third one is a plain sentence", "gbólóhùn kẹta nìyí, ó sì gùn díẹ̀"),
]
HEAD = ("en", "yor")


def table(rows, delimiter="\t", **dialect):
    csv.writer(out := io.StringIO(), delimiter=delimiter, **dialect).writerows(rows)
    return out.getvalue()


def workbook(**sheets):
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return out.getvalue()


def records(shape, rows=PAIRS):
    return "".join(json.dumps(shape(*row)) + "\n" for row in rows)


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tmx(*units):
    variants = ("".join(f'<tuv xml:lang="{c}"><seg>{text}</seg></tuv>' for c, text in own.items()) for own in units)
    return "<tmx><body>" + "".join(f"<tu>{own}</tu>\n" for own in variants) + "</body></tmx>"


def read(path, languages=("en", "yo"), **more):
    return list(Part(".", "", files=str(path), languages=languages, **more).pairs())


TMX = tmx(*({"en-US": e, "yor": y} for e, y in PAIRS))
NESTED = records(lambda e, y: {"id": 1, "translation": {"yo": y, "en": e}})
FILES = {
    "header.tsv": table([HEAD, *PAIRS]),
    "no header.txt": table(PAIRS),
    "raw.tsv": "".join(f"{e}\t{y}\n" for e, y in [HEAD, *PAIRS]),
    "comma.csv": "\ufeff" + table([HEAD, *PAIRS], ","),
    "no header.csv": table(PAIRS, ","),
    "semicolon.csv": "sep=;\n" + table([HEAD, *PAIRS], ";"),
    "quoted.csv.gz": gzip.compress(table([HEAD, *PAIRS], ",", quoting=csv.QUOTE_ALL).encode()),
    "turned.tsv": table([("", "Yoruba ", "ENGLISH", "note"), *((7, y, e, "") for e, y in PAIRS)]),
    "flores.csv": table([("sentence_yor_Latn", "sentence_eng_Latn"), *((y, e) for e, y in PAIRS)], ","),
    "roles.csv": table([("id", "tgt", "Source text"), *((1, y, e) for e, y in PAIRS)], ","),
    "title.csv": table([("My corpus", ""), ("", ""), HEAD, *PAIRS], ","),
    "joined.tsv": table([HEAD, PAIRS[0], HEAD, *PAIRS[1:]]),
    "broken cell.tsv": table([HEAD, *((e.replace("plain ", "plain\n"), y) for e, y in PAIRS)]),
    "a.xlsx": workbook(notes=[["made in May"]], text=[["Title"], [], HEAD, *PAIRS]),
    "workbook.php": workbook(only=PAIRS),
    "nested.json": NESTED,
    "flat": records(lambda e, y: {"yor": y, "eng": e, "score": 0.5}),
    "download.php": zipped({"README": "x", "a.tmx": TMX, "__MACOSX/._a.tmx": "x"}),
    "table.zip": zipped({"data/a.csv": table([HEAD, *PAIRS], ",")}),
    "memory.xml": f'<?xml version="1.0"?>\n{TMX}',
}


@pytest.mark.parametrize("name", FILES)
def test_each_form_gives_the_same_pairs_to_a_run_and_to_a_command(write, name):
    path = write(name, FILES[name])
    assert read(path) == PAIRS
    sides = (text.sentences() for text in given_bitext(path, None, None, ["en", "yo"]))
    assert [(" ".join(e), " ".join(y)) for e, y in zip(*sides, strict=True) if e] == PAIRS


@pytest.mark.parametrize(
    ("content", "more", "pairs"),
    [
        ("q,a,b\n1,2,3\n", {"columns": ["b", "q"]}, [("3", "1")]),
        ("7\ta\t8\tb\n", {"columns": [4, 2]}, [("b", "a")]),
        ("a\tb\n", {"columns": ["target", "source"]}, [("b", "a")]),
        ("en\tyor\na\tb\n", {"languages": ()}, [("a", "b")]),
        ("en\tyor\na\tb\n", {"languages": ["yor", "en"]}, [("b", "a")]),
        (table([(*HEAD, "Notes"), (*PAIRS[0], "x")]), {"languages": ()}, PAIRS[:1]),
        ("My title\t\n\t\na\tb\n", {}, [("a", "b")]),
        ("id,English,Indonesian\n1,a,b\n", {"languages": ["id", "en"]}, [("b", "a")]),
        ("en,id\na,b\n", {"languages": ["id", "en"]}, [("b", "a")]),
        ('{"id": 1, "translation": {"en": "a", "id": "b"}}', {"languages": ["id", "en"]}, [("b", "a")]),
        ('en\tyo\n"a\tb"\tc\n', {}, [("a\tb", "c")]),
        ('"Go\t"Lọ\nnow"\tbáyìí"\n', {}, [('"Go', '"Lọ'), ('now"', 'báyìí"')]),
        ('"a, b"\tc\nd\te\n', {}, [("a, b", "c"), ("d", "e")]),
        ("a\tb ||| c\n", {}, [("a\tb ", " c")]),
        ("Holy Spirit,Ekoro\n", {"format": "words"}, [("Holy Spirit", "Ekoro")]),
        ("dog;aja\nGod, the;Ọlọ́run\n", {"format": "words"}, [("dog", "aja"), ("God, the", "Ọlọ́run")]),
        ("de,on\nla,the\n", {"format": "words"}, [("de", "on"), ("la", "the")]),
        ("Word,Translation\ndog,aja\n", {"format": "words"}, [("dog", "aja")]),
        ("dog,aja\nEnglish,Yoruba\n", {"format": "words"}, [("dog", "aja"), ("English", "Yoruba")]),
        ("a b\n1,000 1.000\nc d\n", {"format": "words"}, [("a", "b"), ("1,000", "1.000"), ("c", "d")]),
        (workbook(a=[HEAD, (5, 2.5)]), {}, [("5", "2.5")]),
        (tmx({"en": 'one<ph type="lb"/>two', "yo": "a<?mark x?>b <ph>{1}</ph>c"}), {}, [("one two", "ab c")]),
        (tmx({"en": "<bpt>&lt;b></bpt>H<ept>&lt;/b></ept>i", "yo": "a<ph/>b<ph/>."}), {}, [("Hi", "a b.")]),
        (tmx({"en-GB": "b", "en-US": "a"}, {"en-GB": "d"}), {"languages": ["en", "en-GB"]}, [("a", "b"), ("", "d")]),
        (tmx({"en-GB": "b", "en": "a"}, {"en": "c"}), {"languages": ["en", "en-GB"]}, [("a", "b"), ("c", "")]),
    ],
    ids=lambda value: "",
)
def test_cells_are_chosen_and_kept_whole(write, content, more, pairs):
    assert read(write("a", content), **more) == pairs


@pytest.mark.parametrize(
    ("name", "content", "more", "message"),
    [
        ("a.tsv", table([("en", "fr"), *PAIRS]), {}, "line 1: no columns for en and yo; choose among 'en', 'fr'"),
        ("a.tsv", table([HEAD, *PAIRS]), {"columns": ["en", "x"]}, "line 1: no header names en and x"),
        ("a.csv", "en,en,yo\na,b,c\n", {}, "line 1: more than one column fits"),
        ("a.csv", "en,yo\na,b\nc, d,e\n", {}, "line 3: expected 2 columns, found 3"),
        ("a.csv", 'en,yo\na,b\n"c,d\ne,f\n', {}, "line 3: a quoted cell does not end"),
        ("a.csv", "a,b;c\n", {}, "both commas and semicolons"),
        ("a.tsv", "a\tb\nc\td\nHoly Spirit\n", {"format": "words"}, "line 3: no '|||' or tab"),
        ("a.txt", "a b\nc d\nHoly Spirit,Ekoro\n", {"format": "words"}, "line 3: no '|||' or tab"),
        ("a.txt", "a\tb\n".encode("utf-16-le"), {}, "line 1: a NUL byte, so this is UTF-16"),
        ("a.jsonl", NESTED + '{"translation": {"en": "a"}}\n', {}, "line 4: 'translation.yo' is missing"),
        ("a.jsonl", NESTED + '{"en": \n', {}, "line 4: not JSON"),
        ("a.json", '{\n "en": "a",\n "yo" "b"\n}', {}, "line 3: not JSON"),
        ("a.json", '{\n "en": "a", "yo": "b"\n}\n{\n}', {}, "line 4: not JSON (Extra data)"),
        ("a.jsonl", '{"en": ["a"], "yo": "b"}\n', {}, "line 1: 'en' is no string"),
        ("a.xlsx", "en,yo\n", {}, "is no workbook"),
        ("a.xlsx", workbook(a=PAIRS, b=PAIRS), {}, "none of its sheets, a, b"),
        ("a.zip", zipped({"train.csv": "a,b", "test.csv": "c,d"}), {}, "unpack it; it holds test.csv, train.csv"),
        ("a.tmx", tmx({"en-GB": "a"}), {"languages": ["en", "en-GB"]}, "no text in 'en'"),
        ("a.tmx", TMX, {"languages": ()}, "choose among its languages, en-US, yor"),
    ],
    ids=lambda value: "",
)
def test_a_fault_is_named(write, name, content, more, message):
    with pytest.raises(AdikaError) as failure:
        read(write(name, content), **more)
    assert message in str(failure.value) and name in str(failure.value)


ARTICLES = [("sport", 'One, "two".\nThree\tfour'), ("art", "Five")]
TEXTS = {
    "news.tsv": table([("category", "text"), *ARTICLES]),
    "news.php": table([("category", "text"), *ARTICLES]),
    "news.csv": table([("en", "yor"), *ARTICLES], ";"),
    "one column.csv": table([["text"], *(row[1:] for row in ARTICLES)], ","),
    "news.xlsx": workbook(a=[("category", "Text"), *ARTICLES]),
    "news.txt": records(lambda kind, text: {"kind": kind, "text": text}, ARTICLES),
    "article.json": json.dumps({"id": 1, "text": "\n".join(row[1] for row in ARTICLES)}, indent=4),
    "news.zip": zipped({"a.yo": 'One, "two".\nThree\tfour\nFive', "a.en": "x"}),
}


@pytest.mark.parametrize("name", TEXTS)
def test_monolingual_text_comes_from_its_column_with_its_line_ends(write, name):
    path = write(name, TEXTS[name])
    lines = list(Part(".", "", files=str(path), languages=["en", "yo"], column="yo").monolingual_lines())
    assert lines == ['One, "two".', "Three\tfour", "Five"]
    assert list(given_text(path, None, "yo").sentences()) == [line.split() for line in lines]


def test_align_keeps_a_line_for_each_line_and_says_so(adika, write):
    rows = [("a b", "x y"), ("a c", "x z"), ("c b", "z y")]
    plain = adika("align", "-i", write("plain", table(rows)))
    assert adika("align", "-i", write("quoted", table(rows, quoting=csv.QUOTE_ALL))) == plain
    headed = CliRunner().invoke(
        main, ["align", "-i", str(write("headed", table([HEAD, ("a\nb", "x y"), *rows[1:]], ",")))]
    )
    assert headed.stdout.split("\n")[:-1] == ["", plain[0], "", *plain[1:]]
    assert "line 1: a header; reading 'en' and 'yor'" in headed.stderr


@pytest.mark.parametrize("name", ["quoted.csv.gz", "a.xlsx"])
def test_a_pipe_may_hold_any_format(name):
    reading = "print(*(row.cells[0] for row in read_rows(Request(Path('-'), ['en', 'yo'])) if row.cells), sep='\\n')"
    command = [sys.executable, "-c", f"from adika.formats.registry import Path, Request, read_rows; {reading}"]
    done = subprocess.run(command, input=FILES[name], capture_output=True)
    assert done.stdout.decode().splitlines() == [e for e, _ in PAIRS], done.stderr


def test_init_and_check_take_columns(adika, write, tmp_path):
    files = "--pairs", write("a.csv", table([("q", "a"), *PAIRS], ",")), "--columns", "a", "q"
    files += "--target-mono", write("b.tsv", table([("kind", "body"), *ARTICLES])), "--column", "body"
    adika("init", tmp_path, *files)
    config = read_config(tmp_path / "config.yaml")
    assert config["train"][0]["columns"] == ["a", "q"] and config["monolingual"]["target"][0]["column"] == "body"
    found = "\n".join(adika("check", *files))
    assert "a header; reading 'a' and 'q'" in found and "b.tsv: 3 lines, 5 words" in found


@pytest.mark.parametrize(
    ("line", "kind"),
    [("<p>a b</p>", "tags"), ("a &amp; b", "&amp;"), ('[{"text": "a"},', "JSON"), ("cafÃ©", "wrongly decoded")],
)
def test_check_finds_markup_in_monolingual_text(adika, write, line, kind):
    found = adika("check", "--pairs", write("a", table(PAIRS)), "--source-mono", write("b", f"a < b & c\n{line}\n"))
    assert any(own.startswith("warning") and kind in own and "b, line 2" in own for own in found)


def test_a_repeated_key_is_refused_at_any_depth(adika, write, tmp_path):
    path = write("config.yaml", "systems: [a]\ntest: &t\n  b: []\nother: {<<: *t, b: 1}\nsystems: [b]\n")
    assert "line 5: the key 'systems' is already on line 1" in adika("check", "--configfile", path, fails=True)
    write("other.yaml", "train:\n  - files: a\n    files: b\n")
    for flags, message in (([], "config.yaml, line 5"), (["--configfile", "other.yaml"], "other.yaml, line 3")):
        command = [sys.executable, "-m", "adika", "run", "--dry-run", *flags]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode and f"{message}: the key" in done.stderr and "Traceback" not in done.stderr


def test_the_limit_on_a_line_is_exact(write):
    assert len(list(read_lines(write("a", b"b\n" + b"a" * 2**24 + b"\nc")))) == 3
    with pytest.raises(AdikaError, match="line 2: over the limit of 16 MB"):
        list(read_lines(write("a", b"b\n" + b"a" * (2**24 + 1) + b"\nc")))
