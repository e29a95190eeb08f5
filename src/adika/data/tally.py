"""Counts of what a stage read, dropped and kept, which the report lists."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from adika.support.files import read_table, write_table
from adika.support.progress import note

# By data set and step.
Tally = Counter[tuple[str, str]]


def read_tally(paths: Iterable[Path]) -> Tally:
    """Their sums."""
    counts: Tally = Counter()
    for row in (row for path in paths for row in read_table(path)):
        counts[row["data"], row["step"]] += int(row["count"])
    return counts


def write_tally(path: Path, counts: Mapping[tuple[str, str], int]) -> None:
    for (name, step), count in counts.items():
        note(f"{name}: {count:,} {step}")
    write_table(path, ("data", "step", "count"), ((*key, count) for key, count in counts.items()))
