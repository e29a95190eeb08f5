"""The shards of a monolingual text: which lines are parsed, and their parses as arrays."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from adika.data.thinning import choose_lines
from adika.support.arrays import pack_words, unpack_words
from adika.support.files import read_lines, split_words, staged
from adika.syntax.trees import Parse
from adika.text.arrays import Text, concatenate, encode


def sample_text(path: Path, tokens: int | None, seed: int, shard: int = 0, shards: int = 1) -> Text:
    """One shard of a random choice of a prepared text's lines that has up to `tokens`, or of all its lines."""
    lengths = np.fromiter((line.count(" ") + 1 for line in read_lines(path)), np.int64)
    lines = np.flatnonzero(choose_lines(lengths, tokens, seed))
    chosen = set(lines[shard::shards].tolist())
    return encode(split_words(line) for number, line in enumerate(read_lines(path)) if number in chosen)


def write_shard(path: Path, text: Text, parse: Parse) -> None:
    with staged(path) as partial:
        np.savez_compressed(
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
