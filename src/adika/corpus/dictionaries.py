"""Bilingual dictionaries, which score lexicons. No system trains on them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from adika.corpus.parts import Part
from adika.support.errors import AdikaError, FileError
from adika.support.files import read_json, split_words

# A remark in brackets, as in "father (a)" or "accept (to)".
_REMARK = re.compile(r"\([^)]*\)?")


@dataclass(frozen=True)
class _Dictionary(Part):
    format: str = "pairs"

    def _glosses(self, path: Path) -> Iterator[tuple[str, str]]:
        match read_json(path):
            case dict(entries) if all(isinstance(entry, dict) for entry in entries.values()):
                for word, entry in entries.items():
                    glosses = _REMARK.sub("", str(entry.get(self.languages[1]) or "")).split(",")
                    yield from ((word, gloss) for gloss in glosses)
            case _:
                raise AdikaError(f'{path} should be like {{"word": {{"{self.languages[1]}": "gloss,gloss"}}}}')

    def _lines(self, path: Path) -> Iterator[Sequence[str]]:
        hunalign = self.format == "hunalign"
        for number, line in enumerate(self.read(path), 1):
            words = split_words(line)
            sides = " ".join(words).split(" @ ")[::-1] if hunalign else words if len(words) == 2 else line.split("\t")
            if words and len(sides) != 2:
                shape = "target @ source" if hunalign else "a word and its translation"
                raise FileError(path, number, f"expected {shape}")
            yield from [sides] if words else []

    def translations(self) -> Iterator[Sequence[str]]:
        for path in self.paths(self.files):
            yield from self._glosses(path) if self.format == "glosses" else self._lines(path)


def read_dictionary(parts: Sequence[dict[str, Any]]) -> dict[str, set[str]]:
    """Each word's one-word translations, lowercased. A word's copy of itself says nothing, and is left out."""
    translations = defaultdict(set)
    for part in parts:
        for pair in _Dictionary(**part).translations():
            source, target = (side.strip().lower() for side in pair)
            if source != target and len(source.split()) == len(target.split()) == 1:
                translations[source].add(target)
    return dict(translations)
