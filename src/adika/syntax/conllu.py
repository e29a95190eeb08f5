"""CoNLL-U, the file format of Universal Dependencies."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from conllu.exceptions import ParseException
from conllu.models import Metadata, TokenList
from conllu.parser import DEFAULT_FIELDS, parse_line

from adika.support.errors import FileError
from adika.support.files import read_lines, write_lines
from adika.syntax.trees import BLANK, LABELS, TAGS, UNKNOWN, Tree, Word, depths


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


def _word(path: Path, number: int, row: Any) -> Word:
    tag, head, label = row["upos"], row["head"], row["deprel"].partition(":")[0]
    for value, known, kind in ((tag, TAGS, "tag"), (label, LABELS, "relation")):
        if value not in (BLANK, *known):
            raise FileError(path, number, f"{value!r} is not a {kind} of Universal Dependencies version 2")
    if head is None:
        return Word(row["form"], tag)
    return Word(row["form"], tag, head, label, (row["misc"] or {}).get("Guessed") != "Yes")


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
        if len(columns := [column.strip(" ") for column in line.rstrip().split("\t")]) != 10:
            raise FileError(path, number, f"expected 10 columns with tabs between, found {len(columns)}")
        try:
            row = parse_line("\t".join(columns), DEFAULT_FIELDS)
        except ParseException as error:
            raise FileError(path, number, str(error)) from None
        first, mark, last = row["id"] if isinstance(row["id"], tuple) else (row["id"], "", row["id"])
        if mark == ".":
            continue
        if first != len(tree) + 1 or (row["head"] or 0) < 0:
            raise FileError(path, number, f"expected word number {len(tree) + 1}, and no head below 0")
        if not tokens or tokens[-1].words.stop <= len(tree):
            tokens.append(Token(row["form"], range(len(tree), last), (row["misc"] or {}).get("SpaceAfter") != "No"))
            token_line = number
        if not mark:
            tree.append(_word(path, number, row))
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


def tree_text(tree: Tree, **comments: str) -> str:
    rows: list[Any] = []
    for number, (form, tag, head, label, sure) in enumerate(tree, 1):
        arc = (None, label, None, None) if head == UNKNOWN else (head, label, None, None if sure else "Guessed=Yes")
        rows.append(dict(zip(DEFAULT_FIELDS, (number, form, None, tag, None, None, *arc), strict=True)))
    return TokenList(rows, Metadata(comments)).serialize()[:-1]


def write_trees(path: Path, trees: Iterable[Tree]) -> None:
    write_lines(path, map(tree_text, trees))
