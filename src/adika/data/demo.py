"""A generated pair of languages with a known key, on which the whole workflow runs quickly.

resources/demo.yaml describes them.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adika.support.files import staged, write_lines, write_table
from adika.support.resources import read_resource

_DEMO = read_resource("resources/demo.yaml")
_CLASSES, _ORDERS = _DEMO["classes"], _DEMO["orders"]

Word = tuple[str, int]


class _Node(NamedTuple):
    word: Word
    label: str
    dependents: list["_Node"]
    inflected: bool = False


def _in_order(node: _Node, side: str, head: _Node | None = None) -> Iterator[tuple[_Node, _Node | None]]:
    """The subtree's nodes in one language's word order, each with its head."""
    for label in _ORDERS[side]:
        if label == "*":
            yield node, head
        for dependent in node.dependents:
            if dependent.label == label:
                yield from _in_order(dependent, side, node)


class _Grammar:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._favourites: dict[tuple[Word, str], list[int]] = {}
        words = [(tag, number) for tag, size in _CLASSES.items() for number in range(size)]
        self.key: dict[tuple[Word, int], tuple[str, str]] = {}
        for word, f, e in zip(words, *(self._spellings(len(words), *own) for own in _DEMO["alphabets"]), strict=True):
            if word[0] in _DEMO["content"] and word[1] % 4 == 3:
                f = (e := e + f[:4]).translate(str.maketrans(_DEMO["sound_changes"]))
            for form, (prefix, suffix) in enumerate(_DEMO["affixes"].get(word[0], [("", "")])):
                self.key[word, form] = prefix + f, e + suffix
        self.withheld = {word for word in words if word[0] in _DEMO["content"] and word[1] % 5 == 2}

    def _spellings(self, count: int, consonants: str, vowels: str, length: int) -> list[str]:
        syllables = [consonant + vowel for consonant in consonants for vowel in vowels]
        codes = self._rng.choice(len(syllables) ** length, count, replace=False)
        digits = np.transpose(np.unravel_index(codes, (len(syllables),) * length))
        return ["".join(syllables[digit] for digit in word) for word in digits]

    def _dependent(self, head: Word, role: str, tag: str) -> Word:
        if (head, role) not in self._favourites:
            self._favourites[head, role] = self._rng.integers(_CLASSES[tag], size=_DEMO["favourites"]).tolist()
        return tag, self._favourites[head, role][int(_DEMO["favourites"] * self._rng.random() ** 2)]

    def _noun_phrase(self, verb: Word, role: str) -> _Node:
        noun = self._dependent(verb, role, "NOUN")
        chances = ("case", "ADP", float(role == "obl")), ("det", "DET", 0.3), ("amod", "ADJ", 0.4)
        dependents = [
            _Node(self._dependent(noun, label, tag), label, [])
            for label, tag, chance in chances
            if self._rng.random() < chance
        ]
        return _Node(noun, role, dependents, self._rng.random() < _DEMO["inflected"])

    def sentence(self) -> _Node:
        verb = "VERB", int(_CLASSES["VERB"] * self._rng.random() ** 1.5)
        roles = ["nsubj", "obj"] + ["obl"] * (self._rng.random() < 0.5)
        return _Node(
            verb, "root", [self._noun_phrase(verb, role) for role in roles], self._rng.random() < _DEMO["inflected"]
        )

    def sentences(self, count: int, withhold: bool = False) -> list[_Node]:
        found: list[_Node] = []
        while len(found) < count:
            root = self.sentence()
            if not withhold or self.withheld.isdisjoint(node.word for node, _ in _in_order(root, "target")):
                found.append(root)
        return found

    def text(self, root: _Node, side: str) -> str:
        return (
            " ".join(
                self.key[node.word, node.inflected][side == "target"] for node, _ in _in_order(root, side)
            ).capitalize()
            + "."
        )

    def conllu(self, root: _Node, side: str) -> str:
        nodes = list(_in_order(root, side))
        number = {id(node): place for place, (node, _) in enumerate(nodes, 1)}
        rows = [(node.word[0], number.get(id(head), 0), node.label) for node, head in nodes]
        forms = self.text(root, side).replace(".", " .").split()
        return "".join(
            f"{place}\t{form}\t_\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n"
            for place, (form, (tag, head, label)) in enumerate(
                zip(forms, [*rows, ("PUNCT", number[id(root)], "punct")], strict=True), 1
            )
        )


def generate_demo(seed: int, out: Path) -> None:
    """Write the bitexts, unrelated monolingual text and trees for each side, and key.tsv."""
    grammar = _Grammar(np.random.default_rng(seed))
    bitexts = {name: grammar.sentences(size, withhold=name == "train") for name, size in _DEMO["bitexts"].items()}
    with staged(out) as folder:
        for side in _ORDERS:
            for name, roots in {**bitexts, "monolingual": grammar.sentences(_DEMO["monolingual"])}.items():
                write_lines(folder / f"{name}.{side}", (grammar.text(root, side) for root in roots))
            for name, size in _DEMO["treebanks"].items():
                write_lines(
                    folder / f"{name}.{side}.conllu", (grammar.conllu(root, side) for root in grammar.sentences(size))
                )
        write_table(folder / "key.tsv", ("f", "e"), grammar.key.values())
