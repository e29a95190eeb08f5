"""The words and links of a translation whose text is settled, by which marks are carried into it."""

import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from adika.formats.document import OBJECT
from adika.phrases.spotting import Link
from adika.text.marks import is_unspaced
from adika.text.tokeniser import Tokeniser
from adika.translate.details import Draft
from adika.translate.postedit import inherited_links
from adika.translate.rendering import Rendered, Written
from adika.translate.things import Signed
from adika.translate.translator import Translator


class Settled(NamedTuple):
    """A sentence that starts at `start` of its passage, and its translation, which may have been made from a draft."""

    start: int
    signed: Signed
    text: str
    draft: Draft | None


class _Word(NamedTuple):
    form: str
    start: int
    end: int


def _words(tokeniser: Tokeniser, text: str) -> list[_Word]:
    """Its tokens, with each thing as one, and so long that there are only blanks between them."""
    forms = {start: form for form, start, _ in tokeniser.placed(text)}
    things = (own for at, letter in enumerate(text) if letter == OBJECT for own in (at, at + 1))
    cuts = sorted({at for at in (0, *forms, *things) if text[at : at + 1].strip()} | {len(text)})
    return [_Word(forms.get(a, text[a]), a, a + len(text[a:b].rstrip())) for a, b in pairwise(cuts)]


def gap_between(before: str, after: str, own: str) -> str:
    """For two translated sentences, whose sources had their `own` between them."""
    if not (before and after) or unicodedata.east_asian_width(before[-1]) in "WF":
        return ""
    return own or " " * (not is_unspaced(after))


def _diagonal(sources: int, targets: int) -> list[Link]:
    by_source = {(i, i * targets // sources) for i in range(sources)}
    return sorted(by_source | {(j * sources // targets, j) for j in range(targets)})


class Retracer:
    def __init__(self, translator: Translator) -> None:
        self._translator = translator

    def _links(self, source: Sequence[_Word], target: Sequence[_Word], draft: Draft | None) -> list[Link]:
        """Those of the draft, unless little of it is left."""
        tokens = [[word.form for word in side] for side in (source, target)]
        if draft:
            starts = [word.start for word in source]
            places = [max(bisect_right(starts, start) - 1, 0) for start, _ in draft.source_offsets]
            if links := inherited_links(tokens, [(own.text, [places[at] for at in own.links]) for own in draft.words]):
                return links
        return self._translator.linker.links([self._translator.memory.lowered(tokens)])[0]

    def rendered(self, passage: str, sentences: Sequence[Settled], held: Sequence[int] = ()) -> Rendered:
        """Its text is exactly the sentences'. In one that has any of the `held` offsets, no links cross."""
        spans, words, bounds = list[tuple[int, int]](), list[Written](), [(0, 0)]
        for start, signed, text, draft in sentences:
            plain, first = signed.unsigned(text), len(spans)
            source = _words(self._translator.tokenisers[0], signed.unsigned(signed.source))
            target, behind = _words(self._translator.tokenisers[1], plain), dict[int, list[int]]()
            in_order = any(start <= own <= start + len(signed.source) for own in held)
            if target:
                for i, j in _diagonal(len(source), len(target)) if in_order else self._links(source, target, draft):
                    behind.setdefault(j, []).append(first + i)
            things = {signed.source[word.start]: first + i for i, word in enumerate(source)}
            things = {sign: things[sign] for sign in signed.signs}
            gap = gap_between(words[-1].text, text, passage[spans[-1][1] : start]) if words else ""
            for j, (_, a, b) in enumerate(target):
                gap, links = text[target[j - 1].end : a] if j else gap, behind.get(j, [])
                if (thing := things.pop(text[a], None)) is not None:
                    words.append(
                        Written(gap, plain[a] + text[a + 1 : b], "copied", [thing], range(thing, thing + 1), None)
                    )
                else:
                    phrase = range(min(links), max(links) + 1) if links else range(0)
                    words.append(Written(gap, text[a:b], "corrected", links, phrase, None))
            spans += [(start + word.start, start + word.end) for word in source]
            bounds.append((len(spans), len(words)))
        return Rendered(spans, words, bounds, None)
