"""Counts of word pairs in monolingual text, by type of pair. The text is read twice, a block at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array, vstack

from adika.data.shards import block_paths, read_block, tokens_in
from adika.data.thinning import thinned_block
from adika.support.arrays import pack_words, rows_of, unpack_words
from adika.support.config import Settings
from adika.support.files import staged
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.spill import Spill, buckets_for, spills
from adika.text.arrays import Text
from adika.text.marks import GAP
from adika.text.tokeniser import Tokeniser
from adika.text.vocabulary import Vocabulary, added

ADJACENT = "adjacent"
_BUCKET = 1 << 24  # tokens
_SPARSE = "data", "indices", "indptr"
# A block, and for each type the places of its pairs' first and second tokens.
Paired = tuple[Text, Mapping[str, tuple[Array, Array]]]


class Bigrams(NamedTuple):
    """counts[type][w1, w2] over `words`, which are lowercased and run from the commonest."""

    words: list[str]
    counts: dict[str, csr_array]


def _pairs(ids: Array, first: Array, second: Array) -> tuple[Array, Array]:
    """The ids at these places, where neither is -1."""
    a, b = ids[first], ids[second]
    return a[known := (a >= 0) & (b >= 0)], b[known]


def _summed(spill: Spill, buckets: Array) -> csr_array:
    starts, rows = np.searchsorted(buckets, np.arange(buckets.max(initial=0) + 2)).tolist(), []
    for bucket, height in enumerate(np.diff(starts).tolist()):
        first, second, count = spill.read(bucket).T
        rows.append(coo_array((count.astype(float), (first - starts[bucket], second)), (height, len(buckets))).tocsr())
    return vstack(rows, "csr")


def count_pairs(
    read: Callable[[], Iterable[Paired]], kinds: Iterable[str], vocabulary: int, folder: Path | None = None
) -> Bigrams:
    """Count the pairs whose words are both among the commonest in pairs. The blocks share a vocabulary."""
    words, frequency = list[str](), np.empty(0, np.int64)
    for text, places in read():
        words, usable = text.words, np.where(text.ids == text.number(GAP), -1, text.ids)
        for own in places.values():
            frequency = added(frequency, np.concatenate(_pairs(usable, *own)), len(words))
    chosen = np.argsort(-frequency, kind="stable")[: min(vocabulary, np.count_nonzero(frequency))]
    numbers, size = np.full(len(words), -1, np.int32), max(len(chosen), 1)
    numbers[chosen], buckets = np.arange(len(chosen)), buckets_for(frequency[chosen], _BUCKET)
    with spills(folder) as spill:
        counted = {kind: spill((np.int32, 3)) for kind in kinds}
        for piece, (text, places) in enumerate(read()):
            for kind, own in places.items():
                first, second = _pairs(numbers[text.ids], *own)
                keys, counts = np.unique(first.astype(np.int64) * size + second, return_counts=True)
                records = np.column_stack([*np.divmod(keys, size), counts]).astype(np.int32)
                counted[kind].add(piece, records, buckets[records[:, 0]])
        return Bigrams([words[word] for word in chosen], {kind: _summed(own, buckets) for kind, own in counted.items()})


def _neighbours(text: Text) -> Paired:
    sentence = rows_of(text.offsets)
    first = np.flatnonzero(sentence[:-1] == sentence[1:])
    return text, {ADJACENT: (first, first + 1)}


def adjacent_bigrams(text: Text, vocabulary: int) -> Bigrams:
    return count_pairs(lambda: [_neighbours(text)], [ADJACENT], vocabulary)


def write_bigrams(path: Path, bigrams: Bigrams) -> None:
    arrays = {f"{kind}.{part}": getattr(own, part) for kind, own in bigrams.counts.items() for part in _SPARSE}
    with staged(path) as partial:
        np.savez(partial, allow_pickle=False, words=pack_words(bigrams.words), **arrays)


def read_bigrams(path: Path) -> Bigrams:
    with np.load(path) as arrays:
        words, kinds = unpack_words(arrays["words"]), [name.rpartition(".")[0] for name in arrays.files[1::3]]
        parts = {kind: tuple(arrays[f"{kind}.{part}"] for part in _SPARSE) for kind in kinds}
    return Bigrams(words, {kind: csr_array(own, (len(words), len(words))) for kind, own in parts.items()})


def count_adjacent(
    shards: Sequence[Path], tokeniser: Tokeniser, vocabulary: int, thinning: Settings, out: Path
) -> None:
    blocks, words = block_paths(shards), Vocabulary(tokeniser.lower, [GAP])
    total = tokens_in(blocks)

    def read() -> Iterable[Paired]:
        texts = map(words.read, map(read_block, progress(blocks, "counting")))
        return (_neighbours(thinned_block(text, total, **thinning)) for text in texts)

    out.parent.mkdir(parents=True, exist_ok=True)
    write_bigrams(out, count_pairs(read, [ADJACENT], vocabulary, out.parent))
