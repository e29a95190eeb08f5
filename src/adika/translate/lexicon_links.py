"""Word links for new sentence pairs, by HMMs that take their translation probabilities from a model's lexicon."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from adika.align.directed import Directed
from adika.align.posteriors import MAX_JUMP
from adika.align.symmetrise import symmetrise
from adika.align.ttable import Table
from adika.phrases.spotting import Link
from adika.support.files import read_blocks
from adika.text.arrays import Bitext, encode
from adika.text.marks import bare, is_word

_ROWS_OF_A_WORD = re.compile(r"([^\t\n]*)\t.*\n(?:\1\t.*\n)*")
# Words that start with the same letters are taken for forms of one word. This many of them speak for a new form.
_STEM, _RELATIVES = 5, 10
# The chance of two words with no sign of a link; the factor for another form; the chance of words that look alike.
_FLOOR, _OTHER_FORM, _ALIKE, _NULL = 1e-4, 0.3, 0.3, 0.05
# A pair of words is a known translation above the first chance, and no translation below the second.
_KNOWN, _POSSIBLE = 0.1, 0.01
# The next word is far likelier than any other, which is what places a word that is new.
_JUMPS = 1 / (1 + 4 * np.abs(np.arange(-MAX_JUMP, MAX_JUMP + 1) - 1))


def _stem(word: str) -> str:
    return bare(word)[:_STEM]


class Linker:
    def __init__(self, lexicon: Path) -> None:
        text = ""
        with suppress(FileNotFoundError):  # A run is making the model again.
            text = "".join(own for _, own in read_blocks(lexicon))
        self._rows = {rows[1]: rows[0] for rows in _ROWS_OF_A_WORD.finditer(text, text.find("\n") + 1)}
        self._words = sorted(self._rows)
        self._known = lru_cache(20_000)(self._chances)

    def _entries(self, word: str) -> dict[str, float]:
        rows = (line.split("\t") for line in self._rows.get(word, "").split("\n")[:-1])
        return {row[1]: (float(row[2]) * float(row[3])) ** 0.5 for row in rows}

    def _chances(self, word: str) -> tuple[dict[str, float], dict[str, float]]:
        """Of its translations, and of the stems of its relatives' translations."""
        at = bisect_left(self._words, word[:_STEM])
        near = (own for own in self._words[at : at + _RELATIVES] if own[:_STEM] == word[:_STEM])
        stems = {_stem(word): _ALIKE}
        for relative in (word, *near):
            for target, chance in self._entries(relative).items():
                stems[_stem(target)] = max(stems.get(_stem(target), 0), _OTHER_FORM * chance)
        return {word: _ALIKE} | self._entries(word), stems

    def _table(self, bitext: Bitext) -> csr_array:
        source, target = bitext
        number = {word: place for place, word in enumerate(target.words)}
        forms: dict[str, list[int]] = {}
        for word, place in number.items():
            forms.setdefault(_stem(word), []).append(place)
        cells: dict[tuple[int, int], float] = {}
        for f, word in enumerate(source.words):
            words, stems = self._known(word)
            cells |= {(f, e): chance for stem, chance in stems.items() for e in forms.get(stem, ())}
            for other in words.keys() & number.keys():
                cells[f, number[other]] = max(cells.get((f, number[other]), 0), words[other])
        ends = np.array(list(cells), np.int32).reshape(-1, 2).T
        return csr_array((np.array(list(cells.values()), float), tuple(ends)), (len(source.words), len(number)))

    def mended(self, source: Sequence[str], target: Sequence[str], links: Sequence[Link]) -> list[Link]:
        """A word that was linked for its place alone goes to a source word that it is known to translate.

        Without this, a word that an editor has moved would be taught as part of its new neighbour's translation.
        """
        chances, found = [self._known(word)[0] for word in source], set(links)
        explained = {i for i, j in links if chances[i].get(target[j], 0) > _KNOWN}
        for j, word in enumerate(target):
            if is_word(word) and not any(chances[i].get(word, 0) > _POSSIBLE for i, other in links if other == j):
                free = ((own.get(word, 0), i) for i, own in enumerate(chances) if i not in explained)
                if (best := max(free, default=(0, 0)))[0] > _KNOWN:
                    found = {link for link in found if link[1] != j} | {(best[1], j)}
        return sorted(found)

    def links(self, pairs: Sequence[Sequence[Sequence[str]]]) -> list[list[Link]]:
        """For pairs of lowercased tokens. No pair's links depend on the others."""
        bitext = Bitext(*(encode(pair[side] for pair in pairs) for side in (0, 1)))
        table, found = self._table(bitext), []
        for own, chances in ((bitext, table), (bitext.reversed(), table.T.tocsr())):
            chances = chances.copy()
            chances.resize(len(own.source.words), len(own.target.words) + 1)
            # A mark is seldom the translation of a word that is new.
            columns = np.array([*(1 if is_word(word) else 0.1 for word in own.target.words), 1.0])
            floored = Table(chances, np.full(len(own.source.words), _FLOOR), columns)
            found.append(Directed(own.source.words, own.target.words, floored, _JUMPS, _NULL).links(own, 1))
        return list(symmetrise(found[0], found[1].reversed(), "grow-diag-final-and").sentences())
