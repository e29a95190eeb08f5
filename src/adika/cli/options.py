"""What several commands share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from adika.support.output import STANDARD, write_output
from adika.support.threads import usable_cores

if TYPE_CHECKING:
    from adika.formats.reading import Request
    from adika.text.arrays import Bitext, Text
    from adika.text.vocabulary import Block

FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
MODEL = click.Path(exists=True, path_type=Path)  # a folder, or a packed model
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
threads_option = click.option(
    "--threads",
    type=click.IntRange(1),
    default=usable_cores,
    help="Threads to use. The result is the same for any number.  [default: all cores]",
)
input_option = click.option("-i", "--input", "path", type=FILE, default="-", help="Read this, not standard input.")
seed_option = click.option("--seed", type=click.IntRange(0), default=1, show_default=True, help="For random choices.")
PAIRS = "'source ||| target' lines, TSV, CSV, .xlsx, JSON lines, TMX, XLIFF, PO or a zip"
pairs_option = click.option("-i", "--input", "pairs", type=FILE, help=f"Both sides in one file: {PAIRS}.")
languages_option = click.option(
    "--languages", nargs=2, metavar="SOURCE TARGET", help="Codes such as mg en. They choose among a file's languages."
)
columns_option = click.option(
    "--columns",
    nargs=2,
    metavar="SOURCE TARGET",
    help="The columns of a file of pairs, by name, code or number from 1.  [default: by --languages]",
)
terms_option = click.option(
    "--terms",
    type=FILE,
    multiple=True,
    help="A word list or LIFT file of translations to obey. It may be repeated.",
)
as_is_option = click.option(
    "--as-is", is_flag=True, help="Take terms or pairs that seem exchanged, or otherwise wrong."
)
column_option = click.option(
    "--column", metavar="NAME", help="The column of untranslated text in a table.  [default: its language's, or text]"
)


def print_lines(lines: Iterable[str]) -> None:
    write_output(STANDARD, lines)


def say(message: str) -> None:
    click.echo(message, err=True)


def given_blocks(path: Path, column: str | None, language: str = "") -> Iterable["Block"]:
    from adika.data.bitext import running_blocks
    from adika.formats.reading import Request

    return running_blocks(Request(path, [language], [column] if column else (), say=say))


def given_text(path: Path, column: str | None, language: str = "") -> "Text":
    from adika.data.texts import gathered

    return gathered(given_blocks(path, column, language), path).text()


def given_lines(path: Path, column: str | None, language: str, composed: bool = True) -> list[str]:
    from adika.formats.reading import Request
    from adika.formats.registry import running_text

    request = Request(path, [language], [column] if column else (), say=say, composes=composed)
    return [line for _, _, line in running_text(request)]


def _requests(
    pairs: Path | None,
    source: Path | None,
    target: Path | None,
    languages: Sequence[str] | None,
    columns: Sequence[str] | None,
    composed: bool,
) -> list["Request"]:
    """One for a file of pairs, or one for each side's."""
    from adika.formats.reading import Request

    languages, columns = languages or ("", ""), columns or ()
    if pairs and not (source or target):
        return [Request(pairs, languages, columns, say=say, composes=composed)]
    if source and target and not pairs:
        sides = enumerate((source, target))
        return [Request(path, [languages[at]], columns[at : at + 1], say=say, composes=composed) for at, path in sides]
    raise click.UsageError("give either -i (with - for standard input), or --source and --target")


def given_bitext(
    pairs: Path | None,
    source: Path | None,
    target: Path | None,
    languages: Sequence[str] | None = None,
    columns: Sequence[str] | None = None,
) -> "Bitext":
    from adika.data.bitext import read_pairs, read_sides

    requests = _requests(pairs, source, target, languages, columns, True)
    return read_sides(*requests) if requests[1:] else read_pairs(*requests)


def given_sides(
    pairs: Path | None,
    source: Path | None,
    target: Path | None,
    languages: Sequence[str] | None,
    columns: Sequence[str] | None,
) -> list[list[str]]:
    """The source's lines and the target's, with each character as the file has it."""
    from adika.data.bitext import read_raw_pairs

    found = read_raw_pairs(_requests(pairs, source, target, languages, columns, False))
    return [[pair[side] for pair in found] for side in (0, 1)]
