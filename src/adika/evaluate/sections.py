"""A titled table, which a page and a terminal both show."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Section(NamedTuple):
    title: str
    note: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    labels: int = 1  # the number of columns of text, before those of figures


def aligned(rows: Sequence[Sequence[str]], labels: int = 1) -> Iterator[str]:
    """A user's text cannot steer the terminal."""
    rows = [
        ["".join(" " if letter < " " or "\x7f" <= letter < "\xa0" else letter for letter in cell) for cell in row]
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = ((str.ljust if place < labels else str.rjust)(cell, widths[place]) for place, cell in enumerate(row))
        yield "  ".join(cells).rstrip()


def as_text(sections: Sequence[Section]) -> Iterator[str]:
    for place, (title, note, header, rows, labels) in enumerate(sections):
        yield from [""] * bool(place) + [title, note]
        if rows:
            yield from ["", *aligned([header, *rows] if header else rows, labels)]
