"""The commands for lexicons."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from adika.api import Lexicon
from adika.cli.options import (
    FOLDER,
    NEW_FILE,
    print_lines,
    say,
)
from adika.tools.lookup import Translation, Wordbook, open_lexicon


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
@click.option("--reverse", is_flag=True, help="Look up words of the target language.")
def lookup(folder: Path, words: Sequence[str], top: int, examples: int, reverse: bool) -> None:
    """Show the translations of source WORDS or quoted phrases, with their probability, evidence and examples.

    FOLDER is a model, such as results/mg-en/joint-plus/model, or a saved aligner.
    """
    lexicon = Lexicon(folder)
    for word in words:
        print_lines(_shown(word, lexicon.lookup(word, examples=examples, reverse=reverse)[:top]))


@click.command()
@click.argument("folder", type=FOLDER)
@click.argument("out", type=NEW_FILE)
@click.option("--reverse", is_flag=True, help="For LIFT: the target language has the headwords.")
@click.option("--languages", nargs=2, metavar="SOURCE TARGET", help="For LIFT: their codes.  [default: the model's]")
def export(folder: Path, out: Path, reverse: bool, languages: tuple[str, str] | None) -> None:
    """Write the lexicon of a model or a saved aligner to OUT, with its probabilities.

    OUT ends in .lift for a dictionary that FieldWorks and WeSay open, in .xlsx for a spreadsheet, which then takes
    every word as text and runs no formula, or in .tsv for other programs.
    """
    from adika.support.files import read_lines, write_lines
    from adika.tools.lift import UNNAMED, write_lift
    from adika.tools.spreadsheet import write_workbook

    lexicon, named = open_lexicon(folder)
    if out.suffix.lower() == ".lift":
        if not (languages or named):
            say(f"{folder} does not name its languages, so they are {' and '.join(UNNAMED)}; see --languages")
        write_lift(Wordbook(folder, reverse), languages or named or UNNAMED, out)
    elif reverse or languages:
        raise click.UsageError("--reverse and --languages are for .lift; a table has both directions")
    elif out.suffix.lower() == ".xlsx":
        write_workbook(lexicon, out)
    elif ".tsv" in out.suffixes:
        write_lines(out, read_lines(lexicon))
    else:
        raise click.BadParameter("its name should end in .lift, .xlsx or .tsv", param_hint="OUT")
