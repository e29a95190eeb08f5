"""A document of any format as paragraphs, and those as sentences, each with the line where it starts."""

import mimetypes
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex

from adika.formats.delimited import require_line_feeds
from adika.formats.line_ends import ends_sentence, starts_small
from adika.formats.reading import SIDES, Request
from adika.formats.recognition import recognised, shown_format
from adika.formats.registry import DOCUMENTS, FORMATS, read_rows, start_of
from adika.support.errors import AdikaError
from adika.support.files import split_words
from adika.text.marks import is_unspaced, is_word, opens
from adika.text.sentences import split_sentences
from adika.text.tokeniser import Tokeniser

# In wrapped text, most lines that another follows have this share of the width, which is at least so many characters.
_FULL, _NARROWEST = 0.75, 20
_LONGEST_TITLE = 3
_leads_to_capital = regex.compile(r"""[\p{Pd}\p{Ps}\p{Pi}¿¡'][\p{P}\s]{0,4}[\p{Lu}\p{Lo}]""").match
_BILINGUAL = ("po", "xliff")

# The number and the text of each of its lines.
Paragraph = list[tuple[int, str]]


class Sentence(NamedTuple):
    text: str
    line: int
    last: bool  # of its paragraph
    tokens: Sequence[str]  # in lower case


def is_prose(path: Path, language: str) -> bool:
    """Whether a file that lies among documents is one, or plain text, and not a picture or the like."""
    if path.name.startswith("~$"):  # Word's lock on an open document
        return False
    kind = shown_format(request := Request(path, [language]), start := start_of(request))
    media = mimetypes.guess_type(path.name)[0]
    return kind in DOCUMENTS or (
        kind == "text" and not (media and (b"\0" in start or media.endswith(("css", "script"))))
    )


def _wrapped_width(lines: Sequence[str]) -> float | None:
    followed = [line for line, following in pairwise(lines) if line and following]
    if not followed:
        return None
    width = float(np.quantile(list(map(len, followed)), 0.9))
    open_ended = [len(own) for own in followed if not ends_sentence(own)]
    full = sum(_FULL * width <= own <= width / _FULL for own in open_ended)
    return width if width >= _NARROWEST and 2 * full > len(followed) else None


def _plain(request: Request, unwrap: bool) -> list[Paragraph]:
    """Each line is a paragraph, unless the text is wrapped at a width."""
    require_line_feeds(request, lines := list(request.lines()))
    lines = [" ".join(split_words(own)).strip() for own in lines]
    width, found = _wrapped_width(lines) if unwrap else None, list[Paragraph]()
    for number, (before, line) in enumerate(pairwise(["", *lines]), 1):
        if not line:
            continue
        room = len(before) + len(line.partition(" ")[0]) < _FULL * (width or 0)
        if not (width and before) or (room and (ends_sentence(before) or not starts_small(line))):
            found.append([])
        found[-1].append((number, line))
    return found


def read_paragraphs(path: Path, language: str, unwrap: bool) -> list[Paragraph]:
    """Of a file in two languages, the given one is read, or else the translations if it has any."""
    kind, request = recognised(Request(path, [language]))
    if kind == "text":
        return _plain(request, unwrap)
    if kind not in DOCUMENTS:
        advice = "save it as a Word document, as HTML or as plain text"
        raise AdikaError(f"{request.name} is {FORMATS[kind].title}, whose sentences adika cannot pair; {advice}")
    for columns in [[own] for own in SIDES[::-1]] if kind in _BILINGUAL and not language else [[]]:
        cells = ((row.line, own) for row in read_rows(replace(request, columns=columns), kind) for own in row.cells)
        if found := [[(line, " ".join(own.split()))] for line, own in cells if own.strip()]:
            break
    return found


def _spaced(paragraph: Paragraph) -> list[str]:
    """Its lines, with the blank that each line end stands for."""

    def tight(line: str, following: str) -> bool:
        unspaced = any(map(is_unspaced, line[-3:])) and any(map(is_unspaced, following[:3]))
        return unspaced or (line[-1] == "-" and line[-2:-1].isalpha())

    return [line + " " * (not tight(line, after)) for line, after in pairwise([*(own for _, own in paragraph), ""])]


def text_of_paragraph(paragraph: Paragraph) -> str:
    return "".join(_spaced(paragraph))


def _told_apart(text: str, form: str, start: int, end: int) -> str:
    """For the splitter, a mark that opens a sentence as a capital, and a closing quote as a bracket.

    It would count quotes, which fails where a speech has paragraphs.
    """
    before, after = text[start - 1 : start].isspace(), text[end : end + 1].isspace()
    if form == '"':
        return "Q" if (opens(text[start]) if before == after else before) else ")"
    return "Q" if before and _leads_to_capital(text, start) else form


def _stands_alone(forms: Sequence[str]) -> bool:
    """Not so an item's number, nor what may end in a title or an initial that the text is too short to show as one."""
    titled = forms[-1] == "." and len(forms) > 1 and forms[-2].istitle() and len(forms[-2]) <= _LONGEST_TITLE
    return not titled and any(is_word(own) and not own.isdigit() for own in forms)


def sentences_of(paragraph: Paragraph, tokeniser: Tokeniser, whole: bool) -> Iterator[Sentence]:
    """Each has the blank that follows it."""
    text, starts = "".join(lines := _spaced(paragraph)), list(accumulate(map(len, lines), initial=0))
    placed = tokeniser.placed(text)
    forms, cuts = [form for form, _, _ in placed], [0]
    for end in accumulate(map(len, [forms] if whole else split_sentences([_told_apart(text, *own) for own in placed]))):
        if end == len(forms) or _stands_alone(forms[cuts[-1] : end]):
            cuts.append(end)
    for first, end in pairwise(cuts if forms else []):
        start, stop = placed[first][1] if first else 0, placed[end][1] if end < len(forms) else len(text)
        line = paragraph[bisect_right(starts, start) - 1][0]
        yield Sentence(text[start:stop], line, end == len(forms), list(map(tokeniser.lower, forms[first:end])))
