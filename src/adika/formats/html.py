"""HTML as a document. Its tags are kept as they were written, which a parser that builds a tree would not do."""

import re
from collections.abc import Iterator
from functools import partial
from html import escape, unescape
from itertools import pairwise

from adika.formats.document import Document, Flow, Hold, Item, Mark, Parts, Role, Stretch, in_place, text_of, written
from adika.formats.html_tags import INLINE, RAW, THINGS, Page, Token
from adika.formats.reading import Format, Request, document_rows
from adika.support.errors import FileError
from adika.text.marks import has_letter

_LINKS = {"a", "label"}
_KEPT = {*THINGS, *RAW, "pre"}
_DEEPEST = 50  # of translated elements inside kept ones
_OTHER_ENCODING = re.compile(r"(?i)<meta\b[^>]*charset\s*=\s*[\"']?(?!utf-?8)\w")
_ATTRIBUTE = re.compile(r"""([^\s/>=]++)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]+))?""")
_READABLE = {"alt", "placeholder", "title"}
_TITLED_FOR_PROGRAMS = {"link", "style"}  # a title names their set of style sheets


class _Text(str):
    """Text that is not translated is written as it was, references and all."""

    raw: str


def _quoted(quote: str, encoding: str, items: list[Item]) -> str:
    return quote + written([Flow(0, items)], partial(escaped, encoding=encoding)).replace(quote, escape(quote)) + quote


def _lines(text: str) -> Iterator[Item]:
    """Where blanks are shown as they are, each line or column is translated by itself."""
    for number, own in enumerate(re.split(r"(\s{2,}|[\t\n])", text)):
        yield Mark(Role.BREAK, [own], hold=Hold.PLACE) if number % 2 else own


def tag_parts(token: Token, raw: str, encoding: str = "utf-8") -> Parts:
    """A tag, with a flow for each attribute that people read."""
    parts, done = Parts(), 0
    readable = token.kind in ("start", "void") and token.value not in _TITLED_FOR_PROGRAMS
    for found in _ATTRIBUTE.finditer(raw) if readable else ():
        name, value = found.groups("")
        quote, text = (value[0], value[1:-1]) if value.startswith(("'", '"')) else ('"', value)
        if name.lower() in _READABLE and has_letter(text):
            spell = partial(_quoted, quote, encoding)
            parts += [
                raw[done : found.start(2)],
                Stretch(token.line, [*_lines(unescape(text))], raw=value, spell=spell),
            ]
            done = found.end()
    return [*parts, raw[done:]]


def keeps_content(token: Token) -> bool:
    return token.kind == "start" and (token.translate is False or token.value in _KEPT)


def mark_of(token: Token, content: Parts, following: str) -> Mark | None:
    name = token.value
    if name in ("sub", "sup") and not following.isalnum():  # a note's number, or the end of an ordinal
        return Mark(Role.POINT, content)
    if name in THINGS or (token.translate is False and name in INLINE):
        return Mark(Role.THING, content)
    if name in INLINE and token.kind != "void":
        hold = Hold.WORDS if name in _LINKS else Hold.NONE
        return Mark(Role.OPEN if token.kind == "start" else Role.CLOSE, content, name, hold)
    if name in INLINE or name in ("", "br", "wbr"):
        return Mark(Role.BREAK if name == "br" else Role.POINT, content)
    return None


