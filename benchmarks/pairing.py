"""The F1 of `adika pair` and of hunalign (Varga et al. 2005) on news that was damaged on purpose.

Each side loses a tenth of its lines, and a tenth of the rest are joined to the line before. The sides are damaged
apart, so a line may be left with only half its translation. The gold pairs are the smallest groups of lines that share
no text with any other group, and a found pair counts only if it has exactly those lines.

Choices were made on --set dev. hunalign is given tokenised text, and its best settings for each row's own answers.
"""

import argparse
import csv
import random
import subprocess
import sys
import tempfile
import textwrap
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise, product
from pathlib import Path

import numpy as np
from measure import publish

from adika.cli.main import main as adika
from adika.data.parts import Part
from adika.formats.line_ends import ends_sentence
from adika.support.files import read_lines, write_lines
from adika.text.tokeniser import Tokeniser

NEWS, SCRIPTS = ("en-hau", "en-lug", "en-yor", "fr-bam"), ("amh", "arb", "tha", "zho-CN")
SHORT = (30, 50, 70, 100)
Bead = tuple[int, int, int, int]  # the first source line, the one after the last, and the same of the target


def damaged(numbers: range, draw: random.Random) -> list[list[int]]:
    lines: list[list[int]] = []
    for number in (own for own in numbers if draw.random() >= 0.1):
        if not lines or draw.random() >= 0.1:
            lines.append([])
        lines[-1].append(number)
    return lines


def grouped(beads: Iterable[Bead]) -> set[Bead]:
    found: list[Bead] = []
    for bead in sorted(beads):
        if found and (bead[0] < found[-1][1] or bead[2] < found[-1][3]):
            last = found.pop()
            bead = last[0], bead[1], last[2], bead[3]
        found.append(bead)
    return set(found)


def paired(sides: list[list[str]], way: str, options: list[str], scratch: Path) -> set[Bead]:
    """As `running` text, the lines are run together and wrapped anew. Only one with no final mark ends a paragraph."""
    paths, out = [scratch / name for name in ("source", "target")], scratch / "pairs.tsv"
    for path, lines in zip(paths, sides, strict=True):
        running = "".join(own + (" " if ends_sentence(own) else "\n") for own in lines).split("\n")
        wrapped = (textwrap.fill(own, break_long_words=False) + "\n" for own in running)
        write_lines(path, wrapped if way == "running" else lines)
    out.unlink(missing_ok=True)
    arguments = [*paths, "-o", out, "--left-out", "/dev/null", *["--lines"] * (way == "lines"), *options]
    adika(["pair", *map(str, arguments)], standalone_mode=False)
    rows, places = list(csv.DictReader(read_lines(out), dialect="excel-tab")), []
    for path, lines in zip(paths, sides, strict=True):
        bare, written = (["".join(own.split()) for own in text] for text in (lines, read_lines(path)))
        ends, starts, whole = list(accumulate(map(len, bare))), [0, *accumulate(map(len, written))], "".join(bare)
        texts = [("".join(row[path.name].split()), starts[int(row[f"{path.name}_line"]) - 1]) for row in rows]
        spans = [(at := whole.index(text, start), at + len(text) - 1) for text, start in texts]
        places.append([(bisect_right(ends, first), bisect_right(ends, last) + 1) for first, last in spans])
    return grouped(source + target for source, target in zip(*places, strict=True))


def hunalign(program: Path, sides: list[list[str]], scratch: Path) -> Iterator[set[Bead]]:
    """With each of its settings: words or stems, one pass or two, and a least score."""
    paths = [scratch / name for name in ("source", "target")]
    tokens = [list(map(Tokeniser.for_text({}, lines).fold, lines)) for lines in sides]
    for letters, flags in product((None, 5), ([], ["-realign"])):
        for path, lines in zip(paths, tokens, strict=True):
            write_lines(path, (" ".join(word[:letters] for word in line) for line in lines))
        done = subprocess.run([program, "-utf", *flags, "/dev/null", *paths], capture_output=True, check=True)
        rungs = [(int(i), int(j), float(score)) for i, j, score in map(bytes.split, done.stdout.splitlines())]
        for least in (-np.inf, 0, 0.1, 0.2, 0.3):
            yield {(a[0], b[0], a[1], b[1]) for a, b in pairwise(rungs) if a[0] < b[0] and a[1] < b[1] and a[2] > least}


