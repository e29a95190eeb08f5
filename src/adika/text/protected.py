"""Protected spans: what is one token in any language, and passes through a translation as it was written."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from adika.text.marks import LETTER, UNSPACED
from adika.text.placeholders import PLACEHOLDER

# What models have in place of each. It is a word of no language, and is spaced as any other.
STAND_IN = "xqzx"

_ADDRESS = rf"[\S--{UNSPACED}--\p{{ea=W}}--\p{{ea=F}}--[\u200b<>]]"
_LETTER, _MAIL, _FILE = rf"[{LETTER}--{UNSPACED}]", rf"[[\w.+\-]--{UNSPACED}]", rf"[[\w.~%+*\-]--{UNSPACED}]"
_HOST = rf"\w[\w\-]*(?:\.[[\w\-]&&{_ADDRESS}]+)+"
_VALUE = r"""(?: "[^"<]{0,500}" | '[^'<]{0,500}' | [^\s<>"']{1,500}? )"""
_TAG = rf"""
    < (?P<closing>/)? (?P<name>[A-Za-z][\w:.\-]{{0,60}}+|\d{{1,2}})
    (?: (?:\s+[\w:.@\-]+)* \s+[\w:.@\-]+ = {_VALUE} (?: \s+[\w:.@\-]+ (?:={_VALUE})? )* )? \s* (?P<empty>/)? >
"""
_may_have_tags = regex.compile(r"[<*_~\[]").search
PROTECTED = regex.compile(
    rf"""(?V1x)
      < (?: [a-zA-Z]{{2,10}}:// {_ADDRESS}++ | {_MAIL}++ @ {_HOST} ) >
    | (?:(?<![a-zA-Z])[a-zA-Z]{{2,10}}://|(?i:www)\.) {_ADDRESS}* [[\w/}}]&&{_ADDRESS}]
    | (?<!{_MAIL}) {_MAIL}++ @ {_HOST}
    | (?<![\w/\\~.<]) (?:~|\.\.?)? / (?=[\p{{L}}._]) (?:{_FILE}*+/)* {_FILE}* [[\w/]--{UNSPACED}]
    | (?<![\w\\]) (?:[A-Za-z]:|\\|%\w+%) \\ (?: {_FILE}++ (?:\ {_FILE}++)? \\ )* (?:{_FILE}*[\w--{UNSPACED}])?
    | (?<!{_FILE}|[/\\]) (?:{_FILE}++[/\\])+ [\w.\-]*\.[a-z][a-z\d]{{0,4}}+ (?!\w)
    | (?<![[\w.@\-]&&{_ADDRESS}]) (?:[a-zA-Z0-9][a-zA-Z0-9_\-]*+\.)+ [a-z]{{2,}}+ \d? (?!{_LETTER})
        (?: / {_ADDRESS}* [[\w/]&&{_ADDRESS}] )?
    | (?<![\w&]) [@\#] (?=_*\p{{L}}) (?:{_LETTER}|_)++ (?:\.[a-z\d_]++)* (?: @ {_HOST} )?
    | (?<!\w) : (?: [a-z\d_]*[a-z][a-z\d_\-]*+ | [+\-]1 | 100 ) : (?!{_LETTER})            # an emoji's code
    | (?<![\w`]) (?P<ticks>`+) [^`\s] [^`\n]{{0,200}} (?P=ticks) (?![\w`])
    | (?<!\S) --[a-z][\w\-]*+ (?:={_ADDRESS}*\w)?
    | (?<!\w) (?=[\w]*?[a-zA-Z]) [a-zA-Z\d]++ (?:_[a-zA-Z\d]++)+ (?!\w)
    | & (?: [a-zA-Z]{{2,10}} | \#\d{{1,7}} | \#x[\da-fA-F]{{1,6}} ) ; | \\[nrt] | <!-- .{{0,500}}? -->
    | {_TAG}
    | {PLACEHOLDER.pattern.removeprefix("(?x)")}
    """
)
# Most lines have no span, and this shows that sooner.
_may_have = regex.compile(r"[%${}/\\@#:`_&<\ufffc]|--|\.\w").search
_is_letter = regex.compile(f"(?V1){_LETTER}").match
_SIGN = regex.compile(
    r"(?P<opening>\[)(?=[^\[\]]{1,500}\]\([^\s()]+\))|(?P<link>\]\([^\s()]+\))|(?<![*_~])(?:\*{1,3}|_{1,3}|~~)(?![*_~])"
)


def protected(text: str) -> list[regex.Match[str]]:
    return list(PROTECTED.finditer(text)) if _may_have(text) else []


class Tag(NamedTuple):
    """Markup that stands round words or between them, and is none itself."""

    start: int
    end: int
    name: str  # the same for an opening and its closing
    step: int  # 1 if it opens, -1 if it closes, and else 0


def _candidates(text: str) -> Iterator[tuple[Tag, bool]]:
    """Each with whether it can close a pair. Markdown's signs are looked for outside the other spans."""
    spans = protected(text)
    for own in (own for own in spans if own["name"]):
        yield Tag(*own.span(), own["name"].lower(), 0 if own["closing"] or own["empty"] else 1), bool(own["closing"])
    inside = {at for own in spans for at in range(*own.span())}
    for own in (own for own in _SIGN.finditer(text) if own.start() not in inside):
        before, after = text[own.start() - 1 : own.start()], text[own.end() : own.end() + 1]
        if own.lastgroup:
            yield Tag(*own.span(), "[", own.lastgroup == "opening"), own.lastgroup == "link"
        else:
            opens, closes = (bool(a.strip()) and not _is_letter(b) for a, b in ((after, before), (before, after)))
            yield Tag(*own.span(), own[0], opens), closes


def tags_in(text: str) -> list[Tag]:
    """Pairs of tags, of emphasis marks and round a link's text, and some lone tags. Others take a word's place."""
    found, waiting = [], dict[str, list[Tag]]()
    for tag, closes in sorted(_candidates(text)) if _may_have_tags(text) else ():
        if closes and waiting.get(tag.name):
            found += [waiting[tag.name].pop(), tag._replace(step=-1)]
        elif text[tag.start] == "<" and (closes or tag.name in ("br", "hr", "wbr")):
            found.append(tag._replace(step=0))
        elif tag.step:
            waiting.setdefault(tag.name, []).append(tag)
    return sorted([*found, *(tag._replace(step=0) for name in ("p", "li") for tag in waiting.get(name, ()))])
