"""Each way of giving sentence pairs gives the same pairs."""

import gzip
import io
import lzma
import unicodedata
import zipfile
from xml.sax.saxutils import escape

import pytest

from adika.data import bitext
from adika.data.parts import Part
from adika.support.errors import AdikaError
from adika.text.tokeniser import Tokeniser
from adika.workflow.launch import read_config

PAIRS = [("Tsara é", 'He said "a <s> & | b"'), ("", "empty"), ("a\u2028b", "NULL [x]"), ("farany", "last")]


def tmx(pairs, encoding="utf-8"):
    units = "".join(
        f'<tu>\n<tuv xml:lang="EN-gb"><seg>{escape(e)}</seg></tuv><tuv xml:lang="fr"><seg>non</seg></tuv>'
        + f'<tuv xml:lang="mg"><note>x</note><seg><bpt i="1">&lt;b></bpt><hi>{escape(f)}</hi></seg></tuv>' * bool(f)
        + "</tu>\n"
        for f, e in pairs
    )
    head = f'<?xml version="1.0" encoding="{encoding}"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n'
    return f"{head}<tmx><header/><body>\n{units}</body></tmx>".encode(encoding)


def zipped(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for ending, content in members.items():
            archive.writestr(f"Corpus.en-mg.{ending}", content)
    return packed.getvalue()


def lines(shape, pairs=PAIRS):
    return "".join(shape.format(*pair) for pair in pairs).encode()


def read(path, **more):
    return list(Part(".", "", files=str(path), languages=["mg", "en"], **more).pairs())


NFD = [tuple(unicodedata.normalize("NFD", side) for side in pair) for pair in PAIRS]
FILES = {
    "bars.txt": lines("{}|||{}\n"),
    "windows.tsv": b"\xef\xbb\xbf" + lines("{}\t{}\r\n", NFD)[:-2],
    "spreadsheet.tsv": lines("{}\t{}\n").replace(b'He said "a <s> & | b"', b'"He said ""a <s> & | b"""'),
    "all quoted.tsv": lines('"{}"\t"{}"\n', [(f, e.replace('"', '""')) for f, e in PAIRS]),
    "[1].tsv.xz": lzma.compress(lines("{}\t{}\n")),
    "a.tmx": tmx(NFD),
    "A.TMX.gz": gzip.compress(tmx(PAIRS, "utf-16")),
    "en-mg.txt.zip": zipped(en=lines("{1}\r\n"), mg=b"\xef\xbb\xbf" + lines("{0}\n", NFD)[:-1], xml="<a/>"),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_pairs(write, name):
    assert read(write(name, FILES[name])) == PAIRS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"a ||| b\nno separator\n", "a.txt, line 2: no '|||' or tab"),
        ("a.tsv", b"a\tb\rc\td\r", "a carriage return does not end a line"),
        ("a.zip", zipped(en="a\nb\n", mg="a\n"), "Corpus.en-mg.en, line 2: no matching line"),
        ("a.zip", zipped(en=b"a\n\xe9\n", mg="a\nb"), "a.zip/Corpus.en-mg.en, line 2: not UTF-8"),
        ("a.zip", zipped(en="a", fr="b"), "one file should end in .mg"),
        ("a.zip", FILES["en-mg.txt.zip"][:-30], "a.zip is damaged"),
        ("a.tmx", tmx(PAIRS).replace(b"&amp;", b"&"), "a.tmx, line 5: not well-formed"),
        ("a.tmx", tmx(PAIRS).replace(b'"mg"', b'"plt"'), "no text in 'mg'; set `languages` to two of its own: EN-gb"),
        ("a.tmx.gz", gzip.compress(tmx(PAIRS))[:-30], "a.tmx.gz: the compressed data is damaged"),
        ("a.txt.gz", gzip.compress(b"a ||| b\n" + b"a" * 2**25, 1), "line 2: over the limit of 16 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(write, name, content, message):
    with pytest.raises(AdikaError) as failure:
        read(write(name, content))
    assert message in str(failure.value)


def test_a_tmx_cannot_draw_in_another_file(write):
    declared = f'<!DOCTYPE tmx [<!ENTITY x SYSTEM "{write("other", "private").as_uri()}">]>'
    content = tmx([("X", "Y")]).replace(b'<!DOCTYPE tmx SYSTEM "tmx14.dtd">', declared.encode())
    with pytest.raises(AdikaError, match="not well-formed"):
        read(write("a.tmx", content.replace(b">Y<", b">&x;<")))


def test_a_quotation_keeps_its_quotes(write):
    assert read(write("a", '"Eny"\t"Yes"\nb\tc\n'))[0] == ('"Eny"', '"Yes"')


def test_awkward_words_keep_their_lines_through_every_tool(adika, write, tmp_path):
    words, long = "| < & [ NULL <s> <unk> a\rb\fc d\u2028e", " ".join(f"w{n}" for n in range(200))
    sources, targets = [words, "", "é", long, "last"], [words, "alone", "e\u0301", long, "last"]
    files = [write(name, "\n".join(own)) for name, own in (("f", sources), ("e", targets))]
    pairs = write("pairs", "\n".join(map("|||".join, zip(sources, targets, strict=True))))
    sides = "--source", files[0], "--target", files[1]
    links = adika("align", "-i", pairs, "--system", "joint-plus", "--save", tmp_path / "kept")
    for own in (adika("align", *sides), adika("align", *sides, "--load", tmp_path / "kept"), links):
        assert [len(line) > 0 for line in own] == [True, False, True, True, True]
    assert links[0] == " ".join(f"{i}-{i}" for i in range(11)) and "199-199" in links[3]
    longest = write("longest", "|||".join([" ".join(f"w{n}" for n in range(1100))] * 2))
    adika("align", *sides, "--links", "forward", "--save", tmp_path / "quick")
    assert len(adika("align", "-i", longest, "--load", tmp_path / "quick")[0].split()) >= 200
    assert adika("lookup", tmp_path / "kept", "E\u0301")[1].split()[:2] == ["1.000", "é"]
    adika("phrases", *sides, "--links", write("links", "\n".join(links)), "--out", tmp_path)
    write("lm", "\n".join(adika("lm", "--order", 2, "-i", files[1])))
    features = "UnknownWordPenalty\nWordPenalty\nPhrasePenalty\nDistortion\nKENLM name=L path=lm\n"
    features += "PhraseDictionaryMemory name=T num-features=4 path=phrase-table.gz\n"
    weights = "UnknownWordPenalty0= 1\nWordPenalty0= -1\nPhrasePenalty0= 0\nDistortion0= 1\nL= 1\nT= 1 1 1 1"
    ini = write("moses.ini", f"[mapping]\n0 T 0\n[distortion-limit]\n0\n[feature]\n{features}[weight]\n{weights}")
    expected = [words.replace("\r", " ").replace("\f", " "), "", "é", long, "last"]
    assert adika("decode", "-f", ini, "-i", files[0]) == expected


def test_a_word_list_may_have_a_blank_between_single_words(write):
    assert read(write("a", "a  b\nc d\te\n"), format="words") == [("a", "b"), ("c d", "e")]


def test_a_folder_gives_its_files_in_name_order_without_hidden_ones(write, tmp_path):
    for name in ("b.txt", "a/c.txt", ".DS_Store", ".git/d"):
        write(f"text/{name}", name)
    assert list(Part(str(tmp_path), "", files="text").monolingual_lines()) == ["a/c.txt", "b.txt"]


def test_too_large_a_bitext_is_refused_at_its_line(adika, write, monkeypatch):
    monkeypatch.setattr(bitext, "MAX_CELLS", 13)
    assert "line 3: the pairs so far pass" in adika("align", "-i", write("a", "a b ||| c d\n" * 4), fails=True)


@pytest.mark.parametrize(
    ("settings", "line", "tokens"),
    [
        ({}, "Hawaiʻi k’ak’ ʼya taʼ, ọ̀rọ̀ צה״ל ի՞նչ می‌خواهم", "Hawaiʻi k'ak ' ʼya taʼ , ọ̀rọ̀ צה״ל ի՞նչ می‌خواهم"),
        ({"apostrophe_is_letter": True}, "k’ak’ 'ya ja'.", "k'ak' 'ya ja' ."),
        ({"split": "blanks"}, "a,b  <s> c.", "a,b <s> c."),
        ({"split": "characters"}, "我有3个iPad。น้ำ", "我 有 3 个 iPad 。 น้ำ"),
    ],
)
def test_each_tokeniser_keeps_letters_in_their_words(settings, line, tokens):
    tokenise = Tokeniser(settings)
    assert tokenise(line) == tokenise(unicodedata.normalize("NFD", line)) == tokens.split()


def test_init_keeps_odd_names_as_text_and_overwrites_nothing(adika, write, tmp_path):
    inside, outside = write("new/a: #1, 'é'.tsv", "a\tb"), write("true", "a")
    adika("init", tmp_path / "new", "--languages", "no", "en", "--pairs", inside, "--target-mono", outside)
    config = read_config(tmp_path / "new/config.yaml")
    assert config["train"] == [{"files": inside.name}] and config["monolingual"] == {
        "target": [{"files": str(outside)}]
    }
    assert config["languages"]["source"] == "no" and config["systems"] == ["baseline", "joint-plus"]
    assert "is there already" in adika("init", tmp_path / "new", fails=True)
    assert "no file matches" in adika("init", tmp_path / "other", "--pairs", tmp_path / "gone", fails=True)
