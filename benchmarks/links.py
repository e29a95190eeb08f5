"""F1, time and memory of `adika align` and of eflomal on XL-WA's Spanish. Needs es-align's prepared text."""

import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

from aligners import eflomal
from measure import Measured, measure, publish

from adika.align.gold import parse_links
from adika.corpus.text import read_text
from adika.corpus.thinning import thinned_text
from adika.evaluate.links import link_scores, link_statistics
from adika.support.files import read_lines, write_lines

COMMON = Path("results/es-align/common")
SIDES = ("source", "target")
SOURCE, TARGET = (COMMON / f"train.{side}" for side in SIDES)
# eflomal takes no seed, so its figures are means. adika gives the same links every time, and runs once.
EFLOMAL_RUNS = 3


def adika(system: str, monolingual: Sequence[Path] = ()) -> Measured:
    flags = [f"--{side}-mono={path}" for side, path in zip(SIDES, monolingual, strict=False)]
    return measure("-m", "adika", "align", "--source", SOURCE, "--target", TARGET, "--system", system, *flags)


def f1_by_set(output: str) -> list[float]:
    found = iter(output.split("\n"))
    scores = []
    for path in (COMMON / "tune.gold", COMMON / "test.gold"):
        gold = [parse_links(path, *line) for line in enumerate(read_lines(path), 1)]
        own = [parse_links(path, 0, next(found)) for _ in gold]
        scores.append(link_scores(link_statistics(own, gold).sum(axis=0))["f1"])
    return scores


def main(folder: Path) -> None:
    real, shuffled = ([place / f"monolingual.{side}" for side in SIDES] for place in (COMMON, folder))
    for path, copy in zip(real, shuffled, strict=True):
        write_lines(copy, map(" ".join, thinned_text(read_text(path), 1, shuffled=True).sentences()))
    for system in ("baseline", "joint-plus"):
        adika(system)  # so that no timed run compiles the aligner
    runs: dict[tuple[str, str], list[Measured]] = {}
    if find_spec("eflomal"):
        for name, letters in (("eflomal", 0), ("eflomal on four-letter prefixes", 4)):
            runs[name, "none"] = [eflomal(SOURCE, TARGET, folder, letters) for _ in range(EFLOMAL_RUNS)]
    for system in ("baseline", "joint-plus"):
        runs[system, "none"] = [adika(system)]
    for name, monolingual in (("shuffled", shuffled), ("real", real)):
        runs["joint-plus", name] = [adika("joint-plus", monolingual)]
    first = fmean(run.seconds for run in next(iter(runs.values())))
    rows = []
    for key, own in runs.items():
        f1 = map(fmean, zip(*(f1_by_set(run.output) for run in own), strict=True))
        seconds = fmean(run.seconds for run in own)
        figures = (f"{figure:.1f}" for figure in (*f1, seconds, seconds / first))
        rows.append([*key, len(own), *figures, f"{max(run.megabytes for run in own):.0f}"])
    publish("links", ("system", "monolingual", "runs", "tune", "test", "seconds", "time_ratio", "megabytes"), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
