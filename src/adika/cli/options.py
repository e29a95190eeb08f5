"""What several commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from adika.support.threads import usable_cores

if TYPE_CHECKING:
    from adika.corpus.bitext import Bitext

FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
threads_option = click.option(
    "--threads",
    type=click.IntRange(1),
    default=usable_cores,
    help="Threads to use. The result is the same for any number.  [default: all cores]",
)
input_option = click.option("-i", "--input", "path", type=FILE, default="-", help="Read this, not standard input.")
seed_option = click.option("--seed", type=click.IntRange(0), default=1, show_default=True, help="For random choices.")


def print_lines(lines: Iterable[str]) -> None:
    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
    sys.stdout.buffer.flush()


def given_bitext(pairs: Path | None, source: Path | None, target: Path | None) -> "Bitext":
    from adika.corpus.bitext import read_bitext, read_pairs

    if pairs and not (source or target):
        return read_pairs(pairs)
    if source and target and not pairs:
        return read_bitext(source, target)
    raise click.UsageError("give either -i (with - for standard input), or --source and --target")
