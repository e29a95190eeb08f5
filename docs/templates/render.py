"""Rewrite the blocks of measured figures in README.md and docs/ from the files under results/.

A block lies between the lines `<!-- figures: NAME -->` and `<!-- end -->`, and its template is figures/NAME.md.j2.
It reads one experiment or benchmark. Where those results are absent, the block is left as it stands.
"""

import argparse
import csv
import io
import json
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from matplotlib.figure import Figure

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
OPENING = re.compile(r"^<!-- figures:", re.MULTILINE)
BLOCK = re.compile(r"^<!-- figures: ([\w-]+) -->\n(?:(?!<!-- figures:).*\n)*?<!-- end -->$", re.MULTILINE)
SIGNIFICANCE = 0.05
Row = Mapping[str, Any]


class Absent(Exception):
    """A file or a system that has not been run. Not a LookupError, which Jinja would turn into an undefined value."""


class Scores:
    """Rows of scores. A system that is not among them is absent, but a wrong set or metric is a template's mistake."""

    def __init__(self, rows: Iterable[Row], origin: Path) -> None:
        self._rows = {(row["system"], row["set"], row["metric"]): row for row in rows}
        self._origin = origin
        self.systems = list(dict.fromkeys(system for system, _, _ in self._rows))

    def has(self, system: str, name: str, metric: str) -> bool:
        return (system, name, metric) in self._rows

    def row(self, system: str, name: str, metric: str) -> Row:
        if system not in self.systems:
            raise Absent(f"{self._origin} has no {system}")
        return self._rows[system, name, metric]

    def value(self, system: str, name: str, metric: str, digits: int = 2) -> str:
        return f"{self.row(system, name, metric)['value']:.{digits}f}"

    def level(self, system: str, name: str, metric: str, digits: int = 2) -> str:
        """The value and its interval."""
        return "{value:.{0}f} ({low:.1f}–{high:.1f})".format(digits, **self.row(system, name, metric))

    def difference(self, system: str, name: str, metric: str, other: str) -> Row:
        self.row(other, name, metric)
        return self.row(system, name, metric)["against"][other]

    def gain(self, system: str, name: str, metric: str, other: str, digits: int = 2) -> str:
        """The paired difference from `other` and its interval."""
        found = self.difference(system, name, metric, other)
        figures = [found[key] for key in ("value", "low", "high")]
        return "{} ({} to {})".format(*(signed(figure, digits) for figure in figures)) if any(figures) else "0"

    def verdict(self, system: str, name: str, metric: str, other: str, placebo: str = "", claimed: float = 0) -> str:
        """Whether the system gains on `other`, by as much as is claimed, and by more than its placebo does."""
        found = self.difference(system, name, metric, other)
        if found["p"] >= SIGNIFICANCE:
            return "not shown" if found["high"] >= claimed else "fails: no gain"
        if found["value"] < 0:
            return "fails: a loss"
        if placebo:
            beyond = self.difference(system, name, metric, placebo)
            if beyond["value"] <= 0 or beyond["p"] >= SIGNIFICANCE:
                return "a gain, but not beyond the placebo's"
        return "holds" if found["high"] >= claimed else "holds, but smaller"


class Results:
    """What a template reads, as `results`. Names are paths under the results folder, without their endings."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _text(self, name: str) -> str:
        try:
            return (self._folder / name).read_text(encoding="utf-8")
        except FileNotFoundError:
            raise Absent(f"there is no {self._folder / name}") from None

    def lines(self, file: str) -> list[str]:
        """Of a file that is named with its ending."""
        return self._text(file).split("\n")

    def details(self, name: str) -> Any:
        return json.loads(self._text(f"{name}.json"))

    def scores(self, name: str) -> Scores:
        return Scores(self.details(name)["scores"], self._folder / f"{name}.json")

    def at_iteration(self, name: str, number: int) -> Scores:
        rows = [row for row in self.details(name)["curves"] if row["iteration"] == number]
        return Scores(rows, self._folder / f"{name}.json")

    def table(self, name: str) -> list[dict[str, str]]:
        return list(csv.DictReader(self._text(f"{name}.tsv").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))

    def points(self, study: str) -> dict[tuple[str, str], dict[tuple[str, str], float]]:
        """A study's values by system and setting, then by set and metric."""
        found: defaultdict[tuple[str, str], dict[tuple[str, str], float]] = defaultdict(dict)
        for row in self.table(f"{study}/points"):
            system, setting, name, metric, value, *_ = row.values()
            found[system, setting][name, metric] = float(value)
        return dict(found)

    def links(self, system: str) -> float:
        """A system's mean test F1 in benchmarks/links.py's table."""
        if not (found := [float(row["test"]) for row in self.table("benchmarks/links") if row["system"] == system]):
            raise Absent(f"{self._folder / 'benchmarks/links.tsv'} has no {system}")
        return sum(found) / len(found)


