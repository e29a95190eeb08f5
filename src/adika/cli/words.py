"""The commands for lexicons."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from adika.api import Lexicon
from adika.cli.options import (
    FOLDER,
    NEW_FILE,
    print_lines,
)
from adika.tools.lookup import Translation, open_lexicon


def _shown(word: str, translations: Sequence[Translation]) -> Iterator[str]:
    yield word if translations else f"{word}: not in the lexicon"
    for own in translations:
        evidence = ", ".join(f"{kind} {round(strength, 2):g}" for kind, strength in own.evidence.items())
        yield f"  {own.probability:.3f}  {own.target}  ({evidence})"
        for example in own.examples:
            yield f"           {example.source}"
            yield from [f"         = {example.target}"] if example.target else []


@click.command()
@click.argument("folder", type=FOLDER)
@click.argument("words", nargs=-1, required=True)
@click.option("--top", type=click.IntRange(1), default=5, show_default=True, help="Translations of a word.")
@click.option("--examples", type=click.IntRange(0), default=1, show_default=True, help="Sentences for a translation.")
def lookup(folder: Path, words: Sequence[str], top: int, examples: int) -> None:
    """Show the translations of source WORDS, with their probability, evidence and example sentences.

    FOLDER is a model, such as results/mg-en/joint-plus/model, or a saved aligner.
    """
    lexicon = Lexicon(folder)
    for word in words:
        print_lines(_shown(word, lexicon.lookup(word, examples=examples)[:top]))


@click.command()
@click.argument("folder", type=FOLDER)
@click.argument("out", type=NEW_FILE)
def export(folder: Path, out: Path) -> None:
    """Write the lexicon of a model or a saved aligner to OUT, with its probabilities.

    OUT ends in .xlsx for a spreadsheet, which then takes every word as text and runs no formula, or in .tsv for
    other programs.
    """
    from adika.support.files import read_lines, write_lines
    from adika.tools.spreadsheet import write_workbook

    if out.suffix.lower() == ".xlsx":
        write_workbook(open_lexicon(folder), out)
    elif ".tsv" in out.suffixes:
        write_lines(out, read_lines(open_lexicon(folder)))
    else:
        raise click.BadParameter("its name should end in .xlsx or .tsv", param_hint="OUT")
