"""A user's terms: source words and phrases whose translations are prescribed."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from adika.text.affixes import Affixes
from adika.text.marks import is_unspaced, normalise, visible
from adika.text.pieces import characters
from adika.text.tokeniser import Tokeniser

# A source and the forms that its translation may take. An empty form leaves it as it is.
Entry = tuple[str, Sequence[str]]


class Occurrence(NamedTuple):
    start: int
    end: int
    forms: list[str]


class Terms:
    def __init__(self, entries: Iterable[Entry], tokeniser: Tokeniser, inflections: Affixes | None = None) -> None:
        self.entries, self._tokeniser = list(entries), tokeniser
        self._forms: dict[tuple[str, ...], dict[str, list[str]]] = {}  # by its atoms, and then by its spelling
        self._lengths: dict[str, set[int]] = {}  # by its first atom
        for source, forms in self.entries:
            if atoms := tuple(atom for atom, _, _ in self._atoms(source, tokeniser.placed(source))):
                spelling = " ".join(normalise(source).split())
                own = self._forms.setdefault(atoms, {}).setdefault(spelling, [])
                for form in (" ".join(unicodedata.normalize("NFC", form).split()) for form in forms or [""]):
                    own.append("" if normalise(form) == spelling or not normalise(form).strip() else form)
                self._lengths.setdefault(atoms[0], set()).add(len(atoms))
        self._inflected = inflections.forms({atom for own in self._forms for atom in own}) if inflections else {}

    def _atoms(self, text: str, placed: Iterable[tuple[str, int, int]]) -> Iterator[tuple[str, int, int]]:
        """Lowercased tokens with their places. A script without blanks is cut by its context, so it gives letters."""
        for form, start, end in placed:
            if is_unspaced(form):
                cuts = accumulate(map(len, characters(text[start:end])), initial=start)
                yield from ((own, a, b) for a, b in pairwise(cuts) if (own := visible(text[a:b])))
            else:
                yield self._tokeniser.lower(form), start, end

    def find(self, text: str, placed: Iterable[tuple[str, int, int]]) -> Iterator[Occurrence]:
        """Among the text's `placed` tokens, from the left, and the longest first. Case only chooses among terms.

        A word that is itself in no term stands for the one that it is a form of.
        """
        atoms = list(self._atoms(text, placed)) if self._forms else []
        words, place = tuple(self._inflected.get(atom, atom) for atom, _, _ in atoms), 0
        while place < len(words):
            lengths = (own for own in self._lengths.get(words[place], ()) if place + own <= len(words))
            length = max((own for own in lengths if words[place : place + own] in self._forms), default=0)
            if length:
                start, end = atoms[place][1], atoms[place + length - 1][2]
                spellings = self._forms[words[place : place + length]]
                exact = spellings.get(" ".join(normalise(text[start:end]).split()))
                # One that is to be left as it is comes out without its affixes, which are the source language's.
                inflected = any(atom in self._inflected for atom, _, _ in atoms[place : place + length])
                others = [form or spelling * inflected for spelling, own in spellings.items() for form in own]
                yield Occurrence(start, end, exact or others)
            place += length or 1
