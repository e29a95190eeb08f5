"""Lines of text as columns, as in a column store (Abadi, Madden and Ferreira 2006). They come back byte for byte.

A column is its distinct cells, and a number for each row. The rows are taken in the order of whichever earlier column
leaves the fewest changes in it, since a phrase's scores and counts mostly follow from one another.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from adika.store.packed.arrays import get_planes, put_planes
from adika.store.packed.container import Node, Packer, Unpacker
from adika.support.jit import Array
from adika.support.threads import spans

_ROWS, _JOINED, _WIDEST = 1 << 19, 1 << 14, 16
_SEPARATORS = b"\t", b" ||| ", b" "
_SAME, _NEW, _EARLIER = range(3)


def _columns(cells: list[bytes], end: bytes, separators: Sequence[bytes]) -> Iterator[tuple[list[bytes], bytes]]:
    """Each with what follows its cells. They are cut wherever all have a separator equally often."""
    for place, separator in enumerate(separators):
        if 0 < (cuts := cells[0].count(separator)) < _WIDEST and all(own.count(separator) == cuts for own in cells):
            parts = b"\n".join(cells).replace(separator, b"\n").split(b"\n")
            for at in range(cuts + 1):
                yield from _columns(parts[at :: cuts + 1], end if at == cuts else separator, separators[place + 1 :])
            return
    yield cells, end


def _size(cells: Sequence[bytes], numbers: Array, end: bytes) -> int:
    return int(np.fromiter(map(len, cells), np.int64)[numbers].sum()) + len(end) * len(numbers)


def _put_rows(pack: Packer, rows: list[bytes]) -> Iterator[Node]:
    orders = [np.arange(len(rows))]
    for column, end in _columns(rows, b"\n", _SEPARATORS):
        number = {cell: place for place, cell in enumerate(dict.fromkeys(column))}
        numbers: Array = np.fromiter(map(number.__getitem__, column), np.int32, len(column))
        by = int(np.argmin([np.count_nonzero(np.diff(numbers[order])) for order in orders]))
        # Cells are numbered as they first come in that order, so a new one needs no number.
        firsts = np.unique(numbers[orders[by]], return_index=True)[1]
        numbers = np.argsort(np.argsort(firsts))[numbers]
        cells = [column[row] for row in orders[by][np.sort(firsts)].tolist()]
        codes = np.where(np.diff(taken := numbers[orders[by]], prepend=-1), taken + _EARLIER, _SAME)
        codes[firsts] = _NEW
        orders.append(np.argsort(numbers, kind="stable"))
        pack.spend(_size(cells, numbers, end))
        yield [end.decode(), by, pack.put(b"\n".join(cells), text=True), put_planes(pack, codes)]


def put_lines(pack: Packer, lines: Iterator[bytes]) -> Node:
    parts = []
    while rows := [line.removesuffix(b"\n") for line in islice(lines, _ROWS)]:
        parts.append([len(rows), *_put_rows(pack, rows)])
        pack.wait()
    return parts


def get_lines(pack: Unpacker, node: Node) -> Iterable[bytes]:
    for rows, *columns in node:
        orders, found = [np.arange(min(rows, _ROWS))], []
        for end, by, text, planes in columns:
            codes, cells = get_planes(pack, planes).view(np.int64), pack.get(text).split(b"\n")
            taken = np.where(codes == _NEW, np.cumsum(codes == _NEW) - 1, codes - _EARLIER)
            numbers = np.empty_like(orders[0])
            numbers[orders[by]] = taken[np.maximum.accumulate(orders[0] * (codes != _SAME))]
            orders.append(np.argsort(numbers, kind="stable"))
            pack.spend(_size(cells, numbers, ending := end.encode()))
            found.append(np.array([cell + ending for cell in cells], object)[numbers])
        for start, stop in spans(len(orders[0]), _JOINED):
            yield b"".join(np.column_stack([own[start:stop] for own in found]).ravel().tolist())
