"""A generated pair of languages with a known key, on which the whole workflow runs quickly.

Verbs prefer some subjects and objects, and nouns some adjectives, so a word's neighbours tell what it means.
A fifth of the content words never occur in the parallel text.
"""

from pathlib import Path

import numpy as np

from adika.support.files import staged, write_lines, write_table

_CLASSES = {"NOUN": 120, "VERB": 50, "ADJ": 40, "ADP": 6, "DET": 3}
_CONTENT = ("NOUN", "VERB", "ADJ")
_SIZES = {"train": 600, "tune": 100, "test": 200}
_MONOLINGUAL = 20_000
_FAVOURITES = 6

Word = tuple[str, int]


class _Grammar:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._favourites: dict[tuple[Word, str], list[int]] = {}
        words = [(tag, number) for tag, size in _CLASSES.items() for number in range(size)]
        self.source = dict(zip(words, self._spellings("fhkmnrtvz", "aio", 3, len(words)), strict=True))
        self.target = dict(zip(words, self._spellings("bcdglpsw", "aeou", 2, len(words)), strict=True))
        self.withheld = {word for word in words if word[0] in _CONTENT and word[1] % 5 == 2}

    def _spellings(self, consonants: str, vowels: str, length: int, count: int) -> list[str]:
        syllables = [consonant + vowel for consonant in consonants for vowel in vowels]
        codes = self._rng.choice(len(syllables) ** length, count, replace=False)
        digits = np.transpose(np.unravel_index(codes, (len(syllables),) * length))
        return ["".join(syllables[digit] for digit in word) for word in digits]

    def _dependent(self, head: Word, role: str, tag: str) -> Word:
        if (head, role) not in self._favourites:
            self._favourites[head, role] = self._rng.integers(_CLASSES[tag], size=_FAVOURITES).tolist()
        return tag, self._favourites[head, role][int(_FAVOURITES * self._rng.random() ** 2)]

    def _noun_phrase(self, head: Word, role: str) -> list[Word]:
        noun = self._dependent(head, role, "NOUN")
        determiner = [self._dependent(noun, "det", "DET")] if self._rng.random() < 0.3 else []
        adjective = [self._dependent(noun, "amod", "ADJ")] if self._rng.random() < 0.4 else []
        return [*determiner, *adjective, noun]

    def sentence(self) -> list[Word]:
        verb = "VERB", int(_CLASSES["VERB"] * self._rng.random() ** 1.5)
        words = [*self._noun_phrase(verb, "nsubj"), verb, *self._noun_phrase(verb, "obj")]
        if self._rng.random() < 0.5:
            words += [self._dependent(verb, "case", "ADP"), *self._noun_phrase(verb, "obl")]
        return words

    def sentences(self, count: int, withhold: bool = False) -> list[list[Word]]:
        found: list[list[Word]] = []
        while len(found) < count:
            sentence = self.sentence()
            if not withhold or self.withheld.isdisjoint(sentence):
                found.append(sentence)
        return found


def generate_demo(seed: int, out: Path) -> None:
    """Write the bitexts, unrelated monolingual text for each side, and key.tsv."""
    grammar = _Grammar(np.random.default_rng(seed))
    bitexts = {name: grammar.sentences(size, withhold=name == "train") for name, size in _SIZES.items()}
    with staged(out) as folder:
        for side, spelling in (("source", grammar.source), ("target", grammar.target)):
            for name, sentences in {**bitexts, "monolingual": grammar.sentences(_MONOLINGUAL)}.items():
                lines = (" ".join(map(spelling.__getitem__, words)).capitalize() + "." for words in sentences)
                write_lines(folder / f"{name}.{side}", lines)
        write_table(folder / "key.tsv", ("f", "e"), zip(grammar.source.values(), grammar.target.values(), strict=True))
