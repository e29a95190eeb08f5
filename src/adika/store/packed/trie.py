"""An ARPA file as a sorted trie (Pauls and Klein 2011), with words numbered by frequency so that gaps are small."""

import unicodedata
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

import numpy as np

from adika.lm.arpa import write_arpa
from adika.lm.model import BEGIN, END, UNKNOWN
from adika.lm.ngrams import Tree, keys_of
from adika.lm.packing import packed
from adika.lm.reading import load_model, read_tree
from adika.store.packed.arrays import get_array, get_planes, put_array, put_planes
from adika.store.packed.container import Node, Packer, Unpacker
from adika.support.arrays import distinct, find, offsets_of, rows_of
from adika.support.files import create, read_lines, split_words
from adika.support.hashing import hash_words
from adika.support.index import write_index
from adika.support.jit import Array

# Text has room for no larger value. The index keeps any.
_LARGEST = 999


def _spelled(path: Path, hashes: Array) -> list[str]:
    """Reading composes a word, but an index that was made with the file has it as written. That form is kept."""
    lines = takewhile(lambda line: line.strip() != "\\2-grams:", read_lines(path, composed=False))
    written = [UNKNOWN, *(fields[1] for fields in map(split_words, lines) if fields[1:])]
    composed = [unicodedata.normalize("NFC", word) for word in written]
    kept = find(load_model(path).words, hash_words(written)) >= 0
    found = dict(
        zip(hash_words(composed).tolist(), np.where(kept, *np.array([written, composed], object)), strict=True)
    )
    return [found[own] for own in hashes.tolist()]


def _reordered(tree: Tree, words: Sequence[str], order: Array) -> tuple[Tree, list[str]]:
    numbers = np.argsort(order).astype(np.int32)
    pieces = (own._replace(words=numbers[own.words]) for own in tree.pieces())
    return Tree.of(pieces, len(tree.sizes)), [words[place] for place in order.tolist()]


def _size(tree: Tree, words: Sequence[str]) -> int:
    """The bytes of all the n-grams' words."""
    sizes = np.array([len(word.encode()) + 1 for word in words])[tree.word]
    sizes[0] = 0
    for level in tree.levels:
        sizes[level] += sizes[tree.parent[level]]
    return int(sizes.sum())


def put_model(pack: Packer, path: Path) -> Node:
    tree, hashes, _ = read_tree(path)
    counts = np.bincount(tree.word[1:], minlength=len(hashes))
    spelled = _spelled(path, hashes)
    tree, words = _reordered(tree, spelled, np.lexsort((np.argsort(np.argsort(np.array(spelled, object))), -counts)))
    children, above, levels = np.diff(tree.firsts()), slice(0, 1), []
    for level in tree.levels:
        own, first = tree.word[level], np.diff(tree.parent[level], prepend=-1) > 0
        gaps = np.where(first, own, np.diff(own, prepend=0) - 1)
        values = (put_array(pack, own[level]) for own in (tree.probability, tree.backoff))
        levels.append([put_planes(pack, children[above]), put_planes(pack, gaps), *values])
        above = level
    pack.spend(_size(tree, words))
    return [pack.put("\n".join(words).encode(), text=True), *levels]


def _extended(pack: Unpacker, tree: Tree, words: int, node: Node) -> Tree:
    """Kernels trust a tree, so its shape is checked here."""
    children, gaps = (get_planes(pack, own).clip(max=words).view(np.int64) for own in node[:2])
    probability, backoff = (get_array(pack, own) for own in node[2:])
    if (
        len(children) != (1, *tree.sizes)[-1]
        or not probability.shape == backoff.shape == (children.sum(),) == gaps.shape
    ):
        raise ValueError("a language model's parts differ in size")
    parents, sums = rows_of(offsets := offsets_of(children)), offsets_of(gaps + 1)
    own = sums[1:] - sums[offsets[parents]] - 1
    if (own >= words).any() or np.isnan([probability, backoff]).any():
        raise ValueError("a language model has an impossible n-gram")
    return tree.extended(keys_of(parents + len(tree.word) - len(children), own), probability, backoff)


def get_model(pack: Unpacker, node: Node, path: Path) -> None:
    """Write its text and its index."""
    words, tree = pack.get(node[0]).decode().split("\n"), Tree()
    for level in node[1:]:
        tree = _extended(pack, tree, len(words), level)
    pack.spend(_size(tree, words))
    known = distinct(hashes := hash_words(words))
    markers = find(known, hash_words([UNKNOWN, BEGIN, END]))
    if not len(words) == len(hashes) == len(known) == tree.sizes[0] or markers.min() < 0:
        raise ValueError("a language model's words are not its 1-grams")
    tree, words = _reordered(tree, words, np.argsort(hashes))
    probability, backoff = (own.clip(-_LARGEST, _LARGEST) for own in (tree.probability, tree.backoff))
    with create(path) as stream:
        write_arpa(stream, words, tree.sizes, tree._replace(probability=probability, backoff=backoff).pieces(), 1)
    write_index(path, packed(tree, known, markers))
