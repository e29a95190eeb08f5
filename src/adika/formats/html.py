"""HTML as a document. Its tags are kept as they were written, which a parser that builds a tree would not do."""

import re
from collections.abc import Iterator
from html import escape
from html.parser import HTMLParser
from itertools import accumulate
from typing import NamedTuple

from adika.formats.document import OBJECT, Document, Flow, Mark, Parts, Role, in_place, text_of
from adika.formats.reading import Format, Request, Row
from adika.support.errors import AdikaError, FileError


def _names(names: str) -> set[str]:
    return set(names.split())


# Any other element starts and ends a flow.
_INLINE = _names(
    "a abbr b bdi bdo big cite data del dfn em font i ins label mark nobr q s small span strike strong time tt u"
)
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
# The content of these two kinds is not translated. A thing takes the place of a word.
_THINGS = _names("code img input kbd math samp sub sup svg var")
_KEPT = _names("iframe noembed noframes pre script style textarea xmp")
_OTHER_ENCODING = re.compile(r"(?i)<meta\b[^>]*charset\s*=\s*[\"']?(?!utf-?8)\w")


class _Bit(NamedTuple):
    kind: str
    value: str  # the text, or the element's name
    line: int
    column: int
    kept: bool = False  # it is marked as not to be translated


class _Scanner(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.bits: list[_Bit] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: (value or "").lower() for name, value in attrs}
        kept = given.get("translate") == "no" or "notranslate" in given.get("class", "").split()
        # On a whole page, it is there to stop browsers from offering a translation.
        kept = kept and tag not in ("html", "body")
        self.bits.append(_Bit("void" if tag in _VOID else "start", tag, *self.getpos(), kept))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.bits.append(_Bit("void", tag, *self.getpos()))

    def handle_endtag(self, tag: str) -> None:
        self.bits.append(_Bit("end", tag, *self.getpos()))

    def handle_data(self, data: str) -> None:
        self.bits.append(_Bit("text", data, *self.getpos()))

    def handle_comment(self, data: str) -> None:
        self.bits.append(_Bit("other", "", *self.getpos()))

    def handle_decl(self, decl: str) -> None:
        self.handle_comment(decl)

    handle_pi = unknown_decl = handle_comment


def _end_of(request: Request, bits: list[_Bit], first: int) -> int:
    """The bit that closes the element that this one starts."""
    depth = 0
    for at in range(first, len(bits)):
        depth += {"start": 1, "end": -1}.get(bits[at].kind, 0) * (bits[at].value == bits[first].value)
        if not depth:
            return at
    raise FileError(request.path, bits[first].line, f"this <{bits[first].value}> is not closed")


def _mark(bit: _Bit, raw: str, following: str) -> Mark | None:
    if bit.value in ("sub", "sup") and not following.isalnum():  # a note's number, or the end of an ordinal
        return Mark(Role.POINT, [raw])
    if bit.value in _THINGS or (bit.kept and bit.value in _INLINE):
        return Mark(Role.THING, [raw])
    if bit.value in _INLINE and bit.kind != "void":
        return Mark(Role.OPEN if bit.kind == "start" else Role.CLOSE, [raw], bit.value)
    if bit.value in _INLINE or bit.value in ("", "br", "wbr"):
        return Mark(Role.BREAK if bit.value == "br" else Role.POINT, [raw])
    return None


def read_html(request: Request) -> Document:
    lines, scanner = request.lines(), _Scanner()
    try:
        scanner.feed(text := "".join(f"{line}\n" for line in lines))
        scanner.close()
    except AssertionError as error:  # the parser's word on a broken declaration
        raise FileError(request.path, scanner.getpos()[0], f"not HTML ({error})") from None
    bits, firsts = scanner.bits, list(accumulate((len(line) + 1 for line in lines), initial=0))
    offsets = [0, *(firsts[bit.line - 1] + bit.column for bit in bits[1:]), len(text)]
    parts: Parts = [flow := Flow(1)]
    at = 0
    while at < len(bits):
        bit = bits[at]
        whole = bit.kind == "start" and (bit.kept or bit.value in _THINGS or bit.value in _KEPT)
        last = _end_of(request, bits, at) if whole else at
        raw, at = text[offsets[at] : offsets[last + 1]], last + 1
        if bit.kind == "text":
            flow.items.append(bit.value)
        elif mark := _mark(bit, raw, text[offsets[at] : offsets[at] + 1]):
            flow.items.append(mark)
        else:
            parts += [raw, flow := Flow(bit.line)]
    encoding = "ascii" if _OTHER_ENCODING.search(text) else "utf-8"

    def written(text: str) -> str:
        return escape(text, quote=False).replace("\xa0", "&nbsp;").encode(encoding, "xmlcharrefreplace").decode()

    return in_place(parts, written)


def html_rows(request: Request) -> Iterator[Row]:
    """A row for each paragraph, heading or other block that has text."""
    if len(request.names) > 1:
        raise AdikaError(f"{request.name} is HTML, which has one language; give it as monolingual text")
    texts = ((flow.line, text_of(flow.items).replace(OBJECT, " ")) for flow in read_html(request).flows)
    return (Row([request.composed(" ".join(text.split()))], request.path, line) for line, text in texts if text.strip())


HTML = Format(html_rows, ["html", "htm", "xhtml"], re.compile(rb"(?i)<!doctype\s+html").match, read_html)
