"""Text as the parsers take it: batches of sentences of one length, in their own numbering."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from stanza.models.common.vocab import VOCAB_PREFIX_SIZE
from torch import Tensor

from adika.support.jit import Array
from adika.text.arrays import Text

# Stanza numbers tags and labels after its special symbols.
FIRST = VOCAB_PREFIX_SIZE
# Time for a sentence grows with the cube of its length, so a longer one is parsed in pieces.
LONGEST = 150
_LETTERS = 40


def device() -> torch.device:
    # One thread a job: a sum split over threads would make the result depend on their number.
    torch.set_num_threads(1)
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def batches(text: Text, tokens: int, order: Array) -> list[Array]:
    """[sentences, length] places in the text. Each has up to `tokens`, from sentences taken in this order."""
    by_length: dict[int, list[int]] = {}
    for start, stop in zip(text.offsets[order].tolist(), text.offsets[order + 1].tolist(), strict=True):
        for piece in range(start, stop, LONGEST):
            by_length.setdefault(min(stop - piece, LONGEST), []).append(piece)
    return [
        starts[:, None] + np.arange(length)
        for length, found in sorted(by_length.items())
        for starts in np.array_split(np.array(found), min(-(-len(found) * length // tokens), len(found)))
    ]


def word_numbers(model: Any, words: Sequence[str]) -> Tensor:
    return torch.tensor(model.vocab["word"].map(words), dtype=torch.long)


def letter_numbers(tagger: Any, words: Sequence[str]) -> list[Tensor]:
    number = cache(tagger.vocab["char"].unit2id)
    return [torch.from_numpy(np.fromiter(map(number, word[:_LETTERS]), np.int64)) for word in words]
