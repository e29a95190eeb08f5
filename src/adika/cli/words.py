"""The commands for links and lexicons."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from click.core import ParameterSource

from adika.api import Lexicon
from adika.cli.options import (
    FILE,
    FOLDER,
    NEW_FILE,
    NEW_FOLDER,
    column_option,
    columns_option,
    given_bitext,
    given_text,
    languages_option,
    pairs_option,
    print_lines,
    seed_option,
    threads_option,
)
from adika.tools.lookup import Translation, open_lexicon


@click.command()
@pairs_option
@click.option("--source", type=FILE, help="Source sentences, with --target in place of -i.")
@click.option("--target", type=FILE, help="Their translations, line for line.")
@languages_option
@columns_option
@click.option(
    "--system",
    default="baseline",
    show_default=True,
    help="joint-plus; one of the paper's: baseline, one-direction, disjoint or joint; or eflomal, if installed.",
)
@click.option("--source-mono", type=FILE, help="Untranslated source text. disjoint and joint need it.")
@click.option("--target-mono", type=FILE, help="Untranslated target text, with --source-mono.")
@column_option
@click.option(
    "--links",
    type=click.Choice(
        ["forward", "reverse", "intersection", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and"]
    ),
    help="One direction's links, or a way to join both.  [default: the system's own]",
)
@click.option(
    "--alpha",
    type=click.FloatRange(0, 1e6, min_open=True),
    help="The weight of monolingual text in joint.  [default: 30]",
)
@click.option("--save", type=NEW_FOLDER, help="Keep the aligner in this folder, for --load and `adika lookup`.")
@click.option("--load", type=FOLDER, help="Use a saved aligner, in place of training.")
@click.option("--table", type=NEW_FILE, help="Write the translation table here, with its probabilities.")
@seed_option
@threads_option
def align(
    pairs: Path | None,
    source: Path | None,
    target: Path | None,
    languages: tuple[str, str] | None,
    columns: tuple[str, str] | None,
    system: str,
    source_mono: Path | None,
    target_mono: Path | None,
    column: str | None,
    save: Path | None,
    load: Path | None,
    table: Path | None,
    seed: int,
    threads: int,
    **changes: str | float | None,
) -> None:
    """Link the words of sentence pairs.

    Words are split at blanks, and their case is ignored. Each line in gives one line of i-j links out, source
    first and from 0, which for a header is empty. A sentence may have up to 2,000 words.

    Choose joint-plus for the best links, with or without monolingual text. It gains most on a small bitext. Choose
    another system to repeat the paper, or to save time and memory.
    """
    from adika.systems.aligner import Run
    from adika.systems.lexicon import write_lexicon
    from adika.tools.aligner import TrainedAligner, choose_aligner, require_room

    monolingual = [path for path in (source_mono, target_mono) if path]
    named = click.get_current_context().get_parameter_source("system") is not ParameterSource.DEFAULT
    if load and (named or monolingual or any(changes.values()) or save):
        raise click.UsageError("a saved aligner is already trained, so --load takes only text, --table and --threads")
    chosen = choose_aligner(system, len(monolingual), seed, **changes)
    if save:
        require_room(save)
    bitext = given_bitext(pairs, source, target, languages, columns)
    texts = [given_text(path, column, code) for path, code in zip(monolingual, languages or ("", ""), strict=False)]
    run = Run(threads, keep=bool(save))
    trained = TrainedAligner.load(load) if load else TrainedAligner.train(chosen, bitext, texts, run)
    if save:
        trained.save(save)
    if table:
        write_lexicon(table, trained.lexicon().entries)
    print_lines(trained.lines(bitext, threads) if load else (row[2] for row in trained.examples))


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
