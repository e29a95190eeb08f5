"""The text boundary: raw text to tokens and back, case included."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import regex

from adika.support.files import read_json, write_json

# Neither can come from raw text that is split at its marks.
HYPHEN = "@-@"  # a hyphen that touched the words on both sides
GAP = "<gap>"  # a place where the text has lost a word

_PLAIN = {**dict.fromkeys("’‘´`′", "'"), **dict.fromkeys("“”„«»″", '"'), **dict.fromkeys("‐‑–—―", "-"), "…": "..."}
# Zero-width joiners are letters in some scripts, and stay.
_ODD = regex.compile(f"[{''.join(_PLAIN)}\\x00-\\x08\\x0e-\\x1f\\x7f-\\x9f\\xad\\u200b\\u200e\\u200f\\u2060\\ufeff]")
# So are Armenian's marks inside a word, and Hebrew's geresh and gershayim.
_LETTER = r"[\p{L}\p{M}\p{N}\u200c\u200d\u055a-\u055c\u055e\u05f3\u05f4]"
# A letter, with its marks, of a script that puts no blanks between words.
_UNSPACED = regex.compile(r"(?=[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}])\X")
_SENTENCE_ENDS = {".", "!", "?", "..."}
_CLOSERS = {*_SENTENCE_ENDS, ",", ";", ":", "%", ")", "]", "}"}
_OPENERS = {"(", "[", "{", "¿", "¡", "$", "£", "#"}


def _plain(match: "regex.Match[str]") -> str:
    return _PLAIN.get(match[0], " " if match[0].isspace() else "")


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(regex.escape, words)) or "(?!)"


def normalise(line: str) -> str:
    """Give quotes, apostrophes and dashes one spelling each, and remove invisible characters."""
    return unicodedata.normalize("NFC", _ODD.sub(_plain, line))


class Tokeniser:
    """Splits words from marks. An apostrophe inside a word stays there, unless the language says otherwise.

    The config's schema describes the settings. `forms` are the usual ones of words that are not in lower case.
    """

    def __init__(self, settings: Mapping[str, Any], forms: Iterable[str] = ()) -> None:
        self.settings, self.casing = settings, {form.lower(): form for form in forms}
        elision, clitics, abbreviations = (settings.get(key, ()) for key in ("elision", "clitics", "abbreviations"))
        self._split = settings.get("split", "words")
        edge = "'?" * settings.get("apostrophe_is_letter", False)
        self._elision, self._clitics = elision, {clitic.lower() for clitic in clitics}
        elided = f"(?<={_any_of(elision)})'"
        self._ending = regex.compile(rf"(?i)(?<=\w)(?:{_any_of(clitics)})(?!{_LETTER})")
        self._token = regex.compile(
            rf"""(?ix)
              (?:https?://|www\.)\S*[\w/]
            | (?<![\w.+-])[\w.+-]++@\w[\w-]*(?:\.\w[\w-]*)+
            | (?<!\w)[@\#]\p{{L}}\w*
            | (?:\p{{L}}\.){{2,}}
            | (?:{_any_of(abbreviations)})\.
            | (?:{_any_of(clitics)})(?!{_LETTER})
            | {edge}{_LETTER}+ (?: (?<=\d)[.,:]\d{_LETTER}* | (?!{elided})'{_LETTER}+ )* (?:{elided})?{edge}
            | \.{{3}}
            | \S
            """
        )
        self._hyphen = regex.compile(f"(?<={_LETTER})-(?={_LETTER})")

    @staticmethod
    def load(path: Path) -> "Tokeniser":
        stored = read_json(path)
        return Tokeniser(stored["settings"], stored["casing"])

    def save(self, path: Path) -> None:
        write_json(path, {"settings": self.settings, "casing": sorted(self.casing.values())})

    def fold(self, line: str) -> list[str]:
        """The tokens as models have them."""
        return [token.lower() for token in self(line)]

    def __call__(self, line: str) -> list[str]:
        line = normalise(line)
        if self._split == "blanks":
            return line.split()
        if self._split == "characters":
            line = _UNSPACED.sub(r" \g<0> ", line)
        if self._clitics and "'" in line:
            line = self._ending.sub(r" \g<0>", line)
        if "-" not in line:
            return self._token.findall(line)
        return [
            HYPHEN if match[0] == "-" and self._hyphen.match(line, match.start()) else match[0]
            for match in self._token.finditer(line)
        ]

    def unelided(self, token: str) -> str:
        """The token without an elision's apostrophe, which means nothing once it is copied into another language."""
        return token[:-1] if token.endswith("'") and token[-2:-1].lower() in set(self._elision) else token

    def recase(self, words: Sequence[str], copied_from: Sequence[int], source: Sequence[str]) -> list[str]:
        """A copied word keeps its case, as does a name that the source has too. Others take their usual form."""
        starts = set(sentence_starts(source))
        names = {
            own.lower(): own for at, own in enumerate(source) if at not in starts and own[1:] and not own.islower()
        }
        cased = [
            source[place] if place >= 0 else names.get(word) or self.casing.get(word, word)
            for word, place in zip(words, copied_from, strict=True)
        ]
        for start in sentence_starts(cased):
            if copied_from[start] < 0 and cased[start].islower():
                cased[start] = cased[start].capitalize()
        return cased

    def join(self, tokens: Sequence[str], quotes: str = '""') -> str:
        """Readable text from tokens. Double quotes take the opening and closing shapes in `quotes`."""
        if self._split == "blanks":
            return " ".join(tokens)
        text, glued = "", True
        inside = {'"': False, "'": False}
        for place, token in enumerate(tokens):
            left = token in _CLOSERS or token == HYPHEN or token.lower() in self._clitics
            right = token in _OPENERS or token == HYPHEN
            if token in inside:
                # A lone apostrophe is more often a possessive than an opening quote.
                unpaired = token not in tokens[place + 1 :] and (token == "'" or place == len(tokens) - 1)
                left = inside[token] or unpaired
                right = inside[token] = not left
                token = quotes[left] if token == '"' else token
            elif token != self.unelided(token):
                right = True
            if self._split == "characters" and (_UNSPACED.match(token) or token[0] in "、。，！？：；「」『』（）"):
                left = right = True
            text += ("" if glued or left else " ") + ("-" if token == HYPHEN else token)
            glued = right
        return text


def quote_style(line: str) -> str:
    """The double quotes for a translation of this raw line: curly where it has curly ones."""
    return "“”" if "“" in line or "”" in line else '""'


def sentence_starts(tokens: Sequence[str]) -> Iterator[int]:
    """The positions of words that take a capital because of where they stand."""
    waiting = True
    for place, token in enumerate(tokens):
        if token[0].isalnum():
            if waiting:
                yield place
            waiting = False
        elif token in _SENTENCE_ENDS:
            waiting = True


def split_sentences(tokens: Sequence[str]) -> Iterator[Sequence[str]]:
    """Cut after a full stop, and any closing marks, where a capital or a lost word follows."""
    start, ended, quoted = 0, False, False
    for place, token in enumerate(tokens):
        closing = token in _CLOSERS or (token == '"' and quoted)
        if ended and not closing and (token[0].isupper() or token in ('"', GAP)):
            yield tokens[start:place]
            start = place
        quoted ^= token == '"'
        ended = token in _SENTENCE_ENDS or (ended and closing and token != ",")
    if start < len(tokens):
        yield tokens[start:]
