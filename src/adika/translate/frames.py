"""A sentence in the frame of its near match (Koehn and Senellart 2010).

The match's translation is kept, but for the words that are linked to what differs. The sentence's own words take their
places, for the decoder to translate. Unlike the paper's, a frame is given up where it might keep a wrong word.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from adika.formats.corrections import Record
from adika.text.marks import BLANK, Token, closes, has_letter, is_word
from adika.text.numbers import figures
from adika.text.placeholders import is_positional
from adika.text.protected import STAND_IN, protected, tags_in
from adika.text.tokeniser import Tokeniser
from adika.translate.fuzzy import same_places
from adika.translate.units import Unit, extent, overrules

# A frame needs a match of this score. It must also have this share of each source's letters, since marks and short
# words agree by chance.
_SCORE, _LETTERS = 0.7, 0.6
# It must keep this many words, unless it loses only marks and numbers.
_WORDS = 3
_PAIRED = regex.compile(r"(?V1)[\p{Ps}\p{Pe}[\p{Quotation_Mark}--['‘’]]]")
_MOST_SENTENCES = 4


class Near(NamedTuple):
    score: float
    pair: Record
    slight: set[int]  # the places of its source's words that often have no translation of their own


class _Frame:
    """A place is that of a unit in the sentence, i that of a token in the match's source, and j in its target."""

    def __init__(self, units: Sequence[Unit], text: str, near: Near, tokenisers: Sequence[Tokeniser]) -> None:
        self._units, self._text, self._near, self._tokenisers = units, text, near, tokenisers
        self._source, self._target = ([*map(a.lower, b)] for a, b in zip(tokenisers, near.pair.tokens, strict=True))
        self._pair, self._located, self._links = near.pair, tokenisers[1].located(near.pair.target), near.pair.links
        words = [self._words(unit) for unit in units]
        same = iter(same_places([word for own in words for word in own], self._source))
        self._same = {place: [next(same) for _ in own] for place, own in enumerate(words)}
        self._same = {
            at: own for at, own in self._same.items() if -1 not in own and not overrules(units[at], near.pair.target)
        }
        # A word of the target goes with any that it translates, and so takes the others too.
        while True:
            self._kept = {i for own in self._same.values() for i in own}
            self._gone = {j for i, j in self._links if i not in self._kept}
            lost = {i for i, j in self._links if j in self._gone}
            if lost.isdisjoint(self._kept):
                break
            self._same = {place: own for place, own in self._same.items() if lost.isdisjoint(own)}
        self._gone |= set(self._loose())

    def _text_of(self, unit: Unit) -> str:
        return self._text[slice(*extent([unit]))]

    def _words(self, unit: Unit) -> list[str]:
        tokeniser = self._tokenisers[0]
        return tokeniser.fold(self._text_of(unit)) if unit.origin else [tokeniser.lower(unit.token.form)]

    def _loose(self) -> Iterator[int]:
        """The unlinked words that go too: copies of what differs, and those between others that go."""
        differing = {word for i, word in enumerate(self._source) if i not in self._kept and is_word(word)}
        differing -= {self._source[i] for i in self._kept}
        linked = {j for _, j in self._links}
        for free, group in groupby(range(len(self._target)), lambda j: j not in linked):
            run = list(group) if free else []
            if run and {run[0] - 1, run[-1] + 1} <= self._gone:
                yield from run
            yield from (j for j in run if self._target[j] in differing)

    def _gaps(self) -> Iterator[tuple[float, list[int]]]:
        """Each run of places that is to be translated, after where it goes among the target's tokens."""
        for same, group in groupby(range(len(self._units)), self._same.__contains__):
            if not same:
                run = list(group)
                first = self._same[run[0] - 1][-1] + 1 if run[0] else 0
                last = self._same[run[-1] + 1][0] if run[-1] + 1 < len(self._units) else len(self._source)
                yield self._slot(first, last), run

    def _slot(self, first: int, last: int) -> float:
        """For what stands in place of the source's tokens from `first` up to `last`."""
        if own := {j for i, j in self._links if first <= i < last}:
            runs = [list(run) for gone, run in groupby(range(len(self._target)), self._gone.__contains__) if gone]
            run = max(runs, key=lambda run: sum(len(self._target[j]) for j in own.intersection(run)))
            return min(own.intersection(run))
        if not first or last == len(self._source):
            return len(self._target) if first else -1
        # Where it crosses the fewest links of its neighbours.
        pull = [(j, (1 if i < first else -1) / (1 + abs(i - first + 0.5)) ** 2) for i, j in self._links]
        return max(range(len(self._target) + 1), key=lambda at: sum(own for j, own in pull if j < at)) - 0.5

    def _order(self) -> list[int | list[int]]:
        """The target's tokens that stay, with the gaps among them. A mark that would follow another goes."""
        kept: list[tuple[float, int | list[int]]] = [(j, j) for j in range(len(self._target)) if j not in self._gone]
        order: list[int | list[int]] = []

        def pause(item: int | list[int], end: int) -> bool:
            form = self._target[item] if isinstance(item, int) else self._units[item[end]].token.form
            return bool(closes(form)) and not _PAIRED.match(form)

        for _, item in sorted([*kept, *self._gaps()], key=lambda own: own[0]):
            joins = not (isinstance(item, int) and (order[-1:] == [item - 1] or item == 0 == len(order)))
            if joins and pause(item, 0) and (not order or pause(order[-1], -1)):
                if order and isinstance(order[-1], int):
                    order.pop()
                elif isinstance(item, int):
                    continue
            order.append(item)
        return order

    def _part(self, run: Sequence[int], sources: Sequence[int], opens: bool) -> Unit:
        """For some of the target's tokens in a row, and the source's tokens behind them."""
        (first, last), tokeniser = (run[0], run[-1]), self._tokenisers[1]
        spans = [(start, end) for _, start, end in self._located[first : last + 1] if start < end]
        text, forms = self._pair.target[spans[0][0] : spans[-1][1]], self._pair.tokens[1][first : last + 1]
        word = self._target[first]
        if not (first or opens or word in tokeniser.casing) and forms[0] == tokeniser.capitalise(word):
            text = tokeniser.lower(text[0]) + text[1:]
        words = {i: span for at, own in self._same.items() for i, span in zip(own, self._units[at].words, strict=False)}
        sources = [i for i in sources if i in words]
        links = [(sources.index(i), j - first) for i, j in self._links if first <= j <= last and i in sources]
        record = Record("", text, ([self._source[i] for i in sources], forms), links)
        # Only the match shows which way a quote at an end faces.
        before = self._located[first][0].gap if first and not is_word(forms[0]) else None
        faces = last + 1 < len(self._target) and not is_word(forms[-1]) and not closes(forms[-1])
        gaps = before, self._located[last + 1][0].gap if faces else None
        token = Token(STAND_IN, STAND_IN, " ")
        return Unit(token, [words[i] for i in sources], "memory", [text], "", record, gaps, self._near.score, True)

    def units(self) -> list[Unit]:
        """In the order of the translation. A source word that stays unlinked goes with the one before it."""
        order, runs = list[int | list[int]](), list[list[int]]()
        for item in self._order():
            if isinstance(item, list):
                order.append(item)
            elif order and isinstance(order[-1], int) and runs[-1][-1] == item - 1:
                runs[-1].append(item)
            elif self._target[item] != BLANK:
                order.append(len(runs))
                runs.append([item])
        number = {j: at for at, run in enumerate(runs) for j in run}
        homes, home = {i: number[j] for i, j in reversed(self._links) if j in number}, 0
        sources: list[list[int]] = [[] for _ in runs]
        for i in sorted(self._kept) if runs else ():
            sources[home := homes.get(i, home)].append(i)
        found: list[Unit] = []
        for item in order:
            if isinstance(item, int):
                found.append(self._part(runs[item], sources[item], not found))
            else:
                found += [self._units[place] for place in item]
        return found

    def _says_more(self) -> bool:
        """Whether what stays may translate what differs. A word with no link may have any word for its translation."""
        differing = {i for i, word in enumerate(self._source) if i not in self._kept and is_word(word)}
        if differing.difference(self._near.slight, (i for i, _ in self._links)):
            return True
        loose = set(range(len(self._target))).difference(self._gone, (j for _, j in self._links))
        words = (self._source[i] for i in differing), (self._target[j] for j in loose if differing)
        return any(set(own.negation).intersection(side) for own, side in zip(self._tokenisers, words, strict=True))

    def _may_be_idiom(self) -> bool:
        """Whether the match is short and loses a word, without which its translation may not hold."""
        lost = (word for i, word in enumerate(self._source) if i not in self._kept)
        return sum(is_word(self._source[i]) for i in self._kept) < _WORDS and any(map(has_letter, lost))

    def is_safe(self, units: Sequence[Unit]) -> bool:
        """Whether it is near enough, and keeps what a translation must: numbers, spans, terms and pairs of marks."""
        new, same = [own for own in units if not own.pair], [self._units[place] for place in self._same]
        kept, given = " ".join(own.forms[0] for own in units if own.pair), " ".join(map(self._text_of, same))
        marks = [kept, *(own.token.form for own in new)], map(self._text_of, self._units)
        odd, was_odd = (len(_PAIRED.findall(" ".join(own))) % 2 for own in marks)
        return (
            bool(kept)
            and not self._may_be_idiom()
            and _letters([given]) >= _LETTERS * max(_letters(self._source), _letters(map(self._text_of, self._units)))
            and not self._says_more()
            and _values(kept) == _values(given)
            and odd <= was_odd
            and not any(is_positional(own.own) for own in new)
            and not any(overrules(own, kept) for own in same)
        )


