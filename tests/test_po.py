"""Translating PO files, and learning from them."""

import shutil
import subprocess

import pytest
from scrambling import request_for

import adika as api
from adika.formats.registry import DOCUMENTS, read_rows
from adika.support.errors import AdikaError

HEADER = """# Saka
msgid ""
msgstr ""
"Language: {}\\n"
"Content-Type: text/plain; charset={}\\n"
"Plural-Forms: {}\\n"

"""
ENGLISH = HEADER.format("en", "UTF-8", "nplurals=2; plural=(n != 1);")
TEMPLATE = HEADER.format("", "CHARSET", "nplurals=INTEGER; plural=EXPRESSION;")
PLURAL = '#, c-format\nmsgid "Saka"\nmsgid_plural "%d alika"\nmsgstr[0] ""\nmsgstr[1] ""\n'
KEPT = r"""#: b.c:1 a.c:2
msgid   "Saka"
msgstr "Kit" "ten\a"


#, fuzzy
#| msgid "Vary"
msgid "Alika"
msgstr "Hound"

#. Vary
#~ msgid "Boky"
#~ msgstr ""
"""
DRAFTS = [
    ("c-format", r"\nTia %s ny saka.\n", r"\nThe cat likes %s.\n"),
    ("c-format", "Tia %-5jd ny saka.", "The cat likes %-5jd."),
    ("python-format", "Tia %(a)s ny saka.", "The cat likes %(a)s."),
    ("c-format", "Rano %%", "100%% {} %%"),
    ("python-brace-format", "Rano {0}", "100% {{}} {0}"),
    ("no-wrap", r"Saka\tAlika\033Vary\n\nBoky", r"Cat\tDog\033Rice\n\nBook"),
    ("no-wrap", r"Mahita vary\nny alika.", r"The\ndog sees rice."),
    ("java-format", "Rakoto''s {0}", "Rakoto''s {0}"),
    ("no-wrap", "Ny a&lika", "The &dog"),
]


def entry(flags, source, target=""):
    return f'#, {flags}\nmsgctxt "{flags}"\nmsgid "{source}"\nmsgstr "{target}"\n\n'


@pytest.fixture(scope="module")
def translate(tiny_model):
    return lambda text: api.Translator(tiny_model, threads=1).translate_document(text, "po", terms={"rano": "100% {}"})


def filled(text, languages, *translations, confirmed=False):
    document = DOCUMENTS["po"](request_for(text, languages))
    for flow, own in zip(document.flows, translations, strict=False):
        flow.items, flow.confirmed = [own], confirmed
    return document.write().decode()


@pytest.mark.parametrize(("flags", "source", "target"), DRAFTS)
def test_a_draft_is_fuzzy_and_keeps_its_directives_and_its_layout(translate, flags, source, target):
    found = translate(ENGLISH + entry(flags, source) + KEPT).replace('""\n"', '"').replace('"\n"', "")
    assert f"#, {', '.join(sorted(['fuzzy', flags]))}\n" in found and f'msgstr "{target}"\n' in found


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_other_entries_keep_their_bytes(translate, line_end):
    text = ENGLISH + 'msgid "Vary"\nmsgstr ""\n\n' + KEPT
    wanted = text.replace('msgid "Vary"\nmsgstr ""', '#, fuzzy\nmsgid "Vary"\nmsgstr "Rice"')
    assert translate("\ufeff" + text.replace("\n", line_end)) == wanted.replace("\n", line_end)


def test_a_file_in_another_charset_becomes_utf_8():
    text = (ENGLISH + 'msgid "Saka"\nmsgstr "é"\n').replace("UTF-8", "ISO-8859-1")
    assert filled(text.encode("latin-1"), ("mg", "en")) == text.replace("ISO-8859-1", "UTF-8")


@pytest.mark.parametrize(
    ("language", "locale", "forms"),
    [("eng", "en", "1n"), ("fr", "fr", "nn"), ("rus", "ru", "nnn"), ("ja", "ja", "n"), ("ar", "ar", "n1nnnn")],
)
def test_a_template_gets_its_languages_plural_forms(language, locale, forms):
    document = DOCUMENTS["po"](request_for(TEMPLATE + PLURAL, ("mg", language)))
    for flow in document.flows:
        flow.items = ["1" if flow.items == ["Saka"] else "n"]
    found = document.write().decode()
    assert found.endswith("".join(f'msgstr[{at}] "{own}"\n' for at, own in enumerate(forms)))
    assert all(own in found for own in (f"Language: {locale}\\n", f"nplurals={len(forms)};", "charset=UTF-8"))


def test_a_confirmed_translation_is_not_fuzzy_unless_its_directives_are_wrong():
    text = ENGLISH + "".join(entry("c-format", f"%s {own} %d") for own in "abc")
    found = filled(text, ("mg", "en"), "%2$d x %1$s", "%d y %s", confirmed=True)
    wrong = entry("c-format", "%s b %d", "%d y %s").replace("c-format\n", "c-format, fuzzy\n")
    assert found == ENGLISH + entry("c-format", "%s a %d", "%2$d x %1$s") + wrong + entry("c-format", "%s c %d")


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext's msgfmt on the PATH")
@pytest.mark.parametrize("header", ["", TEMPLATE])
def test_msgfmt_accepts_even_the_drafts(translate, tmp_path, header):
    found = translate(header + "".join(entry(*own[:2]) for own in DRAFTS) + PLURAL)
    command = ["msgfmt", "--check", "--use-fuzzy", "-o", tmp_path / "a.mo", "-"]
    result = subprocess.run(command, input=found.encode(), capture_output=True, check=False)
    assert result.returncode == 0, result.stderr


def test_only_confirmed_translations_are_pairs(adika, tiny, write):
    plural = PLURAL.replace('[0] ""', '[0] "Cat"').replace('[1] ""', '[1] "%d dogs"')
    text = ENGLISH + entry("fuzzy", "Vary", "Corn") + entry("a", "Rano") + entry("a", "&Boky", "&Tome") + plural
    pairs = [["Boky", "Tome"], ["Saka", "Cat"], ["%d alika", "%d dogs"]]
    assert [row.cells for row in read_rows(request_for(text))] == pairs
    assert [row.cells[::-1] for row in read_rows(request_for(text, ("en", "mg")))] == pairs
    with pytest.raises(AdikaError, match="this is in en, but mg into fr is wanted"):
        list(read_rows(request_for(text, ("mg", "fr"))))
    adika("learn", tiny, write("a.po", text))
    assert adika("translate", tiny, "-i", write("a.txt", "Boky\nVary")) == ["Tome", "Rice"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('msgid "a"\nmsgstr "b\n', "line 2: not a PO file (end-of-line within string)"),
        ('msgid "a"\nmsgstr ""\n\nmsgid "b"\n', "line 4: not a PO file"),
        ('msgid "a"\nmsgstr ""\n\n# b\nmsgid "b"\n', "line 4: this entry has no msgstr"),
        (ENGLISH + entry("a", "b") + '#, a\nmsgid "b"\nmsgid_plural "c"\n', "line 8: not a PO file (this entry or the"),
        ('msgid "a"\nmsgstr ""\nSaka\n', "line 3: not a PO file"),
        (b'msgid "a"\nmsgstr ""\n\nmsgid "\xe9"\nmsgstr ""\n', "line 4: not UTF-8"),
        (HEADER.format("en", "UTF-8", "nplurals=2; plural=n/0;"), "line 1: the rule of Plural-Forms is broken"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(AdikaError) as error:
        DOCUMENTS["po"](request_for(text))
    assert message in str(error.value)
