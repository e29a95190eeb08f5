"""A finished search as a word graph (Ueffing, Och and Ney 2002), whose arcs each have a word and a probability."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from adika.decode.lattice import Lattice
from adika.decode.search import NONE
from adika.support.arrays import offsets_of, ranges, rows_of
from adika.support.jit import Array


class WordGraph(NamedTuple):
    """A Markov chain from node 0 to the last node, which no arc leaves."""

    before: Array  # [arcs] the node that each leaves
    after: Array
    chance: Array  # of being taken from there
    word: Array  # a place in Options.words
    origins: Array  # [arcs, 4] as in NBest
    inside: Array  # its word is not the first of its phrase
    best: Array  # [nodes] the first arc of the best way on

    def advanced(self, mass: Array, factors: Array | float = 1) -> Array:
        """[nodes]: where the mass is after one more word, with a factor for each arc."""
        return np.bincount(self.after, mass[self.before] * self.chance * factors, len(self.best))

    def onward(self, node: int) -> list[int]:
        arcs = []
        while node != len(self.best) - 1:
            arcs.append(int(self.best[node]))
            node = self.after[arcs[-1]]
        return arcs

    def beside(self, words: int, chance: float) -> "WordGraph":
        """With a further path of so many arcs, which come last. They have no place in the options, and no origins."""
        last, size = len(self.best) - 1, len(self.word)
        nodes, none = np.array([0, *range(last, last + words)]), np.full(words, NONE)
        return WordGraph(
            np.append(self.before, nodes[:-1]),
            np.append(np.where(self.after == last, nodes[-1], self.after), nodes[1:]),
            np.concatenate([self.chance * np.where(self.before, 1, 1 - chance), [chance], np.ones(words - 1)]),
            np.append(self.word, none),
            np.vstack([self.origins, np.tile(none, (4, 1)).T]),
            np.append(self.inside, none == NONE),
            np.concatenate([self.best[:-1], size + np.arange(1, words), [0]]),
        )

    @staticmethod
    def of(lattice: Lattice, scale: float) -> "WordGraph":
        """A path's probability is in proportion to exp(scale × its score)."""
        hypotheses, goal, options = lattice
        previous, worse, state = hypotheses["previous"], hypotheses["recombined"], np.arange(len(hypotheses))
        state[worse[worse != NONE]] = np.flatnonzero(worse != NONE)
        while (state != state[state]).any():
            state = state[state]
        gain = scale * (hypotheses["score"] - hypotheses["score"][previous])
        # From each state to the goal: the logarithm of all paths' weight, and the best one's.
        total, most = np.full((2, len(state)), -np.inf)
        total[goal] = most[goal] = 0
        stacks = np.searchsorted(hypotheses["covered"], np.arange(1, hypotheses["covered"][goal] + 2))
        for own in (slice(*bounds) for bounds in reversed(list(pairwise(stacks)))):
            np.logaddexp.at(total, previous[own], gain[own] + total[state[own]])
            np.maximum.at(most, previous[own], gain[own] + most[state[own]])
        steps = 1 + np.flatnonzero(total[state[1:]] > -np.inf)
        option, start, end = (hypotheses[name][steps] for name in ("option", "start", "end"))
        offsets = offsets_of(lengths := options.offsets[option + 1] - options.offsets[option])
        step, word = rows_of(offsets), ranges(options.offsets[option], lengths)

        # Each word of a phrase but its last leads to a node of its own.
        after = len(state) + np.arange(len(word))
        after[offsets[1:] - 1] = np.where(state[steps] == goal, len(state) + len(word), state[steps])
        before, chance, merit, inside = (
            after[np.arange(len(word)) - 1],
            np.ones(len(word)),
            np.zeros(len(word)),
            np.ones(len(word), np.bool_),
        )
        firsts = offsets[:-1]
        before[firsts], inside[firsts], merit[firsts] = previous[steps], False, gain[steps] + most[state[steps]]
        chance[firsts] = np.exp(gain[steps] + total[state[steps]] - total[previous[steps]])
        nodes, numbers = np.unique([before, after], return_inverse=True)
        before, after = numbers.reshape(2, -1)
        best, order = np.zeros(len(nodes), np.int64), np.argsort(merit, kind="stable")
        best[before[order]] = order
        link = options.links[word]
        link = np.where((link >= 0) & (link < (end - start)[step]), start[step] + link, -1)
        origins = np.column_stack([start[step], end[step], options.kind[option][step], link])
        return WordGraph(before, after, chance, word, origins, inside, best)

    @staticmethod
    def joined(graphs: Sequence["WordGraph"], starts: Sequence[int]) -> "WordGraph":
        """Of sentences that follow each other, and whose first words have these places."""
        parts, nodes, arcs = [], 0, 0
        for own, start in zip(graphs, starts, strict=False):
            origins = own.origins + start * np.column_stack(
                [np.tile([1, 1, 0], (len(own.word), 1)), own.origins[:, 3] >= 0]
            )
            parts.append(
                own._replace(
                    before=own.before + nodes, after=own.after + nodes, origins=origins, best=own.best[:-1] + arcs
                )
            )
            nodes, arcs = nodes + len(own.best) - 1, arcs + len(own.word)
        whole = WordGraph(*map(np.concatenate, zip(*parts, strict=True)))
        return whole._replace(best=np.append(whole.best, 0))
