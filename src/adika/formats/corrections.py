"""The corrected sentences that a model folder keeps, as JSON lines in the order of their making."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import regex

from adika.formats.document import OBJECT, Codes
from adika.formats.links import links_in, links_line
from adika.support.errors import FileError
from adika.support.files import read_lines
from adika.text.marks import normalise

# The file is read again after each change, and its lines are nearly all the same.
_REMEMBERED = 1 << 15
_IDLE_BLANK = regex.compile(r"(?<!\w) | (?!\w)")
# The keys in this order tell the file from other JSON lines.
is_correction = regex.compile(r'\{"source": ".*", "target": ".*", "tokens": \[".*", ".*"\], "links": "').match


def key_of(sentence: str) -> str:
    """The same for sentences that differ only in the shapes of marks, in the blanks beside them, or in markup."""
    return _IDLE_BLANK.sub("", " ".join(normalise(sentence).replace(OBJECT, " ").split()))


stored_key = lru_cache(_REMEMBERED)(key_of)


class Record(NamedTuple):
    source: str
    target: str
    tokens: tuple[list[str], list[str]]  # of each side, in their own case
    links: list[tuple[int, int]]
    codes: Codes | None = None
    undone: bool = False

    @property
    def things(self) -> str:
        """Its source with the markup that takes a word's place, if it has any. That makes it another sentence."""
        return self.codes.things if self.codes else ""


@lru_cache(_REMEMBERED)
def _record(line: str) -> Record | None:
    match found := json.loads(line):
        case {"source": str(source), "target": str(target), "tokens": [str(ours), str(theirs)], "links": str(ends)}:
            tokens, links = (ours.split(" "), theirs.split(" ")), links_in(ends)
            if all(map(all, tokens)) and all(i < len(tokens[0]) and j < len(tokens[1]) for i, j in links):
                codes = Codes.checked(**found["codes"]) if "codes" in found else None
                return Record(source, target, tokens, links, codes, bool(found.get("undone")))
    return None


def correction_line(own: Record) -> str:
    found: dict[str, Any] = {"source": own.source, "target": own.target, "tokens": list(map(" ".join, own.tokens))}
    found["links"] = links_line(own.links)
    found |= ({"codes": own.codes._asdict()} if own.codes else {}) | ({"undone": True} if own.undone else {})
    return json.dumps(found, ensure_ascii=False) + "\n"


def _numbered(lines: Iterable[str], path: Path) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(lines, 1):
        try:
            found = _record(line)
        except (ValueError, TypeError, RecursionError, FileError):
            found = None
        if found:
            yield number, found
        elif line.strip():
            raise FileError(path, number, "not as `adika learn` wrote it; remove the line, and learn its pair again")


def read_corrections(path: Path) -> list[Record]:
    return [own for _, own in _numbered(read_lines(path) if path.exists() else (), path)]


def current(records: Sequence[Record]) -> list[int]:
    """The places of those that count: of each sentence, the latest that has not been taken back."""
    latest: dict[str, dict[str, int]] = {}
    for place, own in enumerate(records):
        if not own.undone:
            key = stored_key(own.source)
            latest[key] = (latest.get(key, {}) if own.things else {}) | {own.things: place}
    return sorted(place for places in latest.values() for place in places.values())


def superseded(lines: Iterable[str], path: Path) -> set[int]:
    """The numbers of a file's lines that no longer count."""
    numbers, records = zip(*_numbered(lines, path), strict=True)
    return set(numbers).difference(numbers[place] for place in current(records))
