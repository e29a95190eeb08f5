"""Finding the marks and symbols that a language uses as letters, such as Wixarika's + and Catalan's middle dot.

A tone or modifier letter is one if it mostly touches letters. Another mark is one if it often stands inside words whose
parts do not occur without it, so `and/or` does not make `/` a letter. An apostrophe is one if many words have it at an
edge, where no other pairs with it as a quote.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

import regex

from adika.text.marks import UNSPACED, Token, has_letter, is_word, opens

# These are never letters, or are looked at by themselves.
_CANDIDATE = regex.compile(r"""(?V1)[[\p{Po}\p{Pc}\p{Sk}\p{Sm}\p{So}]--["'.,…¿¡\p{Extended_Pictographic}]]""")
_SPACED = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--{UNSPACED}]").match
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
# A letter is in this many distinct words, and in this share of all words. One that is everywhere needs less proof.
_TYPES, _RARE, _COMMON = 3, 0.0005, 0.01
# Longer stretches are phrases, with the mark in place of a blank.
_LONGEST = 20


def _inside(chunk: str, mark: str, at_end: bool) -> int:
    """How many of the mark stand before a letter, or if `at_end` after one."""
    sides = ((chunk[at + 1 : at + 2], chunk[at - 1 : at] * at_end) for at, own in enumerate(chunk) if own == mark)
    return sum(any(map(_SPACED, own)) for own in sides)


def _is_letter(mark: str, words: Counter[str]) -> bool:
    category, total = unicodedata.category(mark), words.total()
    holders = {word: count for word, count in words.items() if mark in word}
    inside = {word: own * count for word, count in holders.items() if (own := _inside(word, mark, category[0] == "S"))}
    used, found = sum(inside.values()), sum(word.count(mark) * count for word, count in holders.items())
    if category == "Sk" and not mark.isascii():  # Unicode's own tone and modifier letters
        return 2 * used > found
    # A colon may be a letter and punctuation as well.
    if len(inside) < _TYPES or used < max(_RARE * total, (0.3 if category == "Po" else 0.6) * found):
        return False
    if sum(map(len, inside)) > _LONGEST * len(inside):
        return False
    # A mark that is no letter stands between words that also occur without it, as in and/or.
    free = {part for word in words if word not in inside for part in _LETTERS.findall(word)}
    bound = sum(count for word, count in inside.items() if not free.issuperset(_LETTERS.findall(word)))
    return 3 * bound > 2 * used or (category[0] == "S" and used > _COMMON * total)


def _chunks(tokens: Sequence[Token]) -> Iterator[str]:
    """What stands between blanks, with addresses, tags, abbreviations and numbers left out."""
    chunk = ""
    for form, _, gap in tokens:
        odd = (
            form[1:]
            and has_letter(form)
            and (any(map(str.isdigit, form)) or "." in form or form.isupper() or form[0] in "@#")
        )
        if gap or odd:
            yield chunk
            chunk = ""
        chunk += "" if odd else "-" if form[1:] and not has_letter(form) else form.lower()
    yield chunk


def _unpaired_apostrophes(tokens: Sequence[Token]) -> tuple[int, int]:
    """Those at the edge of a word, and those among them that no other pairs with as a quote."""
    edges = pairs = opened = 0
    for place, token in enumerate(tokens):
        if token.form == "'":
            ending = place > 0 and not token.gap and not opens(tokens[place - 1].form)
            starting = place + 1 < len(tokens) and not tokens[place + 1].gap and is_word(tokens[place + 1].form)
            edges += starting or (ending and is_word(tokens[place - 1].form))
            pairs, opened = pairs + (opened and ending), starting and not ending if starting or ending else opened
    return edges, edges - 2 * pairs


def find_letters(lines: Sequence[Sequence[Token]]) -> str:
    """The lines have been split with no such letters."""
    words = Counter(chunk for tokens in lines for chunk in _chunks(tokens) if chunk)
    letters = [mark for mark in sorted(set(_CANDIDATE.findall("".join(words)))) if _is_letter(mark, words)]
    edges, unpaired = map(sum, zip((0, 0), *map(_unpaired_apostrophes, lines), strict=True))
    total = words.total()
    apostrophe = edges > 10 and (edges > 5 * _COMMON * total or unpaired > max(0.3 * edges, _COMMON / 2 * total))
    return "".join(letters) + "'" * apostrophe
