"""Time and memory of joint-plus's links beside fast_align's, on mg-en's bitext and on ten times as much.

Needs the results of `make run`, and `fast_align` on the PATH.
"""

import tempfile
from pathlib import Path

import numpy as np
from aligners import fast_align
from measure import Measured, adika, publish

from adika.support.files import read_lines, write_lines

SIDES = ("source", "target")
# In each further copy of the text, this share of the words is spelled anew. The vocabulary then grows as about the
# square root of the text, as real text's does.
NEW = 0.25


def joint_plus(source: Path, target: Path) -> Measured:
    return adika("align", "--source", source, "--target", target, "--system", "joint-plus")


def copies(lines: list[list[str]], count: int) -> list[str]:
    words, rng, found = sorted({word for line in lines for word in line}), np.random.default_rng(1), []
    for copy in range(count):
        new = {word: "abcdefghij"[copy] + word for word in words if copy and rng.random() < NEW}
        found += [" ".join(new.get(word, word) for word in line) for line in lines]
    return found


def main(folder: Path) -> None:
    texts = {}
    for side in SIDES:
        lines = [line.lower().split() for line in read_lines(Path(f"results/mg-en/common/train.{side}"))]
        for name, own in {"one": copies(lines[:1], 1), "mg-en": copies(lines, 1), "tenfold": copies(lines, 10)}.items():
            write_lines(path := folder / f"{name}.{side}", own)
            texts.setdefault(name, []).append(path)
    joint_plus(*texts["one"])  # so that no timed run compiles
    least, peer = joint_plus(*texts["one"]).megabytes, fast_align(*texts["mg-en"], folder)
    rows = [["fast_align", "mg-en", f"{peer.seconds:.1f}", "1.00", f"{peer.megabytes:.0f}", ""]]
    for name in ("mg-en", "tenfold"):
        _, seconds, megabytes = joint_plus(*texts[name])
        ratio = f"{seconds / peer.seconds:.2f}" * (name == "mg-en")
        rows.append(["joint-plus", name, f"{seconds:.1f}", ratio, f"{megabytes:.0f}", f"{megabytes - least:.0f}"])
    publish("link-costs", ("program", "text", "seconds", "time_ratio", "megabytes", "further_megabytes"), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
