"""A Word paragraph as a flow, and a flow as runs again.

Runs that look alike are joined. The commonest look needs no mark, and each other is a pair round its words.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from lxml import etree

from adika.formats.document import Hold, Item, Mark, Role, merged, text_of
from adika.formats.docx_direction import follow_direction
from adika.formats.line_ends import LINE, with_lines_held
from adika.formats.xml import joined, name_of, writable

# Where Word last broke a page or a word, or doubted a spelling, is false of a translation.
_STALE = {"proofErr", "lastRenderedPageBreak", "softHyphen"}
_PROPERTIES = {"pPr", "rPr", "sdtPr", "sdtEndPr", "smartTagPr", "customXmlPr", "fldData"}
_UNSEEN = {"lang", "noProof", "webHidden"}
_HOLDERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "sdt", "dir", "bdo"}
_THINGS = {"drawing", "pict", "object", "sym", "ruby", "oMath", "oMathPara", "fldSimple", "sdt", "pgNum"}
_FIXED = {"footnoteRef", "endnoteRef", "annotationRef", "fldChar", "instrText"}
_BREAKS = {"tab", "ptab", "br", "cr"}
_CONTROLS = {"checkbox", "date", "dropDownList", "comboBox", "picture", "citation"}  # whose text is a value
_UNSHOWN_FIELDS = ("XE ", "TC ", "TA ", "NOTEREF ")  # an entry for an index, or a note's number
_RANGE = re.compile(r"(bookmark|perm|\w+Range)(Start|End)")
_LONGEST_SCRIPT = 4  # characters, of raised or lowered text that is a sign and no word
_NO_BREAK_HYPHEN = "\u2011"


class _Piece(NamedTuple):
    """Text or an element, with the run that it is in, if any."""

    value: Any
    run: Any


class _Holder(NamedTuple):
    """The content of the two marks of an element that holds runs."""

    element: Any


class _Look(NamedTuple):
    """The content of the two marks round words that look as this run's."""

    run: Any


def _attribute(element: Any, name: str) -> str:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _look(run: Any) -> tuple[object, ...]:
    """The same for runs that differ only in what is not seen, such as their language or their editing session."""
    seen = (own for child in run.iterfind("{*}rPr/*") if name_of(child) not in _UNSEEN for own in child.iter())
    found = ((name_of(own), *sorted(pair for pair in own.items() if not pair[0].endswith("hint"))) for own in seen)
    return tuple(own for own in found if own != ("rFonts",))


def _mark(element: Any, run: Any) -> Mark:
    name, content = name_of(element), [_Piece(element, run)]
    if name == "cr" or (name == "br" and _attribute(element, "type") in ("", "textWrapping")):
        return Mark(Role.BREAK, content, LINE)
    if name in _BREAKS or name in _FIXED:
        return Mark(Role.BREAK if name in _BREAKS else Role.POINT, content, hold=Hold.PLACE)
    if found := _RANGE.fullmatch(name):
        return Mark(Role.OPEN if found[2] == "Start" else Role.CLOSE, content, found[1] + _attribute(element, "id"))
    inline = name in _THINGS and element.find("{*}anchor") is None
    return Mark(Role.THING if inline else Role.POINT, content)


def _in_run(run: Any) -> Iterator[_Piece | Mark]:
    shift = run.find("{*}rPr/{*}vertAlign")
    shifted = shift is not None and _attribute(shift, "val") != "baseline"
    for child in (own for own in run if name_of(own) not in _STALE and name_of(own) != "rPr"):
        if name_of(child) == "noBreakHyphen":
            yield _Piece(_NO_BREAK_HYPHEN, run)
        elif name_of(child) != "t":
            yield _mark(child, run)
        elif shifted and 0 < len((child.text or "").strip()) <= _LONGEST_SCRIPT and not child.text[-1].isspace():
            yield Mark(Role.POINT, [_Piece(child, run)], "script")
        else:
            for number, own in enumerate(re.split(r"( {3,}|\t)", child.text or "")):
                if own:
                    yield Mark(Role.BREAK, [_Piece(own, run)], hold=Hold.PLACE) if number % 2 else _Piece(own, run)


def _holds_text(element: Any) -> bool:
    if name_of(element) == "fldSimple":
        return _attribute(element, "instr").strip().upper().startswith("HYPERLINK")
    return name_of(element) in _HOLDERS and not _CONTROLS.intersection(map(name_of, element.iterfind("{*}sdtPr/*")))


def _inside(holder: Any) -> Any:
    """The element that its runs are in."""
    return next(holder.iterfind("{*}sdtContent"), holder)


def _content(parent: Any) -> Iterator[_Piece | Mark]:
    for child in (own for own in _inside(parent) if name_of(own) not in _STALE and name_of(own) not in _PROPERTIES):
        if name_of(child) == "r":
            yield from _in_run(child)
        elif _holds_text(child):
            hold = Hold.WORDS if name_of(child) in ("hyperlink", "fldSimple", "sdt") else Hold.NONE
            opening = Mark(Role.OPEN, _Holder(child), name_of(child), hold)
            yield from (opening, *_content(child), opening._replace(role=Role.CLOSE))
        else:
            yield _mark(child, None)


def _element(own: _Piece | Mark, name: str) -> Any:
    """The element that it stands for, if it has this name."""
    piece = own.content[0] if isinstance(own, Mark) and isinstance(own.content, list) else None
    found = isinstance(piece, _Piece) and not isinstance(piece.value, str) and name_of(piece.value) == name
    return piece.value if found and piece else None


def _step(own: _Piece | Mark) -> str:
    return "" if (element := _element(own, "fldChar")) is None else _attribute(element, "fldCharType")


def _whole(field: list[_Piece | Mark], role: Role) -> Mark:
    return joined(role, [own for own in field if isinstance(own, Mark)])._replace(content=field)


