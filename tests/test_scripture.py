"""USFM and eBible's files as training text."""

import pytest

from adika.data.parts import Part
from adika.support.errors import AdikaError

SOURCE = r"""\id MAT
\h Matio
\ip Fampidirana
\c 1
\s1 Lohateny
\p
\v 1 Iray\f + \fr 1:1 \ft fanamarihana\f* \w teny|lemma="x"\w*
\q1 \nd Tompo\nd*\x - \xt Gen 1:1\x* ô~!
\s1 Lohateny
\q2 farany
\v 2-3 Roa telo
\v 4a Efatra \va 5\va*
\v 4b efatra
\v 5 Dimy
\v 6
\v 7 Fito
\c 2
\d Salamo
\p \v 1 Iray \v 2 Roa
"""
TARGET = (
    "\\id mat\n\\c 2\n\\p\n\\v 1 One\n\\c 1\n\\v 1 One\n\\v 2 Two\n\\v 3-4 Three four\n\\v 5 Five\n\\v 6-7 Six seven"
)


@pytest.fixture
def folders(write, tmp_path):
    for name, text in {
        "mg/41MAT.SFM": "\ufeff" + SOURCE.replace("\n", "\r\n"),
        "mg/41MAT.SFM.BAK": SOURCE,
        "mg/01GEN.SFM": "\\id GEN\n\\c 1\n\\v 1 Voalohany",
        "mg/Settings.xml": "<ScriptureText/>",
        "en/matthew.txt": TARGET,
    }.items():
        write(name, text)
    return tmp_path


def test_books_are_paired_by_verse_with_ranges_joined_and_without_notes_or_headings(folders):
    assert list(Part(str(folders), "", "mg", "en").pairs()) == [
        ("Iray teny Tompo ô\xa0! farany", "One"),
        ("Roa telo Efatra efatra", "Two Three four"),
        ("Dimy", "Five"),
        ("Iray", "One"),
    ]


def test_check_names_a_chapter_that_is_left_out(adika, folders, write):
    write("en/matthew.txt", TARGET.replace("-7 Six", " Six"))
    found = adika("check", "--source", folders / "mg", "--target", folders / "en", "--target-mono", folders / "en")
    [warning] = [line for line in found if "numbered differently" in line]
    assert "MAT 1: left out" in warning and "41MAT.SFM, line 7" in warning
    assert not any("USFM markers" in line for line in found)


def test_books_are_monolingual_text_too(folders):
    lines = list(Part(str(folders), "", files="mg").monolingual_lines())
    assert lines[:2] == ["Voalohany", "Iray teny Tompo ô\xa0! farany"] and len(lines) == 10


def test_two_books_are_aligned_by_verse(adika, folders):
    assert len(adika("align", "--source", folders / "mg/41MAT.SFM", "--target", folders / "en/matthew.txt")) == 4


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("en/other.usfm", TARGET, r"other.usfm, line 4: MAT 2 is in .*matthew.txt too"),
        ("en/other.usfm", "\\c 1\n\\v 1 a", r"other.usfm, line 2: a verse, but no \\id"),
        ("en/matthew.txt", "\\id MRK\n\\c 1\n\\v 1 a", "the source has GEN, MAT, and the target MRK"),
    ],
)
def test_books_that_cannot_be_paired_are_refused(folders, write, name, text, message):
    write(name, text)
    with pytest.raises(AdikaError, match=message):
        list(Part(str(folders), "", "mg", "en").pairs())


@pytest.mark.parametrize(
    ("source", "target", "given", "wanted"),
    [
        ("a b|<range>|c||e|f", "A|B|<range>|D||F", "", [("a b c", "A B"), ("f", "F")]),
        ("a b|<range>|c", "A||C", "", [("c", "C")]),
        ("a||c", "A|B|C", "ebible", [("a", "A"), ("c", "C")]),
        ("a" + "|" * 41_898, "A|B" + "|" * 41_897, "", [("a", "A")]),
        ("a||c", "A|B|C", "", [("a", "A"), ("", "B"), ("c", "C")]),
    ],
    ids=["ranges", "half a range", "declared", "by length", "other text"],
)
def test_ebible_files_have_ranges_joined_and_missing_verses_left_out(write, tmp_path, source, target, given, wanted):
    for name, text in (("f", source), ("e", target)):
        write(name, text.replace("|", "\n") + "\n")
    assert list(Part(str(tmp_path), "", "f", "e", format=given).pairs()) == wanted


def test_check_gives_no_advice_on_missing_verses(adika, write):
    files = write("f", "a b\n<range>\n\nc\n"), write("e", "A\nB\nC\nD\n")
    found = "\n".join(adika("check", "--source", files[0], "--target", files[1]))
    assert "2 pairs once ranges are joined, and 1 verses that a side lacks" in found and "Fill them in" not in found


@pytest.mark.parametrize("ending", ["txt", "tsv"])
def test_align_links_no_line_of_an_ebible_range(adika, write, ending):
    source, target = write(f"f.{ending}", "a\na b\n<range>\nb\n" * 9), write(f"e.{ending}", "A\nA\nB\nB\n" * 9)
    assert adika("align", "--source", source, "--target", target) == ["0-0", "", "", "0-0"] * 9


@pytest.mark.parametrize(
    ("source", "target", "wanted"),
    [
        (r"\v 1 a b", r"\v 1a A \s1 Heading \p \v 1b B", "A B"),
        (r"\v 1 a b", r"\v 1 A \v 1b B", "A B"),
        (r"\v 1 a \v 2 b", r"\v 1-2a A \v 2b B", "A B"),
        (r"\v 1a a b", r"\v 1a A B", "A B"),
        (r"\v 1 a b", r"\v 1a A", None),
        (r"\v 1 a b", r"\v 1b B", None),
        (r"\v 1 a b", r"\v 1a A \v 1b", None),
        (r"\v 1 a b", r"\v 1 A B \v 1a Addition", None),
        (r"\v 1 a b \v 2 c", r"\v 1 A B \v 1 C", None),
    ],
)
def test_parts_of_a_verse_are_paired_only_as_the_whole(write, tmp_path, source, target, wanted):
    for name, text in (("f", source), ("e", target)):
        write(name, f"\\id MAT\n\\c 1\n\\p {text} \\v 3 z")
    assert list(Part(str(tmp_path), "", "f", "e").pairs()) == [("a b", wanted)] * bool(wanted) + [("z", "z")]
