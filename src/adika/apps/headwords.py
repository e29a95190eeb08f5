"""A lexicon as a dictionary: headwords, each with its likely senses and the evidence for them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from adika.apps.lookup import Shown, Wordbook, with_corrections
from adika.formats.lift import Headword, Sense
from adika.phrases.spotting import spot
from adika.support.progress import progress
from adika.text.marks import is_alphabetic, readable
from adika.text.tokeniser import Tokeniser
from adika.text.writer import Word, write

_LEAST, _SENSES = 0.1, 5
# A longer stretch of a correction is a sentence, and no gloss.
_GLOSS_WORDS = 3


class _Evidence(NamedTuple):
    """By word, and then by translation."""

    links: defaultdict[str, Counter[str]]
    corrections: defaultdict[str, Counter[str]]
    examples: dict[tuple[str, str], Shown]  # the shortest; an untranslated one is under an empty translation


def _evidence(book: Wordbook, examples: bool) -> _Evidence:
    found = _Evidence(defaultdict(Counter), defaultdict(Counter), {})
    for sentence in progress(book.sentences(), "examples"):
        (words, others), links = book.words(sentence), book.links(sentence)
        pairs = [(words[i], others[j]) for i, j in links] if sentence.sides[1] else [(word, "") for word in words]
        if sentence.corrected:
            spotted = ((word, spot(links, at, at + 1)) for at, word in enumerate(words))
            short = ((word, own) for word, own in spotted if own and own.stop - own.start <= _GLOSS_WORDS)
            pairs = [(word, readable(" ".join(others[own.start : own.stop]))) for word, own in short]
        for pair in pairs:
            (found.corrections if sentence.corrected else found.links)[pair[0]][pair[1]] += 1
            # A pair from a word list is no example.
            if examples and words[1:] and len(sentence.sides[0]) <= len(found.examples.get(pair, sentence).sides[0]):
                found.examples[pair] = sentence
    return found


def _sentence(tokeniser: Tokeniser, tokens: str) -> str:
    words = [Word(tokeniser.lower(form), 0, 0, False, form) for form in tokens.split(" ") if form]
    return "".join(own.gap + own.written for own in write(tokeniser, tokeniser, [], words))


def headwords(book: Wordbook, examples: bool) -> Iterator[Headword]:
    """Without `examples`, they hold no sentence of the user's."""
    evidence, chances = _evidence(book, examples), defaultdict[str, dict[str, float]](dict)
    for word, translation, probability, *_ in book.rows(book.folder.lexicon):
        if float(probability) >= _LEAST:
            chances[word][translation] = float(probability)
    for word in progress(sorted(filter(is_alphabetic, {*chances, *evidence.corrections})), "entries"):
        mixed = with_corrections(chances[word], evidence.corrections[word])
        kept = sorted(
            (own for own in mixed if mixed[own] >= _LEAST and is_alphabetic(own)), key=lambda own: -mixed[own]
        )
        senses = []
        for order, gloss in enumerate(kept[:_SENSES]):
            counts = {"links": evidence.links[word][gloss], "corrections": evidence.corrections[word][gloss]}
            basis = "; ".join(f"{kind}: {count}" for kind, count in counts.items() if count) or "a guess, never linked"
            shown = evidence.examples.get((word, gloss), None if order else evidence.examples.get((word, "")))
            example = list(filter(None, map(_sentence, book.tokenisers, shown.sides if shown else ())))
            note = f"Machine-made. Probability {mixed[gloss]:.2f}; {basis}."
            senses.append(Sense(gloss, book.tokenisers[1].casing.get(gloss, gloss), note, example))
        if senses:
            yield Headword(word, book.tokenisers[0].casing.get(word, word), senses)
