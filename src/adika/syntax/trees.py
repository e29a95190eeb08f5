"""Dependency trees in the terms of Universal Dependencies, whole or known in part."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from adika.support.jit import Array
from adika.text.arrays import Text, encode

TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
# Subtypes, such as the `pass` of nsubj:pass, are left off.
LABELS = (
    *("acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound", "conj", "cop"),
    *("csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list", "mark"),
    *("nmod", "nsubj", "nummod", "obj", "obl", "orphan", "parataxis", "punct", "reparandum", "root", "vocative"),
    "xcomp",
)
# A tag or a label that is not known, as a name and as a number.
BLANK, UNKNOWN = "_", -1


class Word(NamedTuple):
    form: str
    tag: str = BLANK
    head: int = UNKNOWN  # counted from 1, with 0 for the root
    label: str = BLANK
    sure: bool = False  # an arc that is not sure is neither trained on nor scored


Tree = list[Word]


class Parse(NamedTuple):
    """The tag, head and label of each token of a text, as numbers."""

    tags: Array
    heads: Array
    labels: Array


def depths(heads: Sequence[int]) -> list[int | None]:
    """Each word's distance from a word with no head, or None where its heads lead into a cycle."""
    found: list[int | None] = [None] * len(heads)
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads):
        children[max(head, 0)].append(word)
    level, depth = children[0], 0
    while level:
        for word in level:
            found[word] = depth
        level, depth = [child for word in level for child in children[word + 1]], depth + 1
    return found


def as_arrays(trees: Sequence[Tree]) -> tuple[Text, Parse]:
    """The trees' text and all that is sure in them."""
    tags, labels = ({name: number for number, name in enumerate(names)} for names in (TAGS, LABELS))
    rows = [
        (tags.get(tag, UNKNOWN), head if sure else UNKNOWN, labels.get(label, UNKNOWN) if sure else UNKNOWN)
        for tree in trees
        for _, tag, head, label, sure in tree
    ]
    columns = np.array(rows, np.int64).reshape(-1, 3).T
    return encode([word.form for word in tree] for tree in trees), Parse(*columns.copy())


def as_trees(text: Text, parse: Parse) -> list[Tree]:
    tags, labels = (*TAGS, BLANK), (*LABELS, BLANK)
    rows = zip(*(column.tolist() for column in parse), strict=True)
    return [
        [
            Word(form, tags[tag], head, labels[label], head != UNKNOWN)
            for form, (tag, head, label) in zip(words, rows, strict=False)
        ]
        for words in text.sentences()
    ]
