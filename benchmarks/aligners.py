"""Other aligners, in both directions. Each gives grow-diag-final-and links, and the joining is not timed."""

import re
import sys
from pathlib import Path

from measure import THREADS, Measured, in_turn, measure, run

from adika.align.files import lines_of, read_links
from adika.align.links import Links
from adika.align.symmetrise import symmetrise
from adika.data.bitext import read_bitext
from adika.support.files import read_lines, write_lines
from adika.text.arrays import Bitext


def directions(bitext: Bitext, folder: Path) -> tuple[Links, Links]:
    """In these programs' forward links a target word has one source word, which is adika's reverse."""
    reverse, forward = (read_links(folder / name, bitext, folder) for name in ("forward", "reverse"))
    for name in ("forward", "reverse"):
        (folder / name).unlink()
    return forward, reverse


def _joined(done: Measured, source: Path, target: Path, folder: Path) -> Measured:
    links = symmetrise(*directions(read_bitext(source, target), folder), "grow-diag-final-and")
    return done._replace(output="\n".join(lines_of(links)))


def run_eflomal(source: Path, target: Path, folder: Path, letters: int) -> Measured:
    """Its defaults, with words cut to this many letters unless that is 0. Its two directions stay in the folder."""
    files = "-s", source, "-t", target, "-f", folder / "forward", "-r", folder / "reverse"
    cut = "--source-prefix", letters, "--target-prefix", letters
    return measure(Path(sys.executable).with_name("eflomal-align"), *files, *cut)


def eflomal(source: Path, target: Path, folder: Path) -> Measured:
    return _joined(run_eflomal(source, target, folder, 0), source, target, folder)


def fast_align(source: Path, target: Path, folder: Path) -> Measured:
    """The flags that its authors advise."""
    write_lines(folder / "pairs", map(" ||| ".join, zip(read_lines(source), read_lines(target), strict=True)))
    steps = []
    for name, flags in (("forward", []), ("reverse", ["-r"])):
        steps.append(run("fast_align", "-i", folder / "pairs", "-d", "-o", "-v", *flags))
        (folder / name).write_text(steps[-1].output)
    return _joined(in_turn(steps), source, target, folder)


def mgiza(source: Path, target: Path, folder: Path) -> Measured:
    """The baseline's schedule. It gets no word classes, which would take it longer."""
    for name, path in (("f", source), ("e", target)):
        (folder / name).symlink_to(path.resolve())
    steps = [run("plain2snt", "f", "e", folder=folder)]
    for name, (a, b) in (("forward", "fe"), ("reverse", "ef")):
        steps.append(run("snt2cooc", "cooc", f"{a}.vcb", f"{b}.vcb", f"{a}_{b}.snt", folder=folder))
        files = "-s", f"{a}.vcb", "-t", f"{b}.vcb", "-c", f"{a}_{b}.snt", "-coocurrencefile", "cooc", "-o", name
        schedule = "-m1", 10, "-m2", 0, "-mh", 5, "-m3", 0, "-m4", 0, "-hmmdumpfrequency", 5
        steps.append(run("mgiza", *files, *schedule, "-ncpus", THREADS, folder=folder))
        found = {}
        for part in folder.glob(f"{name}.Ahmm.5*"):
            lines = list(read_lines(part))
            for heading, words in zip(lines[::3], lines[2::3], strict=True):
                places = re.findall(r"\(\{([ \d]*)\}\)", words)[1:]
                ends = [(word, int(other) - 1) for word, own in enumerate(places) for other in own.split()]
                found[int(re.findall(r"\d+", heading)[0])] = [link if a == "f" else link[::-1] for link in ends]
        numbers = range(1, len(list(read_lines(source))) + 1)
        write_lines(folder / name, (" ".join(f"{i}-{j}" for i, j in found.get(line, [])) for line in numbers))
    return _joined(in_turn(steps), source, target, folder)
