"""Tagging and parsing with a model that adika trained."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from adika.support.jit import Array
from adika.support.progress import progress
from adika.syntax.batches import FIRST, batches, device, letter_numbers, word_numbers
from adika.syntax.eisner import best_trees
from adika.syntax.network import arc_scores, best_labels, parser_states, spell, tag_scores
from adika.syntax.recurrence import CACHED_TOKENS
from adika.syntax.trees import Parse
from adika.text.arrays import Text
from adika.text.marks import GAP

_BATCH_TOKENS = 8000


def _inputs(model: Any, text: Text, label: str) -> Iterator[tuple[Array, Tensor, Tensor, Tensor]]:
    """Each batch's places in the text, its words as the text and as the model number them, and which are lost."""
    numbers = word_numbers(model, text.words).to(device())
    gap = text.number(GAP)
    for places in progress(batches(text, _BATCH_TOKENS, np.arange(len(text))), label):
        ids = torch.from_numpy(text.ids[places]).to(numbers)
        yield places, ids, numbers[ids], ids == gap


@torch.no_grad()
def tag(tagger: Any, text: Text) -> Array:
    tags = np.empty(len(text.ids), np.int64)
    if text.words:
        spellings = spell(tagger, letter_numbers(tagger, text.words))
        for places, ids, words, missing in _inputs(tagger, text, "tagging"):
            tags[places] = tag_scores(tagger, words, spellings[ids], missing, ids)[..., FIRST:].argmax(2).cpu().numpy()
    return tags


def _states(parser: Any, text: Text, tags: Array) -> Iterator[tuple[Array, Tensor]]:
    """Places in the text and their states. The LSTM is fastest on large batches, and the scorers on small ones."""
    for places, _, words, missing in _inputs(parser, text, "parsing"):
        states = parser_states(parser, words, torch.from_numpy(tags[places]).to(words), missing)
        step = CACHED_TOKENS // places.shape[1] if states.is_cpu else len(places)
        for start in range(0, len(places), step):
            yield places[start : start + step], states[start : start + step]


@torch.no_grad()
def parse(tagger: Any, parser: Any, text: Text) -> Parse:
    tags = tag(tagger, text)
    heads, labels = np.empty_like(tags), np.empty_like(tags)
    for places, states in _states(parser, text, tags):
        scores = arc_scores(parser, states)[0].log_softmax(2).cpu().numpy()
        best = best_trees(scores)
        labels[places] = best_labels(parser, states, torch.from_numpy(best).to(states.device))
        # A piece of a long sentence counts its heads from its own start.
        skipped = places[:, :1] - text.offsets[np.searchsorted(text.offsets, places[:, :1], side="right") - 1]
        heads[places] = np.where(best > 0, best + skipped, 0)
    return Parse(tags, heads, labels)
