"""Similarities of words in context, from a pretrained multilingual encoder (Jalili Sabet et al. 2020)."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from adika.align.grid import cell_offsets
from adika.corpus.bitext import Bitext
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

    def cosines(self, bitext: Bitext) -> Array:
        """For each cell, the largest cosine between subwords of its two tokens. Each sentence's mean is taken off."""
        offsets, sentences = cell_offsets(bitext), [text.sentences() for text in bitext]
        cells, heights = np.zeros(offsets[-1], np.float32), bitext.source.lengths
        for start, stop in progress(spans(len(bitext.source), _BLOCK), "encoding"):
            sides = (self.encode(list(islice(own, stop - start))) for own in sentences)
            for line, (source, target) in enumerate(zip(*sides, strict=True), start):
                if offsets[line] < offsets[line + 1] and len(source.words) and len(target.words):
                    block = cells[offsets[line] : offsets[line + 1]].reshape(heights[line], -1)
                    f, e = (own.vectors - own.vectors.mean(axis=0) for own in (source, target))
                    f, e = (own / np.maximum(np.linalg.norm(own, axis=1, keepdims=True), 1e-6) for own in (f, e))
                    np.maximum.at(block, np.ix_(source.words, target.words), f @ e.T)
        return cells
