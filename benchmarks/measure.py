"""What the benchmarks share. Each is run from the top of a checkout, with nothing else running."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from adika.support.files import write_table

RESULTS = Path("results/benchmarks")


class Measured(NamedTuple):
    output: str
    seconds: float
    megabytes: float


def measure(*arguments: object) -> Measured:
    """Run Python with these arguments, as a process of its own."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {arguments}")
    return Measured(output, time.perf_counter() - start, usage.ru_maxrss / 1024)


def publish(name: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    write_table(RESULTS / f"{name}.tsv", header, rows)
    print((RESULTS / f"{name}.tsv").read_text(), end="")
