"""USFM as a document. A verse is one flow, through its lines of poetry; each heading and part of a note is another."""

import regex

from adika.formats.document import Document, Flow, Mark, Parts, Role, in_place
from adika.formats.reading import Request
from adika.formats.usfm import BLOCKS, STAND_INS, Bit, Kind, escape, scan, text_in
from adika.support.errors import FileError

_ROLES = {Kind.OPEN: Role.OPEN, Kind.CLOSE: Role.CLOSE, Kind.POINT: Role.POINT}
# A project's own markers and milestones, and further levels of the usual ones.
_EXTENSION = regex.compile(r"Unknown tag '\+?(z[\w-]*|\w+-[se]|[a-z]+\d+)'")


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
    text = text_in(request)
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
    return in_place(levels[0], escape)
