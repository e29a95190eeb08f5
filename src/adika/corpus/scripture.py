"""Two translations of scripture as a bitext: books of USFM, or the eBible corpus's files (Akerman et al. 2023)."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from adika.corpus.formats import format_of
from adika.corpus.reading import SIDES, Request, Row
from adika.corpus.usfm import Verse, verses
from adika.support.errors import AdikaError, FileError

RANGE = "<range>"
_EBIBLE_LINES = 41_899
_LISTED = 10
_Chapters = dict[tuple[str, int], list[Verse]]


def usfm_files(requests: Sequence[Request]) -> list[Request]:
    """The books among some files, without an editor's backups of them."""
    books = [own for own in requests if own.path.suffix.lower() != ".bak" and format_of(own) == "usfm"]
    if books and (others := [own for own in requests if own not in books]):
        others[0].say(f"{others[0].name}{f' and {len(others) - 1} more' * bool(others[1:])}: no book, so passed over")
    return books


def _chapters(books: Sequence[Request]) -> _Chapters:
    chapters: _Chapters = defaultdict(list)
    for verse in (verse for request in books for verse in verses(request)):
        if (own := chapters[verse.book, verse.chapter]) and own[0].path != verse.path:
            cause = f"{verse.book} {verse.chapter} is in {own[0].path} too; keep one of them"
            raise FileError(verse.path, verse.line, cause)
        own.append(verse)
    return dict(chapters)


def _numbers(chapter: Sequence[Verse]) -> set[int]:
    return {number for verse in chapter for number in range(verse.first, verse.last + 1)}


def _groups(sides: Sequence[Sequence[Verse]]) -> Iterator[list[list[Verse]]]:
    """Each side's verses, in the smallest groups that cut no range."""
    groups: list[list[list[Verse]]] = []
    reach = -1
    for side, verse in sorted(((at, v) for at, own in enumerate(sides) for v in own), key=lambda own: own[1].first):
        groups += [[[], []]] * (verse.first > reach)
        groups[-1][side].append(verse)
        reach = max(reach, verse.last)
    return iter(groups)


def _differences(sides: Sequence[_Chapters]) -> Iterator[str]:
    for key in (key for key in sides[0] if key in sides[1]):
        numbers = [_numbers(own[key]) for own in sides]
        alone = [
            f"only the {name} has verse {', '.join(map(str, sorted(own - other)[:_LISTED]))}"
            for name, own, other in zip(SIDES, numbers, numbers[::-1], strict=True)
            if own - other
        ]
        if alone:
            place = f"{sides[0][key][0].path}, line {sides[0][key][0].line}"
            yield (
                f"{key[0]} {key[1]} is numbered differently on the two sides: {', and '.join(alone)} ({place}). "
                "Verses are paired by number, so check that those of one number say the same."
            )


def paired_verses(books: Sequence[Sequence[Request]], warn: Callable[[str], object]) -> Iterator[Row]:
    """From each side's books, by book, chapter and verse. What one side lacks is left out."""
    sides, paired = list(map(_chapters, books)), 0
    for difference in _differences(sides):
        warn(difference)
    for key in (key for key in sides[0] if key in sides[1]):
        for group in _groups([own[key] for own in sides]):
            source, target = ([verse for verse in own if verse.text] for own in group)
            if source and _numbers(source) == _numbers(target):
                paired += 1
                texts = [" ".join(verse.text for verse in own) for own in (source, target)]
                yield Row(texts, source[0].path, source[0].line)
    names = [", ".join(list(dict.fromkeys(book for book, _ in own))[:_LISTED]) or "no verse" for own in sides]
    if not paired:
        cause = f"the source has {names[0]}, and the target {names[1]}"
        raise AdikaError(f"{books[0][0].name}: no verse has text on both sides; {cause}")
    counts = [len({(*verse[:3],) for chapter in own.values() for verse in chapter if verse.text}) for own in sides]
    books[0][0].say(f"USFM: {paired:,} pairs, from {counts[0]:,} source and {counts[1]:,} target verses or ranges")


def ebible_verses(rows: Sequence[Row], declared: bool, say: Callable[[str], object]) -> Iterator[Row]:
    """The rows of two line-aligned files. If they are eBible's, ranges are joined and missing verses left out."""
    cells = [[cell.strip() for cell in row.cells] for row in rows]
    if not (declared or len(rows) == _EBIBLE_LINES or any(RANGE in own for own in cells)):
        yield from rows
        return
    starts, paired = [at for at, own in enumerate(cells) if not at or RANGE not in own], 0
    for start, stop in pairwise([*starts, len(rows)]):
        if RANGE not in cells[start] and all(map(all, cells[start:stop])):
            paired += 1
            sides = zip(*cells[start:stop], strict=True)
            yield rows[start]._replace(cells=[" ".join(cell for cell in own if cell != RANGE) for own in sides])
    if rows:
        left = f"{len(starts) - paired:,} verses that a side lacks are left out"
        say(f"{rows[0].path}: eBible's verses; {paired:,} pairs once ranges are joined, and {left}")
