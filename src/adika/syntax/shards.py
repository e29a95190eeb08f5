"""The shards of a monolingual text: which lines are parsed, and their parses as arrays."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from adika.data.texts import read_text
from adika.data.thinning import choose_lines
from adika.support.arrays import pack_words, unpack_words
from adika.support.files import staged
from adika.syntax.trees import Parse
from adika.text.arrays import Text, concatenate


def sample_text(path: Path, tokens: int | None, seed: int, shard: int, shards: int) -> Text:
    """One shard of a random choice of a prepared text's lines that has up to `tokens`, or of all its lines."""
    text = read_text(path)
    return text.lines(np.flatnonzero(choose_lines(text.lengths, tokens, seed))[shard::shards]).without("")


def write_shard(path: Path, text: Text, parse: Parse) -> None:
    with staged(path) as partial:
        np.savez(
            partial,
            words=pack_words(text.words),
            ids=text.ids,
            offsets=text.offsets,
            tags=parse.tags.astype(np.int8),
            heads=parse.heads.astype(np.int32),
            labels=parse.labels.astype(np.int8),
        )


def read_shards(paths: Sequence[Path]) -> tuple[Text, Parse]:
    texts, parses = [], []
    for path in paths:
        with np.load(path) as arrays:
            texts.append(Text(unpack_words(arrays["words"]), arrays["ids"], arrays["offsets"]))
            parses.append([arrays[name] for name in Parse._fields])
    return concatenate(texts), Parse(*map(np.concatenate, zip(*parses, strict=True)))
