"""A packed model beside its folder: size, CPU time, and translations of the test set. Needs `make news`.

The arguments are model folders, by default those of `news`. With FIRST set, only that many lines are translated.
"""

import os
import resource
import sys
import tempfile
from itertools import islice
from pathlib import Path

from measure import adika, publish, without_memory

from adika.support.files import files_under, read_lines, write_lines

HEADER = ("direction", "folder_mb", "pack_mb", "share", "packing_s", "first_start_s", "later_start_s", "folder_start_s")


def cpu_seconds(*arguments: object) -> str:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    adika(*arguments)
    return f"{sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before:.1f}"


def measured(model: Path, scratch: Path) -> list[object]:
    os.environ["XDG_CACHE_HOME"] = str(scratch.resolve() / "cache")
    pack, text, experiment = scratch / "model.adika", scratch / "text", model.parents[1]
    lines = list(islice(read_lines(experiment / "common/mafand.source"), int(os.environ.get("FIRST", sys.maxsize))))

    def translated(model: Path, lines: list[str]) -> list[str]:
        write_lines(text, lines)
        return adika("translate", model, "-i", text).output.split("\n")[:-1] if lines else []

    wanted, times = translated(model, lines), [cpu_seconds("pack", model, pack)]
    write_lines(text, lines[:1])
    # The second start checks the new files, as a folder's first does.
    starts = [cpu_seconds("translate", own, "-i", text) for own in (pack, pack, pack, model)]
    found = translated(pack, lines)
    changed = [at for at in range(len(lines)) if found[at] != wanted[at]]
    again = translated(without_memory(model, scratch / "model"), [lines[at] for at in changed])
    others = sum(found[at] != own for at, own in zip(changed, again, strict=True))
    whole, size = sum(path.stat().st_size for path in files_under(model)), pack.stat().st_size
    sizes = f"{whole / 1e6:.0f}", f"{size / 1e6:.1f}", f"{size / whole:.1%}"
    return [experiment.name, *sizes, *times, starts[0], *starts[2:], len(lines), len(changed) - others, others]


if __name__ == "__main__":
    rows = []
    for model in list(map(Path, sys.argv[1:])) or sorted(Path("results/news").glob("*/joint-plus/model")):
        with tempfile.TemporaryDirectory(dir="results") as name:
            rows.append(measured(model, Path(name)))
    publish("packing", (*HEADER, "lines", "differ_by_memory", "differ_otherwise"), rows)
