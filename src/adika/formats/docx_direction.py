"""Turning a Word paragraph whose translation runs the other way. Word does not tell the direction from the letters."""

from collections.abc import Collection
from typing import Any

import regex
from lxml import etree

from adika.formats.xml import name_of

_LEFTWARD, _RIGHTWARD = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"), regex.compile(r"\p{Bidi_Class=L}")
# The properties that the schema puts after each
_AFTER_BIDI = [
    "adjustRightInd",
    "snapToGrid",
    "spacing",
    "ind",
    "contextualSpacing",
    "mirrorIndents",
    "suppressOverlap",
    "jc",
    "textDirection",
    "textAlignment",
    "textboxTightWrap",
    "outlineLvl",
    "divId",
    "cnfStyle",
    "rPr",
    "sectPr",
    "pPrChange",
]
_AFTER_RTL = ["cs", "em", "lang", "eastAsianLayout", "specVanish", "oMath", "rPrChange"]


def _runs_leftward(text: str) -> bool:
    return len(_LEFTWARD.findall(text)) > len(_RIGHTWARD.findall(text))


def _switch(owner: Any, name: str, following: Collection[str], on: bool) -> None:
    namespace = owner.tag.removesuffix(name_of(owner))
    if (properties := owner.find(f"{owner.tag}Pr")) is None:
        owner.insert(0, properties := etree.SubElement(owner, f"{owner.tag}Pr"))
    etree.strip_elements(properties, namespace + name)
    at = next((at for at, own in enumerate(properties) if name_of(own) in following), len(properties))
    properties.insert(at, etree.SubElement(properties, namespace + name, {} if on else {f"{namespace}val": "0"}))


def follow_direction(paragraph: Any, source: str, translation: str) -> None:
    """A leftward run takes its bold type, italics and size from properties of their own."""
    if (leftward := _runs_leftward(translation)) == _runs_leftward(source):
        return
    _switch(paragraph, "bidi", _AFTER_BIDI, leftward)
    for run in paragraph.iter(paragraph.tag.removesuffix("p") + "r"):
        if next(run.iterancestors(paragraph.tag)) is paragraph and (text := "".join(run.itertext("{*}t"))):
            _switch(run, "rtl", _AFTER_RTL, leftward and (_runs_leftward(text) or not _RIGHTWARD.search(text)))
            for own in (own for name in ("b", "i", "sz") * leftward for own in run.findall(f"{{*}}rPr/{{*}}{name}")):
                if own.getparent().find(f"{own.tag}Cs") is None:
                    own.addnext(etree.SubElement(own.getparent(), f"{own.tag}Cs", own.attrib))
