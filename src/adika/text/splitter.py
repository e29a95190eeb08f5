"""Splitting a raw line into words and marks. A number, a date, a sum of money or a protected span is one token."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import accumulate, pairwise
from typing import Any

import regex

from adika.text.marks import (
    BLANK,
    HYPHEN,
    INNER,
    LETTER,
    NO_BREAK,
    UNSPACED,
    ZERO_WIDTH,
    Token,
    is_unspaced,
    plain,
    visible,
)
from adika.text.pieces import cutter
from adika.text.protected import protected

CUTTING = "characters", "pieces"
_REMEMBERED, _LONGEST = 1 << 20, 40  # runs, and the characters of one
_FORMS = {"–": "-", "…": "..."}
_THIN = r"[ \xa0\u2009\u202f]"
# Digits and signs of money, and all rare scripts to be sure. `re` has no such classes, but is thrice as fast.
_NUMERIC = "".join(regex.findall(r"[\d\p{Sc}]", "".join(map(chr, range(1 << 16))))) + "\U00010000-\U0010ffff"
# No other blank is inside a token or decides one, unless its line `_is_spanning`.
_BEFORE, _AFTER = f"[{_NUMERIC})]", rf"[{_NUMERIC}(%‰٪.\-‐‑−]"
_JOINING, _ENDING, _STARTING = map(re.compile, (f" (?<={_BEFORE} )(?={_AFTER})", _BEFORE, _AFTER))
# A run between blanks is split ALONE, unless it JOINS_NEXT and the next JOINS_LAST.
ALONE, JOINS_NEXT, JOINS_LAST = 1, 2, 4
_is_spanning = re.compile(r"[<{`\\]|\$\(").search
# Most distinct runs are a plain word and one mark.
_CLOSED = re.compile(r"([a-zA-Z]{2,})([.,;!?])")
_JOINED = "\0"  # which no visible line has
_TELEPHONE = rf"""
    (?: \+\d{{1,3}} (?:{_THIN}?\(\d{{1,4}}\){_THIN}?\d+)? | \(\d{{2,3}}\)(?={_THIN}\d{{3,4}}[ \-]\d{{4}}) | 0\d{{2,4}} )
        (?:(?:{_THIN}|-)\d{{2,10}}+){{1,6}}
    | \d{{2,4}} (?:{_THIN}\d{{2,4}}+){{2,6}}
