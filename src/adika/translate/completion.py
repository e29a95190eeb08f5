"""Completing a translation that a person has begun, from the word graph of one search (Och, Zens and Ney 2003).

What was typed is seldom a path of the graph. So the forward algorithm follows it through the graph, allowing edits. As
in TransType (Foster, Langlais and Lapalme 2002), a log-linear model then chooses the next word, which may be any that
the model knows. The graph's best path follows that word.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from adika.decode.configuration import Configuration
from adika.decode.decoder import search
from adika.decode.features.language_model import KENLM
from adika.decode.options import CORRECTED, FIRST_TABLE, Batch
from adika.decode.translation import Translation
from adika.decode.word_graph import WordGraph
from adika.lm.model import score_phrases, word_numbers
from adika.support.arrays import ranges, rows_of
from adika.support.jit import Array
from adika.text.marks import ends_sentence, is_word, normalise, readable
from adika.text.numbers import CLASSES
from adika.text.protected import STAND_IN
from adika.text.reserved import hash_escaped
from adika.text.tokeniser import Tokeniser
from adika.translate.memory import Memory
from adika.translate.rendering import Prepared, Rendered

# The search's scores count for this much of a nat of the language models.
_SHARPNESS = 0.5
# The chances that a typed word replaces one of the graph's, or is added to them, and that one of those is left out.
_REPLACED, _ADDED, _SKIPPED, _MOST_SKIPPED = 0.5, 0.2, 0.1, 6
# The chance of typing a word for another that starts with the same letters.
_OTHER_FORM, _STEM = 0.01, 4
# The weights of a next word's signs: its log probabilities by the language model, after what was typed and alone; by
# the graph; by the options near the graph's place, and by all options; and whether it was typed before.
_WEIGHTS = np.array([0.67, -0.75, 0.45, 0.27, 0.1, -0.65])
_FLOORS = 1e-3, 1e-4, 1e-3  # of the third to the fifth of those probabilities
# The chance that a person follows a draft from the memory.
_KNOWN = 0.7
_HISTORY = 4  # words
MAX_COMPLETED = 500  # tokens


class _Words(NamedTuple):
    """What a passage's translations are made of. Words are lowercased, with actual numbers and spans."""

    graph: WordGraph
    decoded: list[str]  # [arcs] as the decoder has them
    numbers: dict[str, int]
    arcs: Array  # each one's word
    stems: Array
    offered: Array  # [words, units] the expected count of each in the options of the phrases there


