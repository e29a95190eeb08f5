"""A model's corrections as a user sees them: all that were made, of which any can be taken back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from adika.formats.corrections import Record, changing, current, key_of, read_corrections
from adika.store.layout import CORRECTIONS
from adika.support.errors import AdikaError


@dataclass(frozen=True)
class Correction:
    """`number` counts from 1. `state` is "current", "replaced" by a later one, or "undone"."""

    number: int
    source: str
    target: str
    state: str


def _shown(records: Sequence[Record]) -> list[Correction]:
    states = dict.fromkeys(current(records), "current")
    return [
        Correction(place + 1, own.source, own.target, states.get(place, "undone" if own.undone else "replaced"))
        for place, own in enumerate(records)
    ]


def history(model: Path) -> list[Correction]:
    return _shown(read_corrections(model / CORRECTIONS))


def add(model: Path, new: Sequence[Record]) -> None:
    """Pairs that would change no sentence's translation are not added, so a file may be learned again."""
    with changing(model / CORRECTIONS) as records:
        before, after = (
            {(own[place].source, own[place].target, repr(own[place].codes)) for place in current(own)}
            for own in (records, [*records, *new])
        )
        changed, known = {key_of(source) for source, _, _ in after - before}, {own[:2] for own in records}
        records += [own for own in new if key_of(own.source) in changed or own[:2] not in known]


def undo(model: Path, number: int | None) -> list[Correction]:
    """Take back one, by default the latest. Returns it, and then the one that counts in its place, if any does."""
    with changing(model / CORRECTIONS) as records:
        standing = [place + 1 for place, own in enumerate(records) if not own.undone]
        if (number := max(standing, default=0) if number is None else number) not in standing:
            which = f"correction {number}" if number else "correction"
            raise AdikaError(f"{model} has no {which} to take back; `adika corrections` lists them")
        records[number - 1] = records[number - 1]._replace(undone=True)
    shown = _shown(records)
    key = key_of(shown[number - 1].source)
    return [shown[number - 1], *(own for own in shown if own.state == "current" and key_of(own.source) == key)]
