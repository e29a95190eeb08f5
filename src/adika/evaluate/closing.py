"""The lines with which a run ends."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from adika.evaluate.sections import Section, aligned
from adika.evaluate.tables import ALL, TITLES, by_key


def closing_rows(details: Mapping[str, Any], metrics: Sequence[str]) -> list[list[str]]:
    """A header, then each system's first two metrics, and its gain by the first."""
    table, baseline = by_key(details["scores"]), details["baseline"]
    rows = [["System", *(TITLES[name] for name in metrics[:2]), f"Gain over {baseline} (95% interval)", "p"]]
    for system in dict.fromkeys(system for system, *_ in table):
        gain = table[system, ALL, metrics[0]]["against"].get(baseline)
        cells = ["{value:+.2f} ({low:+.2f} to {high:+.2f})".format(**gain), f"{gain['p']:.4f}"] if gain else ["", ""]
        rows.append([system, *(f"{table[system, ALL, name]['value']:.2f}" for name in metrics[:2]), *cells])
    return rows


def translating(details: Mapping[str, Any], metric: str, experiment: Path) -> Iterator[str]:
    """The command for the system that is best on the tune set, if the systems translate."""
    if "signatures" in details:
        tuned = (row for row in details["scores"] if (row["set"], row["metric"]) == ("tune", metric))
        model = experiment / max(tuned, key=lambda row: row["value"])["system"] / "model"
        yield f"To translate: adika translate {shlex.quote(str(model))} < FILE"


def closing(
    details: Mapping[str, Any], metrics: Sequence[str], notes: Sequence[str], since: Sequence[Section], report: Path
) -> list[str]:
    """`since` has any comparison with the scores of the run before."""
    lines = [*aligned(closing_rows(details, metrics)), *notes, ""]
    if "signatures" in details:
        lines += [f"{TITLES[name]}: {details['signatures'][name]}" for name in metrics[:2]]
    for section in since:
        for system, metric, verdict, _, _, change, low, high, _ in section.rows:
            if metric == TITLES[metrics[0]]:
                lines.append(f"Since the last run, {system}: {change} ({low} to {high}), {verdict}")
        lines.append(f"What changed: adika compare {shlex.quote(str(report.parent))}")
    return [*lines, f"Report: {report}", *translating(details, metrics[0], report.parent)]
