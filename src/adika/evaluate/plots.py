"""The report's figures, as SVG to place inline."""

import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from adika.evaluate.tables import ALL, OURS, TITLES, Row
from adika.train.aligners.em import DECIPHER

_styled = matplotlib.rc_context(
    {
        "svg.fonttype": "none",
        "svg.hashsalt": "adika",
        "text.parse_math": False,  # A name may hold dollar signs.
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
)


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    # The picture grows round a legend that is wider than its panels.
    metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(text, format="svg", metadata=metadata, bbox_inches="tight")
    return text.getvalue()[text.getvalue().index("<svg") :]


def _marker(place: int) -> str:
    return "osD^v"[place % 5]


@_styled
def comparison_plot(scores: Sequence[Mapping[str, Any]], baseline: str) -> str:
    """Each system's score with its runs, beside its difference from the baseline. Bars are 95% intervals."""
    figure = Figure((8.5, 0.9 + 0.36 * len(scores)), layout="constrained")
    level, gain = figure.subplots(1, 2, sharey=True)
    for place, row in enumerate(scores):
        colour = f"C{place}"
        level.plot([row["low"], row["high"]], [place] * 2, color=colour)
        level.plot(row["runs"], [place] * len(row["runs"]), "|", color=colour, markersize=12)
        level.plot(row["value"], place, "o", color=colour)
        if difference := row["against"].get(baseline):
            gain.plot([difference["low"], difference["high"]], [place] * 2, color=colour)
            gain.plot(difference["value"], place, "o", color=colour)
    gain.axvline(0, color="grey", linewidth=0.8)
    level.set_yticks(range(len(scores)), [row["system"] for row in scores])
    level.set(xlabel=f"{TITLES[scores[0]['metric']]} on all test sets", ylim=(len(scores) - 0.5, -0.5))
    gain.set_xlabel(f"Difference from {baseline}")
    return _svg(figure)


@_styled
def likelihood_plot(likelihoods: Mapping[str, Iterable[Mapping[str, str]]]) -> str:
    """Log likelihood a token at each iteration of each system's first direction."""
    figure = Figure((8.5, 2.8), layout="constrained")
    panels = figure.subplots(1, 2, sharex=True)
    for place, (system, table) in enumerate(likelihoods.items()):
        rows = list(table)
        curves = defaultdict(list)
        for row in rows:
            # The first iteration scores the uniform table, which would flatten the rest. The sampler has no score.
            if row["direction"] == rows[0]["direction"] and row["iteration"] != "1" and row["log_likelihood"] != "nan":
                point = int(row["iteration"]), float(row["log_likelihood"]) / int(row["tokens"])
                curves[int(row["step"] == DECIPHER)].append(point)
        for panel, points in curves.items():
            style = _marker(place) + "-"
            panels[panel].plot(*zip(*points, strict=True), style, color=f"C{place}", fillstyle="none", label=system)
    for axes, title in zip(panels, ("Parallel text", "Monolingual bigrams"), strict=True):
        axes.set(title=title, xlabel="Iteration", ylabel="Log likelihood a token")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if axes.lines:
            axes.legend(frameon=False)
    return _svg(figure)


@_styled
def iteration_plot(curves: Sequence[Row], systems: Sequence[str]) -> str:
    """Test F1 at each iteration, with a panel for Model 1 and one for the HMM."""
    figure = Figure((8.5, 3.6), layout="constrained")
    panels = figure.subplots(1, 2, width_ratios=(3, 2))
    lines = {}
    for axes, aligner, title in zip(panels, ("model1", "hmm"), ("Model 1", "HMM"), strict=True):
        for place, system in enumerate(systems):
            rows = [row for row in curves if (row["system"], row["set"], row["aligner"]) == (system, ALL, aligner)]
            points = ([row[key] for row in rows] for key in ("iteration", "value"))
            (lines[system],) = axes.plot(*points, _marker(place) + "-", color=f"C{place}", fillstyle="none")
        axes.set(title=title, xlabel="Iteration", ylabel="F1")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(list(lines.values()), list(lines), loc="outside right upper", frameon=False)
    return _svg(figure)


@_styled
def study_plot(
    key: str, points: Sequence[tuple[str, str, str]], scores: Mapping[tuple[str, str, str], Row], baseline: str
) -> str:
    """A column for each measure, on the tune set above and the test sets below. Bars are 95% intervals."""
    values, systems = (list(dict.fromkeys(point[part] for point in points)) for part in (1, 0))
    metrics = [metric for metric in ("f1", "hit-unseen", "hit-rare", "bleu") if (baseline, ALL, metric) in scores]
    figure = Figure((1.5 + 3 * len(metrics), 5), layout="constrained")
    panels = figure.subplots(2, max(len(metrics), 1), sharex=True, squeeze=False)
    for name, panel_row in zip(("tune", ALL), panels, strict=True):
        for metric, axes in zip(metrics, panel_row, strict=False):
            for place, system in enumerate(systems):
                found = [
                    (values.index(value) + 0.05 * place, *(row[figure] for figure in ("value", "low", "high")))
                    for base, value, scored in points
                    if base == system and (row := scores.get((scored, name, metric)))
                ]
                x, y, low, high = np.reshape(found, (-1, 4)).T
                axes.plot(x, y, _marker(place) + "-", color=f"C{place}", label=system)
                axes.vlines(x, low, high, color=f"C{place}", linewidth=0.8)
            if level := scores.get((baseline, name, metric)):
                axes.axhline(level["value"], color="grey", linestyle="--", label=f"{baseline}, unchanged")
            axes.set(title=f"{TITLES[metric]}, {name}", xlim=(-0.5, len(values) - 0.5))
            axes.set_xticks(range(len(values)), values)
    figure.supxlabel(key)
    figure.legend(*panels[-1, 0].get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False)
    return _svg(figure)


@_styled
def directions_plot(
    rows: Sequence[Row], directions: Sequence[str], systems: Sequence[tuple[str, str]], metrics: Sequence[str]
) -> str:
    """A panel for each metric. A system is an origin and a name: ours are filled, with 95% intervals as bars."""
    figure = Figure((8.5, 1.4 + len(directions) * (0.2 + 0.06 * len(systems))), layout="constrained")
    panels = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    lines = {}
    for metric, axes in zip(metrics, panels, strict=True):
        for place, system in enumerate(systems):
            own = [row for row in rows if (row["origin"], row["system"], row["metric"]) == (*system, metric)]
            y = [directions.index(row["direction"]) + 0.8 * ((place + 0.5) / len(systems) - 0.5) for row in own]
            x, low, high = ([row.get(key, row["value"]) for row in own] for key in ("value", "low", "high"))
            colour, fill = f"C{place}", "full" if system[0] == OURS else "none"
            axes.hlines(y, low, high, color=colour)
            (lines[system],) = axes.plot(x, y, _marker(place), color=colour, fillstyle=fill, markersize=5)
        for place in range(0, len(directions), 2):
            axes.axhspan(place - 0.5, place + 0.5, color="0.95", zorder=0)
        axes.set(xlabel=TITLES[metric], xlim=(0, None), ylim=(len(directions) - 0.5, -0.5))
    panels[0].set_yticks(range(len(directions)), directions)
    labels = [name if origin == OURS else f"{name} ({origin})" for origin, name in lines]
    figure.legend(list(lines.values()), labels, loc="outside upper center", ncols=4, frameon=False)
    return _svg(figure)
