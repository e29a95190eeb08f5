"""A model's sentences, for its memory and for look-ups: the training pairs with their links, then untranslated ones."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from adika.store.layout import EXAMPLES
from adika.support.files import read_lines, write_lines


class Entry(NamedTuple):
    source: str  # its tokens, with blanks between
    target: str  # empty for an untranslated sentence
    links: str
    # As a person wrote them. They are empty where that is not known, and such a pair is not in the memory.
    written_source: str = ""
    written_target: str = ""


def examples_in(folder: Path) -> Path:
    return folder / EXAMPLES


def write_examples(path: Path, rows: Iterable[Sequence[str]]) -> None:
    write_lines(path, map("\t".join, chain([Entry._fields], (Entry(*row) for row in rows))))


def read_examples(path: Path) -> Iterator[Entry]:
    """A packed model may have none."""
    return (Entry(*line.split("\t")) for line in islice(read_lines(path) if path.exists() else (), 1, None))
