"""A versification, and Paratext's .vrs files, which state one against the numbering of the original texts.

usfmtc's reader cannot lay one file over another, takes `END` for a fault, and names no line.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from adika.support.errors import FileError

Number = tuple[int, int]  # chapter and verse
Place = tuple[str, int, int]  # the same after its book, in the original's numbering

_SPAN = r"(\w{3}) (\d{1,3}):(\d{1,3})[A-Z]?(?:-(\d{1,3})[A-Z]?)?"
_MAPPING = re.compile(rf"(&?){_SPAN}={_SPAN}")
_LENGTHS = re.compile(r"(\w{3})((?: \d{1,3}:\d{1,3})*)( END)?")
# Verses that an edition omits, and the letters of a verse's parts. The text itself shows both.
_UNUSED = re.compile(rf"-{_SPAN}|\*{_SPAN},.*")
_EXPECTED = "expected chapters' last verses, as in 'GEN 31:55 32:32', or a mapping, as in 'GEN 32:1-32 = GEN 32:2-33'"


@dataclass(frozen=True)
class Numbering:
    """Of one book. A verse that is not `moved` has the same number in the original."""

    ends: dict[int, int] = field(default_factory=dict)  # each chapter's last verse
    moved: dict[Number, frozenset[Place]] = field(default_factory=dict)

    def places(self, book: str) -> dict[Number, frozenset[Place]]:
        """Of each verse. Verse 0 is a title, which is no place."""
        numbers = [(chapter, verse) for chapter, end in self.ends.items() for verse in range(1, end + 1)]
        found = {number: self.moved.get(number, frozenset([(book, *number)])) for number in numbers}
        # If one verse is moved onto another that stays, they may be two halves, or one may be an addition.
        taken = {place for number in numbers for place in self.moved.get(number, ())}
        unclear = {(book, *number) for number in numbers if number not in self.moved} & taken
        return {number: frozenset(p for p in own if p[2] and not own & unclear) for number, own in found.items()}


Versification = dict[str, Numbering]


def _span(book: str, chapter: str, first: str, last: str | None) -> list[Place]:
    return [(book, int(chapter), verse) for verse in range(int(first), int(last or first) + 1)]


def _mapped(line: "re.Match[str]") -> list[tuple[Place, list[Place]]]:
    own, original = _span(*line.groups()[1:5]), _span(*line.groups()[5:])
    if len(own) == len(original):
        return [(verse, [place]) for verse, place in zip(own, original, strict=True)]
    # Paratext's own files have ranges of unequal length, which do not say what goes where.
    return [(verse, original if 1 in (len(own), len(original)) else []) for verse in own]


def read_vrs(lines: Iterable[str], path: Path, base: Versification) -> Versification:
    """What the lines say of a chapter or a verse replaces what `base` says."""
    ends = defaultdict(dict, {book: dict(own.ends) for book, own in base.items()})
    moved: dict[str, dict[Number, frozenset[Place]]] = defaultdict(dict)
    for at, raw in enumerate(lines, 1):
        # `#!` hides a line from old versions of Paratext only.
        line = " ".join(raw.strip().removeprefix("#!").partition("#")[0].upper().split())
        line = re.sub(r"(?<=[-&*=:,]) | (?=[-=:,])", "", line)
        if found := _MAPPING.fullmatch(line):
            for (book, chapter, verse), places in _mapped(found):
                moved[book][chapter, verse] = moved[book].get((chapter, verse), frozenset()).union(places)
        elif (found := _LENGTHS.fullmatch(line)) and found[2]:
            stated = {int(chapter): int(verse) for chapter, verse in re.findall(r"(\d+):(\d+)", found[2])}
            kept = {chapter: end for chapter, end in ends[found[1]].items() if not found[3] or chapter < max(stated)}
            ends[found[1]] = kept | stated
        elif line and not _UNUSED.fullmatch(line):
            raise FileError(path, at, f"{_EXPECTED}, found {raw.strip()[:60]!r}")
    return {book: Numbering(own, base.get(book, Numbering()).moved | moved[book]) for book, own in ends.items()}
