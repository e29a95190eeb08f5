"""What Unicode says of characters, and the three tokens that raw text cannot give."""

import unicodedata
from typing import NamedTuple

import regex

HYPHEN = "@-@"  # a hyphen that touched the words on both sides
BLANK = "@_@"  # a blank in a script that puts none between words
GAP = "@?@"  # a place where the text has lost a word
INNER = "␣"  # a blank inside a token, as in 70 000

ZERO_WIDTH, NO_BREAK = "\u200b", ("\xa0", "\u202f")
# Armenian's marks inside a word, Hebrew's geresh and gershayim, and zero-width joiners are letters too.
LETTER = r"[\p{L}\p{M}\p{N}\u200c\u200d\u055a-\u055c\u055e\u05f3\u05f4]"
# The letters of scripts that put no blanks between words. Tibetan's tsheg ends a syllable, and is part of it.
UNSPACED = r"[[\p{lb=SA}\p{lb=ID}\p{lb=CJ}\p{Han}\p{Hiragana}\p{Katakana}\p{Tibetan}]&&[\p{L}\p{M}\u0f0b\u0f0c]]"

# Models see one shape of each of these. A dash differs from a hyphen until the line is split.
_SHAPES = {"'": "’‘‚´`′", '"': "“”„«»″", "-": "‐‑", "–": "—―"}
_PLAIN = {shape: plain for plain, shapes in _SHAPES.items() for shape in shapes}
_SHAPED = regex.compile(f"[{''.join(_PLAIN)}]")
_INVISIBLE = regex.compile(r"(?V1)[\p{Bidi_Control}\xad\u2060\ufeff[\p{Cc}--\s]]")
_NOT_ALPHABETIC = regex.compile(r"[\d'.@/:#<]")

is_unspaced = regex.compile(f"(?V1){UNSPACED}").match
has_letter = regex.compile(r"[\p{L}\p{M}\p{N}]").search
ends_sentence = regex.compile(r"\p{Sentence_Terminal}").match
closes = regex.compile(r"[\p{Pe}\p{Pf}\p{Terminal_Punctuation}%‰]").match
# Unicode gives the inverted marks no category of their own.
opens = regex.compile(r"[\p{Ps}\p{Pi}¿¡]").match


class Token(NamedTuple):
    form: str  # as prepared text has it
    written: str
    gap: str  # before it: nothing, or one blank of its kind


def visible(line: str) -> str:
    return unicodedata.normalize("NFC", line if line.isprintable() else _INVISIBLE.sub("", line))


def plain(text: str) -> str:
    """The same number of characters, with one shape for each mark."""
    return _SHAPED.sub(lambda match: _PLAIN[match[0]], text)


def normalise(line: str) -> str:
    """A line with the marks that tokens have."""
    return plain(visible(line)).replace("–", "-").replace("…", "...").replace(ZERO_WIDTH, " ")


def spread(line: str) -> str:
    """With blanks round each letter of a script that has none."""
    return line if line.isascii() else regex.sub(rf"(?V1){UNSPACED}\p{{M}}*", r" \g<0> ", line)


def is_word(token: str) -> bool:
    return (token.isascii() and token.isalpha()) or bool(has_letter(token))


def is_alphabetic(token: str) -> bool:
    """A word that is no number, address or contraction. Unlike `str.isalpha`, this allows vowel signs and tones."""
    return token.isalpha() or (any(map(str.isalpha, token)) and not _NOT_ALPHABETIC.search(token))


def readable(tokens: str) -> str:
    """A line of prepared text, with its hyphens and blanks as such."""
    return tokens.replace(f" {HYPHEN} ", "-").replace(f" {BLANK} ", "  ").replace(INNER, " ")


def bare(word: str) -> str:
    """Without the accents, tone marks and dots that writers often leave out. A script's own vowel signs stay."""
    return (
        word
        if word.isascii()
        else regex.sub(r"\p{Block=Combining_Diacritical_Marks}", "", unicodedata.normalize("NFD", word)) or word
    )
