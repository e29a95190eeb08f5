"""Translating USFM, HTML and XLIFF."""

import re
from collections import Counter

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree, html
from scrambling import request_for
from usfmtc import USX

import adika as api
from adika.formats.registry import DOCUMENTS, read_rows

AWKWARD = r"<b> &amp; \nd a|b ~ c//d"
BOOK = r"""\id MAT Malagasy
\h Alika
\rem ny alika
\c 1
\s1 Ny saka
\r (Alika 1:1)
\p
\v 1 Mahita \add vary\add* ny \w alika|lemma="alika"\w*\f + \fr 1:1 \fq alika \ft Tia rano ny saka.\f*.
\v 2-3 \wj Tia rano ny \+nd saka\+nd*. Mitady boky ny alika.\wj*\x - \xo 1:2 \xt Alika 2:2\x*
\q1
\v 4 Mahita vary ny alika.
\q2 Tia rano ny saka.
\b
\s5
\p \qt-s |who="alika"\*
\v 5 Ny alika\qt-e\* \fig Ny saka|src="saka.jpg" size="col" ref="1:5"\fig*
"""
TRANSLATED = r"""\id MAT Malagasy
\h Dog
\rem ny alika
\c 1
\s1 The cat
\r (Alika 1:1)
\p
\v 1 The \w dog|lemma="alika"\w*\f + \fr 1:1 \fq Dog \ft The cat likes water.\f* sees \add rice\add*.
\v 2-3 \wj The \+nd cat\+nd* likes water. The dog seeks book.\wj*\x - \xo 1:2 \xt Alika 2:2\x*
\q1
\v 4 The dog sees rice.
\q2 The cat likes water.
\b
\s5
\p \qt-s |who="alika"\*
\v 5 The dog\qt-e\* \fig The cat|src="saka.jpg" size="col" ref="1:5"\fig*
"""
_words = st.sampled_from(["mahita ", "vary ", "ny ", "alika", "Saka ", ". ", ", ", "rabe ", " ", "%s "])


def nested(pair, points):
    """Inline markup of any depth."""
    return st.recursive(
        st.one_of(_words, _words, st.sampled_from(points)),
        lambda inner: st.builds(pair, st.lists(inner, max_size=4).map("".join), st.booleans()),
        max_leaves=8,
    )


def lines_of(pair, points):
    return st.lists(nested(pair, points), min_size=1, max_size=6).map("".join)


def usx(text):
    document = USX.fromUsfm(text, keepparser=True)
    assert not document.errors
    return document.getroot()


def shape(root):
    """Each element with its parent."""
    return Counter((own.tag, own.get("style"), child.tag, child.get("style")) for own in root.iter() for child in own)


@pytest.fixture(scope="module")
def translate(tiny_model):
    return api.Translator(tiny_model, threads=1).translate_document


def test_usfm_keeps_its_structure_and_its_marks_follow_their_words(adika, tiny_model, write, tmp_path):
    book = write("mat.usfm", "\ufeff" + BOOK.replace("\n", "\r\n"))
    adika("translate", tiny_model, "--format", "usfm", "-i", book, "-o", tmp_path / "out.usfm")
    assert (tmp_path / "out.usfm").read_text() == TRANSLATED


@given(lines_of(lambda text, one: rf"\+bk {text}\+bk*" if one else rf"\+nd {text}\+nd*", [r"\f + \ft vary\f*", "// "]))
@example(". ")
def test_any_usfm_keeps_each_marker_inside_its_parent(translate, line):
    book = f"\\id MAT\n\\c 1\n\\p\n\\v 1 \\wj {line}\\wj*\n\\q1 vary\n\\v 2 saka\n"
    found, wanted = (shape(usx(own)) for own in (translate(book, "usfm"), book))
    # A pair follows its words, which may move to the verse's other line.
    found["para", "p", "char", "wj"] += found.pop(("para", "q1", "char", "wj"), 0)
    assert found == wanted


@given(lines_of(lambda text, one: f"<b>{text}</b>" if one else f"<i>{text}</i>", ["<br/>", "<wbr/>", "<!--a-->"]))
def test_any_html_keeps_each_tag_inside_its_parent(translate, line):
    page = f"<p>{line}</p>"
    found, plain = etree.fromstring(translate(page, "html")), translate(re.sub("<br/>", " ", page), "html")
    assert shape(found) == shape(etree.fromstring(page))
    assert re.sub(r"<.*?>|\s", "", plain) == re.sub(r"\s", "", found.xpath("string()"))