def signed(value: float, digits: int = 2) -> str:
    return f"{value:+.{digits}f}".replace("-", "−")


@matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "adika", "font.size": 9})
def forest_plot(claimed: tuple[float, float], groups: Mapping[str, Sequence[tuple[str, Scores, str, str]]]) -> str:
    """Differences in BLEU, as SVG. A row has a label, the scores, a system, and the one that it is set against."""
    sizes = [len(rows) for rows in groups.values()]
    figure = Figure((6.5, 0.6 + 0.35 * len(sizes) + 0.22 * sum(sizes)), layout="constrained")
    panels = figure.subplots(len(sizes), sharex=True, height_ratios=sizes)
    for axes, (title, rows) in zip(panels, groups.items(), strict=True):
        found = [scores.difference(system, "all", "bleu", other) for _, scores, system, other in rows]
        values, lows, highs = ([own[key] for own in found] for key in ("value", "low", "high"))
        axes.axvspan(*claimed, color="0.9")
        axes.axvline(0, color="grey", linewidth=0.8)
        axes.hlines(range(len(rows)), lows, highs)
        axes.plot(values, range(len(rows)), "o")
        axes.set_yticks(range(len(rows)), [label for label, *_ in rows])
        axes.set_ylim(len(rows) - 0.5, -0.5)
        axes.set_title(title, loc="left", fontsize=9, fontweight="bold")
    panels[-1].set_xlabel("Gain in BLEU, with its 95% interval. The paper's gains are shaded.")
    figure.savefig(text := io.StringIO(), format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return text.getvalue()


def pages(root: Path) -> list[Path]:
    return [root / "README.md", *sorted((root / "docs").glob("*.md"))]


def block_names(page: Path) -> list[str]:
    text = page.read_text(encoding="utf-8")
    names = BLOCK.findall(text)
    if len(names) != len(OPENING.findall(text)):
        raise SystemExit(f"{page}: a block must start with `<!-- figures: NAME -->` and finish with `<!-- end -->`")
    return names


def rewrite(root: Path, results: Path, chosen: Collection[str] = (), templates: Path = HERE) -> None:
    """Rewrite the chosen blocks, or all. No page is written unless every template has run."""
    known = {name for page in pages(root) for name in block_names(page)}
    if unknown := set(chosen) - known:
        raise SystemExit(f"no page has a block named {', '.join(sorted(unknown))}")
    environment = Environment(
        loader=FileSystemLoader(templates), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    plots: dict[Path, str] = {}

    def plot(name: str, title: str, *content: Any) -> str:
        plots[root / f"docs/{name}.svg"] = forest_plot(*content)
        return f"![{title}]({name}.svg)"

    environment.globals.update(results=Results(results), signed=signed, plot=plot)

    def rendered(block: re.Match[str]) -> str:
        name = block[1]
        if chosen and name not in chosen:
            return block[0]
        try:
            body = environment.get_template(f"figures/{name}.md.j2").render()
        except Absent as reason:
            print(f"left {name} as it stands: {reason}", file=sys.stderr)
            return block[0]
        return f"<!-- figures: {name} -->\n{body.strip()}\n<!-- end -->"

    old = {page: page.read_text(encoding="utf-8") for page in pages(root)}
    new = {page: BLOCK.sub(rendered, text) for page, text in old.items()}
    for page, text in new.items():
        if text != old[page]:
            page.write_text(text, encoding="utf-8")
    for path, picture in plots.items():
        path.write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blocks", nargs="*", help="the blocks to rewrite; all, if none is named")
    parser.add_argument("--results", type=Path, default=Path("results"), help="the folder of results")
    arguments = parser.parse_args()
    rewrite(ROOT, arguments.results, arguments.blocks)