def measured(
    pairs: list[tuple[str, str]], documents: list[range], given: argparse.Namespace, options: list[str]
) -> list[float]:
    """F1 in each way, and hunalign's. Each document is paired alone."""
    draw, counts = random.Random(1), []
    for numbers in documents:
        groups = [damaged(numbers, draw) for _ in range(2)]
        sides = [[" ".join(pairs[at][side] for at in line) for line in own] for side, own in enumerate(groups)]
        i, j = ({number: at for at, line in enumerate(own) for number in line} for own in groups)
        gold = grouped((i[own], i[own] + 1, j[own], j[own] + 1) for own in i.keys() & j.keys())
        with tempfile.TemporaryDirectory() as name:
            found = [paired(sides, way, options, Path(name)) for way in given.ways]
            found += hunalign(given.hunalign, sides, Path(name)) if given.hunalign else []
        counts.append([(len(own & gold), len(own) + len(gold)) for own in found])
    right, total = np.sum(counts, axis=0).T
    scores = (2 * right / total).tolist()
    return [*scores[: len(given.ways)], max(scores[len(given.ways) :], default=np.nan)]


def rows_of(given: argparse.Namespace) -> Iterator[tuple[str, list[float]]]:
    def news(name: str) -> list[tuple[str, str]]:
        part = Part(
            str(given.data / "mafand"), name, files=f"data/tsv_files/{name}/{given.set}.tsv", languages=name.split("-")
        )
        return [pair for pair in part.pairs() if all(map(str.strip, pair))]

    texts = {name: (news(name), ["--languages", *name.split("-")]) for name in NEWS}
    if "news" in given.rows:
        found = {name: measured(pairs, [range(len(pairs))], given, codes) for name, (pairs, codes) in texts.items()}
        yield from (*found.items(), ("mean", np.mean([*found.values()], axis=0)))
    short = [range(300 * at, 300 * at + size) for at, size in enumerate(SHORT)]
    for label, rows in (("30 to 100 lines", "short"), ("the same, with a model", "model")):
        scores = []
        for name, (pairs, _) in texts.items() if rows in given.rows else ():
            codes = name.split("-")[::-1]
            model = ["--model", str(given.models / "-".join(codes) / "joint-plus/model")] * (rows == "model")
            scores.append(measured([own[::-1] for own in pairs], short, given, ["--languages", *codes, *model]))
        yield from [(label, np.mean(scores, axis=0))] if scores else []
    english = list(read_lines(given.data / "ntrex/NTREX-128/newstest2019-src.eng.txt"))
    for code in SCRIPTS if "scripts" in given.rows else ():
        other = read_lines(given.data / f"ntrex-scripts/NTREX-128/newstest2019-ref.{code}.txt")
        own = range(500) if given.set == "dev" else range(1000, 1500)
        yield f"en-{code}", measured(list(zip(english, other, strict=True)), [own], given, ["--languages", "en", code])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hunalign", type=Path, help="the built program")
    parser.add_argument(
        "--data", type=Path, default=Path("data"), help="holds mafand, ntrex, and as ntrex-scripts all of NTREX"
    )
    parser.add_argument("--models", type=Path, default=Path("results/news"))
    parser.add_argument("--set", choices=("dev", "test"), default="test")
    parser.add_argument("--rows", nargs="+", default=["news", "short", "model", "scripts"])
    parser.add_argument("--ways", nargs="+", default=["default", "lines", "running"])
    arguments = parser.parse_args()
    rows = []
    for name, scores in rows_of(arguments):
        rows.append([name, *(f"{own:.3f}" for own in scores)])
        print(*rows[-1], sep="\t", file=sys.stderr)
    publish("pairing", ("text", *arguments.ways, "hunalign"), rows)