class _Reader:
    def __init__(self, page: Page, encoding: str) -> None:
        self._page, self._encoding, self._end_of_pre = page, encoding, 0
        # On a whole page with no exception, translate="no" is there to stop browsers from offering a translation.
        self._ignored = () if any(own.translate for own in page.tokens) else ("html", "body")

    def _tag(self, at: int, inherited: bool) -> Parts:
        token, raw = self._page.tokens[at], self._page.raw(at, at + 1)
        translated = inherited if token.translate is None else token.translate
        return tag_parts(token, raw, self._encoding) if translated else [raw]

    def _text(self, at: int) -> Iterator[Item]:
        text = _Text(self._page.tokens[at].value)
        text.raw = self._page.raw(at, at + 1)
        yield from [text] if at >= self._end_of_pre else _lines(text)

    def _kept(self, at: int, stop: int, depth: int) -> Parts:
        """As it was written, but for the content of any element that asks to be translated."""
        parts: Parts = []
        while at < stop:
            token = self._page.tokens[at]
            parts += self._tag(at, inherited=not parts)
            if token[:2] == ("start", "pre"):
                self._end_of_pre = max(self._end_of_pre, self._page.extent(at)[0])
            if token.kind == "start" and token.translate and token.value not in RAW:
                if depth > _DEEPEST:
                    raise FileError(self._page.path, token.line, 'translate="yes" and "no" are nested too deep')
                end = min(self._page.extent(at)[0], stop)
                parts += self.translated(at + 1, end, depth + 1)
                at = end
            else:
                at += 1
        return parts

    def translated(self, at: int, stop: int, depth: int = 0) -> Parts:
        page = self._page
        parts: Parts = [flow := Flow(page.tokens[max(at - 1, 0)].line if page.tokens else 1)]
        while at < stop:
            token, end = page.tokens[at], at + 1
            if token.kind == "text":
                flow.items += self._text(at)
            else:
                if keeps_content(token) and token.value not in self._ignored:
                    content = self._kept(at, end := min(page.extent(at)[1], stop), depth)
                else:
                    content = self._tag(at, inherited=True)
                if mark := mark_of(token, content, page.raw(end, end + 1)[:1]):
                    flow.items.append(mark)
                else:
                    parts += [*content, flow := Flow(token.line)]
            at = end
        return parts


def _links_apart(items: list[Item]) -> list[Item]:
    """The links of a menu, and those that touch, are no parts of one sentence."""
    links = {at: own for at, own in enumerate(items) if isinstance(own, Mark) and Hold.WORDS in own.hold}
    gaps = [(a, b) for a, b in pairwise(links) if (links[a].role, links[b].role) == (Role.CLOSE, Role.OPEN)]
    if not gaps:
        return items
    touching = {at for a, b in gaps if not text_of(items[a:b]) for at in (a, b)}
    pairs = [(a, b) for a, b in pairwise(links) if (links[a].role, links[b].role) == (Role.OPEN, Role.CLOSE)]
    apart = touching.union(*(own for own in pairs if touching.intersection(own)))
    if not any(has_letter(text_of(items[a:b])) for a, b in [(0, min(links)), *gaps, (max(links), len(items))]):
        apart = set(links)
    return [links[at]._replace(hold=Hold.WORDS | Hold.PLACE) if at in apart else own for at, own in enumerate(items)]


def escaped(text: str, encoding: str = "utf-8") -> str:
    if isinstance(text, _Text):
        return text.raw
    return escape(text, quote=False).replace("\xa0", "&nbsp;").encode(encoding, "xmlcharrefreplace").decode()


def parts_of(page: Page, encoding: str = "utf-8") -> Parts:
    return _Reader(page, encoding).translated(0, len(page.tokens))


def read_html(request: Request) -> Document:
    page = Page(text := request.text(), request.path)
    encoding = "ascii" if _OTHER_ENCODING.search(text) else "utf-8"
    return in_place(parts_of(page, encoding), partial(escaped, encoding=encoding))._replace(refined=_links_apart)


def _without_attributes(request: Request) -> Document:
    document = read_html(request)
    return document._replace(flows=[own for own in document.flows if not isinstance(own, Stretch)])


_START = re.compile(
    rb"(?is)(?:<!--.*?-->\s*|<\?xml[^>]*>\s*)*+<(?:!doctype\s+html|(?:html|head)(?:\s[^>]*)?>\s*(?:<|$))"
)
_ROWS = partial(document_rows, "HTML", _without_attributes)
HTML = Format("HTML", _ROWS, ["html", "htm", "xhtml"], _START.match, read_html, "text/html")
