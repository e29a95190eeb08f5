"""The tokeniser of format 1 model folders, whose rules were fixed. It stays as it is, so they translate as they did."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import regex

from adika.text.marks import HYPHEN, Token
from adika.text.splitter import any_of
from adika.text.tokeniser import Tokeniser
from adika.text.writer import Word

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


def _starts(tokens: Sequence[str]) -> Iterator[int]:
    """The positions of words that take a capital because of where they stand."""
    waiting = True
    for place, token in enumerate(tokens):
        if token[0].isalnum():
            if waiting:
                yield place
            waiting = False
        elif token in _SENTENCE_ENDS:
            waiting = True


class FixedTokeniser(Tokeniser):
    def __init__(self, settings: Mapping[str, Any], forms: Iterable[str]) -> None:
        super().__init__(settings, forms)
        elision, clitics, abbreviations = (settings.get(key, ()) for key in ("elision", "clitics", "abbreviations"))
        self._split = settings.get("split", "words")
        edge = "'?" * settings.get("apostrophe_is_letter", False)
        elided = f"(?<={any_of(elision)})'"
        self._ending = regex.compile(rf"(?i)(?<=\w)(?:{any_of(clitics)})(?!{_LETTER})")
        self._token = regex.compile(
            rf"""(?ix)
              (?:https?://|www\.)\S*[\w/]
            | (?<![\w.+-])[\w.+-]++@\w[\w-]*(?:\.\w[\w-]*)+
            | (?<!\w)[@\#]\p{{L}}\w*
            | (?:\p{{L}}\.){{2,}}
            | (?:{any_of(abbreviations)})\.
            | (?:{any_of(clitics)})(?!{_LETTER})
            | {edge}{_LETTER}+ (?: (?<=\d)[.,:]\d{_LETTER}* | (?!{elided})'{_LETTER}+ )* (?:{elided})?{edge}
            | \.{{3}}
            | \S
            """
        )
        self._hyphen = regex.compile(f"(?<={_LETTER})-(?={_LETTER})")

    def __call__(self, line: str) -> list[str]:
        line = unicodedata.normalize("NFC", _ODD.sub(_plain, line))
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

    def read(self, line: str) -> list[Token]:
        """Each token's `written` is the pair of quotes that the line's translation takes."""
        quotes = "“”" if "“" in line or "”" in line else '""'
        return [Token(form, quotes, "") for form in self(line)]

    def placed(self, line: str) -> list[tuple[str, int, int]]:
        letters = [
            (letter, *own.span())
            for own in regex.finditer(r"\X", line)
            for letter in unicodedata.normalize("NFC", _ODD.sub(_plain, own[0]))
        ]
        text, found, end = "".join(letter for letter, _, _ in letters), [], 0
        for form in self(line):
            spelled = "-" if form == HYPHEN and self._split != "blanks" else form
            start = min(max(text.find(spelled, end), end), len(text) - 1)
            end = min(start + len(spelled), len(text))
            found.append((form, letters[start][1], letters[end - 1][2]))
        return found


def _recase(target: Tokeniser, source: Sequence[str], words: Sequence[Word]) -> list[str]:
    starts = set(_starts(source))
    names = {own.lower(): own for at, own in enumerate(source) if at not in starts and own[1:] and not own.islower()}
    cased = [
        source[at] if copied else known or names.get(form) or target.casing.get(form, form)
        for form, at, _, copied, known in words
    ]
    for start in _starts(cased):
        if not words[start].copied and cased[start].islower():
            cased[start] = cased[start].capitalize()
    return cased


def write_fixed(source: Tokeniser, target: Tokeniser, tokens: Sequence[Token], words: Sequence[Word]) -> list[Token]:
    cased = _recase(target, [form[:-1] if source.is_elided(form) else form for form, _, _ in tokens], words)
    split, clitics = target.settings.get("split"), {own.lower() for own in target.settings.get("clitics", ())}
    if split == "blanks":
        return [Token(word, word, " " * bool(place)) for place, word in enumerate(cased)]
    found, glued, inside = [], True, {'"': False, "'": False}
    for place, word in enumerate(cased):
        left = word in _CLOSERS or word == HYPHEN or word.lower() in clitics
        right = word in _OPENERS or word == HYPHEN
        if word in inside:
            unpaired = word not in cased[place + 1 :] and (word == "'" or place == len(cased) - 1)
            left = inside[word] or unpaired
            right = inside[word] = not left
            word = tokens[0].written[left] if word == '"' else word
        elif target.is_elided(word):
            right = True
        if split == "characters" and (_UNSPACED.match(word) or word[0] in "、。，！？：；「」『』（）"):
            left = right = True
        found.append(Token(word, "-" if word == HYPHEN else word, "" if glued or left else " "))
        glued = right
    return found
