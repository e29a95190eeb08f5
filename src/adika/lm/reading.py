"""From an ARPA file to the trie that scores words."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from adika.lm.arpa import Entries, read_arpa
from adika.lm.model import BEGIN, END, UNKNOWN, LanguageModel
from adika.lm.ngrams import Tree, keys_of
from adika.lm.packing import packed
from adika.support.arrays import find
from adika.support.errors import AdikaError, FileError
from adika.support.hashing import hash_words
from adika.support.index import load_indexed
from adika.support.jit import Array

# KenLM's log10 probability for an unknown word in a model without <unk>.
_UNLISTED = -100.0


def _extended(path: Path, tree: Tree, pieces: Sequence[Entries], words: Array, unknown: int) -> Tree:
    """<unk> has two spellings. Of its repeats KenLM keeps the later 1-gram, and the earlier of any longer n-gram."""
    numbers = np.concatenate([find(words, piece.words).astype(np.int32) for piece in pieces])
    probability, backoff, lines = (np.concatenate([piece[field] for piece in pieces]) for field in (1, 2, 3))
    for line in lines[numbers.min(axis=1) < 0][:1]:
        raise FileError(path, line, "a word of this n-gram is not among the 1-grams")
    for line in lines[(parents := tree.nodes(numbers[:, :-1])) < 0][:1]:
        raise FileError(path, line, "the file does not list this n-gram's context")
    rows = np.argsort(keys := keys_of(parents, numbers[:, -1]), kind="stable")
    repeats = np.flatnonzero(np.diff(keys[rows]) == 0)
    for at in sorted(repeats[(numbers[rows[repeats]] != unknown).all(axis=1)], key=lambda at: rows[at + 1])[:1]:
        raise FileError(path, lines[rows[at + 1]], f"this n-gram is listed already, on line {lines[rows[at]]}")
    rows = np.delete(rows, repeats + bool(tree.sizes))
    return tree.extended(keys[rows], probability[rows], backoff[rows])


def read_tree(path: Path) -> tuple[Tree, Array, Array]:
    """With its words' sorted hashes, and the markers' numbers."""
    marker_hashes = hash_words([UNKNOWN, BEGIN, END])
    unlisted = Entries(marker_hashes[:1, None], np.array([_UNLISTED]), np.zeros(1), np.zeros(1, np.int64))
    pieces, tree = [unlisted, *read_arpa(path)], Tree()
    words = np.unique(np.concatenate([piece.words[:, 0] for piece in pieces if piece.words.shape[1] == 1]))
    if (markers := find(words, marker_hashes)).min() < 0:
        raise AdikaError(f"{path}: the language model lacks {BEGIN} or {END}")
    while pieces:
        count = sum(piece.words.shape[1] == pieces[0].words.shape[1] for piece in pieces)
        tree, pieces = _extended(path, tree, pieces[:count], words, markers[0]), pieces[count:]
    return tree, words, markers


def read_model(path: Path) -> LanguageModel:
    return packed(*read_tree(path))


def load_model(path: Path) -> LanguageModel:
    return load_indexed(path, LanguageModel, read_model)
