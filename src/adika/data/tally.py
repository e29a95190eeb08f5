"""Counts of what a stage read, dropped and kept, which the report lists."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from adika.support.files import write_table
from adika.support.progress import note

# By data set and step.
Tally = Counter[tuple[str, str]]


def write_tally(path: Path, counts: Mapping[tuple[str, str], int]) -> None:
    for (name, step), count in counts.items():
        note(f"{name}: {count:,} {step}")
    write_table(path, ("data", "step", "count"), ((*key, count) for key, count in counts.items()))
