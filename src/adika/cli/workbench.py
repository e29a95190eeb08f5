"""The commands that translate with a model, and correct it."""

import sys
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import click

from adika.cli.options import (
    FILE,
    MODEL,
    NEW_FILE,
    as_is_option,
    columns_option,
    input_option,
    print_lines,
    say,
    terms_option,
    threads_option,
)
from adika.cli.overwriting import Writing
from adika.support.output import STANDARD, output

_PATH = click.Path(exists=True, allow_dash=True, path_type=Path)
_languages_option = click.option(
    "--languages", nargs=2, metavar="SOURCE TARGET", help="Codes such as mg en.  [default: the model's]"
)


class _Formats(click.Choice[str]):
    """The table of formats is imported only when it is asked for, since that takes a while."""

    def __init__(self) -> None:
        self.case_sensitive = True

    @cached_property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        from adika.formats.registry import DOCUMENTS

        return "text", "jsonl", *DOCUMENTS


@click.command(cls=Writing)
@click.argument("model", type=MODEL)
@input_option
@click.option(
    "-o", "--output", "written", type=NEW_FILE, default="-", help="Write this file. An earlier one is kept as a backup."
)
@click.option(
    "--format",
    "kind",
    type=_Formats(),
    help="jsonl reads text, and says where each draft is weak. A document keeps its markup.  "
    "[default: by the input's name or first bytes]",
)
@terms_option
@_languages_option
@click.option("--columns", nargs=2, metavar="SOURCE TARGET", help="The columns of the terms.  [default: by language]")
@click.option("--alternatives", type=click.IntRange(0, 100), default=3, show_default=True, help="For jsonl.")
@as_is_option
@threads_option
def translate(
    model: Path,
    path: Path,
    written: Path,
    kind: str | None,
    terms: Sequence[Path],
    languages: tuple[str, str] | None,
    columns: tuple[str, str] | None,
    alternatives: int,
    as_is: bool,
    threads: int,
) -> None:
    """Translate raw text with a folder such as results/mg-en/joint-plus/model.

    Text is translated line for line, and each line is answered as it comes. Placeholders such as %s and {name} pass
    unchanged. Word (docx), PO, SRT, WebVTT, Markdown, HTML, XLIFF and USFM keep their markup. Other formats, such as
    PDF, are refused.
    """
    from adika.translate.markup import translate_file
    from adika.translate.term_lists import DeskTerms, read_terms
    from adika.translate.translator import Translator

    translator = Translator(model, threads, languages)
    obeyed = DeskTerms(translator).beside(read_terms(translator, terms, columns or (), as_is))
    pieces = translate_file(
        translator, path, kind or "", obeyed, alternatives, written == STANDARD and sys.stdout.isatty()
    )
    with output(written) as stream:
        for piece in pieces:
            stream.writelines(piece)
            if written == STANDARD:
                stream.flush()


@click.command()
@click.argument("model", type=MODEL)
@click.argument("pairs", type=FILE, required=False)
@click.option("--source", type=_PATH, help="Source sentences or USFM, with --target in place of PAIRS.")
@click.option("--target", type=_PATH, help="Their corrected translations.")
@_languages_option
@columns_option
@as_is_option
@threads_option
def learn(
    model: Path,
    pairs: Path | None,
    source: Path | None,
    target: Path | None,
    languages: tuple[str, str] | None,
    columns: tuple[str, str] | None,
    as_is: bool,
    threads: int,
) -> None:
    """Add corrected sentences to a model, with no training.

    PAIRS has raw sentences and their translations: 'source ||| target' lines, TSV, CSV, a workbook, JSON lines, TMX,
    XLIFF or PO. A corrected sentence then comes back as corrected, and its phrases are preferred in others. They are
    kept in the model's corrections.jsonl.
    """
    from adika.data.parts import Part
    from adika.formats.reading import Pair, Request, pair_of
    from adika.formats.registry import read_rows
    from adika.translate.adaptation import Learner
    from adika.translate.translator import Translator

    if bool(pairs) == bool(source or target) or bool(source) != bool(target):
        raise click.UsageError("give either PAIRS (with - for standard input), or --source and --target")
    translator = Translator(model, threads, languages)
    codes = translator.languages or ("", "")
    found: Iterable[Pair]
    if pairs:
        found = (pair_of(row, columns or ()) for row in read_rows(Request(pairs, codes, columns or (), say=say)))
    else:
        part = Part(".", "", str(source), str(target), languages=codes, say=say, warn=say)
        found = part.placed_pairs()
    count = Learner(translator).learn(list(found), as_is)
    say(f"Learned {count:,} pair{'s' * (count != 1)}. {model} now has {len(translator.memory.records):,} corrected.")


@click.command()
@click.argument("model", type=MODEL)
@click.option(
    "--undo",
    "number",
    type=click.IntRange(0),
    is_flag=False,
    flag_value=0,
    metavar="[NUMBER]",
    help="Take back this one, or the latest. Its sentence's correction before it then counts again.",
)
def corrections(model: Path, number: int | None) -> None:
    """List a model's corrections from the earliest, or take one back."""
    from adika.store.corrections import history, undo
    from adika.store.folder import Folder

    folder = Folder.for_words(model)
    for own in history(folder) if number is None else undo(folder, number or None):
        print_lines([f"{own.number}  {own.state}", f"    {own.source}", f"  = {own.target}"])
