"""A study's table and plot."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from adika.evaluate.plots import study_plot
from adika.evaluate.tables import ALL, TITLES, Row, by_key
from adika.support.files import read_json, write_json, write_lines, write_table

_FIGURES = ("value", "low", "high")
_SHOWN = (ALL, "bleu"), (ALL, "chrf"), ("tune", "bleu"), (ALL, "f1"), ("tune", "f1"), (ALL, "hit-unseen")


def _summary(key: str, points: Sequence[tuple[str, str, str]], scores: Sequence[Row]) -> dict[str, Any]:
    """The report's table. Each point is set against its system's first."""
    table, first = by_key(scores), {system: name for system, _, name in reversed(points)}
    columns = [column for column in _SHOWN if any((name, *column) in table for *_, name in points)]
    rows = []
    for system, value, name in points:
        found = (table.get((name, *column)) for column in columns)
        cells = [row and {"value": row["value"], "gain": row["against"].get(first[system])} for row in found]
        rows.append({"system": system, "value": "none" if value == "null" else value, "cells": cells})
    return {"key": key, "columns": [f"{TITLES[metric]}, {name}" for name, metric in columns], "rows": rows}


def write_study(
    key: str,
    points: Sequence[tuple[str, str, str]],
    baseline: str,
    details: Sequence[Path],
    table: Path,
    summary: Path,
    plot: Path,
) -> None:
    """A point is a system, a value of the key, and the name under which the two were scored."""
    scores = [row for path in details for row in read_json(path)["scores"]]
    rows = []
    for system, value, name in points:
        for row in (row for row in scores if row["system"] == name):
            gain = row["against"].get(baseline)
            gains = [*(f"{gain[figure]:.2f}" for figure in _FIGURES), f"{gain['p']:.4f}"] if gain else [""] * 4
            rows.append(
                [system, value, row["set"], row["metric"], *(f"{row[figure]:.2f}" for figure in _FIGURES), *gains]
            )
    write_table(table, ("system", key, "set", "metric", *_FIGURES, "gain", "gain_low", "gain_high", "p"), rows)
    write_json(summary, _summary(key, points, scores))
    write_lines(plot, [study_plot(key, points, by_key(scores), baseline)])
