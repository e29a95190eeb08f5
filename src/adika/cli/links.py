"""The commands that link words, and that carry labels across the links."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from adika.cli.options import (
    FILE,
    FOLDER,
    NEW_FILE,
    NEW_FOLDER,
    column_option,
    columns_option,
    given_bitext,
    given_lines,
    given_sides,
    given_text,
    languages_option,
    pairs_option,
    print_lines,
    seed_option,
    threads_option,
)
from adika.cli.overwriting import Writing
from adika.support.output import STANDARD, write_output

if TYPE_CHECKING:
    from adika.apps.aligner import TrainedAligner
    from adika.text.tokeniser import Tokeniser

_BEST = "joint-plus"
encoder_option = click.option(
    "--encoder",
    metavar="NAME",
    help="A pretrained Hugging Face model or a folder, such as sentence-transformers/LaBSE.",
)


def _loaded(folder: Path, raw: bool) -> "TrainedAligner":
    from adika.apps.aligner import TrainedAligner

    if not (trained := TrainedAligner.load(folder)).tokenisers and raw:
        raise click.UsageError(f"{folder} was trained without --raw, so it needs text that is split as its own was")
    return trained


@click.command(cls=Writing)
@pairs_option
@click.option("--source", type=FILE, help="Source sentences, with --target in place of -i.")
@click.option("--target", type=FILE, help="Their translations, line for line.")
@languages_option
@columns_option
@click.option("--raw", is_flag=True, help="Split words from marks, in any script, and not only at blanks.")
@click.option(
    "--system",
    help="joint-plus; one of the paper's: baseline, one-direction, disjoint or joint; or eflomal, if installed.  "
    "[default: baseline, or joint-plus with --encoder or --gold]",
)
@click.option("--source-mono", type=FILE, help="Untranslated source text. disjoint and joint need it.")
@click.option("--target-mono", type=FILE, help="Untranslated target text, with --source-mono.")
@column_option
@encoder_option
@click.option("--encoder-layer", type=click.IntRange(1), help="The layer to compare.  [default: the middle one]")
@click.option("--gold", type=FILE, help="Corrected links, line for line. A pair with a blank line, or none, has none.")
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
@click.option(
    "--format",
    "form",
    type=click.Choice(["links", "jsonl"]),
    default="links",
    show_default=True,
    help="jsonl gives each pair's tokens, their offsets, links with probabilities, and a score.",
)
@click.option(
    "--html", type=NEW_FILE, is_flag=False, flag_value="-", help="Draw the links on a page, in this file or printed."
)
@click.option("--save", type=NEW_FOLDER, help="Keep the aligner in this folder, for --load and `adika lookup`.")
@click.option("--load", type=FOLDER, help="Use a saved aligner, in place of training.")
@click.option("--table", type=NEW_FILE, help="Write the translation table here; with -, in place of the links.")
@seed_option
@threads_option
def align(
    pairs: Path | None,
    source: Path | None,
    target: Path | None,
    languages: tuple[str, str] | None,
    columns: tuple[str, str] | None,
    raw: bool,
    system: str | None,
    source_mono: Path | None,
    target_mono: Path | None,
    column: str | None,
    gold: Path | None,
    form: str,
    html: Path | None,
    save: Path | None,
    load: Path | None,
    table: Path | None,
    seed: int,
    threads: int,
    **changes: str | float | None,
) -> None:
    """Link the words of sentence pairs.

    Words are split at blanks unless --raw is given, and their case is ignored. Each line in gives one line of i-j
    links out, source first and from 0, which for a header is empty. A sentence may have up to 2,000 words.

    Choose joint-plus for the best links, with or without monolingual text. It gains most on a small bitext. Choose
    another system to repeat the paper, or to save time.
    """
    from adika.align.gold import read_corrected
    from adika.apps.aligner import TrainedAligner, choose_aligner
    from adika.apps.segments import Segment, bitext_of, learn_tokeniser, split_sides, text_of
    from adika.apps.shown import alignments, json_line, page
    from adika.formats.lexicon import lexicon_lines
    from adika.store.aligner import require_room
    from adika.train.aligners.aligner import Run

    codes = languages or ("", "")
    monolingual = [(path, column, code) for path, code in zip((source_mono, target_mono), codes, strict=True) if path]
    if load and (system or monolingual or any(changes.values()) or gold or save):
        raise click.UsageError("a saved aligner is already trained, so --load takes only text, outputs and --threads")
    system = system or (_BEST if gold or changes["encoder"] else "baseline")
    chosen = choose_aligner(system, len(monolingual), seed, bool(gold), **changes)
    if save:
        require_room(save)
    loaded = _loaded(load, raw) if load else None
    tokenisers: Sequence[Tokeniser] = loaded.tokenisers if loaded else ()
    if (detailed := bool(form == "jsonl" or html)) or raw or tokenisers:
        lines = given_sides(pairs, source, target, languages, columns)
        if raw and not loaded:
            tokenisers = [learn_tokeniser(own, code, seed) for own, code in zip(lines, codes, strict=True)]
        sides = split_sides(lines, tokenisers)
        bitext = bitext_of(sides, [path for path in (pairs, source, target) if path])
    else:
        bitext = given_bitext(pairs, source, target, languages, columns)
    texts = [
        text_of(Segment.of(line, tokenisers[side]) for line in given_lines(*own)) if raw else given_text(*own)
        for side, own in enumerate(monolingual)
    ]
    corrected = read_corrected(gold, bitext) if gold else None
    run = Run(threads, keep=bool(save) or (detailed and not chosen.scores_links))
    trained = loaded or TrainedAligner.train(
        chosen, bitext, texts, run, corrected, tokenisers, lines if tokenisers else ()
    )
    if save:
        trained.save(save)
    if table:
        write_output(table, lexicon_lines(trained.lexicon().entries))
    found = list(alignments(sides, trained.scored(bitext, threads))) if detailed else []
    if html:
        write_output(html, [page(found)])
    if STANDARD in (html, table):
        return
    print_lines((json_line(asdict(own)) for own in found) if form == "jsonl" else trained.lines(bitext, threads))


@click.command()
@click.argument("labelled", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("translations", type=FILE)
@click.option(
    "--format",
    "form",
    type=click.Choice(["conll", "jsonl", "conllu"]),
    help="That of LABELLED, and of the output.  [default: by its content]",
)
@click.option("--raw", is_flag=True, help="Split the translations' words from marks. JSON lines are always split so.")
@click.option("--links", type=FILE, help="Use these i-j links, between words split at blanks, in place of aligning.")
@click.option("--load", type=FOLDER, help="Align by a saved aligner, in place of training on these sentences.")
@encoder_option
@seed_option
@threads_option
def project(
    labelled: Path,
    translations: Path,
    form: str | None,
    raw: bool,
    links: Path | None,
    load: Path | None,
    encoder: str | None,
    seed: int,
    threads: int,
) -> None:
    """Carry labels, spans or trees from LABELLED sentences to their TRANSLATIONS, which are one a line.

    LABELLED is CoNLL, with a token and its BIO tag or other label on each line; JSON lines, with "text" and "spans" by
    character offsets; or CoNLL-U. The result has the same format.
    """
    from adika.align.files import read_links
    from adika.apps.aligner import TrainedAligner, choose_aligner
    from adika.apps.labelled import KINDS, kind_of
    from adika.apps.segments import Segment, bitext_of, learn_tokeniser
    from adika.support.errors import AdikaError, FileError
    from adika.train.aligners.aligner import Run

    if sum(map(bool, (links, load, encoder))) > 1 or (links and raw):
        raise click.UsageError("give only one of --links, --load and --encoder; and --links takes no --raw")
    chosen, loaded = choose_aligner(_BEST, 0, seed, encoder=encoder), _loaded(load, raw) if load else None
    given, lines = KINDS[form or kind_of(labelled)](labelled), given_lines(translations, None, "", composed=False)
    if len(given.sentences) != len(lines):
        raise AdikaError(
            f"{labelled} has {len(given.sentences):,} sentences, but {translations} has {len(lines):,} lines"
        )

    def segments(side: int, texts: Sequence[str]) -> list[Segment]:
        learns = not (loaded or links) and (raw or given.raw)
        own = (
            loaded.tokenisers[side]
            if loaded and loaded.tokenisers
            else learn_tokeniser(texts, "", seed)
            if learns
            else None
        )
        return [Segment.of(text, own) for text in texts]

    sides = (
        segments(0, given.sentences) if given.raw else list(map(Segment.joined, given.sentences)),
        segments(1, lines),
    )
    for number in (number for number, own in enumerate(sides[1], 1) if not (own.forms or given.raw)):
        raise FileError(translations, number, "this format cannot hold an empty sentence; fill it in, or take out both")
    bitext = bitext_of(sides, (labelled, translations))
    if links:
        found = [[(i, j, 1.0) for i, j in own] for own in read_links(links, bitext, translations).sentences()]
    else:
        found = (loaded or TrainedAligner.train(chosen, bitext, [], Run(threads))).scored(bitext, threads)
    print_lines(
        line for number, own in enumerate(zip(*sides, found, strict=True)) for line in given.projected(number, *own)
    )
    if given.spans:
        print(f"{given.spans - given.lost:,} of {given.spans:,} spans were carried across", file=sys.stderr)
