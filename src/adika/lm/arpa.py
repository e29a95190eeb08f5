"""The ARPA text format, read as KenLM (Heafield 2011) reads it, but with words in NFC like all other text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from xopen import xopen

from adika.lm.model import UNKNOWN
from adika.support.emit import NEWLINE, NUMBER_BYTES, TAB, Spelling, put_byte, put_number, put_words, spell
from adika.support.errors import FileError
from adika.support.files import DAMAGED
from adika.support.hashing import hash_words
from adika.support.jit import Array, kernel
from adika.support.progress import note, progress
from adika.support.scan import Fields, parse_numbers, read_fields
from adika.support.threads import ordered_map

_CAPITAL_UNKNOWN = "<UNK>"
_CONVERT = "convert it with IRSTLM's `compile-lm --text=yes`"
# By their first bytes. IRSTLM's text formats look like ARPA, but their numbers mean something else.
_OTHER_FORMATS = {
    rb"mmap lm http://kheafield": "KenLM's binary format; give the ARPA file that build_binary made it from",
    rb"SRILM_BINARY": "SRILM's binary format; convert it with `ngram -write-lm`",
    rb"Q?blmt": f"IRSTLM's binary format; {_CONVERT}",
    rb"iARPA\s": f"IRSTLM's intermediate format, iARPA; {_CONVERT}",
    rb"qARPA\s": "IRSTLM's quantised format, qARPA; give the ARPA file that quantize-lm made it from",
    rb"(?s).*\0\0\0\0": "a binary format; give the text file that it was made from",
}


class Ngrams(NamedTuple):
    """N-grams of one length to write: word numbers [n-grams, length] and log10 values."""

    words: Array
    probability: Array
    backoff: Array


class Entries(NamedTuple):
    """N-grams of one length as read: word hashes [n-grams, length], log10 values and line numbers."""

    words: Array
    probability: Array
    backoff: Array
    lines: Array


@kernel
def _format(spelling: Spelling, ngrams: Ngrams, top: bool) -> Array:
    ids, length, size, at = ngrams.words.reshape(-1), ngrams.words.shape[1], 0, 0
    for word in ids:
        size += spelling.offsets[word + 1] - spelling.offsets[word] + 1
    out = np.empty(size + 2 * NUMBER_BYTES * len(ngrams.words), np.uint8)
    for row in range(len(ngrams.words)):
        at = put_byte(out, put_number(out, at, np.float64(ngrams.probability[row]), 7), TAB)
        at = put_words(out, at, spelling, ids, row * length, length)
        if not top:
            at = put_number(out, put_byte(out, at, TAB), np.float64(ngrams.backoff[row]), 7)
        at = put_byte(out, at, NEWLINE)
    return out[:at]


def write_arpa(
    out: BinaryIO, words: Sequence[str], sizes: Sequence[int], pieces: Iterable[Ngrams], threads: int
) -> None:
    """The pieces come shortest first."""
    spelling, opened = spell(words), 0

    def formatted(piece: Ngrams) -> tuple[int, Array]:
        return piece.words.shape[1], _format(spelling, piece, piece.words.shape[1] == len(sizes))

    counts = "".join(f"ngram {length}={size}\n" for length, size in enumerate(sizes, 1))
    out.write(f"\\data\\\n{counts}".encode())
    # The last opens any sections that have no n-grams.
    for length, text in chain(ordered_map(formatted, pieces, threads), [(len(sizes), np.empty(0, np.uint8))]):
        out.writelines(f"\n\\{own}-grams:\n".encode() for own in range(opened + 1, length + 1))
        out.write(text.data)
        opened = length
    out.write(b"\n\\end\\\n")


def other_format(path: Path) -> str | None:
    """What a model's file is in, and what to do about it, if it is not the text that is expected."""
    try:
        with xopen(path, "rb", threads=0) as stream:
            head = stream.read(256).removeprefix(b"\xef\xbb\xbf").lstrip()
    except DAMAGED:  # Whatever reads the file will say so.
        return None
    return next((name for start, name in _OTHER_FORMATS.items() if re.match(start, head)), None)


def _entries(path: Path, fields: Fields, rows: Array, length: int, top: bool) -> Entries:
    first, width = fields.lines[rows], np.diff(fields.lines)[rows]
    lines = rows + fields.first_line
    for line in lines[(width <= length) | (width > length + 2)][:1]:
        raise FileError(path, line, f"expected a probability, {length} words and at most a back-off weight")
    probability = parse_numbers(path, fields, first).astype(np.float32)
    for line in lines[probability > 1e-3][:1]:  # Rounding can leave a certain word just above 0.
        raise FileError(path, line, "expected the logarithm of a probability, which is at most 0")
    backoff = np.zeros(len(rows), np.float32)
    backoff[width == length + 2] = parse_numbers(path, fields, first[width == length + 2] + length + 1)
    for line in lines[~np.isfinite(backoff)][:1]:
        raise FileError(path, line, "the back-off weight is infinite")
    if top:  # The longest n-grams are never a history.
        backoff[:] = 0
    words = fields.hashes[first[:, None] + 1 + np.arange(length)]
    words[words == hash_words([_CAPITAL_UNKNOWN])[0]] = hash_words([UNKNOWN])[0]
    return Entries(words, probability, backoff, lines)


