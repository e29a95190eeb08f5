"""XLIFF as a document. Each segment that awaits a translation gets its source as its target, to be translated there."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from lxml import etree

from adika.corpus.reading import Request
from adika.corpus.xliff import segments
from adika.corpus.xml import name_of, read_xml, writable
from adika.drafting.document import Document, Flow
from adika.drafting.inline import Item, Mark, Role

# These hold text. The others come in pairs, or stand alone; `it` is half of a pair whose other half is elsewhere.
_HOLDERS = {"g", "mrk", "pc"}
_ROLES = dict.fromkeys(("bpt", "bx", "sc", "sm"), Role.OPEN) | dict.fromkeys(("ept", "ex", "ec", "em"), Role.CLOSE)
_ROLES |= dict.fromkeys(("it", ""), Role.POINT)
_AWAITING = {"new", "needs-translation", "initial"}


def _holds_text(element: Any) -> bool:
    kept = element.get("translate") == "no" or element.get("mtype") == "protected"
    return name_of(element) in _HOLDERS and not kept


def _items(element: Any) -> Iterator[Item]:
    yield element.text or ""
    for child in element:
        if _holds_text(child):
            key = str(id(child))
            yield from (Mark(Role.OPEN, child, key), *_items(child), Mark(Role.CLOSE, child, key))
        else:
            key = name_of(child) and (child.get("startRef") or child.get("rid") or child.get("id", ""))
            yield Mark(_ROLES.get(name_of(child), Role.THING), child, f"#{key}")
        yield child.tail or ""


def _fill(element: Any, items: Sequence[Item]) -> None:
    element[:], element.text = [], None
    for item in items:
        if isinstance(item, str) and len(element):
            element[-1].tail = (element[-1].tail or "") + writable(item)
        elif isinstance(item, str):
            element.text = (element.text or "") + writable(item)
        elif item.role == Role.CLOSE and _holds_text(item.content):
            element = element.getparent()
        else:
            element.append(item.content)
            item.content.tail = None
            if _holds_text(item.content):
                element = item.content
                element[:], element.text = [], None


def _new_target(segment: Any) -> Any:
    """None if the segment has its translation."""
    old, modern = segment.find("{*}target"), name_of(segment) == "segment"
    if (
        old is not None
        and "".join(old.itertext()).strip()
        and (segment if modern else old).get("state") not in _AWAITING
    ):
        return None
    source = [*segment.findall("{*}source"), *segment.findall("{*}seg-source")][-1]
    target = deepcopy(source)
    target.tag = source.tag.removesuffix(name_of(source)) + "target"
    target.attrib.pop("{http://www.w3.org/XML/1998/namespace}lang", None)
    if old is None:
        source.addnext(target)
        previous = source.getprevious()
        target.tail, source.tail = source.tail, segment.text if previous is None else previous.tail
    else:
        target.attrib.update(old.attrib)
        target.tail = old.tail
        segment.replace(old, target)
    if modern:
        segment.attrib.update({"state": "translated", "subState": "adika:machine"})
    else:
        target.attrib.update({"state": "needs-review-translation", "state-qualifier": "mt-suggestion"})
    return target


def read_xliff(request: Request) -> Document:
    root, language = read_xml(request, "xliff"), request.languages[1]
    if root.get("srcLang"):
        root.set("trgLang", root.get("trgLang") or language or "und")
    for file in root.iterfind("{*}file[@source-language]") if language else ():
        file.set("target-language", file.get("target-language") or language)
    holders = []
    for segment in list(segments(root)):
        if (target := _new_target(segment)) is not None:
            holders += [(own, segment.sourceline) for own in target.findall(".//{*}mrk[@mtype='seg']") or [target]]
    flows = [Flow(line, list(_items(own))) for own, line in holders]

    def write() -> str:
        for (own, _), flow in zip(holders, flows, strict=True):
            _fill(own, flow.items)
        return etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True).decode() + "\n"

    return Document(flows, write)
