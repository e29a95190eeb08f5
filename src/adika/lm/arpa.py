"""The ARPA text format."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from adika.support.emit import NEWLINE, NUMBER_BYTES, TAB, Spelling, put_byte, put_number, put_words, spell
from adika.support.errors import FileError
from adika.support.jit import Array, kernel
from adika.support.progress import progress
from adika.support.scan import Fields, parse_numbers, read_fields
from adika.support.threads import ordered_map, spans

UNKNOWN, BEGIN, END = "<unk>", "<s>", "</s>"


class Ngrams(NamedTuple):
    """N-grams of one length to write: where each starts in a text, and its log10 values."""

    start: Array
    probability: Array
    backoff: Array


class Entries(NamedTuple):
    """N-grams of one length as read: word hashes [n-grams, length], log10 values and line numbers."""

    words: Array
    probability: Array
    backoff: Array
    lines: Array


@kernel
def _format(spelling: Spelling, ids: Array, ngrams: Ngrams, length: int, top: bool, span: tuple[int, int]) -> Array:
    size = 0
    for row in range(span[0], span[1]):
        for word in ids[ngrams.start[row] : ngrams.start[row] + length]:
            size += spelling.offsets[word + 1] - spelling.offsets[word] + 1
    out = np.empty(size + 2 * NUMBER_BYTES * (span[1] - span[0]), np.uint8)
    at = 0
    for row in range(span[0], span[1]):
        at = put_byte(out, put_number(out, at, np.float64(ngrams.probability[row]), 7), TAB)
        at = put_words(out, at, spelling, ids, ngrams.start[row], length)
        if not top:
            at = put_number(out, put_byte(out, at, TAB), np.float64(ngrams.backoff[row]), 7)
        at = put_byte(out, at, NEWLINE)
    return out[:at]


def write_arpa(out: BinaryIO, words: Sequence[str], ids: Array, model: Sequence[Ngrams], threads: int) -> None:
    spelling = spell(words)
    sizes = "".join(f"ngram {length}={len(ngrams.start)}\n" for length, ngrams in enumerate(model, 1))
    out.write(f"\\data\\\n{sizes}".encode())
    for length, ngrams in enumerate(model, 1):
        out.write(f"\n\\{length}-grams:\n".encode())
        piece = partial(_format, spelling, ids, ngrams, length, length == len(model))
        pieces = spans(len(ngrams.start), 100_000)
        for text in progress(ordered_map(piece, pieces, threads), f"writing {length}-grams", len(pieces)):
            out.write(text.data)
    out.write(b"\n\\end\\\n")


def _entries(path: Path, fields: Fields, rows: Array, length: int) -> Entries:
    first, width = fields.lines[rows], np.diff(fields.lines)[rows]
    lines = rows + fields.first_line
    for line in lines[(width <= length) | (width > length + 2)][:1]:
        raise FileError(path, line, f"expected a probability, {length} words and at most a back-off weight")
    backoff = np.zeros(len(rows), np.float32)
    backoff[width == length + 2] = parse_numbers(path, fields, first[width == length + 2] + length + 1)
    words = fields.hashes[first[:, None] + 1 + np.arange(length)]
    return Entries(words, parse_numbers(path, fields, first).astype(np.float32), backoff, lines)


def read_arpa(path: Path) -> Iterator[Entries]:
    """Yield the file's n-grams in pieces, shortest first."""
    length, last_line = 0, 1
    for fields in progress(read_fields(path), f"reading {path.name}"):
        rows = np.flatnonzero(np.diff(fields.lines))
        headings = np.flatnonzero(fields.data[fields.starts[fields.lines[rows]]] == ord("\\"))
        for place, section in enumerate(np.split(rows, headings)):
            if place:
                heading = fields.text(fields.lines[section[0]])
                if heading == "\\end\\" and length:
                    return
                if heading == f"\\{length + 1}-grams:":
                    length += 1
                elif length or re.fullmatch(r"\\(end\\|\d+-grams:)", heading):
                    raise FileError(path, fields.first_line + section[0], f"expected \\{length + 1}-grams:")
                section = section[1:]
            if length and len(section):
                yield _entries(path, fields, section, length)
        last_line = fields.first_line + len(fields.lines) - 2
    raise FileError(path, last_line, "no \\end\\ line: the file is cut short, or is not in ARPA format")
