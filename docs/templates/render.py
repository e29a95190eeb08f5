"""Write the named pages, or all that have a template here, with figures from results/. Run it from the top."""

import sys
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from adika.evaluate.tables import by_key
from adika.evaluate.verdicts import SIGNIFICANCE
from adika.support.files import read_json, read_table, write_lines

HERE, RESULTS = Path(__file__).parent, Path("results")
Row = Mapping[str, Any]


@cache
def scores(folder: str) -> dict[tuple[str, str, str], Row]:
    """The rows of an experiment's `common` folder or of a study's, by system, set and metric."""
    paths = [path for name in ("scores", "words", "parsers") if (path := RESULTS / folder / f"{name}.json").exists()]
    if not paths:
        raise SystemExit(f"{RESULTS / folder} has no scores; run `make claims`")
    return by_key([row for path in paths for row in read_json(path)["scores"]])


def at_iteration(number: int) -> dict[tuple[str, str, str], Row]:
    curves = read_json(RESULTS / "es-align/common/scores.json")["curves"]
    return by_key([row for row in curves if row["iteration"] == number])


def table(name: str) -> list[dict[str, str]]:
    return list(read_table(RESULTS / name))


def points(experiment: str, study: str) -> dict[tuple[str, str], dict[tuple[str, str], str]]:
    """A study's values by system and setting, then by set and metric."""
    found: defaultdict[tuple[str, str], dict[tuple[str, str], str]] = defaultdict(dict)
    for row in table(f"{experiment}/studies/{study}/points.tsv"):
        system, setting, name, metric, value, *_ = row.values()
        found[system, setting][name, metric] = value
    return found


def level(row: Row, digits: int = 2) -> str:
    return "{value:.{0}f} ({low:.1f}–{high:.1f})".format(digits, **row)


def gain(row: Row, other: str, digits: int = 2) -> str:
    return "{value:+.{0}f} ({low:+.{0}f} to {high:+.{0}f})".format(digits, **row["against"][other]).replace("-", "−")


def verdict(row: Row, other: str, placebo: str | None = None, claimed: float = 0) -> str:
    """Whether the row's system gains on `other`, by as much as is claimed, and by more than its placebo does."""
    found = row["against"][other]
    if found["p"] >= SIGNIFICANCE:
        return "not shown" if found["high"] >= claimed else "fails: no gain"
    if found["value"] < 0:
        return "fails: a loss"
    if placebo and not (row["against"][placebo]["value"] > 0 and row["against"][placebo]["p"] < SIGNIFICANCE):
        return "a gain, but not beyond the placebo's"
    return "holds" if found["high"] >= claimed else "holds, but smaller"


def main() -> None:
    environment = Environment(
        loader=FileSystemLoader(HERE), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    helpers = {helper.__name__: helper for helper in (scores, at_iteration, table, points, level, gain, verdict)}
    for path in [HERE / f"{name}.md.j2" for name in sys.argv[1:]] or HERE.glob("*.md.j2"):
        page = environment.get_template(path.name).render(**helpers)
        write_lines(HERE.parent / path.stem, [f"<!-- Made by `make figures` from templates/{path.name}. -->", page])


if __name__ == "__main__":
    main()
