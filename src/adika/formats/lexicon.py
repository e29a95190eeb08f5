"""A table of word translations, as lexicon.tsv and induced.tsv are."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from adika.support.files import read_table, table_lines, write_lines

_HEADER = ("f", "e", "P(e|f)", "t(f|e)", "count")
SIGNALS = ("spelling", "use", "forms")
MOST = 20


class Entry(NamedTuple):
    source: str
    target: str
    direct: float  # P(e|f)
    channel: float  # t(f|e)
    seen: int  # the count of f in the parallel text
    evidence: Sequence[float] = ()  # for an induced translation, the strength of each signal


def lexicon_lines(lexicon: Sequence[Entry], signals: Sequence[str] = ()) -> Iterator[str]:
    rows = ((f, e, f"{p:.6g}", f"{t:.6g}", count, *map("{:.2f}".format, more)) for f, e, p, t, count, more in lexicon)
    return table_lines((*_HEADER, *signals), rows)


def write_lexicon(path: Path, lexicon: Sequence[Entry], signals: Sequence[str] = ()) -> None:
    write_lines(path, lexicon_lines(lexicon, signals))


def read_lexicon(path: Path) -> Iterator[Entry]:
    for f, e, direct, channel, count, *evidence in map(dict.values, read_table(path)):
        yield Entry(f, e, float(direct), float(channel), int(count), tuple(map(float, evidence)))
