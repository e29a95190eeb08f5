"""The command that makes a model one file, to hand on."""

from pathlib import Path

import click

from adika.cli.options import MODEL, NEW_FILE, print_lines, threads_option
from adika.cli.overwriting import Writing


@click.command(cls=Writing)
@click.argument("model", type=MODEL)
@click.argument("out", type=NEW_FILE, required=False)
@click.option("--bitext", "--memory", is_flag=True, help="Include the training sentences, which are the memory.")
@click.option("--corrections", is_flag=True, help="Include the current corrections.")
@click.option("--card", is_flag=True, help="Only print the card of a pack, or the one that a folder would get.")
@threads_option
def pack(model: Path, out: Path | None, bitext: bool, corrections: bool, card: bool, threads: int) -> None:
    """Write a model as one small file, which every command opens.

    It is a zip, whose README.txt is a card: languages, data and their terms, scores, and what the file holds. Phrase
    tables and language models always hold fragments of the training text.
    """
    from adika.store.folder import Folder
    from adika.store.packed.bundle import Pack
    from adika.store.packed.container import read_card
    from adika.support.output import output

    if card == bool(out):
        raise click.UsageError("give either a file to write, such as my-model.adika, or --card")
    if out is None:
        text = read_card(model) if model.is_file() else Pack(Folder.model(model), bitext, corrections).card
        # A stranger's card must not steer the terminal.
        print_lines("".join(filter(str.isprintable, line)) for line in text.splitlines())
        return
    if out.suffix in (".gz", ".xz", ".bz2", ".zst"):
        raise click.UsageError(f"a pack is compressed already; name it {out.stem}, without {out.suffix}")
    packed = Pack(Folder.model(model), bitext, corrections)
    with output(out) as stream:
        packed.write(out, stream, threads)
    click.echo(packed.card, nl=False, err=True)
