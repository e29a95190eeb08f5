"""Pairing scripture whose sides are numbered differently. A generated verse's text is its place in the original."""

import random
import re

import pytest

from adika.data.parts import Part
from adika.formats.versification import standards
from adika.support.errors import AdikaError
from adika.workflow.experiment import _own_files

ORIGINAL, SEPTUAGINT, VULGATE, ENGLISH, PROTESTANT, ORTHODOX = range(1, 7)
BOOKS = ["GEN", "NUM", "1SA", "PSA", "ECC", "DAN", "JOL", "MAL", "MAT", "ROM", "2CO", "REV"]


def settings(number):
    return f"<ScriptureText>\n  <Versification>{number}</Versification>\n</ScriptureText>\n"


def usfm(book, verses):
    lines, last = [f"\\id {book}"], 0
    for (chapter, verse), text in verses.items():
        lines += [f"\\c {chapter}", "\\p"] * (chapter != last) + [f"\\v {verse} {text}"]
        last = chapter
    return "\n".join(lines)


def numbered(ends):
    """Verses that say their own numbers."""
    return {(chapter, verse): f"{chapter}:{verse}" for chapter, end in ends.items() for verse in range(1, end + 1)}


@pytest.fixture
def bible(write):
    def make(folder, scheme, declared=None, books=BOOKS, kept=lambda: True):
        for book in books:
            places = standards()[scheme][book].places(book)
            verses = {at: " ".join(f"{b}.{c}.{v}" for b, c, v in sorted(own)) or "added" for at, own in places.items()}
            write(f"{folder}/{book}.SFM", usfm(book, {at: text for at, text in verses.items() if kept()}))
        if declared:
            write(f"{folder}/Settings.xml", settings(declared))

    return make


@pytest.fixture
def read(tmp_path):
    def pairs(source="f", target="e"):
        warnings = []
        return list(Part(str(tmp_path), "", source, target, warn=warnings.append).pairs()), "\n".join(warnings)

    return pairs


@pytest.fixture
def pair(write, read):
    """Of one book, from each side's verses and versification."""

    def made(book, source, target, numbers=(None, None)):
        for folder, verses, number in zip("fe", (source, target), numbers, strict=True):
            write(f"{folder}/book.usfm", usfm(book, verses))
            if number:
                write(f"{folder}/Settings.xml", settings(number))
        return read()

    return made


def wrong(pairs):
    return [pair for pair in pairs if set(pair[0].split()) != set(pair[1].split())]


@pytest.mark.parametrize(
    ("book", "scheme", "english", "other"),
    [
        ("GEN", ORIGINAL, "31:55", "32:1"),
        ("MAL", ORIGINAL, "4:6", "3:24"),
        ("PSA", ORIGINAL, "51:1", "51:3"),
        ("1SA", ORIGINAL, "20:42", "20:42 21:1"),
        ("ISA", ORIGINAL, "63:19 64:1", "63:19"),
        ("2CO", ORIGINAL, "13:14", "13:13"),
        ("PSA", PROTESTANT, "23:1", "22:1"),
        ("PSA", PROTESTANT, "90:1", "89:2"),
        ("PSA", ORTHODOX, "10:1", "9:22"),
        ("PSA", ORTHODOX, "51:1", "50:3"),
        ("PSA", ORTHODOX, "116:10", "115:1"),
        ("PSA", ORTHODOX, "147:12", "147:1"),
        ("DAN", ORTHODOX, "3:24", "3:91"),
        ("DAN", ORTHODOX, "4:1", "3:98"),
        ("DAN", ORTHODOX, "6:1", "6:1"),
        ("ROM", ORTHODOX, "16:25", "14:24"),
        ("JON", ORTHODOX, "1:17", "2:1"),
    ],
)
def test_known_verses_find_each_other(pair, book, scheme, english, other):
    pairs, warnings = pair(book, *(numbered(standards()[own][book].ends) for own in (ENGLISH, scheme)), (4, scheme))
    assert (english, other) in pairs and not warnings


