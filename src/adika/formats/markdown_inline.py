"""The text of a Markdown paragraph, heading or cell as a flow. Each mark has its source, as it was written."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import regex
from markdown_it import MarkdownIt, rules_inline
from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from adika.formats.document import Hold, Item, Mark, Parts, Role, Stretch, merged, text_of
from adika.formats.html import keeps_content, mark_of, tag_parts
from adika.formats.html_tags import Page
from adika.formats.html_tags import Token as Tag
from adika.formats.line_ends import LINE, with_lines_held

has_words = regex.compile(r"\p{L}").search
# What common extensions read as markup, and CommonMark as text
_EXTENSIONS = regex.compile(
    r"""(?xm)
      (?P<fixed> \A\[[ xX]\](?=\s) | \A\[![A-Za-z]+\] | ^\[\^[^\s\[\]]+\]:     # a task, an alert, a footnote
        | ^:::.* | ^!!!\ \w+ | \ ?\{[\#.:][^{}\n]{1,200}\}$ )                     # a box, a heading's name
    | (?P<point> \[\^[^\s\[\]]+\] )
    | \[\[ [^\[\]\n]{1,200} \]\] | \[@ [^\[\]\n]{1,200} \] | \{\{ .{0,200}? \}\} | \{% .{0,200}? %\}
    | https?:// [^\s<>_~*]{1,300}+ [_~*] (?:[^\s<>]{0,300}[\w/])?
    | (?<![\w$]) \$\$? (?=[^\s\d$]) [^$\n]{1,200} (?<=\S) \$\$? (?![\w$])
    """
)
_STEPS = {"start": 1, "end": -1}
_Rule = Callable[[StateInline, bool], bool]


def _with_source(rule: _Rule) -> _Rule:
    """markdown-it keeps no places inside a paragraph, so its last token is given what the rule consumed."""

    def recording(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        if matched and len(state.tokens) > count:
            last = state.tokens[-1]
            last.meta["raw"] = state.src[start : state.pos]
            if last.type in ("link_close", "image") and state.src[start] != "<":
                last.meta["tail"] = state.src[parseLinkLabel(state, start + (last.type == "image")) : state.pos]
        return matched

    return recording


@cache
def parser() -> MarkdownIt:
    """Of blocks. `Inline` parses their text."""
    found = (
        MarkdownIt("commonmark", {"maxNesting": 100})
        .enable(["table", "strikethrough"])
        .disable(["inline", "text_join"])
    )
    for name, rule in {
        "backticks": rules_inline.backtick,
        "link": rules_inline.link,
        "image": rules_inline.image,
        "autolink": rules_inline.autolink,
        "escape": rules_inline.escape,
    }.items():
        found.inline.ruler.at(name, _with_source(rule))
    return found


def _tail(token: Token) -> str:
    """What follows a link's text. A reference whose label was its text now has that label after it."""
    raw, tail = token.meta["raw"], token.meta["tail"]
    return "]" + raw.removeprefix("!").removesuffix(tail) + "]" if tail in ("]", "][]") else str(tail)


def _source(token: Token) -> str:
    if token.type == "link_open":
        return "<" if token.markup == "autolink" else "["
    if token.type == "link_close":
        return str(token.meta.get("tail", ">"))
    if token.type in ("softbreak", "hardbreak"):
        return str(token.meta.get("raw", "  " * (token.type == "hardbreak") + "\n"))
    return token.markup if token.type == "text_special" else str(token.meta.get("raw", token.markup or token.content))


def as_text(text: str) -> str:
    """With each sign escaped that could be markup inside a line."""
    return regex.sub(r"[\\`*\[\]<~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)", r"\\\g<0>", text)


def _with_extensions(text: str, starts_line: bool) -> Iterator[Item]:
    """The text has no escape in it, so it is as it was written."""
    text, done = "\0" * (not starts_line) + text, int(not starts_line)
    for found in _EXTENSIONS.finditer(text):
        role, hold = Role.POINT if found.lastgroup else Role.THING, Hold.PLACE if found["fixed"] else Hold.NONE
        yield from (text[done : found.start()], Mark(role, [found[0]], hold=hold))
        done = found.end()
    yield text[done:]


class Inline:
    def __init__(self, text: str, env: dict[str, Any], path: Path, line: int) -> None:
        self.env, self._path, self._line = env, path, line
        self._tokens = parser().inline.parse(text, parser(), env, [])
        # How the source writes each sign that it escapes
        self.escapes = {own.content: own.markup for own in self._tokens if own.type == "text_special"}
        self._tags = {at: self._tag(own) for at, own in enumerate(self._tokens) if own.type == "html_inline"}
        self._closers = self._paired()
        self.items = with_lines_held(merged(self._items()))

    def _tag(self, token: Token) -> Tag:
        return Page(token.content, self._path, self._line - 1).tokens[0]

    def _paired(self) -> dict[int, int]:
        """For each token that opens a pair or an HTML element, the one that closes it."""
        found, opened = dict[int, int](), dict[object, list[int]]()
        for at, token in enumerate(self._tokens):
            tag = self._tags.get(at)
            key, step = (tag and tag.value, token.level), _STEPS.get(tag.kind, 0) if tag else token.nesting
            if step > 0:
                opened.setdefault(key, []).append(at)
            elif step and opened.get(key):
                found[opened[key].pop()] = at
        return found

    def _image(self, token: Token) -> Parts:
        raw, plain = token.meta["raw"], all(own.type in ("text", "text_special") for own in token.children or ())
        if not (plain and has_words(token.content)):
            return [raw]
        text = "".join(own.content for own in token.children or ())
        return [Stretch(self._line, [text], raw=raw, spell=lambda items: f"![{as_text(text_of(items))}{_tail(token)}")]

    def _is_kept(self, at: int) -> bool:
        """Whether it opens what has nothing to translate, and so is one thing."""
        if at in self._tags:
            return keeps_content(self._tags[at])
        inner = self._tokens[at + 1 : self._closers[at]]
        worded = any(
            own.type in ("image", "html_inline") or (own.type == "text" and has_words(own.content)) for own in inner
        )
        return self._tokens[at].markup == "autolink" or not worded

    def _items(self) -> Iterator[Item]:
        at = 0
        while at < len(self._tokens):
            token, end = self._tokens[at], at + 1
            if at in self._closers and self._is_kept(at):
                end = self._closers[at] + 1
            raw = "".join(map(_source, self._tokens[at:end]))
            if at in self._tags:
                tag, following = self._tags[at], "".join(own.content[:1] for own in self._tokens[end : end + 1])
                content: Parts = [raw] if tag.translate is False or end > at + 1 else tag_parts(tag, raw)
                yield mark_of(tag, content, following) or Mark(Role.BREAK, content, hold=Hold.PLACE)
            elif token.type == "text":
                yield from _with_extensions(token.content, not at or self._tokens[at - 1].type.endswith("break"))
            elif token.type == "text_special":
                yield token.content
            elif token.type in ("softbreak", "hardbreak"):
                yield Mark(Role.BREAK, [raw], LINE)
            elif token.nesting and end == at + 1:
                content = [_tail(token) if token.type == "link_close" else raw]
                yield Mark(Role.OPEN if token.nesting > 0 else Role.CLOSE, content, f"*{token.tag}", Hold.WORDS)
            else:
                yield Mark(Role.THING, self._image(token) if token.type == "image" else [raw])
            at = end