def _letters(texts: Iterable[str]) -> int:
    return sum(map(str.isalnum, "".join(texts)))


def _values(text: str) -> Counter[str]:
    digits = ("".join(str(int(digit)) for digit in own if digit.isdecimal()) for own in figures(text))
    return Counter([*digits, *(own[0] for own in protected(text))])


def _framed(units: Sequence[Unit], text: str, near: Near, tokenisers: Sequence[Tokeniser]) -> list[Unit] | None:
    """One sentence's units in the order of their translation, with one for each part that the match gives."""
    loud = text[slice(*extent(units))].isupper(), near.pair.source.isupper()
    if near.score < _SCORE - 1e-9 or loud[0] != loud[1] or any(tags_in(own) for own in near.pair[:2]):
        return None
    frame = _Frame(units, text, near, tokenisers)
    return found if frame.is_safe(found := frame.units()) else None


def in_frames(
    sentences: list[list[Unit]], text: str, nearest: Callable[[str], Near | None], tokenisers: Sequence[Tokeniser]
) -> tuple[list[list[Unit]], list[tuple[int, int, Near]]]:
    """A passage's sentences, each in any frame that it has, and all near matches, after where they are in the text.

    The memory may have a few sentences as one line, such as a verse, so a short passage is also looked up whole.
    """

    def near(units: Sequence[Unit]) -> Near | None:
        return None if any(own.pair for own in units) else nearest(text[slice(*extent(units))])

    found, whole = [(own, near(own)) for own in sentences], [unit for own in sentences for unit in own]
    if 1 < len(sentences) <= _MOST_SENTENCES and (match := near(whole)):
        apart = sum(len(units) * own.score for units, own in found if own)
        found = (
            [(whole, match)] if len(whole) * match.score > apart and _framed(whole, text, match, tokenisers) else found
        )
    framed = [(own and _framed(units, text, own, tokenisers)) or units for units, own in found]
    return framed, [(*extent(units), own) for units, own in found if own]
