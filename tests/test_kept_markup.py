"""What of an HTML page or a USFM book is translated, and that the rest is written as it was read."""

import re

import pytest

import adika as api


@pytest.fixture(scope="module")
def translate(tiny_model):
    return api.Translator(tiny_model, threads=1).translate_document


@pytest.mark.parametrize("gap", ["", " ", "\n", " | ", "<!-- -->", "&nbsp;"])
@pytest.mark.parametrize("shape", ["<a href=x>{}</a>", "<b><a>{}</a></b>", "<label>{}</label>"])
def test_each_link_of_a_menu_keeps_its_text_and_its_place(translate, shape, gap):
    page, wanted = (
        gap.join(map(shape.format, own)) for own in (["Mahita", "Vary", "Ny alika"], ["Sees", "Rice", "The dog"])
    )
    assert translate(f"<nav>{page}</nav>", "html") == f"<nav>{wanted}</nav>"


@pytest.mark.parametrize(
    ("page", "links"),
    [
        ("Mahita <a>vary</a><a>rano</a> ny alika.", ["rice", "water"]),
        ("Mahita <a>vary</a> ny <a>alika</a>.", ["dog", "rice"]),
        ("Tia <a>sa</a><wbr><a>ka</a> ny alika.", ["sa", "ka"]),
    ],
)
def test_links_in_a_sentence_keep_their_text(translate, page, links):
    assert re.findall("<a>(.*?)</a>", translate(page, "html").lower()) == links


def test_a_link_is_not_emptied_where_two_words_become_one(translate):
    found = translate("Tia <a>vary</a> <a>rano</a> ny alika.", "html", terms={"vary rano": "porridge"})
    assert re.findall("<a>(.*?)</a>", found.lower()) == ["rice", "water"]


# @ is translate="no". `Saka` is to be translated, and `Alika` is not.
@pytest.mark.parametrize(
    "page",
    [
        "<p @>Alika<p>Saka",
        "<p @>Alika<b>Alika</b></b><br>Alika<div>Saka</div>Saka",
        "<div><p @>Alika</div>Saka",
        "<p @>Alika<hr>Saka<p @>Alika",
        "<p @>Alika<button><p>Alika</button>Alika</p>Saka",
        "<ul><li @>Alika<li>Saka</li><li @>Alika</ul>Saka",
        "<ul><li @><p>Alika<ul><li>Alika<li>Alika</ul>Alika<li>Saka</ul>",
        "<dl><dt @>Alika<dd>Saka<dd @>Alika<dt>Saka</dl>",
        "<table><caption @>Alika<tr><th @>Alika<td>Saka<td @><p>Alika<tr><td>Saka</table>",
        "<table><colgroup @><col><thead><tr><td>Saka<tbody @><tr><td>Alika<tr><td>Alika<tfoot><tr><td>Saka</table>",
        "<table><tr @><td>Alika<table><tr><td>Alika</table><td>Alika<tr><td>Saka</table>",
        "<table><thead @><tr><td>Alika<tbody><tr><td>Saka<tfoot @><tr><td>Alika</table>Saka",
        "<select><option @>Alika<option>Saka<optgroup @><option>Alika<option>Alika<optgroup><option>Saka</select>",
        "<ruby>Saka<rp @>Alika<rt>Saka<rt @>Alika</ruby>Saka",
        "<html><head @><title>Alika</title><body>Saka",
        "<head @><title>Alika</title><p>Saka",
        "<div @>Alika<textarea></div></textarea>Alika</div>Saka",
        '<div @>Alika<p translate="yes">Saka<p>Alika<p translate>Saka</div>Saka',
        '<div class="notranslate">Alika <b translate="YES">Saka <i @>Alika</i></b> Alika</div>',
        '<p><span @>Alika <span translate="yes">Saka</span> Alika</span></p>',
        '<p><code>Alika <i translate="yes">Saka</i></code></p>',
        '<pre>Alika\n  <i translate="yes">Saka\n  Saka</i>\n</pre>',
        '<div @><script translate="yes">Alika</script></div>',
        '<body @>Alika<p translate="yes">Saka',
        "<html @><body>Saka",
    ],
)
def test_what_is_kept_ends_where_the_standard_says(translate, page):
    page = page.replace("@", 'translate="no"')
    assert translate(page, "html") == page.replace("Saka", "Cat")


def test_translated_and_kept_elements_may_not_nest_without_end(translate):
    with pytest.raises(api.AdikaError, match="nested too deep"):
        translate("<i translate=no><b translate=yes>" * 999 + "</b></i>" * 999, "html")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.html",
            '<p data-a="@\r\n@">Saka</p>\r\n<script>"@"\r\n\r</script><!--@\n--><pre>@\r\n</pre>&copy;&#160;\r\n',
        ),
        ("a.usfm", '\\id MAT @\r\n\\rem @\r\n\\c 1\r\n\\p\r\n\\v 1 \\w Saka|lemma="@"\\w*\r\n'),
    ],
)
def test_what_is_not_translated_keeps_its_bytes(adika, tiny_model, write, tmp_path, name, text):
    text = text.replace("@", "e\u0301\u212b")
    adika("translate", tiny_model, "-i", write(name, text), "-o", tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == text.replace("Saka", "Cat").encode()


def test_a_caption_inside_a_note_is_translated_by_itself(translate):
    book = '\\id MAT\n\\c 1\n\\p\n\\v 1 \\f + \\ft \\fig {}|src="a" size="col" ref="1"\\fig* {}\\f*\n'
    assert translate(book.format("Saka", "Mahita vary ny alika."), "usfm") == book.format("Cat", "The dog sees rice.")
