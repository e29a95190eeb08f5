"""Arrays as pieces that compress well. Each comes back bit for bit.

Sorted numbers are stored as their gaps, and repeated ones as their ranks by frequency. Each byte of the results then
goes to a piece of its own, as in HDF5's shuffle filter. Hashes do not compress, so one that a table's words give is
stored as its place among all such.
"""

import numpy as np

from adika.phrases.counts import pair_keys
from adika.phrases.tables import PhraseTable
from adika.store.packed.container import Node, Packer, Unpacker
from adika.support.arrays import distinct, find, rows_of, unpack_words
from adika.support.hashing import hash_runs, hash_words
from adika.support.jit import Array

NO_HASHES = np.empty(0, np.uint64)


def with_hashes(known: Array, table: PhraseTable) -> Array:
    """Sorted, and with those of the table's phrases and pairs."""
    words, offsets = hash_words(unpack_words(table.vocabulary))[table.words], table.word_offsets
    if (np.diff(offsets, prepend=0, append=len(words)) < 0).any() or table.offsets[-1] != len(offsets) - 1:
        raise ValueError("a table's phrases lie outside its words")
    targets = hash_runs(words, offsets[:-1], offsets[1:])
    pairs = pair_keys(table.sources[rows_of(table.offsets)], targets)
    return distinct(np.concatenate([known, words, table.sources, targets, pairs]))


def put_planes(pack: Packer, numbers: Array) -> Node:
    width = max(-(-int(numbers.max(initial=0)).bit_length() // 8), 1)
    return [pack.put((numbers >> 8 * byte).astype(np.uint8).tobytes()) for byte in range(width)]


def get_planes(pack: Unpacker, node: Node) -> Array:
    numbers = np.frombuffer(pack.get(node[0]), np.uint8).astype(np.uint64)
    for byte, plane in enumerate(node[1:], 1):
        numbers |= np.frombuffer(pack.get(plane), np.uint8).astype(np.uint64) << 8 * byte
    return numbers


def _put_gaps(pack: Packer, numbers: Array) -> Node:
    return put_planes(pack, np.diff(numbers, prepend=numbers.dtype.type(0)))


def _put_numbers(pack: Packer, numbers: Array, known: Array) -> Node:
    if (numbers[1:] >= numbers[:-1]).all():
        places = find(known if numbers.dtype == known.dtype else NO_HASHES, numbers)
        return {"gaps": _put_gaps(pack, numbers[places < 0]), "known": _put_gaps(pack, places[places >= 0])}
    values, places, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    if 2 * len(values) > len(numbers):
        return {"planes": put_planes(pack, numbers)}
    ranks = np.argsort(np.argsort(-counts, kind="stable"))[places]
    return {"values": _put_gaps(pack, values), "counts": put_planes(pack, counts), "ranks": put_planes(pack, ranks)}


def _get_numbers(pack: Unpacker, node: Node, known: Array) -> Array:
    found = {key: get_planes(pack, own) for key, own in node.items()}
    if "gaps" in found:
        return np.sort(np.append(found["gaps"].cumsum(), known[found["known"].cumsum()]))
    if "planes" in found:
        return found["planes"]
    return found["values"].cumsum()[np.argsort(-found["counts"].view(np.int64), kind="stable")][found["ranks"]]


def put_array(pack: Packer, array: Array, known: Array = NO_HASHES) -> Node:
    """The same `known` hashes are needed to get it back."""
    order = "F" if np.isfortran(array) else "C"
    numbers = array.ravel(order).view(f"u{array.itemsize}")  # type: ignore[arg-type]
    # Words are packed in bytes.
    own = pack.put(numbers.tobytes(), text=True) if array.itemsize == 1 else _put_numbers(pack, numbers, known)
    return [array.dtype.str, array.shape, order, own]


def get_array(pack: Unpacker, node: Node, known: Array = NO_HASHES) -> Array:
    name, shape, order, own = node
    if (kind := np.dtype(name)).kind not in "biuf":
        raise ValueError(f"an array holds {kind}, and not numbers")
    numbers = np.frombuffer(pack.get(own), np.uint8) if kind.itemsize == 1 else _get_numbers(pack, own, known)
    return numbers.astype(f"u{kind.itemsize}").view(kind).reshape(shape, order=order)
