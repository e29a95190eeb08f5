"""Using less of a text, or a shuffled one. With one seed, a smaller choice lies inside a larger."""

from collections.abc import Callable, Sequence
from itertools import chain, cycle
from pathlib import Path
from typing import Any

import numpy as np

from adika.data.bitext import read_bitext
from adika.data.texts import read_text
from adika.support.jit import Array
from adika.text.arrays import Bitext, Text, encode
from adika.text.marks import GAP


def choose_lines(lengths: Array, tokens: float | None, seed: int) -> Array:
    """Whether each line is in a random choice of up to `tokens`. None chooses all."""
    chosen = np.ones(len(lengths), np.bool_)
    if tokens is not None:
        order = np.random.default_rng(seed).permutation(len(lengths))
        chosen[order] = np.cumsum(lengths[order]) <= tokens
    return chosen


def thinned_text(text: Text, seed: int, tokens: int | None = None, shuffled: bool = False) -> Text:
    """The text with GAP for each word of a line that is not chosen. Places stay, so a parse still fits."""
    words = text.words if GAP in text.words else [*text.words, GAP]
    gap = words.index(GAP)
    ids = np.where(np.repeat(choose_lines(text.lengths, tokens, seed), text.lengths), text.ids, np.int32(gap))
    if shuffled:
        ids[ids != gap] = np.random.default_rng(seed).permutation(ids[ids != gap])
    return Text(words, ids, text.offsets)


def thinned_block(text: Text, total: int, seed: int, tokens: int | None = None, shuffled: bool = False) -> Text:
    """The same, for a block of a text of `total` tokens."""
    share = None if tokens is None else tokens * len(text.ids) // max(total, 1)
    return thinned_text(text, seed, share, shuffled) if shuffled or tokens else text


def chosen_pairs(pairs: int, seed: int, share: float) -> list[bool]:
    return choose_lines(np.ones(pairs), share * pairs, seed).tolist()


def thinned_bitext(bitext: Bitext, seed: int, share: float = 1) -> Bitext:
    """The bitext with all but this share of its pairs emptied."""
    if share == 1:
        return bitext
    chosen = chosen_pairs(len(bitext.source), seed, share)
    return Bitext(
        *(encode(words * keep for words, keep in zip(text.sentences(), chosen, strict=True)) for text in bitext)
    )


def read_training(
    texts: Sequence[Path], spellings: Sequence[Callable[[str], str]], thinning: dict[str, Any]
) -> tuple[Bitext, list[Text]]:
    """A system's share of the bitext's two files and of any monolingual ones after them, each side respelled."""
    seed, read = thinning["seed"], chain(read_bitext(*texts[:2]), map(read_text, texts[2:]))
    source, target, *others = (text.respelled(own) for text, own in zip(read, cycle(spellings), strict=False))
    monolingual = [thinned_text(text, seed, **thinning["monolingual"]) for text in others]
    return thinned_bitext(Bitext(source, target), seed, thinning["share"]), monolingual
