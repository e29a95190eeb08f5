"""The commands that show and export what a model knows."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from adika.api import Lexicon
from adika.apps.details import Translation
from adika.cli.options import (
    FILE,
    MODEL,
    NEW_FILE,
    column_option,
    print_lines,
    say,
    threads_option,
)
from adika.cli.overwriting import Writing
from adika.support.output import STANDARD, output, write_output

_KINDS = "lift", "xlsx", "tsv", "jsonl"
# A printed dictionary's least.
_CONFIDENCE, _COUNT = 0.3, 3


def _shown(word: str, translations: Sequence[Translation]) -> Iterator[str]:
    yield word if translations else f"{word}: not in the lexicon"
    for own in translations:
        evidence = ", ".join(f"{kind} {round(strength, 2):g}" for kind, strength in own.evidence.items())
        yield f"  {own.probability:.3f}  {own.target}  ({evidence})"
        for example in own.examples:
            yield f"           {example.source}"
            yield from [f"         = {example.target}"] if example.target else []


@click.command()
@click.argument("folder", type=MODEL)
@click.argument("words", nargs=-1, required=True)
@click.option("--top", type=click.IntRange(1), default=5, show_default=True, help="Translations of a word.")
@click.option("--examples", type=click.IntRange(0), default=1, show_default=True, help="Sentences for a translation.")
@click.option("--reverse", is_flag=True, help="Look up words of the target language.")
def lookup(folder: Path, words: Sequence[str], top: int, examples: int, reverse: bool) -> None:
    """Show the translations of source WORDS or quoted phrases, with their probability, evidence and examples.

    FOLDER is a model, such as results/mg-en/joint-plus/model, or a saved aligner. Of a model's translations, the first
    is the one that `translate` gives.
    """
    lexicon = Lexicon(folder)
    for word in words:
        print_lines(_shown(word, lexicon.lookup(word, examples=examples, reverse=reverse)[:top]))


@click.command(cls=Writing)
@click.argument("folder", type=MODEL)
@click.argument("out", type=NEW_FILE)
@click.option("--format", "kind", type=click.Choice(_KINDS), help="[default: by the ending of OUT; tsv for -]")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    help=f"A translation's least probability.  [default: {_CONFIDENCE} for entries, or else 0]",
)
@click.option(
    "--min-count",
    type=click.IntRange(0),
    help=f"How often the bitext must show it; 0 keeps guesses.  [default: {_COUNT} for entries, or else 0]",
)
@click.option("--join/--no-join", default=None, help="Give a word's inflections one entry.  [default: in LIFT]")
@click.option("--reverse", is_flag=True, help="For entries: the target language has the headwords.")
@click.option("--languages", nargs=2, metavar="SOURCE TARGET", help="For LIFT or pairs: codes.  [default: the model's]")
@click.option("--examples", is_flag=True, help="For entries: add sentences from the training text and the corrections.")
@click.option("--text", type=FILE, help="For pairs: raw text in the source language, which the model translates.")
@column_option
@click.option(
    "--best",
    type=click.FloatRange(0, 1, min_open=True),
    default=0.5,
    show_default=True,
    help="The share of pairs kept.",
)
@threads_option
def export(
    folder: Path,
    out: Path,
    kind: str | None,
    min_confidence: float | None,
    min_count: int | None,
    join: bool | None,
    reverse: bool,
    languages: tuple[str, str] | None,
    examples: bool,
    text: Path | None,
    column: str | None,
    best: float,
    threads: int,
) -> None:
    """Write the lexicon of a model or a saved aligner to OUT, with its probabilities; or a model's synthetic pairs.

    OUT ends in .lift for a dictionary that FieldWorks and WeSay open, or in .xlsx or .tsv for a table: of the
    lexicon's rows, or with --join of the dictionary's entries. A spreadsheet runs no word of either as a formula. With
    --text it ends in .jsonl, and gets the sentences of that text that the model translates best, with their
    translations and scores.
    """
    from adika.apps.headwords import Least, entry_rows, headwords, lexicon_rows
    from adika.apps.wordbook import Wordbook
    from adika.formats.delimited import inert_lines
    from adika.formats.lift import UNNAMED, lift_lines
    from adika.formats.workbook import workbook_of
    from adika.store.folder import Folder

    endings = [own[1:].lower() for own in out.suffixes] + ["jsonl" if text else "tsv"] * (out == STANDARD)
    if not (kind := kind or next((own for own in reversed(endings) if own in _KINDS), None)):
        cause = "its name should end in .lift, .xlsx or .tsv, or for pairs in .jsonl; or give --format"
        raise click.BadParameter(cause, param_hint="OUT")
    if text or kind == "jsonl":
        from adika.apps.synthetic import synthetic_lines
        from adika.translate.translator import Translator

        if not text or kind != "jsonl" or reverse or examples or (min_confidence, min_count, join) != (None,) * 3:
            raise click.UsageError("synthetic pairs take --text and a .jsonl file, and no option of a dictionary's")
        write_output(out, synthetic_lines(Translator(folder, threads, languages), text, column, best))
        return
    stored, entries = Folder.for_words(folder), kind == "lift" or bool(join)
    least = Least(
        _CONFIDENCE * entries if min_confidence is None else min_confidence,
        _COUNT * entries if min_count is None else min_count,
    )
    if (languages and kind != "lift") or ((reverse or examples) and not entries):
        raise click.UsageError("--languages is for .lift, and --reverse and --examples are for .lift or --join")
    found = headwords(book := Wordbook(stored, reverse), least, join is not False, examples)
    if kind == "lift":
        if not (named := languages or stored.languages):
            say(f"{folder} does not name its languages, so they are {' and '.join(UNNAMED)}; see --languages")
        write_output(out, lift_lines(found, (named or UNNAMED)[:: book.step]))
        return
    rows, texts = (entry_rows(found, examples), 3 + 2 * examples) if entries else (lexicon_rows(stored, least), 2)
    if kind == "xlsx":
        with output(out) as stream:
            stream.write(workbook_of(rows, texts))
    else:
        write_output(out, inert_lines(rows))
