"""What the benchmarks share. Each is run from the top of a checkout, with nothing else running."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from adika.support.files import read_json, share, write_json, write_table

RESULTS = Path("results/benchmarks")
THREADS = 2
# A process's peak memory starts at its parent's, so a small one has to start it.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as figures:
    print(time.perf_counter() - start, usage.ru_maxrss / 1024, file=figures)
sys.exit(bool(status))
"""


class Measured(NamedTuple):
    output: str
    seconds: float
    megabytes: float


def run(*command: object, read: Path | None = None, folder: Path | None = None) -> Measured:
    """Run a program, with the file `read` as its input. Its memory is that of the largest process that it starts."""
    with (read or Path(os.devnull)).open("rb") as stream, tempfile.NamedTemporaryFile("r") as figures:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, figures.name, *map(str, command)]
        done = subprocess.run(launch, stdin=stream, stdout=subprocess.PIPE, cwd=folder)
        if done.returncode:
            sys.exit(f"failed: {command}")
        return Measured(done.stdout.decode(), *map(float, figures.read().split()))


def measure(*arguments: object) -> Measured:
    """Run Python with these arguments, as a process of its own."""
    return run(sys.executable, *arguments)


def adika(*arguments: object, read: Path | None = None) -> Measured:
    return run(sys.executable, "-m", "adika", *arguments, "--threads", THREADS, read=read)


def stage(name: str, **settings: object) -> Measured:
    """Run one of the workflow's stages. A path, or a tuple of them, is one of its files."""
    threads, files = settings.pop("threads", 1), {}
    for key, value in list(settings.items()):
        paths = value if isinstance(value, tuple) else (value,)
        if all(isinstance(path, Path) for path in paths):
            files[key] = list(map(str, paths))
            del settings[key]
    return measure(
        "-m", "adika", "stage", json.dumps({"stage": name, "settings": settings}), json.dumps(files), threads
    )


def in_turn(steps: Sequence[Measured]) -> Measured:
    return Measured(steps[-1].output, sum(step.seconds for step in steps), max(step.megabytes for step in steps))


def without_memory(model: Path, out: Path) -> Path:
    shutil.copytree(model, out, copy_function=share, ignore=shutil.ignore_patterns("examples.*", "adika.json"))
    manifest = read_json(model / "adika.json")
    files = {name: own for name, own in manifest["files"].items() if not name.startswith("examples.")}
    write_json(out / "adika.json", manifest | {"files": files})
    return out


def publish(name: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    write_table(RESULTS / f"{name}.tsv", header, rows)
    print((RESULTS / f"{name}.tsv").read_text(), end="")
