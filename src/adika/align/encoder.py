"""Vectors of words in context, from a pretrained multilingual encoder (Jalili Sabet et al. 2020)."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np

from adika.corpus.bitext import Bitext
from adika.support.arrays import unit
from adika.support.errors import AdikaError
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.threads import spans
from adika.writing.marks import HYPHEN

INSTALL = "the extra `encoder`: run `pip install '.[encoder]'` in adika's folder"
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


def require_encoder() -> None:
    if not (find_spec("transformers") and find_spec("torch")):
        raise AdikaError(f"an encoder needs {INSTALL}")


class Encoder:
    """Only the layers up to `layer` are loaded. The default is the middle one.

    Weights stay 32-bit. Dynamic 8-bit quantisation is over twice as fast, but costs LaBSE's own links six points of F1.
    """

    def __init__(self, name: str, layer: int | None, threads: int) -> None:
        require_encoder()
        import torch
        import transformers

        transformers.logging.set_verbosity_error()  # It would list the weights of the layers that are left out.
        transformers.logging.disable_progress_bar()
        torch.set_num_threads(threads)
        try:
            config = transformers.AutoConfig.from_pretrained(name)
            if (layer := layer or -(-config.num_hidden_layers // 2)) > config.num_hidden_layers:
                raise AdikaError(f"the encoder {name} has only {config.num_hidden_layers} layers")
            config.num_hidden_layers = layer
            self._tokeniser: Any = transformers.AutoTokenizer.from_pretrained(name)
            self._model = transformers.AutoModel.from_pretrained(name, config=config).eval()
        except (OSError, ValueError, AttributeError) as error:
            cause = str(error).partition("\n")[0]
            raise AdikaError(
                f"the encoder {name} is no folder or Hugging Face model that can be read: {cause}"
            ) from None
        self._window = min(_WINDOW, getattr(config, "max_position_embeddings", _WINDOW) - 4)

    def _run(self, windows: Sequence[list[int]]) -> list[Array]:
        """The vectors of some subwords, which get the marks of a sentence's start and end."""
        import torch

        start, *_, end = self._tokeniser("a")["input_ids"]
        found: dict[int, Array] = {}
        waiting = sorted(range(len(windows)), key=lambda own: len(windows[own]))
        while waiting:
            count = max(_BATCH // (len(windows[waiting[-1]]) + 2), 1)
            waiting, batch = waiting[:-count], waiting[-count:]
            inputs = self._tokeniser.pad(
                {"input_ids": [[start, *windows[own], end] for own in batch]}, return_tensors="pt"
            )
            with torch.inference_mode():
                states = self._model(**inputs).last_hidden_state.numpy()
            found |= {own: state[1 : 1 + len(windows[own])].copy() for own, state in zip(batch, states, strict=True)}
        return [found[own] for own in range(len(windows))]

    def encode(self, sentences: Sequence[Sequence[str]]) -> Iterator[Subwords]:
        """A sentence that is longer than the encoder takes is read in windows."""
        words = [["-" if word == HYPHEN else word for word in own] or ["."] for own in sentences]
        split = self._tokeniser(words, is_split_into_words=True, add_special_tokens=False, verbose=False)
        windows = [
            [ids[slice(*span)] for span in spans(len(ids), self._window) or [(0, 0)]] for ids in split["input_ids"]
        ]
        vectors = iter(self._run([window for own in windows for window in own]))
        for number, own in enumerate(windows):
            yield Subwords(np.array(split.word_ids(number), np.int64), np.concatenate(list(islice(vectors, len(own)))))

    def pairs(self, bitext: Bitext, lines: Array) -> Iterator[Encoded]:
        """The chosen pairs, a mask, but for those with an empty side. Each sentence's mean vector is taken off."""
        chosen = compress(enumerate(zip(*(text.sentences() for text in bitext), strict=True)), lines)
        for start, stop in progress(spans(int(lines.sum()), _BLOCK), "encoding"):
            numbers, pairs = zip(*islice(chosen, stop - start), strict=True)
            for line, pair, *sides in zip(numbers, pairs, *map(self.encode, zip(*pairs, strict=True)), strict=True):
                if all(pair) and all(len(own.words) for own in sides):
                    source, target = (Subwords(words, unit(own - own.mean(axis=0))) for words, own in sides)
                    yield Encoded(line, source, target)
