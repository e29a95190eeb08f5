"""Tagging and parsing with a model that adika trained."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from adika.corpus.text import Text
from adika.corpus.tokenise import GAP
from adika.support.jit import Array
from adika.support.progress import progress
from adika.syntax.eisner import best_trees
from adika.syntax.network import (
    FIRST,
    arc_scores,
    batches,
    best_labels,
    device,
    letter_numbers,
    parser_states,
    spell,
    tag_scores,
    word_numbers,
)
from adika.syntax.trees import UNKNOWN, Parse

_BATCH_TOKENS = 8000
# A product with fewer inputs than this does not repay oneDNN's cost for each call.
_LEAST_INPUTS = 6400


class _OneDnn(TorchFunctionMode):
    """Runs large linear layers through oneDNN, which on AMD's processors is twice as fast as PyTorch's default."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        large = func is functional.linear and args[0].numel() >= _LEAST_INPUTS
        if large and args[0].is_cpu and torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
            return torch.ops.mkldnn._linear_pointwise(*(*args, None)[:3], "none", [], "")
        return func(*args, **kwargs or {})


def _inputs(model: Any, text: Text, label: str) -> Iterator[tuple[Array, Tensor, Tensor, Tensor]]:
    """Each batch's places in the text, its words as the text and as the model number them, and which are lost."""
    numbers = word_numbers(model, text.words).to(device())
    gap = text.number(GAP)
    for places in progress(batches(text, _BATCH_TOKENS, np.arange(len(text))), label):
        ids = torch.from_numpy(text.ids[places]).to(numbers)
        yield places, ids, numbers[ids], ids == gap


@torch.no_grad()
def tag(tagger: Any, text: Text) -> tuple[Array, Array]:
    """Each token's tag, and its probability."""
    tags, confidence = np.empty(len(text.ids), np.int64), np.empty(len(text.ids), np.float32)
    if text.words:
        spellings = spell(tagger, letter_numbers(tagger, text.words))
        for places, ids, words, missing in _inputs(tagger, text, "tagging"):
            best = tag_scores(tagger, words, spellings[ids], missing, ids)[..., FIRST:].softmax(2).max(2)
            confidence[places], tags[places] = best.values.cpu().numpy(), best.indices.cpu().numpy()
    return tags, confidence


@torch.no_grad()
def parse(tagger: Any, parser: Any, text: Text, least_confidence: float = 0) -> Parse:
    """A tag or an arc whose probability is under `least_confidence` is left unknown."""
    with _OneDnn():
        return _parse(parser, text, *tag(tagger, text), least_confidence)


def _parse(parser: Any, text: Text, tags: Array, confidence: Array, least_confidence: float) -> Parse:
    heads, labels = np.empty_like(tags), np.empty_like(tags)
    for places, _, words, missing in _inputs(parser, text, "parsing"):
        states = parser_states(parser, words, torch.from_numpy(tags[places]).to(words), missing)
        scores = arc_scores(parser, states)[0].log_softmax(2).cpu().numpy()
        best = best_trees(scores)
        labels[places] = best_labels(parser, states, torch.from_numpy(best).to(words))
        sure = np.exp(np.take_along_axis(scores[:, 1:], best[..., None], 2)[..., 0]) >= least_confidence
        # A piece of a long sentence counts its heads from its own start.
        skipped = places[:, :1] - text.offsets[np.searchsorted(text.offsets, places[:, :1], side="right") - 1]
        heads[places] = np.where(sure, np.where(best > 0, best + skipped, 0), UNKNOWN)
    return Parse(np.where(confidence >= least_confidence, tags, UNKNOWN), heads, labels)
