"""A study's table and plot."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from adika.evaluate.plots import study_plot
from adika.evaluate.tables import ALL, TITLES, Row, by_key
from adika.support.files import read_json, read_lines, write_json, write_lines, write_table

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


def stands_in_for(pairs: float, score: float, curve: Sequence[tuple[float, float]]) -> str:
    """How many more pairs would bring another system to this score. `curve` has its pairs and its scores.

    Between two points, a score is taken to rise with the logarithm of the size. Nothing is guessed beyond them.
    """
    sizes, scores = np.array(sorted(curve)).T
    scores = np.maximum.accumulate(scores)
    more = round(math.exp(np.interp(score, scores, np.log(sizes))) - pairs)
    return f"{'over' if score > scores[-1] else 'under' if score < scores[0] else 'about'} {float(f'{more:.2g}'):,.0f}"


def _worth(points: Sequence[tuple[str, str, str]], scores: Sequence[Row], pairs: int) -> list[str]:
    """For each point of a study of parallel size, against the curve of its first system."""
    table, first = by_key(scores), points[0][0]
    found = {
        name: (float(value) * pairs, table[name, ALL, "bleu"]["value"])
        for _, value, name in points
        if (name, ALL, "bleu") in table
    }
    curve = [found[name] for system, _, name in points if system == first and name in found]
    return [
        stands_in_for(*found[name], curve) if system != first and name in found and len(curve) > 1 else ""
        for system, _, name in points
    ]


def write_study(
    key: str,
    points: Sequence[tuple[str, str, str]],
    baseline: str,
    details: Sequence[Path],
    parallel: Path,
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
    worth = _worth(points, scores, sum(1 for _ in read_lines(parallel))) if key == "parallel_share" else []
    write_json(summary, _summary(key, points, scores) | {"worth": worth if any(worth) else []})
    write_lines(plot, [study_plot(key, points, by_key(scores), baseline)])