def _text(fields: Fields, row: int) -> str:
    return " ".join(map(fields.text, range(fields.lines[row], fields.lines[row + 1])))


def _count(path: Path, fields: Fields, row: int, length: int) -> tuple[int, int]:
    """The number of n-grams that a line of the header gives, and that line."""
    if not (found := re.fullmatch(rf"ngram {length} ?= ?(\d+)", _text(fields, row))):
        raise FileError(path, fields.first_line + row, f"expected ngram {length}=COUNT")
    return int(found[1]), fields.first_line + row


def _sections(path: Path) -> Iterator[Entries]:
    """What comes before the data line is a comment. The length is -1 there, and 0 in the header."""
    counts: list[tuple[int, int]] = []
    length, listed, last_line = -1, 0, 1
    for fields in progress(read_fields(path), f"reading {path.name}"):
        rows = np.flatnonzero(np.diff(fields.lines))
        headings = np.flatnonzero(fields.data[fields.starts[fields.lines[rows]]] == ord("\\"))
        for place, section in enumerate(np.split(rows, headings)):
            if place and length < 0:
                length += _text(fields, section[0]) == "\\data\\"
            elif place:
                if length and listed != (count := counts[length - 1])[0]:
                    cause = f"the header counts {count[0]} {length}-grams, but the file lists {listed}"
                    raise FileError(path, count[1], cause)
                wanted = f"\\{length + 1}-grams:" if length < len(counts) else "\\end\\" if counts else "ngram 1=COUNT"
                if (heading := _text(fields, section[0])) != wanted:
                    cause = f"expected {wanted}, since the header counts {len(counts)} lengths of n-grams"
                    raise FileError(path, fields.first_line + section[0], cause)
                if heading == "\\end\\":
                    return
                length, listed = length + 1, 0
            section = section[bool(place) :]
            if length == 0:
                counts += [_count(path, fields, row, own) for own, row in enumerate(section, len(counts) + 1)]
            elif length > 0 and len(section):
                listed += len(section)
                yield _entries(path, fields, section, length, length == len(counts))
        last_line = fields.first_line + len(fields.lines) - 2
    if length < 0:
        raise FileError(path, 1, "no \\data\\ line: the file is not in ARPA format")
    raise FileError(path, last_line, "no \\end\\ line: the file is cut short")


def _respelt_lines(path: Path, repeated: set[int]) -> list[int]:
    """The lines of all n-grams that use a second spelling of a word. `repeated` has the lines of those 1-grams.

    The spelling that stays is the composed one, by which KenLM would score the decoder's output, else the likeliest.
    """
    spellings: defaultdict[str, dict[str, float]] = defaultdict(dict)
    with xopen(path, "rb", threads=0) as stream:
        for number, line in enumerate(stream, 1):
            if number in repeated:
                probability, word = (field.decode() for field in line.split()[:2])
                spellings[unicodedata.normalize("NFC", word)][word] = float(probability)
    others = set()
    for composed, own in spellings.items():
        kept = composed if composed in own else max(own, key=own.__getitem__)
        others |= {word.encode() for word in own if word != kept}
    if not others:
        return []
    with xopen(path, "rb", threads=0) as stream:
        lines = [number for number, line in enumerate(stream, 1) if not others.isdisjoint(line.split())]
    note(
        f"{path}, line {lines[0]}: {min(others).decode()} is listed both composed and decomposed. "
        f"{len(others)} such second spellings are passed over, with their {len(lines)} n-grams. "
        "To pool their counts, estimate the model again from text in NFC."
    )
    return lines


def read_arpa(path: Path) -> list[Entries]:
    """The file's n-grams in pieces, shortest first, with <UNK> as <unk> and one spelling of each word."""
    if name := other_format(path):
        raise FileError(path, 1, f"not an ARPA file: it is in {name}")
    pieces = list(_sections(path))
    if not (singles := [piece for piece in pieces if piece.words.shape[1] == 1]):
        return pieces
    words, _, _, lines = map(np.concatenate, zip(*singles, strict=True))
    _, inverse, times = np.unique(words[:, 0], return_inverse=True, return_counts=True)
    repeated = lines[(times[inverse] > 1) & (words[:, 0] != hash_words([UNKNOWN])[0])]
    if not len(repeated):
        return pieces
    dropped = np.array(_respelt_lines(path, set(repeated.tolist())))
    return [Entries(*(own[kept] for own in piece)) for piece in pieces for kept in [~np.isin(piece.lines, dropped)]]
