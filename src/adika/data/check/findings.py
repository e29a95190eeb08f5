"""Checks of one body of text. Each yields findings that say where the fault is, and what to do."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from adika.data.check.markup import Markup
from adika.data.drift import drifts
from adika.data.overlap import HeldOut
from adika.data.prepare import EMPTY, HELD, fault_of
from adika.data.sides import Sides
from adika.formats.reading import Pair
from adika.support.files import read_lines

_LISTED = 5
_ADVICE = {
    EMPTY: "Fill them in, and check that the lines after them still match",
    HELD: "Scores stay fair. If that is much of the text, choose a set from other documents",
}


class Body(NamedTuple):
    """A part of the training text, or a tune or test set."""

    name: str
    pairs: list[Pair]
    tokens: list[tuple[list[str], ...]]  # lowercased

    def place(self, number: int) -> str:
        return f"{self.pairs[number].path}, line {self.pairs[number].line}"

    def some(self, numbers: Sequence[int], what: str) -> str:
        return (
            f"{self.name}: {what} in {len(numbers):,} of {len(self.pairs):,} pairs, first at {self.place(numbers[0])}"
        )


def drifted(body: Body, trained: bool) -> Iterator[str]:
    lengths = (np.array([sum(map(len, pair[side])) for pair in body.tokens]) for side in (0, 1))
    found = list(drifts(*lengths))
    for start, stop, shift in found[:_LISTED]:
        opening = f"{body.name}: the sides have drifted apart from about {body.place(start)}"
        if shift:
            left = f"Training leaves out {stop - start:,} pairs. "
            way = f"{abs(shift)} line{'s' * (abs(shift) > 1)} {'later' if shift > 0 else 'earlier'}"
            yield f"{opening}: translations stand {way}. {left * trained}Look there for a missing or a split line."
        else:
            yield f"{opening}: their lengths are unrelated. Check that both have the same text in the same order."
    if len(found) > _LISTED:
        yield f"{body.name}: they drift in {len(found) - _LISTED} more places. Mend those above, and check again."


def swapped(body: Body, sides: Sides, trained: bool) -> Iterator[str]:
    if found := [line for line, pair in enumerate(body.tokens) if list(map(sides.side_of, pair)) == [1, 0]]:
        left = "Training leaves them out. " * trained
        yield f"{body.some(found, 'source and target look swapped')}. {left}Swap them, in the config or in the file."


def repeated(body: Body) -> Iterator[str]:
    first: dict[tuple[str, ...], int] = {}
    joined = [tuple(map(" ".join, pair)) for pair in body.tokens]
    if found := [line for line, pair in enumerate(joined) if all(pair) and first.setdefault(pair, line) != line]:
        yield f"{body.some(found, 'an earlier pair is repeated')}. Each copy counts, so remove any made by accident."
    if found := [line for line, (f, e) in enumerate(joined) if f == e and f.count(" ") > 3]:
        yield f"{body.some(found, 'the target repeats the source')}. Remove those that were left untranslated."


def dropped(body: Body, held: Sequence[HeldOut], clean: dict[str, Any]) -> Iterator[str]:
    faults = defaultdict(list)
    for line, pair in enumerate(body.tokens):
        faults[fault_of(pair, held, **clean)].append(line)
    for fault, lines in faults.items():
        if fault:
            advice = _ADVICE.get(fault, "Split or mend them, or loosen `clean` in the config")
            what = "text that is also in a tune or test set" if fault == HELD else fault
            yield f"{body.some(lines, what)}. Training leaves them out. {advice}."


def marked_up(body: Body) -> Iterator[str]:
    markup = Markup()
    for pair in body.pairs:
        markup.see(pair.path, pair.line, f"{pair.source} {pair.target}")
    return markup.findings(body.name)


def empty(body: Body) -> Iterator[str]:
    if found := [line for line, pair in enumerate(body.tokens) if not all(pair)]:
        yield f"{body.some(found, EMPTY)}. They are scored as they stand, so fill them in or remove them."


def unpaired(name: str, table: Path) -> Iterator[str]:
    """From the list of what was left out of some documents."""
    reasons = defaultdict(list)
    for row in csv.DictReader((f"{line}\n" for line in read_lines(table)), dialect="excel-tab"):
        side = "source" if row["source_file"] else "target"
        reasons[row["reason"]].append(row[f"{side}_file"] + f", line {row[f'{side}_line']}" * bool(row[f"{side}_line"]))
    for reason, places in reasons.items():
        yield f"documents {name}: {len(places):,} left out ({reason}), first at {places[0]}. {table} lists them."


def tokenised_badly(side: str, counts: Counter[str]) -> Iterator[str]:
    if sum(len(word) * count for word, count in counts.items()) > 12 * counts.total():
        yield f"the {side}'s words are very long. If it has no blanks, set tokenisers.{side}.split to characters."
