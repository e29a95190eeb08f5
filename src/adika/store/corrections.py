"""A model's corrections as a user sees them: all that were made, of which any can be taken back."""

import unicodedata
from collections.abc import Sequence

from adika.formats.corrections import Record, current, key_of, read_corrections
from adika.store.details import Correction
from adika.store.folder import Folder
from adika.store.ledger import changing
from adika.support.errors import AdikaError


def _shown(records: Sequence[Record]) -> list[Correction]:
    states = dict.fromkeys(current(records), "current")
    return [
        Correction(place + 1, own.source, own.target, states.get(place, "undone" if own.undone else "replaced"))
        for place, own in enumerate(records)
    ]


def history(model: Folder) -> list[Correction]:
    return _shown(read_corrections(model.corrections))


def add(model: Folder, new: Sequence[Record]) -> None:
    """Pairs that would change no sentence's translation are not added, so a file may be learned again."""
    with changing(model.corrections) as records:
        before, after = (
            {(own[place].source, own[place].target, repr(own[place].codes)) for place in current(own)}
            for own in (records, [*records, *new])
        )
        changed, known = {key_of(source) for source, _, _ in after - before}, {own[:2] for own in records}
        records += [own for own in new if key_of(own.source) in changed or own[:2] not in known]


def undo(model: Folder, number: int | None) -> list[Correction]:
    """Take back one, by default the latest. Returns it, and then the one that counts in its place, if any does."""
    with changing(model.corrections) as records:
        standing = [place + 1 for place, own in enumerate(records) if not own.undone]
        if (number := max(standing, default=0) if number is None else number) not in standing:
            which = f"correction {number}" if number else "correction"
            raise AdikaError(f"{model.given} has no {which} to take back; `adika corrections` lists them")
        records[number - 1] = records[number - 1]._replace(undone=True)
    shown = _shown(records)
    key = key_of(shown[number - 1].source)
    return [shown[number - 1], *(own for own in shown if own.state == "current" and key_of(own.source) == key)]


def _standing(records: Sequence[Record], *pair: str) -> list[int]:
    """The numbers of those with this source and target that have not been taken back."""
    wanted = tuple(unicodedata.normalize("NFC", side).strip() for side in pair)
    return [number for number, own in enumerate(records, 1) if own[:2] == wanted and not own.undone]


def number_of(model: Folder, source: str, target: str) -> int | None:
    """Of the latest correction that is this pair."""
    return max(_standing(read_corrections(model.corrections), source, target), default=None)


def withdraw(model: Folder, number: int, source: str, target: str) -> None:
    """Take it back, if it still stands and is still this pair. A user may have undone it, or replaced the file."""
    with changing(model.corrections) as records:
        if number in _standing(records, source, target):
            records[number - 1] = records[number - 1]._replace(undone=True)
