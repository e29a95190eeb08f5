"""A lexicon as a dictionary: headwords, each with its other forms, its likely senses and the evidence for them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from adika.apps.wordbook import Shown, Wordbook, with_corrections
from adika.formats.lexicon import read_lexicon
from adika.formats.lift import Headword, Sense
from adika.lexicon.paradigms import paradigms
from adika.phrases.spotting import spot
from adika.store.folder import Folder
from adika.support.files import read_lines
from adika.support.progress import progress
from adika.text.marks import bare, is_alphabetic, readable
from adika.text.protected import STAND_IN, protected

_SENSES = 5
# A longer stretch of a correction is a sentence, and no gloss.
_GLOSS_WORDS = 3
# A less likely translation is no sign of a word's meaning.
_FAINT = 0.05
# The other way round, a translation needs this share of the least confidence. An article is often linked with a noun,
# but seldom with that one.
_BACK = 1 / 3
# What a guessed word weighs, beside one occurrence.
_GUESS = 0.01

_Pair = tuple[str, str]


class Least(NamedTuple):
    """What a translation needs. One that a person gave, in a correction or a word list, needs no count."""

    confidence: float
    occurrences: int


class _Evidence:
    """All that speaks for the translations of each word."""

    def __init__(self, book: Wordbook, examples: bool, guesses: bool) -> None:
        self.links, self.corrections = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
        self.listed = set[_Pair]()
        self.examples = dict[_Pair, Shown]()  # the shortest; an untranslated one is under an empty translation
        for sentence in progress(chain(book.corrections(), book.sentences()), "examples"):
            self._add(book, sentence, examples)
        self.chances, linked = defaultdict[str, dict[str, float]](dict), bool(self.links)
        self.expected = defaultdict[str, dict[str, float]](dict)  # links, always from source to target
        for own in (own for own in read_lexicon(book.folder.lexicon) if own.seen or guesses):
            word, translation = (own.source, own.target)[:: book.step]
            self.chances[word][translation] = own.direct if book.step > 0 else own.channel
            if own.direct >= _FAINT and _is_word(word) and _is_word(translation):
                self.expected[own.source][own.target] = own.direct * (own.seen or _GUESS)
            # A packed model may have no sentences, so its links are the expected ones.
            if not linked and (expected := round(own.direct * own.seen)):
                self.links[word][translation] = expected

    def _add(self, book: Wordbook, sentence: Shown, examples: bool) -> None:
        (words, others), links = book.words(sentence), book.links(sentence)
        pairs = [(words[i], others[j]) for i, j in links] if sentence.sides[1] else [(word, "") for word in words]
        if sentence.corrected:
            spotted = ((word, spot(links, at, at + 1)) for at, word in enumerate(words))
            short = ((word, own) for word, own in spotted if own and own.stop - own.start <= _GLOSS_WORDS)
            pairs = [(word, readable(" ".join(others[own.start : own.stop]))) for word, own in short]
        for pair in pairs:
            if pair[1]:
                (self.corrections if sentence.corrected else self.links)[pair[0]][pair[1]] += 1
            if not words[1:]:
                self.listed.add(pair)
            elif examples and len(sentence.sides[0]) <= len(self.examples.get(pair, sentence).sides[0]):
                self.examples[pair] = sentence


def _is_word(text: str) -> bool:
    return is_alphabetic(text) and text != STAND_IN and not protected(text)


def _citation(forms: Sequence[str], sizes: Mapping[str, float]) -> str:
    """The first, or one that is that with less of an ending, and is no mere slip."""
    first = forms[0]
    shorter = (own for own in forms if len(bare(own)) < len(bare(first)) and first.startswith(own[:-1]))
    return min((own for own in shorter if sizes[own] >= max(sizes[first] / 10, 1)), key=len, default=first)


class _Dictionary:
    def __init__(self, book: Wordbook, least: Least, join: bool, examples: bool) -> None:
        self._book, self._least = book, least
        self._evidence = evidence = _Evidence(book, examples, not least.occurrences)
        self._sizes, self._gloss_sizes = defaultdict[str, float](float), defaultdict[str, float](float)
        self._weights: dict[str, dict[str, float]] = {}
        for word in sorted(filter(_is_word, {*evidence.chances, *evidence.corrections})):
            self._sizes[word] = size = evidence.links[word].total() + evidence.corrections[word].total() or _GUESS
            mixed = with_corrections(evidence.chances[word], evidence.corrections[word])
            lowest = min(_FAINT, least.confidence)
            self._weights[word] = {own: size * x for own, x in mixed.items() if x and x >= lowest and _is_word(own)}
            for gloss, weight in self._weights[word].items():
                self._gloss_sizes[gloss] += weight
        names = [own.casing for own in book.tokenisers[:: book.step]]
        words, self._kin = paradigms(evidence.expected if join else {}, names)[:: book.step]
        self.groups = list(dict.fromkeys(words.get(word, (word,)) for word in self._weights))

    def _sense(self, word: str, pairs: Sequence[_Pair], confidence: float, back: float) -> Sense | None:
        """If it is well enough attested. The gloss is in a form that translates the headword, if any does."""
        evidence, cased = self._evidence, self._book.tokenisers[1].casing
        links = sum(evidence.links[form][gloss] for form, gloss in pairs)
        corrections = sum(evidence.corrections[form][gloss] for form, gloss in pairs)
        weak = links < self._least.occurrences or (links and back < _BACK * self._least.confidence)
        if weak and not corrections and evidence.listed.isdisjoint(pairs):
            return None
        pairs = sorted(pairs, key=lambda own: (own[0] != word, -self._weights[own[0]][own[1]]))
        gloss = _citation([gloss for _, gloss in pairs], self._gloss_sizes)
        shown = next(filter(None, map(evidence.examples.get, [(word, gloss), *pairs, (word, "")])), None)
        example = list(filter(None, self._book.written(shown))) if shown else []
        return Sense(gloss, cased.get(gloss, gloss), confidence, links, corrections, example)

    def _senses(self, forms: Sequence[str]) -> Iterator[Sense]:
        """`forms` has the headword first."""
        pairs, weights = defaultdict[tuple[str, ...], list[_Pair]](list), defaultdict[tuple[str, ...], float](float)
        for word in forms:
            for gloss, weight in self._weights[word].items():
                pairs[kin := self._kin.get(gloss, (gloss,))].append((word, gloss))
                weights[kin] += weight
        size = sum(map(self._sizes.__getitem__, forms))
        for kin in sorted(weights, key=lambda kin: -weights[kin]):
            back = weights[kin] / sum(map(self._gloss_sizes.__getitem__, kin))
            if (confidence := round(weights[kin] / size, 6)) >= self._least.confidence:
                yield from filter(None, [self._sense(forms[0], pairs[kin], confidence, back)])

    def entry(self, group: Sequence[str]) -> Headword:
        """The headword is the form that most often has the commonest translation, so likelier a singular."""
        glosses, cased = Counter[str](), self._book.tokenisers[0].casing
        for own in group:
            glosses.update(self._weights[own])
        usual = max(glosses, key=glosses.__getitem__, default="")
        word = _citation(sorted(group, key=lambda own: -self._weights[own].get(usual, 0)), self._sizes)
        forms = [word, *(own for own in group if own != word)]
        senses = list(islice(self._senses(forms), _SENSES))
        # A name that is only ever copied needs no entry.
        if word in cased and all(bare(own.word) == bare(word) and not own.corrections for own in senses):
            senses = []
        return Headword(word, cased.get(word, word), [cased.get(own, own) for own in forms[1:]], senses)


def headwords(book: Wordbook, least: Least, join: bool, examples: bool) -> Iterator[Headword]:
    """In the order of their letters. Without `examples`, they hold no sentence of the user's."""
    dictionary = _Dictionary(book, least, join, examples)
    entries = map(dictionary.entry, progress(dictionary.groups, "entries"))
    yield from sorted((own for own in entries if own.senses), key=lambda own: (bare(own.word), own.word))


def entry_rows(entries: Iterable[Headword], examples: bool) -> Iterator[list[str]]:
    """A header, and a row for each sense. A cell holds no tab."""
    yield ["headword", "translation", "forms", *["example", "its translation"] * examples, "confidence", "count"]
    for entry in entries:
        for own in entry.senses:
            texts = [entry.written, own.gloss, ", ".join(entry.variants), *[*own.example, "", ""][: 2 * examples]]
            numbers = f"{own.confidence:.2f}", str(own.links + own.corrections)
            yield [*(" ".join(text.split()) for text in texts), *numbers]


def lexicon_rows(folder: Folder, least: Least) -> Iterator[list[str]]:
    """The header of lexicon.tsv, and those of its rows whose P(e|f) and count are high enough."""
    rows = (line.split("\t") for line in read_lines(folder.lexicon) if line)
    yield from islice(rows, 1)
    yield from (row for row in rows if float(row[2]) >= least.confidence and int(row[4]) >= least.occurrences)
