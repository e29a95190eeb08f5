"""The best distinct translations in a finished search.

A path follows the best hypotheses back from the end, except where it turns aside to a rival. It is stored
as its last turn and the path that it turned from.
"""

from typing import NamedTuple

import numpy as np

from adika.lm.model import LanguageModel, advance_over, sentence_end, sentence_start
from adika.support.jit import Array, inner, kernel, wide
from adika.support.scan import chain
from adika.translate.features import DISTORTION, LM, REORDERING, TABLES
from adika.translate.heap import ENTRY, pop, push
from adika.translate.options import Details, Options
from adika.translate.search import NONE, orientation

# Many paths spell the same words. Like Moses, look at this many paths for each translation wanted.
_PATHS_EACH = 20
DECIPHERED = -2
_PATH = np.dtype([("score", np.float64), ("parent", np.int32), ("turn", np.int32)])


class NBest(NamedTuple):
    """Translation n is words[offsets[n] : offsets[n + 1]], best first."""

    scores: Array
    features: Array  # [translations, features]
    offsets: Array
    words: Array  # numbers in the batch's vocabulary
    copied_from: Array  # for each word, the source position that it copies, or else DECIPHERED or NONE


@inner
def _trace(hypotheses: Array, goal: int, paths: Array, path: int, turns: Array, steps: Array) -> int:
    """Put the path's hypotheses in `steps`, last first, and return how many there are."""
    turns[:] = NONE
    while path != NONE:
        turns[hypotheses[paths[path]["turn"]]["covered"]] = paths[path]["turn"]
        path = paths[path]["parent"]
    count, at = 0, goal
    while at:
        turn = turns[hypotheses[at]["covered"]]
        steps[count] = at if turn == NONE else turn
        at = hypotheses[steps[count]]["previous"]
        count += 1
    return count


@inner
def _spelling(hypotheses: Array, steps: Array, options: Options, details: Details) -> tuple[np.uint64, int]:
    """A hash of the path's words, and their number."""
    key, length = np.uint64(0), 0
    for step in steps:
        option = hypotheses[step]["option"]
        for word in range(options.word_offsets[option + 1] - 1, options.word_offsets[option] - 1, -1):
            key = chain(key, details.hashes[word])
            length += 1
    return key, length


@inner
def _describe(
    hypotheses: Array,
    steps: Array,
    options: Options,
    details: Details,
    model: LanguageModel,
    out: NBest,
    row: int,
) -> None:
    """Write the words and the feature values of one path."""
    features, at = out.features[row], out.offsets[row]
    before, state = hypotheses[0], wide(sentence_start(model))
    for place in range(len(steps) - 1, -1, -1):
        step = hypotheses[steps[place]]
        option = step["option"]
        for column in range(len(features)):
            if not REORDERING <= column < TABLES:
                features[column] += details.features[option, column]
        turn = REORDERING + orientation(before["start"], before["end"], step["start"], step["end"])
        features[turn] += details.features[option, turn]
        if before["option"] != NONE:
            features[turn + 3] += details.features[before["option"], turn + 3]
        features[DISTORTION] -= abs(step["start"] - before["end"])
        first, last = options.word_offsets[option], options.word_offsets[option + 1]
        fluency, state = advance_over(model, state, options.words, first, last)
        features[LM] += fluency
        origin = step["start"] if details.copied[option] else DECIPHERED if details.deciphered[option] else NONE
        for word in range(first, last):
            out.words[at] = details.words[word]
            out.copied_from[at] = origin
            at += 1
        before = step
    features[LM] += sentence_end(model, state)


@inner
def _branch(hypotheses: Array, paths: Array, made: int, parent: int, score: float, at: int) -> int:
    """Add the path that takes the rival of hypothesis `at`, if it has one, and return the number of paths."""
    rival = hypotheses[at]["rival"]
    if rival == NONE:
        return made
    paths[made]["score"] = score - hypotheses[at]["score"] + hypotheses[rival]["score"]
    paths[made]["parent"], paths[made]["turn"] = parent, rival
    return made + 1


@kernel
def best_translations(
    hypotheses: Array, goal: int, options: Options, details: Details, model: LanguageModel, wanted: int
) -> NBest:
    size = hypotheses[goal]["covered"]
    most = _PATHS_EACH * wanted * (size + 1) + 1
    paths, heap = np.empty(most, _PATH), np.empty(most, ENTRY)
    paths[0]["score"], paths[0]["parent"], paths[0]["turn"] = hypotheses[goal]["score"], NONE, goal
    turns, steps = np.empty(size + 1, np.int32), np.empty((wanted, size), np.int32)
    counts, keys = np.empty(wanted, np.int64), np.empty(wanted, np.uint64)
    scores, offsets = np.empty(wanted), np.zeros(wanted + 1, np.int64)
    made, queued, waiting, found = 1, 0, 0, 0
    for _ in range(_PATHS_EACH * wanted):
        for path in range(queued, made):
            push(heap, waiting, paths[path]["score"], path)
            waiting += 1
        queued = made
        if not waiting or found == wanted:
            break
        path = pop(heap, waiting)
        waiting -= 1
        counts[found] = _trace(hypotheses, goal, paths, path, turns, steps[found])
        keys[found], length = _spelling(hypotheses, steps[found, : counts[found]], options, details)
        score, turn = paths[path]["score"], wide(paths[path]["turn"])
        if not (keys[:found] == keys[found]).any():
            scores[found], offsets[found + 1] = score, offsets[found] + length
            found += 1
        made = _branch(hypotheses, paths, made, paths[path]["parent"], score, turn)
        while hypotheses[turn]["previous"] > 0:
            turn = hypotheses[turn]["previous"]
            made = _branch(hypotheses, paths, made, path, score, turn)
    words, copied_from = np.empty(offsets[found], np.int32), np.empty(offsets[found], np.int32)
    out = NBest(scores[:found], np.zeros((found, details.features.shape[1])), offsets[: found + 1], words, copied_from)
    for row in range(found):
        _describe(hypotheses, steps[row, : counts[row]], options, details, model, out, row)
    return out
