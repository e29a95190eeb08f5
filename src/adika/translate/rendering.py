"""From a passage's text to the decoder's sentences, and from their translations back to text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from adika.decode.features.feature import FIRST_WORD
from adika.decode.features.recaser import Recaser, Uncased
from adika.decode.options import COPIED, CORRECTED, DECIPHERED, FIRST_TABLE, Sentence
from adika.decode.translation import Translation
from adika.formats.document import Codes
from adika.phrases.extract import LONGEST
from adika.text.casing import in_capitals, own_capitals
from adika.text.marks import BLANK, Token, is_alphabetic, is_unspaced, is_word
from adika.text.protected import STAND_IN
from adika.text.sentences import sentence_starts
from adika.text.style import pairs_in, roles_in
from adika.text.tokeniser import Tokeniser
from adika.text.writer import Word, write
from adika.translate.frames import Near, in_frames
from adika.translate.terms import Terms
from adika.translate.units import Finder, Unit, extent, units_of

_ORIGINS = {COPIED: "copied", FIRST_TABLE: "seen", DECIPHERED: "induced", CORRECTED: "corrected"}


class Written(NamedTuple):
    """A word or mark of a translation. Source words are counted from the start of the passage."""

    gap: str
    text: str
    origin: str
    links: Sequence[int]
    phrase: range  # the source words that were translated together with its own
    place: int | None  # among the decoder's words, unless it was prescribed
    trust: float = 1  # then, as in Unit


class Rendered(NamedTuple):
    source: list[tuple[int, int]]  # where each source word is in the text
    words: list[Written]
    bounds: list[tuple[int, int]]  # each sentence's first source word and first word, and the ends
    codes: Codes | None  # if all of it is one correction, which was made with markup
    edges: tuple[str, str] = ("", "")  # the blanks before the passage and after it
    dropped: Sequence[int] = ()  # the source words that nothing translates

    @property
    def text(self) -> str:
        return "".join(word.gap + word.text for word in self.words).join(self.edges)


def _in_order(own: Rendered) -> Rendered:
    """With the source's words in the order of the text. A frame has them in that of the translation."""
    if (source := sorted(own.source)) == own.source:
        return own
    places = np.argsort(np.lexsort(np.array(own.source).T[::-1])).tolist()

    def moved(word: Written) -> Written:
        phrase = [places[at] for at in word.phrase]
        span = range(min(phrase, default=0), max(phrase, default=-1) + 1)
        return word._replace(links=sorted(places[at] for at in word.links), phrase=span)

    return own._replace(
        source=source, words=list(map(moved, own.words)), dropped=sorted(places[at] for at in own.dropped)
    )


