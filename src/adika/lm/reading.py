"""From an ARPA file to the automaton that scores words."""

from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import numpy as np

from adika.lm.arpa import Entries, read_arpa
from adika.lm.model import ARC, BEGIN, EMPTY, END, FREE, STATE, UNKNOWN, LanguageModel, advance, slot_of
from adika.support.arrays import find
from adika.support.errors import AdikaError, FileError
from adika.support.hashing import hash_words
from adika.support.index import load_indexed
from adika.support.jit import Array, kernel, wide

# KenLM's log10 probability for an unknown word in a model without <unk>.
_UNLISTED = -100.0


@kernel
def _insert(model: LanguageModel, words: Array, scores: Array, first_state: int, continued: Array) -> int:
    """Add n-grams [n, length] as states from `first_state` on. Return a row that is at fault, or -1.

    Its context is missing, or it is there already. <unk> has two spellings, so of its repeats the first counts.
    """
    for row in range(len(words)):
        context = wide(words[row, 0] + 1)
        for word in words[row, 1:-1]:
            arc = model.arcs[slot_of(model.arcs, context, word)]
            if arc["key"] == FREE:
                return row
            context = arc["next"]
        word = words[row, -1]
        model.states[first_state + row]["suffix"] = advance(model, model.states[context]["suffix"], word)[1]
        arc = model.arcs[slot_of(model.arcs, context, word)]
        if arc["key"] != FREE:
            if (words[row] == model.markers[0]).any():
                continue
            return row
        arc["key"], arc["score"], arc["next"] = (context << 32) | word, scores[row], first_state + row
        continued[context] = True
    return -1


def _skip_idle_states(model: LanguageModel, continued: Array) -> None:
    """Skip each history that no n-gram continues and that costs nothing to leave, so more hypotheses merge."""
    needed = continued | (model.states["backoff"] != 0)
    needed[EMPTY] = True
    nearest = np.arange(len(needed), dtype=np.int32)
    while (idle := ~needed[nearest]).any():
        nearest[idle] = model.states["suffix"][nearest[idle]]
    for links in (model.arcs["next"], model.unigrams["next"], model.states["suffix"]):
        links[:] = nearest[links]


def _refuse(path: Path, pieces: Sequence[Entries], ngram: Array, line: int) -> NoReturn:
    for piece in (piece for piece in pieces if piece.words.shape[1] == len(ngram)):
        for earlier in piece.lines[(piece.words == ngram).all(axis=1) & (piece.lines < line)][:1]:
            raise FileError(path, line, f"this n-gram is listed already, on line {earlier}")
    raise FileError(path, line, "the file does not list this n-gram's context")


def read_model(path: Path) -> LanguageModel:
    pieces = read_arpa(path)
    singles = [piece for piece in pieces if piece.words.shape[1] == 1]
    longer = pieces[len(singles) :]
    marker_hashes = hash_words([UNKNOWN, BEGIN, END])
    words = np.unique(np.concatenate([marker_hashes[:1], *(piece.words[:, 0] for piece in singles)]))
    markers = find(words, marker_hashes)
    if markers.min() < 0:
        raise AdikaError(f"{path}: the language model lacks {BEGIN} or {END}")
    size = sum(len(piece.words) for piece in longer)
    arcs, states = np.zeros(2 * size + 1, ARC), np.zeros(1 + len(words) + size, STATE)
    unigrams = np.zeros(len(words), ARC)
    arcs["key"], unigrams["score"], unigrams["next"] = (FREE, _UNLISTED * np.log(10), 1 + np.arange(len(words)))
    model = LanguageModel(words, unigrams, arcs, states, markers)
    continued = np.zeros(len(states), np.bool_)
    listed = np.zeros(len(words), np.bool_)
    first_state = 1 + len(words)
    for piece in pieces:
        numbers = find(words, piece.words)
        for line in piece.lines[numbers.min(axis=1) < 0][:1]:
            raise FileError(path, line, "a word of this n-gram is not among the 1-grams")
        scores, backoffs = piece.probability * np.log(10), piece.backoff * np.log(10)
        if numbers.shape[1] == 1:
            own = numbers[:, 0]
            repeats = np.ones(len(own), np.bool_)
            first = np.unique(own, return_index=True)[1]
            repeats[first] = listed[own[first]]
            listed[own] = True
            unigrams["score"][own[first]], states["backoff"][own[first] + 1] = scores[first], backoffs[first]
            for row in np.flatnonzero(repeats).tolist():
                if own[row] != markers[0]:
                    _refuse(path, pieces, piece.words[row], piece.lines[row])
                # Of <unk> and <UNK>, KenLM keeps the later.
                unigrams["score"][own[row]], states["backoff"][own[row] + 1] = scores[row], backoffs[row]
            continue
        states["backoff"][first_state : first_state + len(numbers)] = backoffs
        if (row := _insert(model, numbers, scores, first_state, continued)) >= 0:
            _refuse(path, pieces, piece.words[row], piece.lines[row])
        first_state += len(numbers)
    _skip_idle_states(model, continued)
    return model


def load_model(path: Path) -> LanguageModel:
    return load_indexed(path, LanguageModel, read_model)
