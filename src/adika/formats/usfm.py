"""USFM, the markup of scripture: its verses as training text, and a book as a document.

There a verse is one flow, through its lines of poetry; each heading and part of a note is another.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import regex

from adika.formats.document import Document, Flow, Mark, Parts, Role, in_place
from adika.formats.line_ends import line_end_of, text_in
from adika.formats.reading import Format, Request, Row
from adika.formats.usfm_markers import BLOCKS, NUMBER, STAND_INS, Bit, Kind, escape, rest_of, scan
from adika.support.errors import AdikaError, FileError

_ROLES = {Kind.OPEN: Role.OPEN, Kind.CLOSE: Role.CLOSE, Kind.POINT: Role.POINT}
# A project's own markers and milestones, and further levels of the usual ones.
_EXTENSION = regex.compile(r"Unknown tag '\+?(z[\w-]*|\w+-[se]|[a-z]+\d+)'")
_LETTERED, _BLANKS = regex.compile(r"(\d+)(\p{L})"), regex.compile(r"[ \t\r\n]+")


class Verse(NamedTuple):
    book: str
    chapter: int
    first: int
    last: int  # of a range
    text: str
    path: Path
    line: int
    letters: dict[int, str]  # of the verses of which this is only a part

    @property
    def numbers(self) -> list[tuple[int, int]]:
        return [(self.chapter, number) for number in range(self.first, self.last + 1)]


def verses(request: Request) -> Iterator[Verse]:
    """Without notes, headings and sidebars. A verse that is not translated yet has no text, nor has one in doubt."""
    book, chapter, reading, noted, aside = "", 0, False, False, False
    found: list[tuple[Verse, list[str]]] = []
    unknown: tuple[str, int] | None = None  # the marker of this paragraph, with its line
    doubts: dict[int, tuple[str, int]] = {}
    for kind, raw, value, line in scan(text_in(request), request.path):
        if kind == Kind.TEXT and reading and not noted:
            found[-1][1].append(value)
            if unknown and value.strip():
                doubts.setdefault(len(found) - 1, unknown)
        elif kind in (Kind.NOTE, Kind.NOTE_END):
            noted = kind == Kind.NOTE
        elif kind == Kind.POINT and reading and not noted and raw == "//":
            found[-1][1].append(" ")
        elif kind == Kind.REMARK:
            if reading:
                found[-1][1].append(" ")
        elif kind in BLOCKS:
            unknown = (value, line) if kind == Kind.UNKNOWN else None
            book, chapter = (value, 0) if kind == Kind.BOOK else (book, chapter)
            chapter = int(rest_of(NUMBER, value, 0)[2]) if kind == Kind.CHAPTER else chapter
            aside = value == "esb" or (aside and value != "esbe")
            if kind == Kind.VERSE:
                if not book:
                    raise FileError(request.path, line, "a verse, but no \\id before it to name the book")
                first, last = rest_of(NUMBER, value, 0).group(2, 3)
                numbers = int(first), max(int(first), int(last or first))
                letters = {int(number): letter for number, letter in _LETTERED.findall(value.lower())}
                found.append((Verse(book, chapter or 1, *numbers, "", request.path, line, letters), []))
            begun = bool(found) and found[-1][0][:2] == (book, chapter or 1)
            if reading := begun and not aside and kind in (Kind.VERSE, Kind.PARAGRAPH, Kind.CELL, Kind.UNKNOWN):
                found[-1][1].append(" ")
    for at, (verse, parts) in enumerate(found):
        text = request.composed(_BLANKS.sub(" ", "".join(parts)).strip())
        yield verse if at in doubts else verse._replace(text=text)
    for name, count in Counter(name for name, _ in doubts.values()).items():
        line = next(line for own, line in doubts.values() if own == name)
        cause = f"\\{name} is no marker of USFM, so its text may or may not be the verse's"
        left = "the verse is" if count == 1 else f"{count:,} verses with it are"
        request.say(f"{request.name}, line {line}: {cause}, and {left} left out. Use a standard marker there.")


def usfm_rows(request: Request) -> Iterator[Row]:
    if len(request.names) > 1:
        raise AdikaError(f"{request.name} is USFM, which has one language; give each side by --source and --target")
    return (Row((verse.text,), verse.path, verse.line) for verse in verses(request))


def _require_valid(request: Request, text: str) -> None:
    """By the reference parser, a chapter at a time, since its time grows with the square of the length."""
    from usfmtc.usfmparser import USFMParser
    from usfmtc.xmlutils import ParentElement

    line = 1
    text = regex.sub(r"(?<=\\\+?)\w+", lambda name: STAND_INS.get(name[0], name[0]), text)
    for chapter in regex.split(r"(?m)^(?=\\c\s)", text):
        parser = USFMParser(chapter, factory=ParentElement, version=[3, 1], index=False)
        try:
            parser.parse()
        except Exception as error:  # it has no class of its own for faults in the text
            raise FileError(request.path, line + parser.lexer.lindex, f"not USFM ({error})") from None
        for message, place, *_ in (own for own in parser.errors if not _EXTENSION.match(own[0])):
            raise FileError(request.path, line + getattr(place, "l", 0), f"not USFM ({message})")
        line += chapter.count("\n")


def _taken_blanks(flow: Flow) -> str:
    """The blanks at its end, which belong with the marker that follows."""
    if not flow.items or not isinstance(text := flow.items[-1], str):
        return ""
    flow.items[-1] = kept = text.rstrip(" \t\n")
    return text[len(kept) :]


def _closed(bit: Bit, following: str) -> str:
    """With the blank that ends a marker's name, which the source may omit before a mark."""
    bare = regex.fullmatch(r"\\\+?[\w-]+", bit.raw) and (bit.kind == Kind.OPEN or not following.startswith("\\"))
    return bit.raw + " " * bool(bare)


def read_usfm(request: Request) -> Document:
    text, line_end = text_in(request), line_end_of(request)
    bits = list(scan(text, request.path))
    _require_valid(request, text)
    # The file's parts and its open flow, and after them those of a note.
    flows, in_verse = [Flow(1)], False
    levels: list[Parts] = [[flows[0]]]
    for bit, following in zip(bits, [*(own.raw for own in bits[1:]), "\\"], strict=False):
        raw = _closed(bit, following)
        if bit.kind == Kind.TEXT:
            flows[-1].items.append(bit.value)
        elif bit.kind in _ROLES:
            role = Role.BREAK if raw == "//" else _ROLES[bit.kind]
            flows[-1].items.append(Mark(role, [raw], bit.value))
        elif bit.kind == Kind.NOTE:
            levels.append([raw, inner := Flow(bit.line)])
            flows[-1].items.append(Mark(Role.POINT, levels[-1]))
            flows.append(inner)
        elif bit.kind == Kind.NOTE_END:
            levels.pop().append(raw)
            flows.pop()
        elif bit.kind in (Kind.PARAGRAPH, Kind.REMARK) and in_verse:
            flows[-1].items.append(Mark(Role.BREAK, [_taken_blanks(flows[-1]) + raw]))
        else:
            in_verse = bit.kind == Kind.VERSE or (in_verse and bit.kind not in BLOCKS)
            levels[-1] += [_taken_blanks(flows[-1]) + raw, new := Flow(bit.line)]
            flows[-1] = new
    return in_place(levels[0], escape, line_end)


USFM = Format("USFM", usfm_rows, ["usfm", "sfm"], regex.compile(rb"\\id\s").match, read_usfm)
