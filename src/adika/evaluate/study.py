"""A study's table and plot."""

from collections.abc import Sequence
from pathlib import Path

from adika.evaluate.plots import study_plot
from adika.evaluate.tables import by_key
from adika.support.files import read_json, write_lines, write_table

_FIGURES = ("value", "low", "high")


def write_study(
    key: str, points: Sequence[tuple[str, str, str]], baseline: str, details: Sequence[Path], table: Path, plot: Path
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
    write_lines(plot, [study_plot(key, points, by_key(scores), baseline)])
