"""CoNLL-U, the file format of Universal Dependencies."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from adika.support.errors import FileError
from adika.support.files import read_lines, write_lines
from adika.syntax.trees import BLANK, LABELS, TAGS, UNKNOWN, Tree, Word, depths

_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_GUESSED = "Guessed=Yes"


class Token(NamedTuple):
    """A piece of the written sentence, which stands for one word or, as `del` does, for several."""

    text: str
    words: range
    blank_after: bool = True


class Sentence(NamedTuple):
    tree: Tree
    tokens: list[Token]

    @staticmethod
    def of(tree: Tree) -> "Sentence":
        return Sentence(tree, [Token(word.form, range(place, place + 1)) for place, word in enumerate(tree)])


def _word(path: Path, number: int, columns: Sequence[str]) -> Word:
    _, form, _, tag, _, _, head, label, _, notes = columns
    label = label.partition(":")[0]
    if tag != BLANK and tag not in TAGS:
        raise FileError(path, number, f"{tag!r} is not a tag of Universal Dependencies version 2")
    if label != BLANK and label not in LABELS:
        raise FileError(path, number, f"{label!r} is not a relation of Universal Dependencies version 2")
    if head == BLANK:
        return Word(form, tag)
    if not head.isdecimal():
        raise FileError(path, number, f"the head {head!r} is not a word's number, 0 or _")
    return Word(form, tag, int(head), label, _GUESSED not in notes.split("|"))


def _check_heads(path: Path, numbers: Sequence[int], tree: Tree) -> None:
    for number, word in zip(numbers, tree, strict=True):
        if word.head > len(tree):
            raise FileError(path, number, f"the head {word.head} is outside a sentence of {len(tree)} words")
    found = depths([word.head for word in tree])
    if None in found:
        place = found.index(None)
        for _ in tree:  # The first such word may only hang from the cycle.
            place = tree[place].head - 1
        raise FileError(path, numbers[place], f"the heads make a cycle through word {place + 1}")


def _sentence(path: Path, lines: Iterable[tuple[int, str]]) -> Sentence:
    tree: Tree = []
    tokens: list[Token] = []
    numbers = []
    for number, line in lines:
        if line.startswith("#"):
            continue
        columns = [column.strip(" ") for column in line.rstrip().split("\t")]
        if len(columns) != 10:
            raise FileError(path, number, f"expected 10 columns with tabs between, found {len(columns)}")
        match = _ID.fullmatch(columns[0])
        if match and match[2] == ".":
            continue
        if not match or int(match[1]) != len(tree) + 1:
            raise FileError(path, number, f"expected word number {len(tree) + 1}, found {columns[0]!r}")
        if not tokens or tokens[-1].words.stop <= len(tree):
            words = range(len(tree), int(match[3] or match[1]))
            tokens.append(Token(columns[1], words, "SpaceAfter=No" not in columns[9].split("|")))
            token_line = number
        if not match[2]:
            tree.append(_word(path, number, columns))
            numbers.append(number)
    if tokens and tokens[-1].words.stop > len(tree):
        raise FileError(path, token_line, f"this range ends outside a sentence of {len(tree)} words")
    _check_heads(path, numbers, tree)
    return Sentence(tree, tokens)


def read_conllu(path: Path) -> Iterator[Sentence]:
    for filled, lines in groupby(enumerate(read_lines(path), 1), key=lambda line: bool(line[1].strip())):
        if filled and (sentence := _sentence(path, lines)).tree:
            yield sentence


def read_trees(*paths: Path) -> list[Tree]:
    """Read files whose words are already the pipeline's tokens."""
    return [sentence.tree for path in paths for sentence in read_conllu(path)]


def tree_lines(tree: Tree, **comments: object) -> Iterator[str]:
    yield from (f"# {key} = {value}" for key, value in comments.items())
    for number, (form, tag, head, label, sure) in enumerate(tree, 1):
        notes = BLANK if sure or head == UNKNOWN else _GUESSED
        yield f"{number}\t{form}\t_\t{tag}\t_\t_\t{BLANK if head == UNKNOWN else head}\t{label}\t_\t{notes}"
    yield ""


def write_trees(path: Path, trees: Iterable[Tree]) -> None:
    write_lines(path, (line for tree in trees for line in tree_lines(tree)))
