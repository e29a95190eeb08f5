"""Bilingual dictionaries, which score lexicons. No system trains on them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from adika.data.parts import Part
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

    def _hunalign(self, path: Path) -> Iterator[Sequence[str]]:
        for number, words in enumerate(map(split_words, self.read(path)), 1):
            sides = " ".join(words).split(" @ ")[::-1]
            if words and len(sides) != 2:
                raise FileError(path, number, "expected target @ source")
            yield from [sides] if words else []

    def translations(self) -> Iterator[Sequence[str]]:
        if self.format == "pairs":
            return replace(self, format="words").pairs()
        read = self._glosses if self.format == "glosses" else self._hunalign
        return (pair for path in self.paths(self.files) for pair in read(path))


def read_dictionary(parts: Sequence[dict[str, Any]]) -> dict[str, set[str]]:
    """Each word's one-word translations, lowercased. A word's copy of itself says nothing, and is left out."""
    translations = defaultdict(set)
    for part in parts:
        for pair in _Dictionary(**part).translations():
            source, target = (side.strip().lower() for side in pair)
            if source != target and len(source.split()) == len(target.split()) == 1:
                translations[source].add(target)
    return dict(translations)
