"""A table of word translations, as lexicon.tsv and induced.tsv are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from adika.support.files import read_lines, write_lines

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
    yield "\t".join((*_HEADER, *signals))
    for f, e, p, t, count, more in lexicon:
        yield f"{f}\t{e}\t{p:.6g}\t{t:.6g}\t{count}" + "\t%.2f" * len(more) % tuple(more)


def write_lexicon(path: Path, lexicon: Sequence[Entry], signals: Sequence[str] = ()) -> None:
    write_lines(path, lexicon_lines(lexicon, signals))


def word_counts(path: Path) -> tuple[Counter[str], Counter[str]]:
    """About how often each source word and each target word is in the bitext."""
    source, target = Counter[str](), Counter[str]()
    for own in (own for own in read_lexicon(path) if own.seen):
        source[own.source] = own.seen
        target[own.target] += round(own.seen * own.direct)
    return source, +target


def read_lexicon(path: Path) -> Iterator[Entry]:
    for line in filter(None, islice(read_lines(path), 1, None)):
        f, e, direct, channel, count, *evidence = line.split("\t")
        yield Entry(f, e, float(direct), float(channel), int(count), tuple(map(float, evidence)))
