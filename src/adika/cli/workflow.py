"""The commands that set up, check and run an experiment in any folder."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from adika.cli.options import FILE, NEW_FOLDER, PAIRS, column_option, columns_option, print_lines

_TEXTS = {
    "--source": "Source sentences, one a line; books in USFM; or documents.",
    "--target": "Their translations, line for line, verse for verse, or as documents.",
    "--pairs": f"Both in one file: {PAIRS}.",
    "--source-mono": "Untranslated source text.",
    "--target-mono": "Untranslated target text.",
    "--word-list": "A source word and its translation on each line, or LIFT.",
    "--tune-source": "Sentences to tune on.  [default: held out]",
    "--tune-target": "Their translations.",
    "--tune-pairs": "Both in one file.",
    "--test-source": "Sentences to score on.  [default: held out]",
    "--test-target": "Their translations.",
    "--test-pairs": "Both in one file.",
    "--treebank": "CoNLL-U trees of the target language.",
}


def _text_options(command: Callable[..., None]) -> Callable[..., None]:
    about = "The columns of a word list.  [default: by --languages]"
    command = click.option("--word-list-columns", nargs=2, metavar="SOURCE TARGET", help=about)(command)
    about = "Pair the sentences of --source and --target, as `adika pair` does. Only plain text needs this."
    command = click.option("--documents", is_flag=True, help=about)(command)
    command = columns_option(column_option(command))
    for flag, about in reversed(_TEXTS.items()):
        command = click.option(flag, metavar="PATH", multiple=True, help=about)(command)
    about = "Codes such as mg en. They choose the tokenisers, and the sides of a table, a TMX or a zip."
    return click.option("--languages", nargs=2, metavar="SOURCE TARGET", help=about)(command)


@click.command()
@click.argument("folder", type=NEW_FOLDER, default=".")
@click.option("--both-ways", is_flag=True, help="Make a translator for each direction, in one run.")
@_text_options
def init(
    folder: Path, languages: tuple[str, str] | None, documents: bool, both_ways: bool, **texts: Sequence[str]
) -> None:
    """Write FOLDER/config.yaml for your raw text, or for the demo if you name none.

    A PATH is a file, a folder, a quoted pattern or a URL. Files may be compressed, and each option may be repeated.
    """
    from adika.workflow.starter import write_starter

    for line in write_starter(folder, languages, texts, documents, both_ways):
        click.echo(line, err=True)


@click.command()
@click.option("--configfile", type=FILE, help="The config to check.  [default: config.yaml]")
@click.option("--strict", is_flag=True, help="Fail on a warning too.")
@_text_options
def check(
    configfile: Path | None, strict: bool, languages: tuple[str, str] | None, documents: bool, **texts: Sequence[str]
) -> None:
    """Look for faults in the text of a config, or in the files named, and estimate the time and memory of a run.

    It fails on a fault that would stop the run, and only warns of the others. `adika run` starts with this.
    """
    from adika.workflow.launch import check_config, read_config
    from adika.workflow.starter import config_for

    if configfile and any(texts.values()):
        raise click.UsageError("give either --configfile or files")
    named = documents or any(texts.values())
    found = check_config(config_for(Path(), languages, texts, documents) if named else read_config(configfile))
    print_lines(found.lines())
    sys.exit(int(strict and bool(found.warnings)))


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--verbose", is_flag=True, help="Show all that Snakemake and the jobs say.")
@click.argument("snakemake_args", nargs=-1, type=click.UNPROCESSED)
def run(verbose: bool, snakemake_args: Sequence[str]) -> None:
    """Run the experiment of config.yaml in this folder, on all cores. After a stop, it goes on where it was.

    Any other arguments go to Snakemake:

    \b
      adika run --dry-run
      adika run --cores 2 --configfile other.yaml
      adika run --forcerun tune_weights
      adika run --profile slurm
    """
    from adika.workflow.launch import BRIEF, snakemake_command

    os.environ[BRIEF] = "" if verbose else "1"
    os.execv(sys.executable, snakemake_command(snakemake_args))