@pytest.mark.parametrize("scheme", [ORIGINAL, ENGLISH, PROTESTANT, ORTHODOX])
@pytest.mark.parametrize("declared", ["rightly", "as English", "on one side", "nowhere"])
def test_no_verse_is_paired_with_another(bible, read, scheme, declared):
    bible("f", ENGLISH, ENGLISH * (declared != "nowhere"))
    bible("e", scheme, {"rightly": scheme, "as English": ENGLISH}.get(declared))
    pairs, warnings = read()
    whole = declared == "rightly" or scheme == ENGLISH
    verses = sum(sum(standards()[ENGLISH][book].ends.values()) for book in BOOKS)
    assert not wrong(pairs) and len(pairs) > verses * (0.995 if whole else 0.55) and bool(warnings) != whole


@pytest.mark.parametrize("scheme", [ORIGINAL, ENGLISH, ORTHODOX])
@pytest.mark.parametrize("declared", [True, False])
def test_scattered_verses_are_paired_rightly(bible, read, scheme, declared):
    chance = random.Random(scheme)
    bible("f", ENGLISH, ENGLISH * declared)
    bible("e", scheme, scheme * declared, kept=lambda: chance.random() < 0.1)
    pairs, warnings = read()
    assert not wrong(pairs) and len(pairs) > 400 and not (declared and warnings)


def test_a_shifted_psalm_of_the_same_length_is_left_out_and_named(pair):
    english, russian = (numbered(standards()[own]["PSA"].ends) for own in (ENGLISH, ORTHODOX))
    with pytest.raises(AdikaError, match=r"PSA 129: left out.*Settings\.xml"):
        pair("PSA", english, {at: text for at, text in russian.items() if at[0] == 129})
    pairs, warnings = pair("PSA", english, russian)
    assert {source.split(":")[0] for source, _ in pairs} == {"1", "2", "148", "149", "150"}
    assert warnings.startswith("PSA 3-147: left out")


@pytest.mark.parametrize("numbers", [(None, None), (4, 4), (4, 1), (4, VULGATE)])
def test_a_chapter_with_joined_verses_or_a_moved_boundary_is_left_out(pair, numbers):
    ends = standards()[ENGLISH]["MRK"].ends
    # Verses pass from the 9th chapter through the 10th to the 11th, and the 4th has two in one.
    pairs, warnings = pair("MRK", numbered(ends), numbered(ends | {4: 40, 9: 45, 11: 38}), numbers)
    assert {int(source.split(":")[0]) for source, _ in pairs} == set(ends) - {4, 9, 10, 11}
    assert "MRK 4, 9-11: left out" in warnings


@pytest.mark.parametrize("numbers", [(None, None), (4, None), (4, 4), (4, 6)])
@pytest.mark.parametrize(
    ("book", "kept"),
    [
        ("MAT", lambda chapter, verse: (chapter, verse) != (17, 21)),
        ("JHN", lambda chapter, verse: not (7, 53) <= (chapter, verse) <= (8, 11)),
        ("MRK", lambda chapter, verse: (chapter, verse) <= (16, 8)),
        ("MRK", lambda chapter, verse: (chapter, verse) <= (9, 10)),
        ("MRK", lambda chapter, verse: verse in (2, 3, 19)),
        ("GEN", lambda chapter, verse: chapter == 1),
    ],
)
def test_omitted_and_unfinished_verses_cost_no_others(pair, numbers, book, kept):
    source = numbered(standards()[ENGLISH][book].ends)
    target = {at: text for at, text in source.items() if kept(*at)}
    assert pair(book, source, target, numbers) == ([(text, text) for text in target.values()], "")


def test_empty_verses_show_the_numbering(pair):
    source = numbered(standards()[ENGLISH]["PSA"].ends)
    assert pair("PSA", source, dict.fromkeys(source, "") | {(51, 1): "checked"}) == ([("51:1", "checked")], "")


@pytest.mark.parametrize("numbers", [(None, None), (4, 4), (1, 4)])
def test_a_last_verse_that_one_side_has_in_the_one_before_costs_both(pair, numbers):
    assert pair("3JN", numbered({1: 15}), numbered({1: 14}), numbers) == ([(f"1:{n}",) * 2 for n in range(1, 14)], "")