def _with_fields(content: Iterator[_Piece | Mark]) -> list[_Piece | Mark]:
    """A field that ends in its paragraph is one mark, since Word works out its text, or a pair if people write that."""
    found, starts = list[_Piece | Mark](), list[int]()
    for own in content:
        starts += [len(found)] * (_step(own) == "begin")
        found.append(own)
        if _step(own) == "end" and starts:
            field = found[(start := starts.pop()) :]
            shown = next((at + 1 for at, each in enumerate(field) if _step(each) == "separate"), 0)
            parts = (_element(each, "instrText") for each in field)
            code = "".join(part.text or "" for part in parts if part is not None).strip().upper()
            if shown and code.startswith(("HYPERLINK", "TOC", "FORMTEXT")):
                opening = Mark(Role.OPEN, field[:shown], "field", Hold.WORDS)
                found[start:] = [opening, *field[shown:-1], opening._replace(role=Role.CLOSE, content=[own])]
            else:
                found[start:] = [_whole(field, Role.POINT if code.startswith(_UNSHOWN_FIELDS) else Role.THING)]
    return found


def _usual(content: Sequence[_Piece | Mark]) -> Any:
    """A run with the commonest look, outside links if any text is."""
    counts, runs, depth = [Counter[object](), Counter[object]()], dict[object, Any](), 0
    for own in content:
        if isinstance(own, Mark):
            depth += (Hold.WORDS in own.hold) * (1 if own.role == Role.OPEN else -1)
        else:
            counts[depth > 0][look := _look(own.run)] += len(own.value.strip())
            runs.setdefault(look, own.run)
    return next((runs[own.most_common(1)[0][0]] for own in (*(+own for own in counts), *counts) if own), None)


def _with_looks(content: Sequence[_Piece | Mark]) -> Iterator[Item]:
    """A look's pair holds no other pair, so none cross. It goes on over a blank of another look."""
    usual = _usual(content)
    plain = () if usual is None else _look(usual)
    opened, look, waiting = list[Mark](), plain, list[Item]()
    for own in content:
        if isinstance(own, Mark) and own.role in (Role.POINT, Role.THING):
            waiting.append(own)
        elif isinstance(own, _Piece) and own.value.isspace():
            waiting.append(own.value)
        else:
            new = plain if isinstance(own, Mark) else _look(own.run)
            yield from (mark._replace(role=Role.CLOSE) for mark in opened if new != look)
            yield from waiting
            if new != look:
                opened = [Mark(Role.OPEN, _Look(own.run), "look")] if isinstance(own, _Piece) and new != plain else []
                yield from opened
            yield own if isinstance(own, Mark) else own.value
            look, waiting = new, []
    yield from (*(mark._replace(role=Role.CLOSE) for mark in opened), *waiting)


def items_of(paragraph: Any) -> list[Item]:
    items = merged(_with_looks(_with_fields(_content(paragraph))))
    # A raised or lowered sign follows its word, as a note's number does, unless it is inside the word.
    for at, own in enumerate(items):
        if isinstance(own, Mark) and own.key == "script" and text_of(items[at + 1 : at + 3])[:1].isalnum():
            items[at] = own._replace(role=Role.THING)
    return with_lines_held(items)


class _Writer:
    def __init__(self, paragraph: Any, usual: Any) -> None:
        self._namespace = paragraph.tag.removesuffix("p")
        self._parents, self._looks = [paragraph], [usual]
        self._last: tuple[Any, Any] = (None, None)  # the latest run of the source that was copied, and its copy

    def _run(self, source: Any) -> Any:
        if self._last[0] is not source or self._last[1] not in self._parents[-1][-1:]:
            run = etree.SubElement(self._parents[-1], f"{self._namespace}r")
            run.extend(map(deepcopy, () if source is None else source.iterfind("{*}rPr")))
            self._last = source, run
        return self._last[1]

    def _text(self, text: str, source: Any) -> None:
        for own in re.findall(f"{_NO_BREAK_HYPHEN}|[^{_NO_BREAK_HYPHEN}]+", writable(text)):
            if own == _NO_BREAK_HYPHEN:
                etree.SubElement(self._run(source), f"{self._namespace}noBreakHyphen")
            else:
                preserved = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
                etree.SubElement(self._run(source), f"{self._namespace}t", preserved).text = own

    def add(self, own: Item | _Piece) -> None:
        match own:
            case str():
                self._text(own, self._looks[-1])
            case _Piece(str(text), run):
                self._text(text, run)
            case _Piece(element, run):
                self._last = None, None  # Word wants a run for each part of a field
                (self._parents[-1] if run is None else self._run(run)).append(element)
                self._last = None, None
            case Mark(Role.OPEN, _Look(run)):
                self._looks.append(run)
            case Mark(_, _Look(run)):
                self._looks[1:] = [other for other in self._looks[1:] if other is not run]
            case Mark(Role.OPEN, _Holder(element)):
                self._parents[-1].append(element)
                self._parents.append(_emptied(_inside(element)))
            case Mark(_, _Holder(element)):
                self._parents = [other for other in self._parents if other is not _inside(element)]
            case Mark(_, content):
                for each in content:
                    self.add(each)


def _emptied(element: Any) -> Any:
    element[:] = [own for own in element if name_of(own) in _PROPERTIES]
    return element


def rewrite(paragraph: Any, items: Sequence[Item]) -> None:
    """With this translation of its items."""
    content = _with_fields(_content(paragraph))
    source = "".join(own.value for own in content if isinstance(own, _Piece))
    writer = _Writer(_emptied(paragraph), _usual(content))
    for item in merged(items):
        writer.add(item)
    follow_direction(paragraph, source, text_of(items))
