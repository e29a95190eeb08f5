"""The neighbours of a search's best translation: each has other phrases in place of one run of its own.

Wherever a hypothesis has covered the same words as a prefix of the best path, the rest of that path can follow it. So
even one that the search went on to prune gives an edit, and edits of different runs can be made together.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from adika.decode.lattice import Lattice
from adika.decode.nbest import NBest, describe_paths
from adika.support.arrays import offsets_of
from adika.support.hashing import chain
from adika.support.jit import Array, inner, kernel

_EDIT = np.dtype([("first", np.int32), ("stop", np.int32), ("last", np.int32), ("size", np.int32)])


@kernel
def best_path(hypotheses: Array, goal: int) -> Array:
    """Its hypotheses in order, from the empty one."""
    path, size = np.zeros(hypotheses[goal]["covered"] + 1, np.int32), 1
    while goal:
        path[size - 1], goal, size = goal, hypotheses[goal]["previous"], size + 1
    return path[:size][::-1].copy()


@inner
def _meets(hypotheses: Array, path: Array, places: Array, at: int) -> bool:
    own, place = hypotheses[at], places[hypotheses[at]["covered"]]
    return (
        place >= 0 and own["gap"] == hypotheses[path[place]]["gap"] and own["mask"] == hypotheses[path[place]]["mask"]
    )


@kernel
def _detours(hypotheses: Array, path: Array) -> tuple[Array, Array, Array]:
    """Each run of hypotheses between two meetings with the path, with a hash of its phrases and its lead over it.

    It stands in for path[first + 1 : stop + 1], and is the `size` hypotheses that end at `last`.
    """
    places = np.full(hypotheses[path[-1]]["covered"] + 1, -1)
    for place in range(len(path)):
        places[hypotheses[path[place]]["covered"]] = place
    edits, count = np.empty(len(hypotheses), _EDIT), 0
    keys, leads = np.empty(len(hypotheses), np.uint64), np.empty(len(hypotheses))
    for last in range(1, len(hypotheses)):
        if not _meets(hypotheses, path, places, last):
            continue
        at, size, key = last, 0, np.uint64(0)
        while not size or not _meets(hypotheses, path, places, at):
            key = chain(chain(key, np.uint64(hypotheses[at]["option"])), np.uint64(hypotheses[at]["start"]))
            at, size = hypotheses[at]["previous"], size + 1
        first, stop = places[hypotheses[at]["covered"]], places[hypotheses[last]["covered"]]
        if stop > first + 1 or size > 1 or hypotheses[last]["option"] != hypotheses[path[stop]]["option"]:
            edits[count]["first"], edits[count]["stop"], edits[count]["last"], edits[count]["size"] = (
                first,
                stop,
                last,
                size,
            )
            keys[count], leads[count] = key, hypotheses[last]["score"] - hypotheses[path[stop]]["score"]
            count += 1
    return edits[:count], keys[:count], leads[:count]


@kernel
def _edited(hypotheses: Array, path: Array, edits: Array, offsets: Array) -> tuple[Array, Array]:
    """Paths, as `describe_paths` takes them. Path n has edits[offsets[n] : offsets[n + 1]], which are in order."""
    steps = np.empty((len(offsets) - 1, hypotheses[path[-1]]["covered"]), np.int32)
    counts = np.zeros(len(steps), np.int64)
    for row in range(len(steps)):
        place, waiting = len(path) - 1, offsets[row + 1] - 1
        while place:
            at, size, place = path[place], 1, place - 1
            if waiting >= offsets[row] and edits[waiting]["stop"] == place + 1:
                at, size, place = edits[waiting]["last"], edits[waiting]["size"], edits[waiting]["first"]
                waiting -= 1
            for _ in range(size):
                steps[row, counts[row]], at = at, hypotheses[at]["previous"]
                counts[row] += 1
    return steps, counts


@kernel
def best_edits(slots: Array, gains: Array) -> Array:
    """Whether each is in the set of most gain. Edit n needs the slots slots[n, 0] to slots[n, 1] to itself."""
    size = slots.max() if len(slots) else 0
    best, last, chosen = np.zeros(size + 1), np.full(size + 1, -1), np.zeros(len(gains), np.bool_)
    for slot in range(1, size + 1):
        best[slot] = best[slot - 1]
        for edit in range(len(gains)):
            if slots[edit, 1] == slot and best[slots[edit, 0]] + gains[edit] > best[slot]:
                best[slot], last[slot] = best[slots[edit, 0]] + gains[edit], edit
    while size:
        if last[size] >= 0:
            chosen[last[size]] = True
        size = slots[last[size], 0] if last[size] >= 0 else size - 1
    return chosen


@kernel
def _masses(starts: Array, stops: Array, gains: Array, size: int) -> Array:
    """For each slot, log Σ exp(gain) over the sets of edits that lie before it."""
    found, done = np.zeros(size + 1), 0
    for edit in np.argsort(stops):
        found[done : stops[edit] + 1], done = found[done], stops[edit]
        found[done] = np.logaddexp(found[done], found[starts[edit]] + gains[edit])
    found[done:] = found[done]
    return found


@kernel
def edit_chances(offsets: Array, slots: Array, gains: Array) -> Array:
    """Each one's, if a set's is in proportion to exp(gain). Sentence n has the edits offsets[n] to offsets[n + 1]."""
    chances = np.empty(len(gains))
    for line in range(len(offsets) - 1):
        own = slice(offsets[line], offsets[line + 1])
        starts, stops = slots[own, 0].copy(), slots[own, 1].copy()
        size = stops.max() if len(stops) else 0
        before, after = _masses(starts, stops, gains[own], size), _masses(size - stops, size - starts, gains[own], size)
        for edit in range(len(stops)):
            mass = before[starts[edit]] + gains[offsets[line] + edit] + after[size - stops[edit]]
            chances[offsets[line] + edit] = np.exp(mass - before[size])
    return chances


class Neighbourhood(NamedTuple):
    lattice: Lattice
    path: Array
    edits: Array

    @staticmethod
    def of(lattice: Lattice, most: int) -> "Neighbourhood":
        """With the `most` edits that lose least where they end."""
        edits, keys, leads = _detours(lattice.hypotheses, path := best_path(*lattice[:2]))
        order = np.argsort(-leads, kind="stable")
        distinct = np.sort(np.unique(keys[order], return_index=True)[1])
        return Neighbourhood(lattice, path, edits[order[distinct[:most]]])

    def slots(self, words: Sequence[Sequence[str]]) -> Array:
        """[edits, 2]: where each starts and stops, given the best path's words and each edit's.

        Two may not change words that touch, since each was judged beside the other's old word. So each phrase has two
        slots, and edits contend for its first if one changes its first word and another the word before.
        """
        options = self.lattice.hypotheses["option"][self.path[1:]]
        places = offsets_of(self.lattice.options.offsets[options + 1] - self.lattice.options.offsets[options])
        best, found = words[0], np.empty((len(self.edits), 2), np.int64)
        for row, ((first, stop, *_), own) in enumerate(zip(self.edits.tolist(), words[1:], strict=True)):
            opens, closes = own[places[first]] != best[places[first]], own[places[stop] - len(best) - 1]
            found[row] = 2 * first + (not opens), 2 * stop + (closes != best[places[stop] - 1])
        return found

    def described(self, choices: Sequence[Sequence[int]]) -> NBest:
        """A translation for each choice of edits that do not overlap."""
        edits = self.edits[np.array([edit for own in choices for edit in own], np.int64)]
        edits = edits[np.lexsort((edits["first"], np.repeat(np.arange(len(choices)), list(map(len, choices)))))]
        paths = _edited(self.lattice.hypotheses, self.path, edits, np.cumsum([0, *map(len, choices)]))
        return describe_paths(self.lattice.hypotheses, *paths, self.lattice.options)
