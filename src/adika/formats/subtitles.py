"""SRT and WebVTT. A sentence is translated whole, though it runs over lines and cues, and is then shared among them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape, unescape
from itertools import pairwise
from typing import NamedTuple

import regex

from adika.formats.cues import Cue, cues_in
from adika.formats.document import Document, Hold, Item, Mark, Parts, Role, Stretch, in_place, merged, partners, text_of
from adika.formats.line_ends import ends_sentence, line_end_of, starts_small, text_in
from adika.formats.reading import Request, one_language
from adika.formats.refilling import refilled

_MOST_CUES = 6  # that a sentence runs over
_LONGEST_PAUSE = 3  # seconds, between two of those
_TAG = r"<rt>.*?</rt>|<(?P<end>/)?(?P<name>[a-zA-Z]+)(?:[ .][^<>\n]*)?>|<[\d:.]+>|\{(?:\\|[a-zA-Z]:)[^{}\n]*\}"
_BIT = regex.compile(rf"{_TAG}|(?P<text>\n|[^\n<{{]+|.)")
_LEAD = regex.compile(r"\A(?:[\s\p{Pd}♪♫\u200e\u200f]|>>|&gt;|&lrm;|&rlm;)*(?<!-(?=\d))")
_is_aside = regex.compile(r"\s*(?:\[[^\[\]]*\]|\([^()]*\))\s*").fullmatch  # such as a sound's name
# SRT has no escapes. A word joiner, which is not seen, keeps text from being read as a tag or as times.
_INSIDE_SRT_MARKUP = regex.compile(r"(?<=<)(?=[/\w])|(?<=--)(?=>)|(?<=\{)(?=\\|[a-zA-Z]:)")


class _Line(NamedTuple):
    """A line of a cue, less the dash and the tags that stand round all of it."""

    cue: Cue
    number: int
    start: int  # in the file
    end: int
    items: list[Item]
    styles: tuple[str, ...]  # the tags that are open at its start
    turn: bool  # a dash or the like shows that another speaker starts


def _bit(found: "regex.Match[str]") -> Item:
    if found["text"]:
        return str(found[0])
    if not found["name"]:
        return Mark(Role.POINT, [found[0]], hold=Hold.ORDER)
    return Mark(Role.CLOSE if found["end"] else Role.OPEN, [found[0]], found["name"].lower())


def _raw(items: Sequence[Item]) -> str:
    return "".join(own if isinstance(own, str) else own.content[0] for own in items)


def _lines(cue: Cue) -> Iterator[_Line]:
    bits = list(map(_bit, _BIT.finditer(cue.text)))
    others, offset, opened = partners(bits), cue.offset, dict[int, str]()
    ends = [-1, *(at for at, own in enumerate(bits) if own == "\n"), len(bits)]
    for number, (before, stop) in enumerate(pairwise(ends), cue.line):
        places = range(before + 1, stop)
        worded = [at for at in places if isinstance(own := bits[at], str) and not _LEAD.fullmatch(own)]
        inner = range(worded[0], worded[-1] + 1) if worded else range(stop, stop)
        # A pair round only some of the words is among them.
        both = [*inner, *(others[at] for at in inner if others.get(at, -1) in places)] or [stop]
        first, last = min(both), min(max(both) + 1, stop)
        styles = tuple[str, ...]()
        for at in places:
            styles = tuple(opened.values()) if at == first else styles
            if isinstance(own := bits[at], Mark) and own.role == Role.OPEN:
                opened[at] = own.content[0]
            elif at in others:
                del opened[others[at]]
        if worded:
            items, lead = merged(bits[first:last]), _raw(bits[before + 1 : first])
            if isinstance(items[0], str):
                rest = _LEAD.sub("", items[0])
                lead, items[0] = lead + items[0].removesuffix(rest), rest
            if isinstance(items[-1], str):
                items[-1] = items[-1].rstrip()
            start, turn = offset + len(lead), bool(regex.sub(rf"{_TAG}|[\s\u200e\u200f]|&lrm;|&rlm;", "", lead))
            yield _Line(cue, number, start, start + len(_raw(items)), items, styles, turn)
        offset += len(_raw(bits[before + 1 : stop])) + 1


def _runs_on(line: _Line, following: _Line) -> bool:
    text, after = text_of(line.items), text_of(following.items)
    if ends_sentence(text) or following.turn or line.styles != following.styles or _is_aside(text) or _is_aside(after):
        return False
    if line.cue is following.cue:
        return following.number == line.number + 1
    # A time, or half of a pair, must stay in its cue.
    loose = any(
        sum(isinstance(own, Mark) for own in each.items) > len(partners(each.items)) for each in (line, following)
    )
    near = following.cue.start - line.cue.start >= 0 and following.cue.start - line.cue.end <= _LONGEST_PAUSE
    return near and not loose and bool(starts_small(after) or text.endswith(","))


def _grouped(lines: Sequence[_Line], together: Callable[[_Line, _Line], bool]) -> list[Sequence[_Line]]:
    cuts = [at for at in range(len(lines)) if not at or not together(lines[at - 1], lines[at])]
    return [lines[start:stop] for start, stop in pairwise([*cuts, len(lines)])]


def _sentences(lines: Sequence[_Line]) -> Iterator[Sequence[_Line]]:
    """Where no mark ends a sentence soon, as in captions without punctuation, each cue stands alone."""
    for run in _grouped(lines, _runs_on):
        cues = _grouped(run, lambda line, following: line.cue is following.cue)
        yield from [run] if len(cues) <= _MOST_CUES and ends_sentence(text_of(run[-1].items)) else cues


def _spelled(text: str, lines: Sequence[_Line], escaped: Callable[[str], str], items: list[Item]) -> str:
    """With too few words for its lines, a cue gets fewer. With too few for its cues, the last words stay on."""
    cues = _grouped(lines, lambda line, following: line.cue is following.cue)
    sizes = [[len(text_of(own.items)) for own in cue] for cue in cues]
    shares, found = refilled(items, list(map(sum, sizes))), ""
    for at, cue in enumerate(cues):
        found += text[cues[at - 1][-1].end : cue[0].start] if at else ""
        filled = refilled(shares[min(at, len(shares) - 1)], sizes[at])
        for number, line in enumerate(filled):
            found += text[cue[number - 1].end : cue[number].start] if number else ""
            found += "".join(escaped(own) if isinstance(own, str) else own.content[0] for own in line)
    return found


def _read(vtt: bool, request: Request) -> Document:
    text, parts, done = text_in(request), Parts(), 0
    escaped = partial(escape, quote=False) if vtt else partial(_INSIDE_SRT_MARKUP.sub, "\u2060")
    for lines in _sentences([line for cue in cues_in(text, request.path, vtt) for line in _lines(cue)]):
        items = merged(item for line in lines for item in (" " * (line is not lines[0]), *line.items))
        items = [unescape(own) if vtt and isinstance(own, str) else own for own in items]
        start, end, spell = lines[0].start, lines[-1].end, partial(_spelled, text, lines, escaped)
        parts += [text[done:start], Stretch(lines[0].number, items, raw=text[start:end], spell=spell)]
        done = end
    return in_place([*parts, text[done:]], line_end=line_end_of(request))


_SRT_START = regex.compile(rb"\d+\s+\d+:\d\d:\d\d[,.]\d+ *--> *\d")
_VTT_START = regex.compile(rb"WEBVTT(?:\r?\n|[ \t].*\n(?:.*\n)*?[\d:.]+ --> )")
SRT = one_language("an SRT file of subtitles", "srt", _SRT_START.match, partial(_read, False), "application/x-subrip")
VTT = one_language("a WebVTT file of subtitles", "vtt", _VTT_START.match, partial(_read, True), "text/vtt")
