"""Reading a LIFT dictionary's glosses."""

import pytest

from adika.data.parts import Part
from adika.support.errors import AdikaError


def entry(word, sense, language="mg"):
    head = f'<lexical-unit><form lang="{language}"><text>{word}</text></form></lexical-unit>'
    return f"<entry>{head}<sense>{sense}</sense></entry>"


def gloss(text, language="en"):
    return f'<gloss lang="{language}"><text>{text}</text></gloss>'


@pytest.fixture
def read(write, tmp_path):
    def pairs(entries, languages=("mg", "en"), columns=()):
        write("words.lift", f"<lift>{entries}</lift>")
        part = Part(str(tmp_path), "", files="words.lift", format="words", languages=languages, columns=columns)
        return list(part.pairs())

    return pairs


def test_an_entry_with_no_gloss_in_the_wanted_language_gives_nothing(read):
    assert read(entry("alika", gloss("chien", "fr")) + entry("saka", gloss("cat"))) == [("saka", "cat")]


@pytest.mark.parametrize("languages", [("mg", "en"), ("en", "mg"), ("sw", "fr"), ("qaa", "en")])
def test_a_dictionary_of_other_languages_is_refused(read, languages):
    with pytest.raises(AdikaError, match="are wanted, but its headwords are in mg and its glosses in fr"):
        read(entry("alika", gloss("chien", "fr")), languages)


@pytest.mark.parametrize(
    ("head", "languages", "columns"),
    [
        ("mg", ("source", "target"), ()),
        ("mg", ("", ""), ()),
        ("mg", ("qaa", "qab"), ()),
        ("qaa-x-ours", ("mg", "fr"), ()),
        ("plt", ("mg", "fr"), ("plt", "fr")),
    ],
)
def test_a_code_that_names_no_language_fits_the_only_one(read, head, languages, columns):
    assert read(entry("alika", gloss("chien", "fr"), head), languages, columns) == [("alika", "chien")]


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("go.out", ["go out"]),
        ("go_out; pass.by", ["go out", "pass by"]),
        ("être.assis", ["être assis"]),
        ("DEF; the", ["the"]),
        *((own, []) for own in ("DEF", "3SG", "3sg", "1pl.excl", "go.PST", "go.pst", "go-PST", "NEG.exist", "***")),
        *((own, []) for own in ("child.F", "go.3", "father\\PL", "2DU>3SG", "go(PST)", "3S")),
        *((own, [own]) for own in ("I", "T-shirt", "Mr.", "e.g.", "U.S.A.", "3.5", "3", "1st", "God", "vitamin A")),
    ],
)
def test_a_gloss_is_plain_words_or_nothing(read, written, wanted):
    assert read(entry("x", gloss(written)) + entry("saka", gloss("cat")))[:-1] == [("x", own) for own in wanted]


def test_a_short_definition_stands_in_for_a_grammatical_gloss(read):
    definition = '<definition><form lang="en"><text>went</text></form></definition>'
    assert read(entry("nandeha", gloss("go.PST") + definition)) == [("nandeha", "went")]