"""


def any_of(words: Iterable[str]) -> str:
    return "|".join(map(regex.escape, words)) or "(?!)"


class _Runs(dict[str, str]):
    """What stands between blanks, with blanks between its tokens. When it is full, it starts again."""

    def __init__(self, forms: Callable[[str], list[str]]) -> None:
        self._forms = forms

    def __missing__(self, run: str) -> str:
        found = run if run.isascii() and run.isalpha() else " ".join(self._forms(run.replace(_JOINED, " ")))
        if len(self) >= _REMEMBERED:
            self.clear()
        return self.setdefault(run, found) if len(run) <= _LONGEST else found


class Splitter:
    """The settings are the config's, with what was learned from the text added."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        split, letters = settings.get("split", "words"), plain(settings.get("letters", ""))
        self._cut = cutter(settings.get("pieces")) if split in CUTTING else None
        self._phrased = bool(self._cut or settings.get("phrased")) and split != "blanks"
        edge = "'?" * settings.get("apostrophe_is_letter", "'" in letters)
        further = "".join(f"\\U{ord(letter):08x}" for letter in letters if letter not in "' ")
        letter = f"[[{LETTER}{further}]{f'--{UNSPACED}' if self._cut else ''}]"
        elided = f"(?<=(?i:{any_of(settings.get('elision', ''))}))'"
        clitic = f"(?i:{any_of(settings.get('clitics', ()))})(?!{letter})"
        # Where no token depends on what lies across a blank, each distinct run between blanks is split only once.
        across = self._phrased or " " in "".join([*settings.get("abbreviations", ()), *settings.get("clitics", ())])
        # The first branch changes no token. It spares most words the others.
        token = rf"""
            {"(?!)" if across else "[a-zA-Z]++(?![^[:blank:]])"}
            | (?P<run>{UNSPACED if self._cut else "(?!)"}+)
            | (?:[\p{{L}}&&{letter}]\.){{2,}}
            | (?i:{any_of(settings.get("abbreviations", ()))})\.
            | {clitic}
            | (?<![\d.,:/\-]) (?!\d{{1,3}}(?:{_THIN}\d{{3}})++(?!{_THIN}?\d)) (?:{_TELEPHONE}) (?![.,:/\-]?\d|{letter})
            | (?:(?<![^\s(\[=:"])[-–−+±](?=\p{{Sc}}?\.?\d))?
                (?: [A-Z]{{1,3}}\p{{Sc}}(?=\d) | \p{{Sc}}{_THIN}?[-−]?(?=\.?\d) )?
                (?:(?<![\w.)\]"'])\.(?=\d))? {edge}{letter}+
                (?: (?<=\d)[.,:/–\-٫٬]\d{letter}* | (?!{elided})'{letter}+ | _+{letter}+
                    | (?<=(?<![\d.,:/])\d{{1,3}}) {_THIN}\d{{3}}(?!\d){letter}*
                    | (?<=(?<!{letter})\p{{Lu}}[a-zA-Z]{{0,9}})-\d{letter}* )*
                (?:{elided})? {edge} (?:(?<=\d){_THIN}?(?:[%‰٪]|\p{{Sc}}(?!{_THIN}?\d)))?
            | \.{{3}}
            | (?P<hyphen>(?<={LETTER}|{letter})-(?={LETTER}|{letter}))
            | [^\s\u200b][\p{{M}}\p{{Emoji_Modifier}}]*(?:\u200d\p{{Extended_Pictographic}}\p{{M}}*)*
        """
        self._token = regex.compile(r"[^\s\u200b]+" if split == "blanks" else f"(?V1x){token}")
        self._clitic = regex.compile(rf"(?V1)(?<=\w){clitic}") if split != "blanks" else None
        self._protects = split != "blanks"
        self._runs = None if across else _Runs(self._run_forms)
        self._apart = set(".,;!?").difference(letters) if self._protects else set()
        self._abbreviations = {own.casefold() for own in settings.get("abbreviations", ())}

    def _matches(self, line: str, plained: str) -> Iterator[regex.Match[str]]:
        start = 0
        for span in protected(line) if self._protects else ():
            yield from (*self._token.finditer(plained, start, span.start()), span)
            start = span.end()
        yield from self._token.finditer(plained, start)

    def _spans(self, line: str) -> Iterator[tuple[str, int, int]]:
        """Each token of a visible line, with its place."""
        given, line, end = line, plain(line), 0
        for match in self._matches(given, line):
            form, (start, stop) = match[0], match.span()
            if (
                self._phrased
                and end
                and line[end:start].strip(ZERO_WIDTH)
                and is_unspaced(form)
                and is_unspaced(line[end - 1])
            ):
                yield BLANK, start, start
            end, cuts = stop, None
            if match.re is not self._token:
                pass
            elif match.lastgroup == "hyphen":
                form = HYPHEN
            elif match.lastgroup and self._cut:
                cuts = list(accumulate(map(len, self._cut(form)), initial=start))
            elif "'" in form and self._clitic:
                cuts = [
                    start,
                    *(own.start() for own in self._clitic.finditer(line, start, stop) if own.start() > start),
                    stop,
                ]
            if cuts:
                yield from ((INNER.join(line[a:b].split()), a, b) for a, b in pairwise(cuts))
            elif form.isalnum():
                yield form, start, stop
            else:
                yield _FORMS.get(form) or INNER.join(form.replace("–", "-").split()), start, stop

    def _forms(self, line: str) -> list[str]:
        return [form for form, _, _ in self._spans(line)]

    def _run_forms(self, run: str) -> list[str]:
        found = _CLOSED.fullmatch(run)
        if found and found[2] in self._apart and found[1].lower() not in self._abbreviations:
            return [found[1], found[2]]
        return self._forms(run)

    def bonds(self, run: str) -> int:
        """What a run between blanks has of ALONE, JOINS_NEXT and JOINS_LAST."""
        if self._runs is None or (run.isascii() and run.isalpha()):
            return ALONE * (self._runs is not None)
        if _CLOSED.fullmatch(run):
            return ALONE
        alone = visible(run) == run and not _is_spanning(run)
        return ALONE * alone | JOINS_NEXT * bool(_ENDING.match(run[-1])) | JOINS_LAST * bool(_STARTING.match(run))

    def spaced(self, line: str) -> str:
        """Its tokens, with one blank between each two."""
        if self._runs and (known := self._runs.get(line)):
            return known
        line = visible(line)
        if self._runs is None or _is_spanning(line):
            return " ".join(self._forms(line))
        return " ".join(filter(None, map(self._runs.__getitem__, _JOINING.sub(_JOINED, line).split(" "))))

    def located(self, line: str) -> list[tuple[Token, int, int]]:
        """Each token, with its start and end in the line as it was given. A BLANK ends where it starts."""
        places = None
        if visible(line) != line:
            # A character that has changed stands for all that it was made from.
            parts = [(visible(own[0]), own) for own in regex.finditer(r"\X", line)]
            line = "".join(text for text, _ in parts)
            places = [
                (own.start() + at, own.start() + at + 1) if text == own[0] else own.span()
                for text, own in parts
                for at in range(len(text))
            ]
        found: list[tuple[Token, int, int]] = []
        end = 0
        for form, start, stop in self._spans(line):
            gap = line[end:start] if found else ""
            if gap not in ("", " "):
                # A run of blanks counts as one, and a tab as a blank.
                gap = next((own for own in (*NO_BREAK, "\u2009", "\u3000", ZERO_WIDTH) if {own} == set(gap)), " ")
            token, end = Token(form, line[start:stop], gap), stop
            if places:
                start, stop = places[start][0], places[stop - 1][1] if stop > start else places[start][0]
            found.append((token, start, stop))
        return found

    def tokens(self, line: str) -> list[Token]:
        return [token for token, _, _ in self.located(visible(line))]
