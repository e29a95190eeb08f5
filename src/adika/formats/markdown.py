"""CommonMark with GitHub's tables. markdown-it-py parses it, and only the text that changes is written again."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from markdown_it.token import Token

from adika.formats.document import Document, Flow, Hold, Item, Mark, Parts, Role, Stretch, in_place, written
from adika.formats.html import escaped, keeps_content, parts_of
from adika.formats.html_tags import Page
from adika.formats.line_ends import line_end_of, text_in
from adika.formats.markdown_inline import Inline, has_words, parser
from adika.formats.markdown_spelling import Speller
from adika.formats.reading import Request, one_language
from adika.support.errors import FileError
from adika.support.progress import warn

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=(?:#.*\n|\n)*+[\w\"'][^\n:]*:\s)(?:.*\n)+?(?:---|\.\.\.)[ \t]*\n|\+\+\+\n(?:.*\n)*?\+\+\+\n"
)
# Blocks of common extensions, which are paragraphs to CommonMark: formulas, MDX's imports and a table of contents
_is_no_prose = re.compile(
    r"""(?s)\$\$.*\$\$|import\s[^\n]*['"];?(?:\n.*)?|export (?:const|default|function) .*|\[TOC\]"""
).fullmatch


class _Region(NamedTuple):
    start: int
    end: int
    parts: Parts


def _prefixed(prefixes: Sequence[str], text: str) -> str:
    """With what put each of the source's later lines into its list or quote."""
    first, *rest = text.split("\n")
    return "\n".join([first, *(prefixes[min(at, len(prefixes) - 1)] + own for at, own in enumerate(rest))])


class _Reader:
    def __init__(self, request: Request, text: str) -> None:
        self._request, self._text, self._env = request, text, dict[str, Any]()
        self._lines = [own.span() for own in re.finditer(r"(?m)^.*", text)]
        self._done = 0
        self._kept: list[str] = []  # the open HTML elements whose Markdown is not translated

    def _place(self, token: Token, lines: Sequence[str], from_left: bool) -> tuple[int, int, list[str]] | None:
        """Where these lines of its content are, and what stands before each but the first."""
        spans = self._lines[token.map[0] : token.map[0] + len(lines)] if token.map else []
        find = self._text.find if from_left else self._text.rfind
        starts = [find(own, max(start, self._done), end) for own, (start, end) in zip(lines, spans, strict=True)]
        prefixes = [self._text[start:at] for at, (start, _) in zip(starts, spans, strict=True)]
        return (starts[0], starts[-1] + len(lines[-1]), prefixes[1:] or [""]) if min(starts) >= 0 else None

    def _inline(self, token: Token, parent: Token) -> Iterator[_Region]:
        cell, line = parent.tag in ("td", "th"), token.map[0] + 1 if token.map else 1
        alone = cell or parent.markup.startswith("#")
        lines = [own.lstrip(" \t") for own in token.content.split("\n")]
        if self._kept or not has_words(token.content) or _is_no_prose(token.content):
            self._kept = [own for own in self._kept if f"</{own}>" not in token.content.lower()]
            return
        if not (place := self._place(token, [own.replace("|", "\\|") if cell else own for own in lines], alone)):
            raise FileError(self._request.path, line, "this text cannot be told from the markup round it")
        inline = Inline("\n".join(lines), self._env, self._request.path, line)
        if parent.type == "heading_open" and not alone:
            inline.escapes["|"] = "&#124;"  # or its underline would make it a table
        (start, end, prefixes), speller = place, Speller(inline, alone)

        def spell(items: list[Item]) -> str:
            text = speller.spell(items)
            return text.replace("|", "\\|") if cell else _prefixed(prefixes, text)

        yield _Region(start, end, [Stretch(line, inline.items, raw=self._text[start:end], spell=spell)])

    def _html(self, token: Token) -> Iterator[_Region]:
        """An element that is not translated may go on over the blocks that follow."""
        lines, line = [own.lstrip(" \t") for own in token.content.rstrip().split("\n")], (token.map or [0])[0]
        if not (place := self._place(token, lines, False)):
            return
        start, end, prefixes = place
        nested = any(own.strip() for own in prefixes)
        page = Page("\n".join(lines) if nested else self._text[start:end], self._request.path, line)
        # A tag may be finished only by a later block.
        wholly = not (self._kept or re.search(r"<[a-zA-Z][^<>]*+(?!>)", token.content))
        for at, tag in enumerate(page.tokens):
            if tag.kind == "start" and (tag.value in self._kept or (keeps_content(tag) and not page.is_closed(at))):
                self._kept, wholly = [*self._kept, tag.value], False
            elif tag.kind == "end" and tag.value in self._kept:
                self._kept.remove(tag.value)
        if wholly:
            parts = parts_of(page)
            # A tag that makes this a block of HTML, by standing alone on its line, must stay there.
            if isinstance(first := parts[0], Flow):
                first.items[:1] = map(_held, first.items[:1])
            yield _Region(start, end, [_html_block(parts, line, self._text[start:end], prefixes if nested else [""])])

    def regions(self) -> Iterator[_Region]:
        front = _FRONT_MATTER.match(self._text)
        body = "\n" * front[0].count("\n") + self._text[front.end() :] if front else self._text
        tokens = parser().parse(body, self._env)
        for parent, token in zip([*tokens[:1], *tokens], tokens, strict=False):
            read = partial(self._inline, parent=parent) if token.type == "inline" else self._html
            for region in read(token) if token.type in ("inline", "html_block") else ():
                self._done = region.end
                yield region
        for name in self._kept[:1]:
            warn(f"{self._request.name}: a <{name}> is not closed, so the text after it is left as it is")


def _held(item: Item) -> Item:
    return item._replace(hold=item.hold | Hold.PLACE) if isinstance(item, Mark) else item


def _html_block(parts: Parts, line: int, raw: str, prefixes: Sequence[str]) -> Flow:
    """A flow with no text of its own, whose one mark holds the block's."""

    def spell(_: list[Item]) -> str:
        return _prefixed(prefixes, written(parts, escaped))

    return Stretch(line + 1, [Mark(Role.POINT, parts)], raw=raw, spell=spell)


def read_markdown(request: Request) -> Document:
    text, parts, done = text_in(request).replace("\r", "\n"), Parts(), 0
    for start, end, own in _Reader(request, text).regions():
        parts += [text[done:start], *own]
        done = end
    return in_place([*parts, text[done:]], line_end=line_end_of(request))


# A heading alone may be a line of prose, so another of Markdown's constructs must follow it.
_START = re.compile(
    rb"""(?x) ---\r?\n [\w-]+:\s (?: .*\n )*? (?: --- | \.\.\. ) \r?\n
    | ``` [\w+-]* \r?\n
    | (?: \#{1,6} [ ] \S.* \n | \S.* \n ={3,} \r?\n ) \r?\n (?: .*\n )*?
      (?: \#{2,6} [ ] \S | ``` | (?: [-*+>] | 1\. ) [ ] \S | \|? [ ]? :? -{3,} :? [ ]? \| | .* \w\]\([^\s()]{1,999}\) )
    """
)
MARKDOWN = one_language("Markdown", "md markdown mdown mkd rmd qmd", _START.match, read_markdown, "text/markdown")
