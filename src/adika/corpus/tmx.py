"""TMX, the XML of translation memories."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from lxml import etree

from adika.corpus.codes import in_language
from adika.corpus.reading import Request, Row
from adika.support.errors import AdikaError, FileError

# These hold the formatting of the document that a segment came from.
_CODES = {"bpt", "ept", "ph", "it", "ut"}
# Those that part words: by TMX's own types, or by the HTML, Word or RTF code inside.
_BREAK_TYPE = re.compile(r"(x-)?(lb|pb|cb|br|tab|nbsp|.*break)", re.IGNORECASE)
_BREAK_CODE = re.compile(r"</?(\w+:)?(br|p|div|li|t[dhr]|tab)\b|\\(n|t|line|par|tab)\b|&nbsp;|^\s+$", re.IGNORECASE)
_PLACEHOLDER = "\0"  # which XML cannot hold
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def _inline(element: Any) -> str:
    tag = str(element.tag).rpartition("}")[2]
    if tag not in _CODES:
        return _content(element)
    if _BREAK_TYPE.fullmatch(element.get("type", "")) or _BREAK_CODE.search(element.text or ""):
        return " "
    return _PLACEHOLDER * (tag == "ph")


def _content(element: Any) -> str:
    return (element.text or "") + "".join(_inline(child) + (child.tail or "") for child in element)


def _text(variant: Any) -> str:
    """A placeholder stands for something, such as a picture, so the words on its two sides stay two."""
    text = " ".join(map(_content, variant.iterfind("{*}seg")))
    return re.sub(r"(?<=[^\s\0(\[\"'])\0+(?=\w)", " ", text).replace(_PLACEHOLDER, "")


def tmx_rows(request: Request) -> Iterator[Row]:
    """A row for each unit. One that lacks a language has that side empty."""
    names, seen, doubled = request.names, set[str](), False

    @cache
    def chosen(codes: tuple[str, ...]) -> list[list[str]]:
        return [in_language(name, codes, names) for name in names]

    if all(names) and len(set(names)) < len(names):
        raise AdikaError(f"{request.name}: both sides are {names[0]!r}; set `languages` to two different codes")
    try:
        with request.open() as stream:
            options = {"resolve_entities": "internal", "remove_comments": True, "remove_pis": True}
            for _, unit in etree.iterparse(stream, tag="{*}tu", **options):
                variants = unit.findall("{*}tuv")
                codes = tuple(own.get(_XML_LANG) or own.get("lang", "") for own in variants)
                seen.update(codes)
                if not doubled and (doubled := any(sum(map(codes.count, own)) > 1 for own in chosen(codes))):
                    request.say(f"{request.name}, line {unit.sourceline}: of a unit's versions, the first is read")
                cells = [request.composed(_text(variants[codes.index(own[0])])) if own else "" for own in chosen(codes)]
                yield Row(cells, request.path, unit.sourceline)
                unit.clear()
                while unit.getprevious() is not None:
                    del unit.getparent()[0]
    except etree.XMLSyntaxError as error:
        cause = " ".join(error.msg.split())
        raise FileError(request.path, max(error.lineno or 1, 1), f"not well-formed XML ({cause})") from None
    for name in (name for name, found in zip(names, chosen(tuple(seen)), strict=True) if not found):
        own = ", ".join(sorted(seen)) or "none"
        if not name:
            raise AdikaError(f"{request.name}: choose among its languages, {own}, by --languages or --column")
        raise AdikaError(f"{request.name} has no text in {name!r}; set `languages` to two of its own: {own}")
