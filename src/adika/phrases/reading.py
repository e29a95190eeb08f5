"""Reading Moses' text tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adika.phrases.extract import LONGEST
from adika.phrases.tables import PhraseTable, ReorderingTable
from adika.support.arrays import offsets_of, pack_words, ranges, rows_of
from adika.support.errors import AdikaError, FileError
from adika.support.hashing import hash_runs, hash_words
from adika.support.index import load_indexed
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.scan import Fields, parse_numbers, read_fields

# Moses' floor on the logarithm of a score.
LOWEST_SCORE = -100.0


class _Rows(NamedTuple):
    """Some lines of a table. The source is fields first to middle, and the target middle + 1 to last."""

    fields: Fields
    first: Array
    middle: Array
    last: Array
    scores: Array
    further: Array  # [3, rows] the separators after the scores, the links and the counts, or the line's end


def _read_rows(path: Path, features: int) -> Iterator[_Rows]:
    separator = hash_words(["|||"])[0]
    for fields in progress(read_fields(path), f"reading {path.name}"):
        rows = np.flatnonzero(np.diff(fields.lines))
        first, end = fields.lines[rows], fields.lines[rows + 1]
        bars = np.append(np.flatnonzero(fields.hashes == separator), [len(fields.hashes)] * 5)
        ends = np.minimum(bars[np.searchsorted(bars, first) + np.arange(5)[:, None]], end)
        middle, last, stop = ends[:3]
        for row in np.flatnonzero((middle == first) | (last == end))[:1]:
            raise FileError(path, fields.line_of(first[row]), "expected source ||| target ||| scores")
        for row in np.flatnonzero(stop - last - 1 != features)[:1]:
            cause = f"expected {features} scores, found {stop[row] - last[row] - 1}"
            raise FileError(path, fields.line_of(first[row]), cause)
        values = parse_numbers(path, fields, last[:, None] + 1 + np.arange(features))
        for row in np.flatnonzero(((values < 0) | np.isinf(values)).any(axis=1))[:1]:
            raise FileError(path, fields.line_of(first[row]), "scores must be probabilities, not logarithms")
        scores = np.log(np.maximum(values, np.exp(LOWEST_SCORE))).astype(np.float32)
        yield _Rows(fields, first, middle, last, scores, ends[2:])


def _links(rows: _Rows) -> Array:
    """Those such as 2-3, among the first LONGEST words of each side."""
    sizes = np.maximum(rows.further[1] - rows.further[0] - 1, 0)
    fields, chosen = rows.fields, ranges(rows.further[0] + 1, sizes)
    f, e = (fields.data[place] - np.uint8(ord("0")) for place in (fields.starts[chosen], fields.ends[chosen] - 1))
    kept = (fields.ends[chosen] - fields.starts[chosen] == len("2-3")) & (f < LONGEST) & (e < LONGEST)
    links = np.zeros(len(sizes), np.uint64)
    np.bitwise_or.at(links, rows_of(offsets_of(sizes))[kept], np.uint64(1) << (LONGEST * e + f)[kept])
    return links


def _counts(path: Path, rows: _Rows) -> Array:
    """The last of Moses' three counts."""
    counts, given = np.zeros(len(rows.first), np.uint8), rows.further[2] - rows.further[1] - 1 == 3
    counts[given] = parse_numbers(path, rows.fields, rows.further[2, given] - 1).clip(0, 255)
    return counts


def read_phrase_table(path: Path, features: int) -> PhraseTable:
    number: dict[str, int] = {}
    longest = 1
    none = np.empty(0, np.uint64)
    sizes = (np.empty(0, kind) for kind in (np.int64, np.int32, np.uint64, np.uint8))
    pieces = [(none, none, np.empty((0, features), np.float32), *sizes)]
    for rows in _read_rows(path, features):
        fields, first, middle, last, scores, _ = rows
        targets = ranges(middle + 1, last - middle - 1)
        _, examples, inverse = np.unique(fields.hashes[targets], return_index=True, return_inverse=True)
        words = np.array([number.setdefault(fields.text(field), len(number)) for field in targets[examples]], np.int32)
        hashes = hash_runs(fields.hashes, first, middle), hash_runs(fields.hashes, first, last)
        pieces.append((*hashes, scores, last - middle - 1, words[inverse], _links(rows), _counts(path, rows)))
        longest = max(longest, (middle - first).max(initial=0))
    sources, pairs, scores, lengths, words, links, counts = map(np.concatenate, zip(*pieces, strict=True))
    order = np.argsort(sources, kind="stable")
    sources, entries = np.unique(sources, return_counts=True)
    return PhraseTable(
        sources,
        offsets_of(entries),
        np.array([longest]),
        pairs[order],
        scores[order],
        offsets_of(lengths[order]),
        words[ranges(offsets_of(lengths)[order], lengths[order])],
        pack_words(number),
        links[order],
        counts[order],
    )


def read_reordering_table(path: Path) -> ReorderingTable:
    pieces = [(np.empty(0, np.uint64), np.empty((0, 6), np.float32))]
    pieces += [(hash_runs(rows.fields.hashes, rows.first, rows.last), rows.scores) for rows in _read_rows(path, 6)]
    pairs, scores = map(np.concatenate, zip(*pieces, strict=True))
    order = np.argsort(pairs, kind="stable")
    return ReorderingTable(pairs[order], scores[order])


def load_phrase_table(path: Path, features: int) -> PhraseTable:
    table = load_indexed(path, PhraseTable, lambda path: read_phrase_table(path, features))
    if table.scores.shape[1] != features:
        raise AdikaError(f"{path} has {table.scores.shape[1]} scores a line, not {features}")
    return table


def load_reordering_table(path: Path) -> ReorderingTable:
    return load_indexed(path, ReorderingTable, read_reordering_table)
