"""LIFT, the XML in which FieldWorks and WeSay exchange dictionaries."""

import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from lxml import etree
from lxml.builder import E

from adika.formats.glosses import plain_gloss
from adika.formats.reading import Format, Request, Row, xml_with
from adika.formats.xml import read_xml, writable
from adika.support.errors import AdikaError
from adika.text.codes import in_language, language_of

UNNAMED = "qaa", "qab"  # ISO 639 keeps these for private use
_MADE = "Machine-made by adika. No person has checked it."

# A longer definition explains its word, and does not translate it.
_DEFINITION_WORDS = 3
_Forms = list[tuple[str, str]]  # language and text


def _forms(element: Any, path: str) -> _Forms:
    found = ((own.get("lang", ""), own.xpath("string(text)")) for own in element.iterfind(path))
    return [(language, " ".join(text.split())) for language, text in found if text.strip()]


def _plain(forms: _Forms) -> _Forms:
    return [(language, own) for language, text in forms for part in text.split(";") if (own := plain_gloss(part))]


def _entry(entry: Any) -> tuple[_Forms, _Forms]:
    """Its headwords and their glosses. A citation form is the word where the lexeme is only a stem."""
    heads, glosses = dict(_forms(entry, "lexical-unit/form")) | dict(_forms(entry, "citation/form")), []
    for sense in entry.iter("sense", "subsense"):
        own = _plain(_forms(sense, "gloss"))
        defined = (form for form in _forms(sense, "definition/form") if form[0] not in dict(own))
        glosses += own + _plain([form for form in defined if len(form[1].split()) <= _DEFINITION_WORDS])
    return list(heads.items()), list(dict.fromkeys(glosses))


def _names_language(label: str) -> bool:
    """Codes for private use and `und` name none."""
    language = language_of(re.split("[-_]", label.strip())[0])
    return language is not None and language.type() != "Special"


def _choice(request: Request, offered: Sequence[Sequence[str]]) -> tuple[list[str], int]:
    """The language of the headwords and of the glosses, and -1 if the glosses are the source."""

    def fitting(step: int) -> list[list[str]]:
        return [in_language(name, own, request.names) for name, own in zip(request.names[::step], offered, strict=True)]

    step = max((1, -1), key=lambda step: sum(map(bool, fitting(step))))
    # Another label stands in for the wanted one only if one of the two does not say which language it is.
    found = [
        own or [label for label in every if every[1:] or not (_names_language(name) and _names_language(label))]
        for own, every, name in zip(fitting(step), offered, request.names[::step], strict=True)
    ]
    if any(len(own) != 1 for own in found):
        heads, glosses = (", ".join(own) or "no language" for own in offered)
        wanted = f"{' and '.join(request.names)} are wanted, but " * all(request.names)
        cause = f"{wanted}its headwords are in {heads} and its glosses in {glosses}; choose one of each"
        raise AdikaError(f"{request.name}: {cause} by --columns, or by `columns` in the config")
    return [own for [own] in found], step


def lift_rows(request: Request) -> Iterator[Row]:
    """A row for each gloss, in whichever direction the languages ask for. Affixes and deleted entries have none."""
    if len(request.names) != 2:
        raise AdikaError(f"{request.name} is a dictionary, and not running text; give it as a word list")
    wanted = "entry[not(@dateDeleted)][not(trait[@name='morph-type'][contains(@value, 'fix')])]"
    entries = [(*_entry(own), own.sourceline) for own in read_xml(request, "lift").xpath(wanted)]
    offered = [
        sorted({language for own in sides for language, _ in own})
        for sides in ([e[0] for e in entries], [e[1] for e in entries])
    ]
    (head, gloss), step = _choice(request, offered)
    request.say(f"{request.name}: LIFT; reading {' and '.join([repr(head), repr(gloss)][::step])}")
    for heads, glosses, line in entries:
        for language, text in glosses if head in dict(heads) else ():
            if language == gloss:
                yield Row([request.composed(own) for own in (dict(heads)[head], text)][::step], request.path, line)


class Sense(NamedTuple):
    word: str  # lowercased, which makes it the same sense in a later dictionary
    gloss: str
    confidence: float
    links: int
    corrections: int
    example: Sequence[str]  # nothing, a sentence, or one with its translation


class Headword(NamedTuple):
    word: str  # as in Sense
    written: str
    variants: Sequence[str]  # its other forms
    senses: Sequence[Sense]


def _form(language: str, text: str, tag: str = "form") -> Any:
    return E(tag, E.text(writable(text)), lang=language)


def _note(sense: Sense) -> str:
    counts = {"links": sense.links, "corrections": sense.corrections}
    basis = "; ".join(f"{kind}: {count}" for kind, count in counts.items() if count) or "a guess, never linked"
    return f"Machine-made. Probability {sense.confidence:.2f}; {basis}."


def _element(entry: Headword, languages: Sequence[str]) -> Any:
    # The same word keeps its identity in a later export, so that a dictionary program can merge the two.
    guid, senses = uuid.uuid5(uuid.NAMESPACE_URL, ascii(("adika", *languages, entry.word))), []
    for order, own in enumerate(entry.senses):
        identifier = str(uuid.uuid5(guid, ascii(own.word)))
        sense = E.sense(_form(languages[1], own.gloss, "gloss"), id=identifier, order=str(order))
        if forms := list(map(_form, languages, own.example)):
            sense.append(E.example(forms[0], *map(E.translation, forms[1:])))
        sense.append(E.note(_form("en", _note(own))))
        senses.append(sense)
    marks = E.note(_form("en", _MADE)), E.annotation(name="origin", value="machine-made", who="adika")
    unit = E("lexical-unit", _form(languages[0], entry.written))
    variants = (E.variant(_form(languages[0], own)) for own in entry.variants)
    return E.entry(unit, *marks, *variants, *senses, id=f"{writable(entry.written)}_{guid}", guid=str(guid))


def lift_lines(entries: Iterable[Headword], languages: Sequence[str]) -> Iterator[str]:
    """Version 0.13, which FieldWorks and WeSay read. `languages` are those of the headwords and of the glosses."""
    codes = [writable(code).replace("_", "-") for code in languages]
    yield from ('<?xml version="1.0" encoding="UTF-8"?>', '<lift version="0.13" producer="adika">')
    yield from (etree.tostring(_element(entry, codes), encoding="unicode") for entry in entries)
    yield "</lift>"


LIFT = Format("a LIFT dictionary", lift_rows, ["lift"], xml_with("lift"))
