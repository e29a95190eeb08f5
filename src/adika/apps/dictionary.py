"""A lexicon as a dictionary in LIFT 0.13, the version that FieldWorks and WeSay read."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lxml import etree
from lxml.builder import E

from adika.apps.lookup import Shown, Wordbook, with_corrections
from adika.formats.xml import writable
from adika.phrases.spotting import spot
from adika.store.layout import LEXICON
from adika.support.progress import progress
from adika.text.marks import is_alphabetic, readable
from adika.text.tokeniser import Tokeniser
from adika.text.writer import Word, write

UNNAMED = "qaa", "qab"  # ISO 639 keeps these for private use
_LEAST, _SENSES = 0.1, 5
# A longer stretch of a correction is a sentence, and no gloss.
_GLOSS_WORDS = 3
_MADE = "Machine-made by adika. No person has checked it."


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


def _form(language: str, text: str, tag: str = "form") -> Any:
    return E(tag, E.text(writable(text)), lang=language)


def _sentence(tokeniser: Tokeniser, tokens: str) -> str:
    words = [Word(tokeniser.lower(form), 0, 0, False, form) for form in tokens.split(" ") if form]
    return "".join(own.gap + own.written for own in write(tokeniser, tokeniser, [], words))


def _entries(book: Wordbook, languages: Sequence[str], examples: bool) -> Iterator[Any]:
    evidence, chances = _evidence(book, examples), defaultdict[str, dict[str, float]](dict)
    for word, translation, probability, *_ in book.rows(LEXICON):
        if float(probability) >= _LEAST:
            chances[word][translation] = float(probability)
    for word in progress(sorted(filter(is_alphabetic, {*chances, *evidence.corrections})), "entries"):
        mixed = with_corrections(chances[word], evidence.corrections[word])
        kept = sorted(
            (own for own in mixed if mixed[own] >= _LEAST and is_alphabetic(own)), key=lambda own: -mixed[own]
        )
        # The same word keeps its identity in a later export, so that a dictionary program can merge the two.
        guid, senses = uuid.uuid5(uuid.NAMESPACE_URL, ascii(("adika", *languages, word))), []
        for order, gloss in enumerate(kept[:_SENSES]):
            counts = {"links": evidence.links[word][gloss], "corrections": evidence.corrections[word][gloss]}
            basis = "; ".join(f"{kind}: {count}" for kind, count in counts.items() if count) or "a guess, never linked"
            sense = E.sense(id=str(uuid.uuid5(guid, ascii(gloss))), order=str(order))
            sense.append(_form(languages[1], book.tokenisers[1].casing.get(gloss, gloss), "gloss"))
            if shown := evidence.examples.get((word, gloss), None if order else evidence.examples.get((word, ""))):
                own, other = map(_sentence, book.tokenisers, shown.sides)
                rendering = [E.translation(_form(languages[1], other))] if other else []
                sense.append(E.example(_form(languages[0], own), *rendering))
            sense.append(E.note(_form("en", f"Machine-made. Probability {mixed[gloss]:.2f}; {basis}.")))
            senses.append(sense)
        if senses:
            head = writable(book.tokenisers[0].casing.get(word, word))
            marks = E.note(_form("en", _MADE)), E.annotation(name="origin", value="machine-made", who="adika")
            unit = E("lexical-unit", _form(languages[0], head))
            yield E.entry(unit, *marks, *senses, id=f"{head}_{guid}", guid=str(guid))


def lift_lines(book: Wordbook, languages: Sequence[str], examples: bool) -> Iterator[str]:
    """`languages` are the source's code and the target's. Without `examples`, it holds no sentence of the user's."""
    codes = [writable(code).replace("_", "-") for code in languages[:: book.step]]
    yield from ('<?xml version="1.0" encoding="UTF-8"?>', '<lift version="0.13" producer="adika">')
    yield from (etree.tostring(entry, encoding="unicode") for entry in _entries(book, codes, examples))
    yield "</lift>"
