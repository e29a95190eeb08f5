"""HTML as a document. Its tags are kept as they were written, which a parser that builds a tree would not do."""

import re
from collections.abc import Iterator
from html import escape
from itertools import pairwise

from adika.formats.document import OBJECT, Document, Flow, Hold, Item, Mark, Parts, Role, in_place, text_of
from adika.formats.html_tags import INLINE, RAW, THINGS, Page, Token
from adika.formats.reading import Format, Request, Row
from adika.support.errors import AdikaError, FileError
from adika.text.marks import has_letter

_LINKS = {"a", "label"}
_DEEPEST = 50  # of translated elements inside kept ones
_OTHER_ENCODING = re.compile(r"(?i)<meta\b[^>]*charset\s*=\s*[\"']?(?!utf-?8)\w")


class _Text(str):
    """Text that is not translated is written as it was, references and all."""

    raw: str


def _mark(token: Token, content: Parts, following: str) -> Mark | None:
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
    def __init__(self, page: Page) -> None:
        self._page, self._end_of_pre = page, 0
        # On a whole page with no exception, translate="no" is there to stop browsers from offering a translation.
        self._ignored = () if any(own.translate for own in page.tokens) else ("html", "body")

    def _is_kept(self, token: Token) -> bool:
        marked = token.translate is False and token.value not in self._ignored
        return token.kind == "start" and (marked or token.value in THINGS or token.value in RAW or token.value == "pre")

    def _text(self, at: int) -> Iterator[Item]:
        text = _Text(self._page.tokens[at].value)
        text.raw = self._page.raw(at, at + 1)
        if at >= self._end_of_pre:
            yield text
            return
        for number, own in enumerate(re.split(r"(\s{2,}|[\t\n])", text)):
            yield Mark(Role.BREAK, [own], hold=Hold.PLACE) if number % 2 else own

    def _kept(self, at: int, stop: int, depth: int) -> Parts:
        """As it was written, but for the content of any element that asks to be translated."""
        parts: Parts = []
        while at < stop:
            token = self._page.tokens[at]
            parts.append(self._page.raw(at, at + 1))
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
        parts: Parts = [flow := Flow(page.tokens[at - 1].line if at else 1)]
        while at < stop:
            token, end = page.tokens[at], at + 1
            if token.kind == "text":
                flow.items += self._text(at)
            else:
                content: Parts = [page.raw(at, end)]
                if self._is_kept(token):
                    content = self._kept(at, end := min(page.extent(at)[1], stop), depth)
                if mark := _mark(token, content, page.raw(end, end + 1)[:1]):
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


def read_html(request: Request) -> Document:
    page = Page(text := request.text(), request.path)
    encoding = "ascii" if _OTHER_ENCODING.search(text) else "utf-8"

    def written(text: str) -> str:
        if isinstance(text, _Text):
            return text.raw
        return escape(text, quote=False).replace("\xa0", "&nbsp;").encode(encoding, "xmlcharrefreplace").decode()

    return in_place(_Reader(page).translated(0, len(page.tokens)), written)._replace(refined=_links_apart)


def html_rows(request: Request) -> Iterator[Row]:
    """A row for each paragraph, heading or other block that has text."""
    if len(request.names) > 1:
        raise AdikaError(f"{request.name} is HTML, which has one language; give it as monolingual text")
    texts = ((flow.line, text_of(flow.items).replace(OBJECT, " ")) for flow in read_html(request).flows)
    return (Row([request.composed(" ".join(text.split()))], request.path, line) for line, text in texts if text.strip())


_START = re.compile(
    rb"(?is)(?:<!--.*?-->\s*|<\?xml[^>]*>\s*)*+<(?:!doctype\s+html|(?:html|head)(?:\s[^>]*)?>\s*(?:<|$))"
)
HTML = Format("HTML", html_rows, ["html", "htm", "xhtml"], _START.match, read_html, "text/html")
