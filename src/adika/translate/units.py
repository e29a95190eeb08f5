"""A passage as the decoder sees it: tokens, with one in place of each term, protected span and known sentence."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from adika.formats.corrections import Record
from adika.formats.document import OBJECT
from adika.text.marks import Token, is_unspaced, is_word, normalise
from adika.text.protected import STAND_IN, Tag, protected, tags_in
from adika.text.sentences import split_sentences
from adika.text.tokeniser import Tokeniser
from adika.translate.terms import Terms

# A known pair is looked for in runs of up to this many sentences, and in the whole passage.
_MOST_SENTENCES = 8


class Unit(NamedTuple):
    token: Token
    words: Sequence[tuple[int, int]]  # where the words that it stands for are in the text; a BLANK has none
    origin: str = ""  # what prescribes its translation, if anything does: "term", "copied", "corrected" or "memory"
    forms: Sequence[str] = ()  # the translations that it may have
    own: str = ""  # the form that is its own text, and so keeps its case
    pair: Record | None = None  # that gives its translation, if it is a known sentence or a part of a near match
    gaps: tuple[str | None, str | None] = (None, None)  # before and after its translation, where they are known
    trust: float = 1  # the score of the match that it is a part of
    framing: bool = False  # it is such a part


Finder = Callable[[str], Record | None]


def extent(sentence: Sequence[Unit]) -> tuple[int, int]:
    """Where it is in the text."""
    words = [word for unit in sentence for word in unit.words]
    return (min(words)[0], max(words)[1]) if words else (0, 0)


def _plain_units(tokeniser: Tokeniser, text: str, start: int = 0) -> list[Unit]:
    return [Unit(token, [(start + a, start + b)] if a < b else []) for token, a, b in tokeniser.located(text)]


def _cut(units: Iterable[Unit], cuts: Sequence[int], text: str, tokeniser: Tokeniser) -> Iterator[Unit]:
    """With each token cut where a term starts or ends inside it."""
    for unit in units:
        start, end = unit.words[0] if unit.words else (0, 0)
        if inside := cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]:
            bounds = pairwise([start, *inside, end])
            first, *rest = (own for a, b in bounds for own in _plain_units(tokeniser, text[a:b], a))
            yield from (first._replace(token=first.token._replace(gap=unit.token.gap)), *rest)
        else:
            yield unit


def _joined(units: Sequence[Unit], origin: str, forms: Sequence[str], own: str = "") -> Unit:
    """The longest word stands for the rest, in the features that look at the source."""
    token = max((unit.token for unit in units), key=lambda token: len(token.form))._replace(gap=units[0].token.gap)
    token = token._replace(form=STAND_IN) if origin == "copied" else token
    return Unit(token, [word for unit in units for word in unit.words], origin, list(dict.fromkeys(forms)), own)


def _merged(units: list[Unit], text: str, found: Iterable[tuple[int, int, Sequence[str]]], origin: str) -> list[Unit]:
    """With one unit for the tokens that each (start, end, forms) touches, unless one of them is prescribed."""
    starts = list(accumulate((unit.words[0][0] if unit.words else 0 for unit in units), max))
    merged, done = [], 0
    for start, end, forms in found:
        # A BLANK has the start of the token before it, and so is never first or last.
        first, last = (bisect_left(starts, starts[max(bisect_right(starts, at) - 1, 0)]) for at in (start, end - 1))
        first, last = max(first, done), last + 1
        if first < last and not any(unit.origin for unit in units[first:last]):
            own = text[starts[first] : units[last - 1].words[-1][1]]
            own = " ".join(unicodedata.normalize("NFC", own).split()) if forms else own
            merged += [*units[done:first], _joined(units[first:last], origin, [f or own for f in forms or [""]], own)]
            done = last
    return merged + units[done:]


def _without(units: Iterable[Unit], tags: Sequence[Tag]) -> Iterator[Unit]:
    """A tag parts two words, and leaves its blank to the token after it."""
    inside, before, gap = {at for tag in tags for at in range(tag.start, tag.end)}, "", None
    for unit in units:
        form = unit.token.form
        if unit.words and unit.words[0][0] in inside:
            gap = gap or unit.token.gap
            continue
        if gap is not None:
            parted = is_word(before or ".") and is_word(form) and not is_unspaced(form)
            unit = unit._replace(token=unit.token._replace(gap=(gap or unit.token.gap or " " * parted) * bool(before)))
        before, gap = form, None
        yield unit


def overrules(unit: Unit, translation: str) -> bool:
    """Whether a stored translation must not stand for this unit: a known pair, markup, or a term that it lacks."""
    if unit.origin == "term":
        return not any(normalise(form).casefold() in normalise(translation).casefold() for form in unit.forms)
    return bool(unit.pair) or OBJECT in unit.own


def _with_pairs(
    sentences: list[list[Unit]], text: str, tags: list[Tag], known: Finder, origin: str
) -> tuple[list[list[Unit]], list[Tag]]:
    """The longest known runs of sentences, from the left, become one unit each. They bring their own tags."""
    found, first, taken, extents = [], 0, set[int](), list(map(extent, sentences))
    before, after = {own.end: own.start for own in tags}, {own.start: own.end for own in tags}
    while first < len(sentences):
        lasts = range(min(first + _MOST_SENTENCES, len(sentences)), first, -1)
        for last in lasts if first else [len(sentences), *lasts]:
            start, end = extents[first][0], extents[last - 1][1]
            wide = [start, end]
            for side, touching in enumerate((before, after)):
                while wide[side] in touching:
                    wide[side] = touching[wide[side]]
            start, end = wide if wide != [start, end] and known(text[slice(*wide)]) else (start, end)
            pair = known(text[start:end])
            units = [own for each in sentences[first:last] for own in each] if pair else []
            if pair and (origin == "corrected" or not any(overrules(own, pair.target) for own in units)):
                taken.update(range(start, end))
                unit = _joined(units, origin, [pair.target])
                words = [(a, b) for a, b in unit.words if text[a:b] != OBJECT]
                found.append([unit._replace(words=words, pair=pair)])
                break
        else:
            found.append(sentences[first])
        first = last
    return found, [own for own in tags if own.start not in taken]


def units_of(
    text: str, tokeniser: Tokeniser, terms: Terms | None, corrected: Finder | None, recalled: Finder | None = None
) -> tuple[list[list[Unit]], list[Tag]]:
    """By sentence, and the tags that were taken out."""
    units = _plain_units(tokeniser, text)
    if tags := tags_in(text):
        units = list(_without(_cut(units, sorted({at for own in tags for at in own[:2]}), text, tokeniser), tags))
    found = list(terms.find(text, ((own.token.form, *own.words[0]) for own in units if own.words))) if terms else []
    if found:
        units = list(_cut(units, sorted({at for own in found for at in own[:2]}), text, tokeniser))
    inside = {at for tag in tags for at in range(tag.start, tag.end)}
    if spans := [(*own.span(), ()) for own in protected(text) if own.start() not in inside]:
        units = _merged(units, text, spans, "copied")
    units = _merged(units, text, found, "term") if found else units
    # A term starts a sentence as its own first word does.
    firsts = ((text[slice(*own)] for own in unit.words if unit.origin == "term") for unit in units)
    forms = [next(filter(is_word, own), unit.token.form) for unit, own in zip(units, firsts, strict=True)]
    bounds = pairwise(accumulate(map(len, split_sentences(forms)), initial=0))
    sentences = [units[a:b] for a, b in bounds]
    for origin, finder in (("corrected", corrected), ("memory", recalled)):
        sentences, tags = _with_pairs(sentences, text, tags, finder, origin) if finder else (sentences, tags)
    return sentences, tags
