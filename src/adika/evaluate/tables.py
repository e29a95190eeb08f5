"""Tables of scores. A row is what `compare` gives, with a set and a metric."""

from collections.abc import Iterator, Mapping, Sequence, Sized
from itertools import accumulate
from pathlib import Path
from typing import Any

from adika.support.files import write_json, write_table

ALL = "all"
MEAN = "mean"  # over directions
OURS, PUBLISHED = "adika", "published"  # the origins of a score
HEADER = ("system", "set", "metric", "value", "low", "high", "p")
TITLES = {
    "bleu": "BLEU",
    "chrf": "chrF",
    "bleu-cased": "Cased BLEU",
    "chrf-cased": "Cased chrF",
    "chrf++": "chrF++",
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "hit-unseen": "Hit rate on unseen words",
    "hit-rare": "Hit rate on rare words",
}
Row = Mapping[str, Any]


def set_spans(sets: Sequence[str], lines: Sequence[Sized]) -> dict[str, slice]:
    """Where each set lies in all the sets joined. Tune comes first, so the test sets are all that follows it."""
    edges = [0, *accumulate(map(len, lines))]
    return {name: slice(*edges[place : place + 2]) for place, name in enumerate(sets)} | {ALL: slice(edges[1], None)}


def cells(rows: Sequence[Row], baseline: str) -> Iterator[list[str]]:
    """The rows by system, under HEADER."""
    systems = [row["system"] for row in rows]
    for row in sorted(rows, key=lambda row: systems.index(row["system"])):
        gain = row["against"].get(baseline)
        figures = [f"{row[key]:.2f}" for key in ("value", "low", "high")]
        yield [row["system"], row["set"], row["metric"], *figures, f"{gain['p']:.4f}" if gain else ""]


def write_scores(out: Path, details: Path, rows: Sequence[Row], baseline: str, **more: Any) -> None:
    write_json(details, {"baseline": baseline, "scores": rows, **more})
    write_table(out, HEADER, cells(rows, baseline))


def by_key(rows: Sequence[Row]) -> dict[tuple[str, str, str], Row]:
    return {(row["system"], row["set"], row["metric"]): row for row in rows}
