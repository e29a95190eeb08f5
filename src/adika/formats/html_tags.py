"""HTML cut into its tags and text, with the extent of each element, whether or not its end tag was written."""

from collections import Counter, defaultdict
from collections.abc import Collection
from html.parser import HTMLParser
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from adika.support.errors import FileError


def _names(names: str) -> set[str]:
    return set(names.split())


# Any other element starts and ends a flow.
INLINE = _names(
    "a abbr b bdi bdo big cite data del dfn em font i ins label mark nobr q s small span strike strong time tt u"
)
# The content of these two kinds is not translated. A thing takes the place of a word, and raw text has no tags in it.
THINGS = _names("code img input kbd math samp sub sup svg var")
RAW = _names("iframe noembed noframes script style textarea xmp")
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
_ROWS = _names("caption col colgroup tbody tfoot thead tr")
BLOCKS = _ROWS | _names(
    "address article aside blockquote body center dd details dialog dir div dl dt fieldset figcaption figure footer "
    "form h1 h2 h3 h4 h5 h6 header hgroup hr li main menu nav ol p pre search section summary table td th ul"
)
# The elements whose end tags may be omitted, each with the start tags that end it. Its parent's end does so too.
_ENDED_BY: dict[str, Collection[str]] = {
    "p": BLOCKS,
    "li": {"li"},
    **dict.fromkeys(("dd", "dt"), _names("dd dt")),
    **dict.fromkeys(("rb", "rp", "rt"), _names("rb rp rt rtc")),
    "rtc": _names("rb rtc"),
    "option": _names("hr optgroup option"),
    "optgroup": _names("hr optgroup"),
    **dict.fromkeys(("caption", "td", "th"), _ROWS | {"td", "th"}),
    "colgroup": (_ROWS - {"col"}) | {"td", "th"},
    "tr": _ROWS,
    **dict.fromkeys(("tbody", "tfoot", "thead"), _ROWS - {"tr"}),
    **dict.fromkeys(("html", "head", "body"), ()),
}
_IN_HEAD = _names("base link meta noframes noscript script style template title")


class Token(NamedTuple):
    kind: str  # "start", "end", "void", "text" or "other"
    value: str  # the text, or the element's name
    line: int
    column: int
    translate: bool | None = None  # what it says of its content, if anything


def _says(attributes: list[tuple[str, str | None]]) -> bool | None:
    given = {name: (value or "").lower() for name, value in attributes}
    by_class = False if "notranslate" in given.get("class", "").split() else None
    return {"no": False, "yes": True, "": True}.get(given.get("translate", "inherit"), by_class)


class _Scanner(HTMLParser):
    CDATA_CONTENT_ELEMENTS = tuple(RAW)  # type: ignore[misc]

    def __init__(self) -> None:
        super().__init__()
        self.tokens: list[Token] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tokens.append(Token("void" if tag in _VOID else "start", tag, *self.getpos(), _says(attrs)))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tokens.append(Token("void", tag, *self.getpos(), _says(attrs)))

    def handle_endtag(self, tag: str) -> None:
        self.tokens.append(Token("end", tag, *self.getpos()))

    def handle_data(self, data: str) -> None:
        self.tokens.append(Token("text", data, *self.getpos()))

    def handle_comment(self, data: str) -> None:
        self.tokens.append(Token("other", "", *self.getpos()))

    def handle_decl(self, decl: str) -> None:
        self.handle_comment(decl)

    handle_pi = unknown_decl = handle_comment


def _ends(token: Token, name: str) -> bool:
    """Whether it ends an open element of this name that lacks its end tag."""
    if token.kind == "text":
        return name == "head" and bool(token.value.strip())
    starts = token.kind in ("start", "void")
    return starts and (token.value not in _IN_HEAD if name == "head" else token.value in _ENDED_BY[name])


def _extents(tokens: list[Token]) -> dict[int, tuple[int, int]]:
    """For each start tag, where its content stops and where its element does. One that is never closed is left out."""
    found: dict[int, tuple[int, int]] = {}
    awaiting = defaultdict[str, list[int]](list)  # the elements that need their end tags, which may be misnested
    opened, counts = list[int](), Counter[str]()  # all but the inline ones, from the outermost

    def close(depth: int, at: int) -> None:
        for own in opened[depth:]:
            counts[tokens[own].value] -= 1
            if tokens[own].value in _ENDED_BY:
                found[own] = at, at
        del opened[depth:]

    for at, token in enumerate(tokens):
        # An element that needs its end tag, such as an inner list, shields those round it.
        for depth in range(len(opened))[::-1][: len(_ENDED_BY)]:
            if (name := tokens[opened[depth]].value) not in _ENDED_BY:
                break
            if _ends(token, name):
                close(depth, at)
        if token.kind == "start" and token.value not in _ENDED_BY:
            awaiting[token.value].append(at)
        if token.kind == "start" and token.value not in INLINE:
            opened.append(at)
            counts[token.value] += 1
        if token.kind == "end" and counts[token.value]:
            depth = next(own for own in reversed(range(len(opened))) if tokens[opened[own]].value == token.value)
            first = opened[depth]
            close(depth, at)
            found[first] = at, at + 1
        if token.kind == "end" and awaiting[token.value]:
            found[awaiting[token.value].pop()] = at, at + 1
    close(0, len(tokens))
    return found


class Page:
    def __init__(self, text: str, path: Path, above: int = 0) -> None:
        """In its file, the text has this many lines `above` it."""
        scanner = _Scanner()
        try:
            scanner.feed(text)
            scanner.close()
        except AssertionError as error:  # the parser's word on a broken declaration
            raise FileError(path, above + scanner.getpos()[0], f"not HTML ({error})") from None
        self.path, self.tokens, self._text, self._extents = path, scanner.tokens, text, _extents(scanner.tokens)
        firsts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
        self._offsets = [0, *(firsts[own.line - 1] + own.column for own in self.tokens[1:]), len(text)]
        self.tokens = [own._replace(line=above + own.line) for own in self.tokens] if above else self.tokens

    def raw(self, start: int, stop: int) -> str:
        """These tokens, as they were written."""
        return self._text[self._offsets[start] : self._offsets[min(stop, len(self.tokens))]]

    def is_closed(self, at: int) -> bool:
        return at in self._extents

    def extent(self, at: int) -> tuple[int, int]:
        """The tokens before which the content of the element that starts here stops, and the element itself."""
        if not self.is_closed(at):
            raise FileError(self.path, self.tokens[at].line, f"this <{self.tokens[at].value}> is not closed")
        return self._extents[at]
