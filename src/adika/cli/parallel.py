"""The command that makes parallel text of translated documents."""

from pathlib import Path

import click

from adika.cli.links import encoder_option
from adika.cli.options import MODEL, NEW_FILE, languages_option, say, seed_option, threads_option
from adika.cli.overwriting import Writing, inputs
from adika.support.errors import AdikaError
from adika.support.output import output, require_writable

_DOCUMENTS = click.Path(exists=True, allow_dash=True, path_type=Path)


@click.command(cls=Writing)
@click.argument("source", type=_DOCUMENTS)
@click.argument("target", type=_DOCUMENTS)
@click.option("-o", "--output", "out", type=NEW_FILE, default="-", help="Write the pairs to this .tsv or .xlsx file.")
@click.option("--left-out", "rest", type=NEW_FILE, help="List what is left out in this table, not on standard error.")
@languages_option
@click.option("--model", type=MODEL, help="Use the lexicon of this model or saved aligner.")
@encoder_option
@click.option(
    "--min-confidence",
    "least",
    type=click.FloatRange(0.5, 1, max_open=True),
    default=0.5,
    show_default=True,
    help="Leave out a pair that is no likelier than this.",
)
@click.option("--lines", is_flag=True, help="Take each line or paragraph as one sentence, and split none.")
@seed_option
@threads_option
def pair(
    source: Path,
    target: Path,
    out: Path,
    rest: Path | None,
    languages: tuple[str, str] | None,
    model: Path | None,
    encoder: str | None,
    least: float,
    lines: bool,
    seed: int,
    threads: int,
) -> None:
    """Pair the sentences of a document and its translation, or of two folders of them.

    A document is plain text, or in any format that `translate` takes. Files in folders are matched by name, whatever
    their endings and language codes. Give all your documents at once, since a lexicon is learned from them.

    The result is TSV for `init --pairs`, `learn` and `align -i`: source, target, confidence, and each side's file and
    line. A document may have up to 100,000 sentences.
    """
    from adika.align.encoder import Encoder
    from adika.apps.collation import collate, left_out, summary, table_of
    from adika.data.parts import Part
    from adika.formats.lexicon import read_lexicon
    from adika.store.folder import Folder
    from adika.text.codes import may_be, settings_of

    paths = [Part(".", "").paths(str(own)) if own.is_dir() else [own] for own in (source, target)]
    read = [*inputs(), *paths[0], *paths[1]]
    for path in filter(None, (out, rest)):
        require_writable(path, read)
    folder = Folder.for_words(model) if model else None
    known = folder.languages if folder else ()
    codes = languages or known or ("", "")
    lexicon, tokenisers = (list(read_lexicon(folder.lexicon)), folder.tokenisers()) if folder else ([], [])
    if not all(map(may_be, codes, known)):
        raise AdikaError(f"{model} is for {' into '.join(known)}, not {' into '.join(codes)}")
    loaded = Encoder(encoder, lambda layers: -(-2 * layers // 3), threads, quick=True) if encoder else None
    settings = list(map(settings_of, codes))
    matches = list(collate(paths, codes, tokenisers or settings, lexicon, loaded, least, lines, seed, threads))
    for line in () if rest else left_out(matches):
        say(line)
    for path, faults in [(rest, True), (out, False)] if rest else [(out, False)]:
        with output(path, read) as stream:
            stream.write(table_of(matches, faults, path))
    say(f"{summary(matches)}.")
