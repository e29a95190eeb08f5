"""F1, time and memory of `adika align` and of eflomal on XL-WA's Spanish. Needs es-align's prepared text."""

import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from aligners import eflomal
from measure import Measured, measure, publish

from adika.align.gold import parse_links
from adika.corpus.sampling import thinned_text
from adika.corpus.text import read_text
from adika.evaluate.links import link_scores, link_statistics
from adika.support.files import read_lines, write_lines

COMMON = Path("results/es-align/common")
SIDES = ("source", "target")
SOURCE, TARGET = (COMMON / f"train.{side}" for side in SIDES)


def adika(system: str, monolingual: Sequence[Path] = ()) -> Measured:
    flags = [f"--{side}-mono={path}" for side, path in zip(SIDES, monolingual, strict=False)]
    return measure("-m", "adika", "align", "--source", SOURCE, "--target", TARGET, "--system", system, *flags)


def f1_by_set(output: str) -> list[str]:
    found = iter(output.split("\n"))
    scores = []
    for path in (COMMON / "tune.gold", COMMON / "test.gold"):
        gold = [parse_links(path, *line) for line in enumerate(read_lines(path), 1)]
        own = [parse_links(path, 0, next(found)) for _ in gold]
        scores.append(f"{link_scores(link_statistics(own, gold).sum(axis=0))['f1']:.1f}")
    return scores


def main(folder: Path) -> None:
    real, shuffled = ([place / f"monolingual.{side}" for side in SIDES] for place in (COMMON, folder))
    for path, copy in zip(real, shuffled, strict=True):
        write_lines(copy, map(" ".join, thinned_text(read_text(path), 1, shuffled=True).sentences()))
    for system in ("baseline", "joint-plus"):
        adika(system)  # so that no timed run compiles the aligner
    runs = {}
    if find_spec("eflomal"):
        runs = {
            ("eflomal", "none"): eflomal(SOURCE, TARGET, folder),
            ("eflomal on four-letter prefixes", "none"): eflomal(SOURCE, TARGET, folder, 4),
        }
    runs |= {(system, "none"): adika(system) for system in ("baseline", "joint-plus")}
    runs |= {("joint-plus", name): adika("joint-plus", own) for name, own in (("shuffled", shuffled), ("real", real))}
    first = next(iter(runs.values()))
    rows = [
        [
            *key,
            *f1_by_set(own.output),
            f"{own.seconds:.1f}",
            f"{own.seconds / first.seconds:.1f}",
            f"{own.megabytes:.0f}",
        ]
        for key, own in runs.items()
    ]
    publish("links", ("system", "monolingual", "tune", "test", "seconds", "time_ratio", "megabytes"), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
