"""Time and memory of each stage on generated text, and on ten times as much."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from generating import LENGTH, generate, spelled
from measure import Measured, adika, measure, publish

from adika.data.texts import read_text
from adika.support.files import write_lines

SIDES = ("source", "target")


def write_text(path: Path, words: np.ndarray, side: str) -> Path:
    """The source is the target word for word, with some neighbours out of order."""
    if side == "source":
        order = np.argsort(np.arange(LENGTH) + 2 * np.random.default_rng(0).random(words.shape))
        words = np.take_along_axis(words, order, axis=1)
    spelling = {word: spelled(word, side) for word in np.unique(words).tolist()}
    write_lines(path, (" ".join(map(spelling.__getitem__, line.tolist())) for line in words))
    return path


def parallel_stages(folder: Path, tokens: int) -> Iterator[tuple[str, Measured]]:
    source, target = (write_text(folder / f"train.{side}", generate(tokens, 1), side) for side in SIDES)
    sides = "--source", source, "--target", target
    yield "baseline links", adika("align", *sides)
    yield "joint-plus links", (done := adika("align", *sides, "--system", "joint-plus"))
    (folder / "links").write_text(done.output)
    yield "phrase tables", adika("phrases", *sides, "--links", folder / "links", "--out", folder / "phrases")


def monolingual_stages(folder: Path, tokens: int) -> Iterator[tuple[str, Measured]]:
    """Beside a bitext of one small size."""
    source, target = (write_text(folder / f"train.{side}", generate(50_000, 1), side) for side in SIDES)
    texts = tuple(write_text(folder / side, generate(tokens, 2 + place), side) for place, side in enumerate(SIDES))
    flags = "--source", source, "--target", target, "--source-mono", texts[0], "--target-mono", texts[1]
    for system in ("joint", "joint-plus"):
        yield f"{system} links", adika("align", *flags, "--system", system)


@click.command(help=__doc__)
@click.option("--parallel", default=200_000, show_default=True, help="Tokens a side in the smaller bitext.")
@click.option("--monolingual", default=1_000_000, show_default=True, help="Tokens in the smaller monolingual texts.")
def main(parallel: int, monolingual: int) -> None:
    rows = []
    for kind, stages, tokens in (
        ("parallel", parallel_stages, parallel),
        ("monolingual", monolingual_stages, monolingual),
    ):
        with tempfile.TemporaryDirectory() as name:
            folder, runs, sizes = Path(name), [], []
            # The first size compiles the kernels.
            for size in (5000, tokens, 10 * tokens):
                runs.append(dict(stages(folder, size)))
                words = len(read_text(folder / ("train.target" if kind == "parallel" else "target")).words)
                sizes.append(f"{size:,} ({words:,})")
        for name, small in runs[1].items():
            large = runs[2][name]
            times = f"{small.seconds:.1f}", f"{large.seconds:.1f}", f"{large.seconds / small.seconds:.1f}"
            memories = f"{small.megabytes:.0f}", f"{large.megabytes:.0f}", f"{large.megabytes / small.megabytes:.1f}"
            rows.append([kind, *sizes[1:], name, *times, *memories])
    header = "text", "small", "large", "stage", "seconds", "seconds_10", "time_ratio", "mb", "mb_10", "memory_ratio"
    publish("growth", header, rows)
    step = measure(Path(__file__).with_name("e_steps.py"), "sampled", 100_000, 10_000_000)
    publish("paper-scale", ("seconds", "megabytes"), [[f"{float(step.output):.0f}", f"{step.megabytes:.0f}"]])


if __name__ == "__main__":
    main()
