"""Accuracy and time of `adika decipher` on English news commentary. Needs data/news-commentary."""

import sys
import tempfile
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
from measure import measure, publish

from adika.data.parts import Part
from adika.support.files import write_lines

KEYS = 10


def articles(documents: str) -> list[str]:
    part = Part("data/news-commentary", "", files="es-en/*.en", documents=documents, escaped=True)
    return [" ".join(line.split()) for line in part.monolingual_lines() if line.strip()]


def first(lines: Sequence[Sequence[str]], size: int) -> list[Sequence[str]]:
    """The first `size` letters or words."""
    starts = accumulate(map(len, lines), initial=0)
    return [line[: size - start] for line, start in zip(lines, starts, strict=False) if start < size]


def solve(unit: str, plain: Sequence[Sequence[str]], sample: Sequence[Sequence[str]], seed: int) -> list[object]:
    units = sorted({item for line in plain for item in line})
    key = dict(zip(units, map(str, np.random.default_rng(seed).permutation(len(units))), strict=True))
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "sample"), Path(folder, "cipher")
        write_lines(files[0], map(str, sample))
        write_lines(files[1], (" ".join(key[item] for item in line) for line in plain))
        done = measure("-m", "adika", "decipher", "--plain", files[0], "--cipher", files[1], "--unit", unit)
    found = [line if unit == "letter" else line.split() for line in done.output.split("\n")[:-1]]
    right = [a == b for line, own in zip(plain, found, strict=True) for a, b in zip(line, own, strict=True)]
    return [unit, seed, len(right), f"{100 * np.mean(right):.2f}", f"{done.seconds:.1f}", f"{done.megabytes:.0f}"]


def main(unit: str) -> None:
    secret, sample = articles("odd"), articles("even")
    if unit == "letter":
        # Each key gets a passage of its own, with its capitals and punctuation.
        rows = [solve(unit, first(secret[5000 * seed :], 2000), first(sample, 250_000), seed) for seed in range(KEYS)]
    else:
        rows = [solve(unit, first([line.split() for line in secret], 1_000_000), sample, 0)]
    publish(f"{unit}-cipher", ("unit", "key", "symbols", "accuracy", "seconds", "megabytes"), rows)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("letter", "word"):
        main(name)