def test_html_is_written_as_it_was_but_for_its_text(translate):
    page = (
        "<!DOCTYPE html>\n<HTML><head><title>Ny saka</title><script>if (a<b) alika()</script></head>\n"
        "<body><p class=x>\n  Mahita <a href='?a=1&b=vary'>vary</a> ny <em>alika</em>. Tia <code>rano</code> ny saka.\n"
        '<ul><li>Ny <span translate="no">alika</span><li>Alika<sup>1</sup> <img src=a></ul><pre>ny alika</pre>'
    )
    wanted = page.replace("Ny saka", "The cat").replace("<li>Ny", "<li>The").replace("Alika<", "Dog<")
    sentences = "The <em>dog</em> sees <a href='?a=1&b=vary'>vary</a>. The cat likes <code>rano</code>."
    assert translate(page, "html") == re.sub("Mahita.*", sentences.replace(">vary", ">rice"), wanted)


def test_the_attributes_that_people_read_are_translated(translate):
    page = (
        "<p title=Saka id=Saka>Tia <img alt='Alika' src=Alika> ny saka.</p>"
        '<textarea PLACEHOLDER = "Vary">Vary</textarea>'
        '<img translate="no" alt="Saka"/><p class=notranslate title="Saka"><img alt="Saka"><img translate alt="Rano">'
        '</p><link title="Saka"><a data-a="title=Saka" title="Boky\nSaka"></a>'
    )
    wanted = page.replace("title=Saka id", 'title="Cat" id').replace("Tia", "The cat likes").replace(" ny saka", "")
    for pair in ("'Alika' 'Dog'", '"Vary" "Rice"', "Rano Water", "Boky\nSaka Book\nCat"):
        wanted = wanted.replace(*pair.split(" "))
    assert translate(page, "html") == wanted
    found = html.fromstring(translate("<p title='ny alika'>", "html", terms={"alika": AWKWARD + " \"'"}))
    assert found.attrib == {"title": "The " + AWKWARD + " \"'"}


def test_signs_of_emphasis_in_a_document_are_text(translate):
    assert translate("<p>Tia *vary* ny <b>saka</b>.", "html") == "<p>The <b>cat</b> likes *rice*."


def test_a_link_that_would_lose_its_picture_is_translated_by_itself(translate):
    found = translate("<a>Tia <img/></a> ny saka. Mahita vary ny alika.", "html")
    assert re.search("<a>[^<]*<img/>[^<]*</a>", found) and found.endswith("The dog sees rice.")


@pytest.mark.parametrize("version", ["1.2", "2.0"])
def test_xliff_tells_confirmed_segments_from_drafts_and_leaves_the_rest(version):
    unit = "<trans-unit>{}</trans-unit>" if version == "1.2" else "<unit><segment>{}</segment></unit>"
    units = [unit.format(f"<source>{own}</source>") for own in ("Saka", "Alika", "Vary")]
    document = DOCUMENTS["xliff"](request_for(xliff("".join(units), version)))
    document.flows[0].items, document.flows[0].confirmed, document.flows[1].items = ["Cat"], True, ["Dog"]
    found = document.write()
    assert targets(found.decode()) == ["Cat", "Dog"] and units[2] in found.decode()
    assert [row.cells for row in read_rows(request_for(found))] == [["Saka", "Cat"]]


def test_marks_that_cross_keep_their_order(translate):
    found = translate("<b>Mahita <i>vary</b> ny</i> alika.", "html")
    assert re.findall("<.*?>", found) == ["<b>", "<i>", "</b>", "</i>"]


def test_a_paragraph_past_the_limit_of_a_line_is_split_into_sentences(translate):
    assert (
        translate("<p>" + "Mahita vary ny <b>alika</b>. " * 1001, "html") == "<p>" + "The <b>dog</b> sees rice. " * 1001
    )


def test_a_page_in_another_encoding_gets_references(translate):
    assert "&#233;" in translate('<meta charset="iso-8859-1">alika', "html", terms={"alika": "bé"})


def xliff(units, version="1.2"):
    if version == "1.2":
        head = '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file source-language="mg"><body>'
        return f"{head}{units}</body></file></xliff>"
    return (
        f'<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="mg"><file>{units}</file></xliff>'
    )


def targets(text):
    return re.findall(r"<target[^>]*>(.*?)</target>", text)


