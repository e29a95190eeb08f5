"""The report's figures, as SVG to place inline."""

import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from adika.systems.recipe import DECIPHER

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "adika",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]


def comparison_plot(scores: Sequence[Mapping[str, Any]], baseline: str) -> str:
    """Each system's BLEU with its runs, beside its difference from the baseline. Bars are 95% intervals."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure((8.5, 0.9 + 0.36 * len(scores)), layout="constrained")
        level, gain = figure.subplots(1, 2, sharey=True)
        for place, row in enumerate(scores):
            colour = f"C{place}"
            level.plot([row["low"], row["high"]], [place] * 2, color=colour)
            level.plot(row["runs"], [place] * len(row["runs"]), "|", color=colour, markersize=12)
            level.plot(row["value"], place, "o", color=colour)
            if "gain" in row:
                gain.plot([row["gain_low"], row["gain_high"]], [place] * 2, color=colour)
                gain.plot(row["gain"], place, "o", color=colour)
        gain.axvline(0, color="grey", linewidth=0.8)
        level.set_yticks(range(len(scores)), [row["system"] for row in scores])
        level.set(xlabel="BLEU on all test sets", ylim=(len(scores) - 0.5, -0.5))
        gain.set_xlabel(f"Difference from {baseline}")
        return _svg(figure)


def likelihood_plot(likelihoods: Mapping[str, Iterable[Mapping[str, str]]]) -> str:
    """Log likelihood a token at each iteration of each system's first direction."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure((8.5, 2.8), layout="constrained")
        panels = figure.subplots(1, 2, sharex=True)
        for place, (system, table) in enumerate(likelihoods.items()):
            rows = list(table)
            curves = defaultdict(list)
            for row in rows:
                # The first iteration scores the uniform table, which would flatten the rest.
                if row["direction"] == rows[0]["direction"] and row["iteration"] != "1":
                    point = int(row["iteration"]), float(row["log_likelihood"]) / int(row["tokens"])
                    curves[int(row["step"] == DECIPHER)].append(point)
            for panel, points in curves.items():
                style = "osD^v"[place % 5] + "-"
                panels[panel].plot(*zip(*points, strict=True), style, color=f"C{place}", fillstyle="none", label=system)
        for axes, title in zip(panels, ("Parallel text", "Monolingual bigrams"), strict=True):
            axes.set(title=title, xlabel="Iteration", ylabel="Log likelihood a token")
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            if axes.lines:
                axes.legend(frameon=False)
        return _svg(figure)
