"""The commands that score links and translations."""

from collections.abc import Sequence
from pathlib import Path

import click

from adika.cli.options import FILE, given_bitext, print_lines, seed_option


@click.command("score-links")
@click.argument("links", type=FILE, default="-")
@click.option("--gold", type=FILE, required=True, help="The right links.")
@click.option("-i", "--input", "pairs", type=FILE, help="The sentence pairs, to check that each link is in range.")
@click.option("--source", type=FILE, help="Source sentences, with --target in place of -i.")
@click.option("--target", type=FILE, help="Their translations, line for line.")
@click.option("--gold-from-1", is_flag=True, help="The gold's i-j links count from 1.")
@click.option("--gold-reversed", is_flag=True, help="The gold has the target first.")
@click.option("--as-is", is_flag=True, help="Score a gold that looks 1-based or reversed as it stands.")
def score_links(
    links: Path,
    gold: Path,
    pairs: Path | None,
    source: Path | None,
    target: Path | None,
    gold_from_1: bool,
    gold_reversed: bool,
    as_is: bool,
) -> None:
    """Print the precision, recall, F1 and AER of LINKS, or of standard input.

    Either file has a line of i-j links for each pair, source first and from 0, with i?j or ipj for a possible
    link. Or it is in NAACL 2003's format, with a line for each link.
    """
    from adika.evaluate.linkfiles import score_link_files

    bitext = given_bitext(pairs, source, target) if pairs or source or target else None
    scores = score_link_files(links, gold, bitext, gold_from_1, gold_reversed, as_is)
    print_lines(["metric\tvalue", *(f"{name}\t{value:.2f}" for name, value in scores.items())])


@click.command()
@click.argument("hypotheses", type=FILE, nargs=-1, required=True)
@click.option("-r", "--reference", type=FILE, required=True, help="The right translations, as raw text.")
@click.option(
    "--language",
    default="",
    help="The target language's code, which picks BLEU's tokeniser. Without it, the reference's script does.",
)
@click.option("--runs", type=click.IntRange(1), default=1, help="Take each this many files as one system's runs.")
@click.option("--resamples", type=click.IntRange(100, 100_000), default=2000, show_default=True)
@seed_option
def score(hypotheses: Sequence[Path], reference: Path, language: str, runs: int, resamples: int, seed: int) -> None:
    """Print BLEU and chrF of each file of translations, and test each against the first.

    Each is given lowercased, and cased at sacrebleu's defaults, as is chrF++. The signatures go to standard error. The
    intervals and p-values are the report's: a paired bootstrap over sentences, and with --runs a t-test that adds them.
    """
    from adika.evaluate.scores import score_files

    if len(hypotheses) % runs:
        raise click.UsageError(f"{len(hypotheses)} files do not make systems of {runs} runs")
    systems = [hypotheses[start : start + runs] for start in range(0, len(hypotheses), runs)]
    print_lines(map("\t".join, score_files(reference, systems, language, {"resamples": resamples, "seed": seed})))


@click.command()
@click.argument("runs", type=click.Path(exists=True, file_okay=False, path_type=Path), nargs=-1, required=True)
@click.option("--systems", nargs=2, metavar="BEFORE AFTER", help="Compare these.  [default: each with itself]")
def compare(runs: Sequence[Path], systems: tuple[str, str] | None) -> None:
    """Print how two runs differ: in config and text, in scores, and in the words and sentences that moved most.

    Name an experiment's folder for its last two runs, or two folders. Each is a run, or stands for its last one.

    \b
      adika compare results/mg-en
      adika compare results/mg-en/history/1 results/mg-en
      adika compare results/mg-en --systems baseline joint-plus
    """
    from adika.evaluate.changes import compare_runs
    from adika.evaluate.sections import as_text

    if len(runs) > 2:
        raise click.UsageError("give one folder or two")
    print_lines(as_text(compare_runs(runs, systems)))
