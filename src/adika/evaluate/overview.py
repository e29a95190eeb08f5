"""The scores of all directions of an experiment, with published ones beside them, as a table and a page."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

from adika.evaluate.closing import closing_rows, translating
from adika.evaluate.metrics import led_by
from adika.evaluate.page import render_page
from adika.evaluate.plots import directions_plot
from adika.evaluate.pretrained import CAVEAT
from adika.evaluate.sections import aligned
from adika.evaluate.tables import ALL, MEAN, OURS, PUBLISHED, TITLES, Row
from adika.support.files import read_json, write_lines, write_table

_KEYS = ("direction", "system", "metric")
_FIGURES = ("value", "low", "high")
# For each system, by direction and metric.
Published = Mapping[str, Mapping[str, Mapping[str, float]]]


def _rows(direction: str, details: Path, published: Published) -> Iterator[Row]:
    for row in read_json(details)["scores"]:
        if row["set"] == ALL:
            yield {key: row[key] for key in ("system", "metric", *_FIGURES)} | {"direction": direction, "origin": OURS}
    for system, scores in published.items():
        for metric, value in scores.get(direction, {}).items():
            yield {"direction": direction, "system": system, "metric": metric, "value": value, "origin": PUBLISHED}


def _means(rows: Sequence[Row], directions: int) -> Iterator[Row]:
    """A system that lacks a direction has no mean, since it could not be compared with the others'."""
    values: dict[tuple[str, str, str], list[float]] = {}
    for row in rows:
        values.setdefault((row["origin"], row["system"], row["metric"]), []).append(row["value"])
    for (origin, system, metric), own in values.items():
        if len(own) == directions:
            yield {"direction": MEAN, "system": system, "metric": metric, "value": fmean(own), "origin": origin}


def _shown_metrics(rows: Sequence[Row], leading: Sequence[str]) -> list[str]:
    """Those that have published scores, or else the leading ones."""
    published = {row["metric"] for row in rows if row["origin"] == PUBLISHED}
    return [metric for metric in TITLES if metric in published] or list(leading)


def _closing(directions: Sequence[str], scores: Sequence[Path], metrics: Sequence[str], out: Path) -> Iterator[str]:
    details = dict(zip(directions, map(read_json, scores), strict=True))
    for name, own in details.items():
        header, *rows = closing_rows(own, metrics)
        yield from [*aligned([[name, *header[1:]], *rows]), *translating(own, metrics[0], out.parent / name), ""]
    yield f"Report: {out}"


def _cells(row: Row) -> list[str]:
    figures = (f"{row[key]:.2f}" if key in row else "" for key in _FIGURES)
    return [*(row[key] for key in _KEYS), *figures, row["origin"]]


def write_overview(
    experiment: str,
    directions: Sequence[str],
    published: Mapping[str, Any],
    pretrained: Sequence[str],
    headline: str,
    template: Path,
    scores: Sequence[Path],
    table: Path,
    out: Path,
    summary: Path,
) -> None:
    """`scores` has each direction's details. A published system may have the name of one of ours."""
    rows = [
        row for name, path in zip(directions, scores, strict=True) for row in _rows(name, path, published["scores"])
    ]
    rows += list(_means(rows, len(directions)))
    write_table(table, (*_KEYS, *_FIGURES, "origin"), map(_cells, rows))
    systems = list(dict.fromkeys((row["origin"], row["system"]) for row in rows))
    groups = {
        "Ours": [own for own in systems if own[0] == OURS and own[1] not in pretrained],
        "Ours, with pretrained models": [own for own in systems if own[0] == OURS and own[1] in pretrained],
        "Published": [own for own in systems if own[0] != OURS],
    }
    systems = list(chain(*groups.values()))
    leading = ["f1"] if any(row["metric"] == "f1" for row in rows) else led_by(headline)[:2]
    metrics = _shown_metrics(rows, leading)
    page = render_page(
        template,
        experiment=experiment,
        directions=directions,
        mean=MEAN,
        systems=systems,
        groups=groups,
        caveat=CAVEAT * bool(pretrained),
        metrics={metric: TITLES[metric] for metric in metrics},
        values={(row["direction"], row["origin"], row["system"], row["metric"]): row["value"] for row in rows},
        credit=published["credit"],
        plot=directions_plot(rows, [*directions, MEAN], systems, metrics),
    )
    write_lines(out, [page])
    write_lines(summary, _closing(directions, scores, leading, out))
