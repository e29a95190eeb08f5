"""Vectors of words in context, from a pretrained multilingual encoder (Jalili Sabet et al. 2020)."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, islice
from typing import NamedTuple

import numpy as np

from adika.neural.loading import load_encoder
from adika.support.arrays import unit
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.threads import spans
from adika.text.arrays import Bitext
from adika.text.marks import HYPHEN

# Sentences are sorted by length within a block of pairs, and a batch has about this many subwords.
_BLOCK, _BATCH = 500, 2000
_WINDOW = 500


class Subwords(NamedTuple):
    """A sentence, as the encoder has it."""

    words: Array  # the word that each subword is from, in order
    vectors: Array


class Encoded(NamedTuple):
    line: int
    source: Subwords
    target: Subwords


class Encoder:
    """Only the layers up to `layer` are loaded. It may be a function of their number, and the default is the middle.

    Weights are 32-bit, however they were stored, unless it is to be `quick`. Links do not use that: dynamic 8-bit
    quantisation is over twice as fast, but cost LaBSE's own links six points of F1.
    """

    def __init__(
        self,
        name: str,
        layer: int | Callable[[int], int] | None,
        threads: int,
        revision: str | None = None,
        quick: bool = False,
    ) -> None:
        depth = layer if callable(layer) else lambda layers: layer or -(-layers // 2)
        self._tokeniser, self._model, self.revision, files = load_encoder(name, depth, revision)
        import torch

        from adika.neural.speed import quickened

        torch.set_num_threads(threads)
        if quick:
            self._model = quickened(self._model, files)
        self.width = self._model.config.hidden_size
        self._window = min(_WINDOW, getattr(self._model.config, "max_position_embeddings", _WINDOW) - 4)
        marked = self._tokeniser("a", return_special_tokens_mask=True)
        inside = np.flatnonzero(np.equal(marked["special_tokens_mask"], 0))
        self._start, self._end = marked["input_ids"][: inside[0]], marked["input_ids"][inside[-1] + 1 :]

    def _run(self, windows: Sequence[list[int]]) -> list[Array]:
        """The vectors of some subwords, which get whatever marks the model has at a sentence's start and end."""
        import torch

        found: dict[int, Array] = {}
        waiting = sorted((own for own, window in enumerate(windows) if window), key=lambda own: len(windows[own]))
        while waiting:
            count = max(_BATCH // (len(windows[waiting[-1]]) + 2), 1)
            waiting, batch = waiting[:-count], waiting[-count:]
            rows = [torch.tensor([*self._start, *windows[own], *self._end]) for own in batch]
            ids = torch.nn.utils.rnn.pad_sequence(rows, True, self._tokeniser.pad_token_id or 0)
            mask = torch.nn.utils.rnn.pad_sequence(list(map(torch.ones_like, rows)), True)
            with torch.inference_mode():
                given = {"input_ids": ids.to(self._model.device), "attention_mask": mask.to(self._model.device)}
                states = self._model(**given).last_hidden_state[:, len(self._start) :].cpu()
            found |= {own: state[: len(windows[own])].copy() for own, state in zip(batch, states.numpy(), strict=True)}
        none = np.empty((0, self.width), np.float32)
        return [found.get(own, none) for own in range(len(windows))]

    def encode(self, sentences: Sequence[Sequence[str]]) -> Iterator[Subwords]:
        """A sentence that is longer than the encoder takes is read in windows."""
        words = [["-" if word == HYPHEN else word for word in own] or ["."] for own in sentences]
        # Not every tokeniser can say which word of a sentence a subword is from.
        alone = [[word] for word in dict.fromkeys(chain(*words))]
        split = self._tokeniser(alone, is_split_into_words=True, add_special_tokens=False, verbose=False)
        subwords = {word: ids for [word], ids in zip(alone, split["input_ids"], strict=True)}
        lines = ([part for word in own for part in subwords[word]] for own in words)
        windows = [[ids[slice(*span)] for span in spans(len(ids), self._window) or [(0, 0)]] for ids in lines]
        vectors = iter(self._run(list(chain(*windows))))
        for line, own in zip(words, windows, strict=True):
            places = np.repeat(np.arange(len(line)), [len(subwords[word]) for word in line])
            yield Subwords(places, np.concatenate(list(islice(vectors, len(own)))))

    def pairs(self, bitext: Bitext, lines: Array) -> Iterator[Encoded]:
        """The chosen pairs, a mask, but for those with an empty side. Each sentence's mean vector is taken off."""
        chosen = compress(enumerate(zip(*(text.sentences() for text in bitext), strict=True)), lines)
        for start, stop in progress(spans(int(lines.sum()), _BLOCK), "encoding"):
            numbers, pairs = zip(*islice(chosen, stop - start), strict=True)
            for line, pair, *sides in zip(numbers, pairs, *map(self.encode, zip(*pairs, strict=True)), strict=True):
                if all(pair) and all(len(own.words) for own in sides):
                    source, target = (Subwords(words, unit(own - own.mean(axis=0))) for words, own in sides)
                    yield Encoded(line, source, target)