def test_half_of_a_joined_verse_is_no_pair(pair):
    source, target = {(20, 41): "a", (20, 42): "b c"}, {(20, 41): "A", (20, 42): "B"}
    assert pair("1SA", source, target, (ENGLISH, ORIGINAL))[0] == [("a", "A")]


def test_the_septuagints_commandments_go_by_number_only_against_itself(pair):
    verses = numbered(standards()[ORIGINAL]["DEU"].ends)
    assert pair("DEU", verses, verses, (ORIGINAL, SEPTUAGINT))[1].startswith("DEU 5: left out")
    assert pair("DEU", verses, verses, (SEPTUAGINT, SEPTUAGINT))[1] == ""


MAPPING = "JUD 1:24\n#! &JUD 1:3 = JUD 1:3-4  # joined\nJUD 1:4-24 = JUD 1:5-25\n-JUD 1:9\n#! *JUD 1:2,-,a\n"


@pytest.mark.parametrize(
    "files",
    [
        {"Settings.xml": settings(4), "custom.vrs": MAPPING},
        {"settings.xml": "\ufeff" + settings(" 4 "), "Custom.vrs": "\ufeff" + MAPPING.replace("\n", "\r\n")},
        {"custom.vrs": MAPPING.replace(" ", "  ").replace("1:24\n", "1:24\tEND\n")},
        {"ours.vrs": MAPPING.replace(" = ", "=")},
        {"Settings.xml": settings(VULGATE), "vul.vrs": MAPPING},
        {"ours.vrs": "JUD 1:25\nJUD 1:4 = JUD 1:1", "custom.vrs": MAPPING},
    ],
)
def test_a_vrs_file_maps_a_folder_or_a_single_book(pair, read, write, files):
    for name, text in files.items():
        write(f"e/{name}", text)
    pairs, warnings = pair("JUD", numbered({1: 25}), numbered({1: 24}), (ENGLISH, None))
    assert pairs[1:4] == [("1:2", "1:2"), ("1:3 1:4", "1:3"), ("1:5", "1:4")] and len(pairs) == 24 and not warnings
    assert read("f/book.usfm", "e/book.usfm")[0] == pairs


@pytest.mark.parametrize("number", [ENGLISH, ORIGINAL])
def test_another_length_with_no_mapping_leaves_the_chapter_out(pair, write, number):
    write("e/custom.vrs", "JON 3:6")
    ends = [standards()[own]["JON"].ends for own in (ENGLISH, number)]
    pairs, warnings = pair("JON", numbered(ends[0]), numbered(ends[1] | {3: 6}), (ENGLISH, number))
    assert len(pairs) == 38 and warnings.startswith("JON 3: left out")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("Settings.xml", settings("English"), "Settings.xml, line 2: <Versification> needs a number"),
        ("Settings.xml", "<ScriptureText>\n<a>", "Settings.xml, line 2: not well-formed XML"),
        ("custom.vrs", "# ours\nJUD 1:3 = 1:4", "custom.vrs, line 2: expected chapters' last verses"),
        ("custom.vrs", b"JUD 1:25\n\xff", "custom.vrs, line 2: not UTF-8"),
        ("other.vrs", "JUD 1:25", "other.vrs and ours.vrs are two versifications"),
    ],
)
def test_a_faulty_versification_is_named(pair, write, name, text, message):
    write("e/ours.vrs", "JUD 1:25")
    write(f"e/{name}", text)
    with pytest.raises(AdikaError, match=re.escape(message)):
        pair("JUD", numbered({1: 25}), numbered({1: 25}))


def test_the_workflow_watches_a_folders_versification(bible, write, tmp_path):
    bible("f", ENGLISH, ENGLISH, ["MAL"])
    wanted = {str(write("f/custom.vrs", "")), str(tmp_path / "f/Settings.xml")}
    assert wanted < set(_own_files({"source": str(tmp_path / "f")}))