def test_xliff_gets_targets_where_they_are_awaited(translate):
    sources = [
        '<source>Mahita <g id="1">vary</g> ny <bpt id="2">&lt;b></bpt>alika<ept id="2">&lt;/b></ept>.</source>',
        '<source>Tia <x id="1"/> ny saka.</source><target/><note>alika</note>',
        "<source>Alika</source><target>Hound</target>",
        '<source>Alika</source><target state="new">Alika</target>',
        '<source>x</source><seg-source><mrk mtype="seg" mid="1">Saka</mrk> '
        '<mrk mtype="seg" mid="2">Vary</mrk></seg-source>',
    ]
    units = "".join(f'<trans-unit id="{at}">{own}</trans-unit>' for at, own in enumerate(sources))
    found = translate(
        xliff(f'{units}<group translate="no"><trans-unit><source>Alika</source></trans-unit></group>'), "xliff"
    )
    assert targets(found) == [
        'The <bpt id="2">&lt;b&gt;</bpt>dog<ept id="2">&lt;/b&gt;</ept> sees <g id="1">rice</g>.',
        'The cat likes <x id="1"/>.',
        "Hound",
        "Dog",
        '<mrk mtype="seg" mid="1">Cat</mrk> <mrk mtype="seg" mid="2">Rice</mrk>',
    ]
    assert found.count('state="needs-review-translation"') == 4 and "Mahita <g" in found


def test_xliff_2_is_translated_corrected_and_learned_from(adika, tiny, write):
    source = '<source>Mahita <sc id="1"/>vary<ec startRef="1"/> ny <pc id="2">alika</pc><ph id="3"/>.</source>'
    job = write("job.xlf", xliff(f'<unit id="1"><segment>{source}</segment></unit>', "2.0"))
    draft = "\n".join(adika("translate", tiny, "--format", "xliff", "--languages", "mg", "en", "-i", job))
    assert '<sc id="1"/>rice<ec startRef="1"/>' in draft and '<pc id="2">dog</pc>' in draft and 'trgLang="en"' in draft
    adika("learn", tiny, write("done.xlf", re.sub("(?<=<target>).*(?=</target>)", "The hound sees rice.", draft)))
    assert targets("".join(adika("translate", tiny, "--format", "xliff", "-i", job))) == [
        'The <pc id="2">hound</pc> sees <sc id="1"/>rice<ec startRef="1"/><ph id="3"/>.'
    ]


def test_text_stays_text_in_each_format(translate):
    terms = {"alika": AWKWARD}
    verse = usx(translate("\\id MAT\n\\c 1\n\\p\n\\v 1 ny \\bk alika\\bk*\n", "usfm", terms=terms)).find(".//char")
    paragraph = html.fromstring(translate("<p>ny alika</p>", "html", terms=terms))
    target = etree.fromstring(
        translate(xliff("<trans-unit><source>ny alika</source></trans-unit>"), "xliff", terms=terms).encode()
    ).find(".//{*}target")
    assert [(own.text.removeprefix("The "), len(own)) for own in (verse, paragraph, target)] == [(AWKWARD, 0)] * 3


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("usfm", "\\id MAT\n\\c 1\n\\p\n\\v 1 a \\f + \\ft b\n\\v 2 c", r"line 4: this \f is not closed"),
        ("usfm", "\\id MAT\n\\c 1\n\\p\n\\v a", r"line 4: \v needs a number"),
        ("usfm", "\\id MAT\n\\c 1\n\\p\n\\v 1 a\n\\c 2\n\\p\n\\v 1 \\what b", "line 7: not USFM (Unknown tag 'what'"),
        ("usfm", "\\id MAT\n\\c 1\n\\p\n\\v 1 a\\nd* b", "line 4: not USFM (Closing 'nd'"),
        ("html", "<p>a\n<code>b</p>", "line 2: this <code> is not closed"),
        ("html", b"<p>a\n\xff", "line 2: not UTF-8"),
        ("xliff", "<xliff>\n<file></xliff>", "line 2: not well-formed XML"),
        ("xliff", "<tmx/>", "line 1: expected <xliff>, found <tmx>"),
    ],
)
def test_a_faulty_document_is_named_and_leaves_no_output(adika, tiny_model, write, tmp_path, kind, text, message):
    flags = "--format", kind, "-i", write("in", text), "-o", tmp_path / "out"
    assert f"in, {message}" in adika("translate", tiny_model, *flags, fails=True) and not (tmp_path / "out").exists()