def _offered(batch: Batch, scale: float, words: int) -> Array:
    """As in _Words. A phrase counts at its middle."""
    options, found = batch.options, np.zeros((words, len(batch.spans)), np.float32)
    phrase, odds = rows_of(options.first), scale * options.estimate[options.ranked]
    odds = np.exp(odds - odds[options.first[phrase]])
    shares = odds / np.bincount(phrase, odds)[phrase]
    for start, length in np.argwhere(batch.spans >= 0).tolist():
        own = slice(*options.first[batch.spans[start, length] :][:2])
        firsts, lasts = (options.offsets[options.ranked[own] + end] for end in (0, 1))
        places = options.words[ranges(firsts, lasts - firsts)]
        np.add.at(found[:, start + length // 2], places, np.repeat(shares[own], lasts - firsts))
    return found


class Completer:
    """For one passage, whose `draft` is by default the best path. `spellings` are the tables' words, sorted."""

    def __init__(
        self,
        configuration: Configuration,
        passage: Prepared,
        draft: Rendered | None,
        tokeniser: Tokeniser,
        spellings: Sequence[str],
        memory: Memory,
    ) -> None:
        self._configuration, self._passage = configuration, passage
        self._tokeniser, self._spellings, self._memory = tokeniser, spellings, memory
        self._model = next(own for own in configuration.features if type(own) is KENLM).model
        self._units = [unit for sentence in passage.units for unit in sentence]
        each = ((unit.origin, form) for unit in self._units for form in unit.forms)
        forms = [own for origin, form in each for own in ([form] if origin == "copied" else tokeniser(form))]
        # The search knows nothing of a draft that is from the memory, which is then a path of its own.
        known = draft and any(own.origin in ("memory", "corrected") and own.place is None for own in draft.words)
        self._known = tokeniser.located(draft.text) if draft and known else []
        self._written = {tokeniser.lower(own): own for own in forms}
        self._sources = [tokeniser.lower(own.own if own.origin == "copied" else own.token.form) for own in self._units]
        self._followed: list[tuple[str, Array]] = []
        self._draft = (draft or self._rendered([], self._words.graph.onward(0))).text

    def _actual(self, word: str, start: int, end: int) -> str:
        twins = (own for own in self._sources[start:end] if self._tokeniser.modelled(own) == word)
        return self._sources[start] if word == STAND_IN else next(twins, word) if word in CLASSES else word

    @cached_property
    def _words(self) -> _Words:
        configuration, scale = self._configuration, _SHARPNESS / self._configuration.unit
        batch = Batch(configuration, self._passage.sentences)
        graphs = [WordGraph.of(search(configuration, batch, at), scale) for at in range(len(batch.offsets) - 1)]
        graph, options = WordGraph.joined(graphs, batch.offsets.tolist()), batch.options
        decoded = [batch.words[word] for word in options.words[graph.word].tolist()]
        actual = [self._actual(word, *span) for word, span in zip(decoded, graph.origins[:, :2].tolist(), strict=True)]
        if self._known:
            graph = graph.beside(len(self._known), _KNOWN)
            actual += [self._tokeniser.lower(token.form) for token, _, _ in self._known]
        numbers = {word: at for at, word in enumerate(dict.fromkeys([*batch.words, *actual, *self._sources]))}
        offered = _offered(batch, scale, len(numbers))
        offered[[numbers[own] for own in self._sources], range(len(self._units))] += 0.01
        stems = np.array([word[:_STEM] for word in numbers])
        return _Words(graph, decoded, numbers, np.array([numbers[own] for own in actual]), stems, offered)

    def _log_chances(self, history: Sequence[str] | None, words: Array) -> Array:
        """By the language model, for words of its own numbers. The history's own chance is included."""
        before = [] if history is None else [self._model.markers[1], *self._numbered(history[-_HISTORY:])][-_HISTORY:]
        runs = np.column_stack([np.tile(before, (len(words), 1)), words]).astype(np.int32)
        return score_phrases(self._model, runs.ravel(), runs.shape[1] * np.arange(len(words) + 1))

    def _numbered(self, words: Sequence[str]) -> Array:
        modelled = [word if word.isalpha() else self._tokeniser.modelled(word).replace(" ", "_") for word in words]
        return word_numbers(self._model, hash_escaped(modelled))

    def _skipping(self, mass: Array) -> Array:
        total = mass
        for _ in range(_MOST_SKIPPED):
            total = total + (mass := self._words.graph.advanced(mass, _SKIPPED))
        return total / total.sum()

    def _mass(self, typed: list[str]) -> Array:
        """[nodes]: the chance of being at each after these words. Those of the last call are not followed again."""
        graph, _, numbers, arcs, stems, _ = self._words
        followed = self._followed
        while followed and [word for word, _ in followed] != typed[: len(followed)]:
            followed.pop()
        mass = followed[-1][1] if followed else np.eye(1, len(graph.best))[0]
        for word in typed[len(followed) :]:
            alone, mass = math.exp(self._log_chances(None, self._numbered([word]))[0]), self._skipping(mass)
            same = np.arange(len(stems)) == numbers.get(word)
            chances = same + _OTHER_FORM * (stems == word[:_STEM]) + _REPLACED * alone
            mass = graph.advanced(mass, chances[arcs]) + _ADDED * alone * mass
            followed.append((word, mass := mass / mass.sum()))
        return mass

    @cached_property
    def _own_numbers(self) -> Array:
        return self._numbered(list(self._words.numbers))

    def _signs(self, typed: list[str], begun: str) -> tuple[list[str], Array]:
        """The words that start so, and [words, signs]."""
        (graph, _, numbers, arcs, _, offered), mass = self._words, self._mass(typed)
        words = [word for word in numbers if word.startswith(begun) and word not in (STAND_IN, *CLASSES)]
        places = np.array([numbers[word] for word in words], np.int64)
        first, last = (bisect_left(self._spellings, own) for own in (begun, begun + "\U0010ffff"))
        known = [*self._spellings[first:last], *self._memory.words, *typed] if begun else []
        others = [word for word in dict.fromkeys(known) if word.startswith(begun) and word not in numbers]
        others = [word for word in others if word != STAND_IN and word not in CLASSES]
        modelled = np.append(self._own_numbers[places], self._numbered(others))
        wide = self._skipping(mass)[graph.before] * graph.chance
        here = np.bincount(graph.origins[:, :2].sum(axis=1) // 2 + 1, wide, len(self._units) + 1)[1:]
        near = np.convolve(here, 0.7 ** np.abs(np.arange(-12, 13)))[12:-12]
        chances = np.bincount(arcs, wide, len(numbers)), offered @ near, offered.sum(axis=1)
        given = [
            np.log(np.pad(own[places], (0, len(others))) + floor) for own, floor in zip(chances, _FLOORS, strict=True)
        ]
        fluency, said = [self._log_chances(own, modelled) for own in (typed, None)], set(typed)
        return (words := words + others), np.column_stack([*fluency, *given, [word in said for word in words]])

    def _next(self, typed: list[str], begun: str, spaced: bool) -> str:
        words, signs = self._signs(typed, begun)
        ranked = (words[at] for at in np.argsort(-signs @ _WEIGHTS, kind="stable").tolist())
        return next((word for word in ranked if not spaced or is_word(word)), begun)

    def _rendered(self, said: list[str], way: list[int]) -> Rendered:
        """These words, and then those of these arcs."""
        graph, decoded, numbers, arcs, _, _ = self._words
        spelled = list(numbers)
        # The end of a term is not the term.
        while way and graph.inside[way[0]] and self._units[graph.origins[way[0], 0]].origin:
            said = [*said, spelled[arcs[way.pop(0)]]]
        free = [at for at, unit in enumerate(self._units) if not unit.origin]
        origins = []
        for word in said:
            twin = next((at for at in free if self._sources[at] == word), -1)
            start = max(twin, free[0])
            origins.append([start, start + 1, CORRECTED if word in self._written else FIRST_TABLE, twin])
        words, nothing = [*said, *(decoded[arc] for arc in way)], Translation([], [], np.empty(0), 0)
        parts = [nothing._replace(words=words, origins=[*origins, *graph.origins[way].tolist()])]
        parts += [nothing] * (len(self._passage.units) - 1)
        casing = self._memory.casing | self._written
        return next(Prepared.render([(self._passage, parts)], self._configuration.recaser, casing))

    def complete(self, prefix: str) -> str:
        """An empty prefix does all that later ones share."""
        if not prefix and not all(unit.origin for unit in self._units):
            self._signs([], "")
        if self._draft.startswith(prefix) or not prefix.strip():
            return prefix + self._draft[len(prefix) :] if prefix.strip() else prefix + self._draft.lstrip()
        if all(unit.origin for unit in self._units):
            return prefix
        typed, spaced = self._tokeniser.fold(prefix), prefix[-1].isspace()
        begun = typed.pop() if typed and not spaced and is_word(typed[-1]) else ""
        if typed and not begun and ends_sentence(typed[-1]) and self._mass(typed)[-1] > 0.5:
            return prefix
        if not (word := self._next(typed, begun, spaced)):
            return prefix
        said, (graph, decoded, *_) = [*typed, word], self._words
        way = graph.onward(int(self._mass(said).argmax()))
        drafted = self._draft[self._known[way[0] - len(decoded) - 1][2] :] if way and way[0] > len(decoded) else ""
        rendered = self._rendered(said, [] if drafted else way)
        if not (new := [own for own in rendered.words if own.place is None or own.place >= len(typed)]):
            return prefix
        first, *rest = new
        start = first.text if self._tokeniser.lower(normalise(first.text)) == word else readable(word)
        start = start[len(begun) :] if begun else first.gap * (not spaced) + first.text
        return prefix + start + "".join(own.gap + own.text for own in rest) + drafted
