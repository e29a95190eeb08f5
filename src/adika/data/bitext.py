"""Reading sentence pairs."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from adika.data.parts import require_lines
from adika.data.scripture import RANGE, paired_verses, usfm_files, without_ranges
from adika.data.texts import read_text, text_blocks
from adika.formats.delimited import require_line_feeds
from adika.formats.reading import Request, pair_of
from adika.formats.registry import format_of, read_rows, running_text, side_by_side
from adika.support.errors import FileError, require_same_length
from adika.support.files import split_words
from adika.text.arrays import MAX_TOKENS, Bitext, encode, require_short
from adika.text.vocabulary import Block, batches

# A cell is a source token with a target token of its sentence pair. Their word pairs are numbered in 32 bits.
MAX_CELLS = 2_000_000_000
TOO_MANY_CELLS = (
    f"the pairs so far pass the limit of {MAX_CELLS:,} for the sum of source length times target length; "
    "use fewer or shorter pairs"
)
_BLOCK = 1 << 22  # characters


def require_alignable(bitext: Bitext, source: Path, target: Path) -> Bitext:
    require_short(source, bitext.source.lengths, MAX_TOKENS)
    require_short(target, bitext.target.lengths, MAX_TOKENS)
    for line in np.flatnonzero(np.cumsum(bitext.source.lengths * (bitext.target.lengths + 1)) > MAX_CELLS)[:1]:
        raise FileError(source, int(line) + 1, TOO_MANY_CELLS)
    return bitext


def _is_plain(request: Request) -> bool:
    """Whether the compiled scanner can take it whole. A pipe is plain text unless a column is asked for."""
    return format_of(request) == "text" if request.path.is_file() else not request.columns


def running_blocks(request: Request) -> Iterator[Block]:
    """Tokenised text in any format."""
    if not _is_plain(request):
        return map(Block.split, batches((line for _, _, line in running_text(request)), _BLOCK))
    if request.path.is_file():
        require_line_feeds(request, list(islice(request.lines(), 2)))
    return text_blocks(request.path)


def read_sides(source: Request, target: Request) -> Bitext:
    """Line-aligned files in any format."""
    if _is_plain(source) and _is_plain(target):
        bitext = read_bitext(source.path, target.path)
        if not any(RANGE in side.words for side in bitext):
            return bitext
        pairs = zip(*(map(" ".join, side.sentences()) for side in bitext), strict=True)
        return encode_pairs(without_ranges([(pair[0], pair[1]) for pair in pairs]), source.path)
    return encode_pairs(read_raw_pairs([source, target]), source.path)


def read_bitext(source: Path, target: Path) -> Bitext:
    bitext = Bitext(read_text(source), read_text(target))
    require_same_length((source, len(bitext.source)), (target, len(bitext.target)))
    return require_alignable(bitext, source, target)


def encode_pairs(pairs: Sequence[Sequence[str]], path: Path) -> Bitext:
    """Split each side at blanks. `path` is where they came from."""
    bitext = Bitext(*(encode(split_words(pair[side]) for pair in pairs) for side in (0, 1)))
    return require_alignable(bitext, path, path)


def read_raw_pairs(requests: Sequence[Request]) -> list[tuple[str, str]]:
    """From two line-aligned files, or one of pairs.

    A table gives a pair for each line, so a line with no data is an empty one. A TMX gives one for each unit,
    and two books of USFM one for each verse that both have.
    """
    if requests[1:]:
        require_lines(requests)
        books = [usfm_files([own]) if own.path.is_file() else [] for own in requests]
        rows = list(paired_verses(books, requests[0].say) if all(books) else side_by_side(requests))
        return without_ranges([pair_of(row, ())[:2] for row in rows])
    rows = list(read_rows(request := requests[0]))
    if spare := [row.line for row in rows if not row.cells]:
        which = f"line {spare[0]} starts" if len(spare) == 1 else f"{len(spare):,} lines, from line {spare[0]}, start"
        request.say(f"{request.name}: {which} no pair. Each has an empty line of links, so that line numbers agree")
    return [pair_of(row, request.columns)[:2] for row in rows]


def read_pairs(request: Request) -> Bitext:
    return encode_pairs(read_raw_pairs([request]), request.path)
