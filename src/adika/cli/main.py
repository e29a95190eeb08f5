"""The `adika` command. Each subcommand imports its own work, so that --help answers at once."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Any

import click

from adika.cli.links import align, project
from adika.cli.listen import serve
from adika.cli.metrics import compare, score, score_links
from adika.cli.options import (
    FILE,
    NEW_FILE,
    NEW_FOLDER,
    column_option,
    columns_option,
    given_bitext,
    given_blocks,
    input_option,
    languages_option,
    pairs_option,
    print_lines,
    seed_option,
    threads_option,
)
from adika.cli.overwriting import Writing, inputs
from adika.cli.packing import pack
from adika.cli.parallel import pair
from adika.cli.stages import stage
from adika.cli.words import export, lookup
from adika.cli.workbench import corrections, learn, translate
from adika.cli.workflow import check, init, run
from adika.support.errors import AdikaError
from adika.support.output import STANDARD, output


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this
        except (AdikaError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except MemoryError:
            raise click.ClickException("out of memory; use less text, or a larger machine") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="adika")
def main() -> None:
    """Word links, lexicons and translators from a little parallel text and much monolingual text.

    Results go to standard output, and progress to standard error. Text is UTF-8, and may be compressed.
    """
    # Together these halve the processor time of a short command. Importing numba makes many objects, which would be
    # searched for cycles again and again, and at the end once more. OpenBLAS's idle threads would spin.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")


for command in (init, check, run, stage, pair, translate, learn, corrections, serve, lookup, export, pack):
    main.add_command(command)
for command in (align, project, score, score_links, compare):
    main.add_command(command)


@main.command()
@pairs_option
@click.option("--source", type=FILE, help="Tokenised source sentences, with --target in place of -i.")
@click.option("--target", type=FILE, help="Their tokenised translations.")
@languages_option
@columns_option
@click.option("--links", type=FILE, required=True, help="Their i-j links, source first and from 0.")
@click.option("--out", type=NEW_FOLDER, required=True, help="The folder to write to.")
@click.option("--good-turing", is_flag=True, help="Discount the counts of rare pairs.")
@click.option("--max-length", type=click.IntRange(1, 8), default=7, show_default=True, help="Words in a phrase.")
@threads_option
def phrases(
    pairs: Path | None,
    source: Path | None,
    target: Path | None,
    languages: tuple[str, str] | None,
    columns: tuple[str, str] | None,
    links: Path,
    out: Path,
    good_turing: bool,
    max_length: int,
    threads: int,
) -> None:
    """Extract and score phrase pairs as Moses does.

    Writes phrase-table.gz, reordering-table.gz (wbe-msd-bidirectional-fe), lex.f2e and lex.e2f.
    """
    from adika.align.files import read_links
    from adika.phrases.build import write_tables

    bitext = given_bitext(pairs, source, target, languages, columns)
    origin = pairs or source or Path()
    found = read_links(links, bitext, origin)
    write_tables(bitext, found, max_length, good_turing, lambda name: output(out / name, inputs()), threads)


@main.command()
@click.option("--order", type=click.IntRange(1, 9), default=5, show_default=True, help="The longest n-gram.")
@click.option("--prune", metavar="COUNTS", default="", help="Drop n-grams seen at most this often, by order: 0,0,1.")
@input_option
@column_option
@threads_option
def lm(order: int, prune: str, path: Path, column: str | None, threads: int) -> None:
    """Estimate a modified Kneser-Ney language model: tokenised text in, ARPA out.

    Counts go to temporary files under TMPDIR: about 45 bytes a token at order 5.
    """
    from adika.lm.estimate import write_language_model

    counts = prune.replace(",", " ").split()
    if not all(map(str.isdecimal, counts)):
        raise click.BadParameter("expected counts such as 0,0,1", param_hint="--prune")
    write_language_model(given_blocks(path, column), order, list(map(int, counts)), sys.stdout.buffer, threads)


@main.command()
@click.option("-f", "--config", "ini", type=FILE, required=True, help="A moses.ini with text tables and an ARPA model.")
@click.option(
    "--n-best", type=click.IntRange(1, 1000), help="Print this many translations a line, as Moses' n-best list."
)
@click.option(
    "--pop-limit", type=click.IntRange(1, 20_000), help="The width of the search.  [default: the file's, or 1000]"
)
@input_option
@threads_option
def decode(ini: Path, n_best: int | None, pop_limit: int | None, path: Path, threads: int) -> None:
    """Translate tokenised text with a Moses phrase model. A line may have up to 5,000 words."""
    from adika.apps.streams import decode_file

    for lines in decode_file(ini, path, n_best, pop_limit, threads):
        print_lines(lines)


@main.command(cls=Writing)
@click.option("--plain", type=FILE, required=True, help="A sample of unrelated text in the plain language.")
@click.option("--cipher", type=FILE, required=True, help="The cipher, with blanks between its symbols.")
@click.option("--unit", type=click.Choice(["letter", "word"]), required=True, help="What a symbol stands for.")
@click.option("--key", type=NEW_FILE, help="Write each symbol's likeliest letter or word here.")
@click.option("--curve", type=NEW_FILE, help="Write the log likelihood at each iteration here.")
@click.option("--restarts", type=click.IntRange(1, 1000), default=48, show_default=True, help="For a letter cipher.")
@seed_option
@threads_option
def decipher(
    plain: Path, cipher: Path, unit: str, key: Path | None, curve: Path | None, restarts: int, seed: int, threads: int
) -> None:
    """Solve a substitution cipher, and print its plain text line for line.

    With letters, each character of the sample is one, the blank too, and there may be up to 300. With words, the
    20,000 commonest on each side are solved, and a rarer symbol comes out as <unk>.
    """
    from adika.decipher.ciphers.files import decipher_file

    lines = decipher_file(plain, cipher, unit, key, curve, restarts, seed, threads)
    if STANDARD not in (key, curve):
        print_lines(lines)
