"""Numbered signs for the markup that takes a word's place, such as a picture, so that a person can see and move it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from adika.formats.document import OBJECT, Codes, Item, Mark, Role
from adika.translate.details import Draft

# Each is one code point, as OBJECT is, so no offset moves.
_CIRCLED = [
    chr(own) for first, count in ((0x2460, 20), (0x3251, 15), (0x32B1, 15)) for own in range(first, first + count)
]


def _filled(text: str, signs: Iterable[str]) -> str:
    rest = iter(signs)
    return re.sub(OBJECT, lambda _: next(rest, OBJECT), text)


class Signed(NamedTuple):
    """A source sentence with `signs` for its things. A translation of it has the same signs."""

    source: str
    signs: str

    @staticmethod
    def of(text: str) -> "Signed":
        signs = "".join([own for own in _CIRCLED if own not in text][: text.count(OBJECT)]) if OBJECT in text else ""
        return Signed(_filled(text, signs), signs)

    def unsigned(self, text: str) -> str:
        return text.translate(dict.fromkeys(map(ord, self.signs), OBJECT))

    def items(self, text: str) -> list[Item]:
        parts = re.split(f"([{self.signs}])", text) if self.signs else [text]
        return [Mark(Role.THING, own, own) if number % 2 else own for number, own in enumerate(parts) if own]

    def pair(self, target: str) -> tuple[str, str, Codes | None]:
        """As a correction has them: the words, and apart from them the places of the things."""
        if not self.signs:
            return self.source, target, None
        sides = (" ".join(self.unsigned(own).replace(OBJECT, " ").split()) for own in (self.source, target))
        return next(sides), next(sides), Codes.of(self.items(self.source), self.items(target))

    def draft(self, own: Draft, codes: Codes | None) -> Draft:
        """Each thing gets the sign that it is linked to. `codes` are of the sentence's correction, if it has one."""
        if not self.signs:
            return own
        if OBJECT not in own.translation and codes and (items := codes.applied(self.items(self.source))):
            text = "".join(item if isinstance(item, str) else item.key for item in items)
            return replace(own, translation=text, words=[])
        behind = (own.source_offsets[at] for word in own.words if OBJECT in word.text for at in word.links)
        signs = (sign for start, end in behind for sign in self.source[start:end] if sign in self.signs)
        return replace(own, translation=_filled(own.translation, signs))

    def completion(self, prefix: str, whole: str, draft: str) -> str:
        """The things after the prefix get the signs that it lacks, in the order that the draft has them."""
        signs = dict.fromkeys(own for own in draft + self.signs if own in self.signs and own not in prefix)
        return prefix + _filled(whole[len(prefix) :], signs)
