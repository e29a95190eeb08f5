"""What of an XLIFF segment is translated, and what its codes and blanks demand of the translation."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from adika.formats.document import Hold, Item, Mark, Role, partners
from adika.formats.escaped import with_escaped_html
from adika.formats.xml import inline_items, joined, name_of

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_PRESERVED = re.compile(r"([ \t\r\n]{2,}|[\t\r\n])")
_LINE_BREAK = re.compile(r"(x-|xlf:)?(lb|pb|br)", re.IGNORECASE)
_Spans = list[tuple[str, bool | None]]  # the open pairs' keys, each with what it says of translating


def _says(element: Any) -> bool | None:
    """Whether its content is to be translated, if it says."""
    given = element.get("translate") or (element.get("mtype") or "").lower()
    return {"yes": True, "x-its-translate-yes": True, "no": False, "protected": False}.get(given)


def is_translatable(element: Any) -> bool:
    """By the nearest that says so, of itself and the elements round it."""
    return next((own for own in map(_says, (element, *element.iterancestors())) if own is not None), True)


def _follow(spans: _Spans, item: Item) -> None:
    if isinstance(item, Mark) and item.role == Role.OPEN:
        spans.append((item.key, _says(item.content)))
    elif isinstance(item, Mark) and item.role == Role.CLOSE:
        for at in [at for at, (key, _) in enumerate(spans) if key == item.key][-1:]:
            del spans[at]


def _spans_before(segment: Any) -> _Spans:
    """In XLIFF 2, a span may have started in an earlier segment of the unit."""
    spans: _Spans = []
    if name_of(segment) == "segment" and next(segment.getparent().iter("{*}sm"), None) is not None:
        earlier = list(segment.itersiblings("{*}segment", "{*}ignorable", preceding=True))[::-1]
        for item in (item for own in earlier for source in own.iterfind("{*}source") for item in inline_items(source)):
            _follow(spans, item)
    return spans


def has_translatable(unit: Any) -> bool:
    """Whether a <trans-unit> or <segment> is to be translated, if only in a part that is marked so."""
    sources = [*unit.iterfind("{*}source"), *unit.iterfind("{*}seg-source")]
    marks = (_says(own) for source in sources for own in source.iter("{*}*"))
    return is_translatable(unit) or any(marks) or any(said for _, said in _spans_before(unit))


def _held(item: Item) -> Item:
    if isinstance(item, str) or not name_of(code := item.content):
        return item
    kind = code.get("subType") or code.get("ctype") or code.get("type", "")
    hold = Hold.ORDER if code.get("canReorder") in ("no", "firstNo") else Hold.NONE
    hold |= Hold.PLACE if _LINE_BREAK.fullmatch(kind) else Hold.NONE
    hold |= Hold.WORDS if kind == "link" and item.role in (Role.OPEN, Role.CLOSE) else Hold.NONE
    return item._replace(hold=hold)


def with_kept(side: Any) -> list[Item]:
    """The items of a source or target, with one thing for each stretch that is not to be translated."""
    default, spans = is_translatable(side), _spans_before(side.getparent())

    def translated() -> bool:
        return next((said for _, said in reversed(spans) if said is not None), default)

    found, kept = list[Item](), list[Item]()
    for item in map(_held, filter(None, inline_items(side))):
        before = translated()
        _follow(spans, item)
        (found if before and translated() else kept).append(item)
        if kept and translated():
            found.append(joined(Role.THING, kept, kept[0].key if isinstance(kept[0], Mark) else ""))
            kept = []
    return [*found, joined(Role.THING, kept, hold=Hold.PLACE)] if kept else found


def _with_blanks(text: str) -> Iterator[Item]:
    for number, own in enumerate(_PRESERVED.split(text)):
        if number % 2:
            yield Mark(Role.BREAK, [own], "line", Hold.PLACE) if own.strip(" ") else Mark(Role.BREAK, [own], "blanks")
        elif own:
            yield own


def segment_items(side: Any) -> list[Item]:
    """Under xml:space="preserve", a line end, a tab and a run of blanks are marks too."""
    items = with_kept(side)
    if next(filter(None, (own.get(_SPACE) for own in (side, *side.iterancestors()))), "") != "preserve":
        return items
    return [own for item in items for own in (_with_blanks(item) if isinstance(item, str) else [item])]


def _is_wordless(item: Item) -> bool:
    """Text that is kept is a word of its sentence, as a code is not."""
    if isinstance(item, str):
        return not item.strip()
    first = item.content[0] if isinstance(item.content, list) else ""
    return isinstance(first, str) or Hold.PLACE in item.hold


def refined(items: list[Item]) -> list[Item]:
    """With escaped HTML as marks, and the codes at its edges held there. A pair round some words goes with them."""
    items = with_escaped_html(items)
    places, others = range(len(items)), partners(items)
    edges = [list(takewhile(lambda at: _is_wordless(items[at]), own)) for own in (places, places[::-1])]
    outer = {at for own in edges for at in own}
    held = set[int]()
    for edge in edges:
        # A pair that has such a code inside it must stay too.
        while edge and (isinstance(items[edge[-1]], str) or others.get(edge[-1], edge[-1]) not in outer):
            edge.pop()
        held.update(edge, (others[at] for at in edge if at in others))
    return [
        own._replace(hold=own.hold | Hold.PLACE) if at in held and isinstance(own, Mark) else own
        for at, own in enumerate(items)
    ]