class Prepared:
    """One passage. Its `sentences` are what the decoder is given."""

    def __init__(
        self,
        text: str,
        tokenisers: Sequence[Tokeniser],
        terms: Terms | None = None,
        corrected: Finder | None = None,
        recalled: Finder | None = None,
        nearest: Callable[[str], Near | None] | None = None,
    ) -> None:
        self._source, self._target = tokenisers
        sentences, self.tags = units_of(text, self._source, terms, corrected, recalled)
        sentences, self.matches = in_frames(sentences, text, nearest, tokenisers) if nearest else (sentences, [])
        self._take(text, sentences)
        self.sentences: list[Sentence] = [
            own._replace(wording=partial(self._worded, at)) for at, own in enumerate(self.sentences)
        ]

    def _take(self, text: str, sentences: list[list[Unit]]) -> None:
        self.text, self.units = text, sentences
        self._units = [unit for sentence in sentences for unit in sentence]
        self._starts = list(accumulate(map(len, sentences), initial=0))
        self._firsts = list(accumulate((len(unit.words) for unit in self._units), initial=0))
        self._forms = [{self._decoded(unit, form): form for form in reversed(unit.forms)} for unit in self._units]
        tokens = [unit.token.form for unit in self._units]
        words, capitals = list(map(self._source.modelled, tokens)), own_capitals(tokens, self._source)
        forms = [tuple(reversed(own)) for own in self._forms]
        self._whole = Sentence(words, capitals, forms)
        roles, capitalised = roles_in([unit.token for unit in self._units]), [own != own.lower() for own in tokens]
        self.sentences = [
            Sentence(words[a:b], capitals[a:b], forms[a:b], capitalised[a:b], list(pairs_in(tokens[a:b], roles[a:b])))
            for a, b in pairwise(self._starts)
        ]

    def _worded(
        self, number: int, translations: Sequence[Translation], recaser: Recaser | None
    ) -> tuple[str, list[str]]:
        """One sentence and these translations of it, written as if it were the whole passage."""
        alone = copy(self)
        alone._take(self.text[slice(*extent(self.units[number]))], [self.units[number]])
        return alone.text, [own.text for own in self.render([(alone, [own]) for own in translations], recaser, {})]

    def _decoded(self, unit: Unit, form: str) -> tuple[str, ...]:
        """What the decoder is given of a prescribed form. Its neighbours can see only its two ends."""
        words = [] if unit.origin == "copied" else list(map(self._target.modelled, self._target(form)))
        words = words or [STAND_IN]
        return tuple(words if len(words) <= LONGEST else words[: LONGEST // 2] + words[-LONGEST // 2 :])

    def _joined(self, translations: Sequence[Translation]) -> Translation:
        words, origins = [word for own in translations for word in own.words], []
        for shift, own in zip(self._starts, translations, strict=False):
            for start, end, kind, link in own.origins:
                kind = FIRST_TABLE if self._units[start + shift].origin else kind
                origins.append([start + shift, end + shift, kind, link + shift * (link >= 0)])
        return Translation(words, origins, np.empty(0), 0, [links for own in translations for links in own.links])

    def _dropped(self, whole: Translation) -> list[int]:
        phrases = {(start, end): links for (start, end, *_), links in zip(whole.origins, whole.links, strict=False)}
        alone = (
            at for (a, b), links in phrases.items() for at in range(a, b) if links and not links >> at - a & FIRST_WORD
        )
        return sorted(self._firsts[at] for at in alone if is_word(self._units[at].token.form))

    def _prescribed(self, number: int, form: str, gap: str) -> Iterator[Written]:
        unit, source = self._units[number], range(*self._firsts[number : number + 2])
        places = [] if unit.origin == "copied" else [own[1:] for own in self._target.placed(form)]
        ends = [*(end for _, end in places[:-1]), len(form)]
        starts = [0, *(max(start, end) for (start, _), end in zip(places[1:], ends, strict=False))]
        links: list[Sequence[int]] = [source] * len(ends)
        if unit.pair:
            # Its links count tokens that are no words, and lack those that stand for markup.
            sides = ([at for at, token in enumerate(own) if token != BLANK] for own in unit.pair.tokens)
            ours, theirs = ({at: place for place, at in enumerate(own)} for own in sides)
            found: list[list[int]] = [[] for _ in ends]
            for i, j in unit.pair.links:
                if ours.get(i, len(source)) < len(source) and theirs.get(j, len(ends)) < len(ends):
                    found[theirs[j]].append(source[ours[i]])
            links = list(found)
        for before, start, end, own in zip([0, *ends], starts, ends, links, strict=False):
            yield Written(
                form[before:start] if start else gap, form[start:end], unit.origin, own, source, None, unit.trust
            )

    def _form(self, number: int, words: Sequence[str], first: Token, opens: bool) -> str:
        """A term or a part of a match takes a capital where it opens a sentence, if other words would."""
        unit, form = self._units[number], self._forms[number][tuple(words)]
        own = (unit.framing or unit.origin == "term") and form != unit.own and form.split(" ")[0].islower()
        return self._target.capitalise(form) if own and opens and not first.written.islower() else form

    def _touches(self, before: Written, number: int, link: int) -> bool:
        """Whether a word and a placeholder, which had no blank between them, are side by side again."""
        pair = self._units[number - 1 : number + 1]
        if (
            link != number
            or not number
            or any(own.pair for own in pair)
            or self._firsts[number] - 1 not in before.links
        ):
            return False
        spaced = all(is_word(unit.token.form) and not is_unspaced(unit.token.form) for unit in pair)
        return spaced and pair[0].words[-1][1] == pair[1].words[0][0] and "copied" in (pair[0].origin, pair[1].origin)

    def _uncased(self, whole: Translation) -> Uncased:
        source = [unit.token.form for unit in self._units], self._whole.words, self._whole.capitals
        return Uncased(*source, whole.words, [link for *_, link in whole.origins], self._target.capitalise)

    def _actual(self, word: str, start: int, end: int) -> str:
        """For a number's class, the number. A mark in a term is spaced as a word is, so .NET keeps its blank."""
        if self._units[start].origin:
            return STAND_IN if self._units[start].origin == "term" and not is_word(word) else word
        twin = next((at for at in range(start, end) if self._whole.words[at] == word), None)
        return word if twin is None else self._source.lower(self._units[twin].token.form)

    def _written(self, whole: Translation, chosen: Sequence[str], cased: Mapping[int, str]) -> list[Token]:
        """A token for each word, with its case, shapes and gap. `cased` has the forms that are known already."""
        tokens, words = [unit.token for unit in self._units], []
        for place, (form, (start, end, kind, _), own) in enumerate(
            zip(whole.words, whole.origins, chosen, strict=True)
        ):
            actual = self._actual(form, start, end)
            words.append(Word(actual, start, end, kind == COPIED, cased.get(place, own) if actual == form else actual))
        written, loud = write(self._source, self._target, tokens, words), self._loud()
        for place, (start, end, _, link) in enumerate(whole.origins):
            if (loud[link] if link >= 0 else all(loud[start:end])) and is_alphabetic(
                words[place].form.replace("'", "")
            ):
                written[place] = written[place]._replace(written=self._target.upper(written[place].written))
        return written

    def _loud(self) -> list[bool]:
        return [flag for own in self.units for flag in in_capitals([unit.token.form for unit in own], self._source)]

    @staticmethod
    def render(
        passages: Sequence[tuple["Prepared", Sequence[Translation]]], recaser: Recaser | None, casing: Mapping[str, str]
    ) -> Iterator[Rendered]:
        """Each from a translation of each of its sentences. `casing` has the forms of words from corrections."""
        wholes = [own._joined(translations) for own, translations in passages]
        lines = [own._uncased(whole) for (own, _), whole in zip(passages, wholes, strict=True)]
        chosen = recaser.cased(lines) if recaser else ([""] * len(own.words) for own in lines)
        for (own, translations), whole, forms in zip(passages, wholes, chosen, strict=True):
            yield own._rendered(translations, whole, forms, casing)

    def _rendered(
        self, translations: Sequence[Translation], whole: Translation, forms: Sequence[str], casing: Mapping[str, str]
    ) -> Rendered:
        units, firsts = self._units, self._firsts
        cased = {
            place: word if units[start].origin else casing[word]
            for place, (word, (start, _, kind, _)) in enumerate(zip(whole.words, whole.origins, strict=True))
            if units[start].origin or (kind == CORRECTED and word in casing)
        }
        tokens = self._written(whole, forms, cased)
        openers, words, reached = set(sentence_starts(whole.words)), list[Written](), [0] * (len(tokens) + 1)
        for (start, end, kind), group in groupby(range(len(tokens)), lambda place: whole.origins[place][:3]):
            places, phrase = list(group), range(firsts[start], firsts[end])
            for place in places[:1] if units[start].origin else places:
                link, (form, text, gap) = whole.origins[place][3], tokens[place]
                gap = "" if words and self._touches(words[-1], start, link) else gap
                if words and place == places[0]:
                    known = units[start].gaps[0], units[whole.origins[place - 1][0]].gaps[1], gap
                    gap = next(own for own in known if own is not None)
                if units[start].origin:
                    chosen = self._form(start, [whole.words[at] for at in places], tokens[place], place in openers)
                    words += self._prescribed(start, chosen, gap)
                elif form != BLANK or text:
                    links = range(firsts[link], firsts[link + 1]) if link >= 0 else ()
                    words.append(Written(gap, text, _ORIGINS[kind], links, phrase, place))
            reached[places[-1] + 1] = len(words)
        ends = accumulate((len(own.words) for own in translations), initial=0)
        bounds = [(firsts[start], reached[end]) for start, end in zip(self._starts, ends, strict=True)]
        codes = units[0].pair.codes if len(units) == 1 and units[0].pair else None
        lead = self.text[: len(self.text) - len(self.text.lstrip())]
        edges = lead, self.text[max(len(self.text.rstrip()), len(lead)) :]
        source = [word for unit in units for word in unit.words]
        return _in_order(Rendered(source, words, bounds, codes, edges, self._dropped(whole)))
