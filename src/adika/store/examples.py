"""The sentences that a look-up shows: the training pairs with their links, then untranslated ones."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from adika.support.files import read_lines, write_lines

_HEADER = "source", "target", "links"


def write_examples(path: Path, rows: Iterable[Sequence[str]]) -> None:
    write_lines(path, map("\t".join, chain([_HEADER], rows)))


def read_examples(path: Path) -> Iterator[list[str]]:
    lines = read_lines(path)
    next(lines, None)
    return (line.split("\t") for line in lines)
