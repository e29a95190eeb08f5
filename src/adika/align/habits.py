"""What a bitext shows of each word's class and fertility, as numbers that mean the same in any language.

An article or a preposition is common and short, is often unlinked, and leans one way: it seldom stands before a mark,
and the words after it are rarer than those before. So it can be joined to the word that it leans on.
"""

from typing import Annotated, NamedTuple

import numpy as np

from adika.support.arrays import numbers_in
from adika.support.jit import Array
from adika.text.arrays import Text
from adika.text.marks import is_word

# The columns of `traits` that the evidence combines with others.
AFTER_MARK, BEFORE_MARK, LEAN, LENGTH = 0, 1, 2, 10
TRAITS = 11
_SMOOTHING, _RAREST, _OFTEN = 3, 1e-4, 10


class Habits(NamedTuple):
    words: Annotated[list[str], "words"]
    # [words, 6] sums over its tokens: of 1, of being linked, of following and of preceding a mark, of the log count of
    # the next word less that of the last, and of letters.
    sums: Annotated[Array, "sums"]

    @staticmethod
    def of(text: Text, linked: Array) -> "Habits":
        """`linked` has each token's sum of soft links. The ends of a sentence count as a common mark."""
        values = np.column_stack([[not is_word(word) for word in text.words], np.log1p(text.counts)]).astype(np.float32)
        before, after = (np.roll(values[text.ids], shift, axis=0) for shift in (1, -1))
        filled, edge = text.lengths > 0, (1, np.log1p(len(text)))
        before[text.offsets[:-1][filled]] = after[text.offsets[1:][filled] - 1] = edge
        columns = None, np.minimum(linked, 1), before[:, 0], after[:, 0], after[:, 1] - before[:, 1]
        sums = [np.bincount(text.ids, own, len(text.words)) for own in columns]
        return Habits(text.words, np.column_stack([*sums, sums[0] * list(map(len, text.words))]))

    def traits(self, words: list[str], other: "Habits") -> Array:
        """[words, TRAITS]. A new word has the habits of an average one. `other` is the other language's."""
        whole, letters = self.sums.sum(axis=0) + 1, np.array(list(map(len, words)))
        count, linked, after_mark, before_mark, lean, _ = np.pad(self.sums, ((0, 1), (0, 0)))[
            numbers_in(self.words, words)
        ].T
        marks, ratio = count * whole[3] / whole[0] + 1, (other.sums[:, 5].sum() + 1) / whole[5]
        columns = [
            np.log((after_mark + 1) / marks) / 2,
            np.log((before_mark + 1) / marks) / 2,
            lean / (count + _SMOOTHING) / 2,
            np.log(letters * whole[0] / whole[5]),
            np.full(len(words), -np.log(ratio)),
            np.log(np.maximum(np.maximum(count, 1) / whole[0] / _RAREST, 1)) / 3,
            np.log(np.clip(count, 1, _OFTEN)) / 2,
            (linked + _SMOOTHING * whole[1] / whole[0]) / (count + _SMOOTHING),
            [not is_word(word) for word in words],
            [any(map(str.isdigit, word)) for word in words],
            # Its length, in units of which the two languages' texts have equally many.
            letters * (whole[0] + other.sums[:, 0].sum()) / whole[5] / 2,
        ]
        return np.column_stack(columns).astype(np.float32).reshape(-1, TRAITS)
