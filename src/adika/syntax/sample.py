"""Choosing which lines of a monolingual text to parse."""

from pathlib import Path

import numpy as np

from adika.corpus.sampling import choose_lines
from adika.corpus.text import Text, encode
from adika.support.files import read_lines, split_words


def sample_text(path: Path, tokens: int | None, seed: int, shard: int = 0, shards: int = 1) -> Text:
    """One shard of a random choice of a prepared text's lines that has up to `tokens`, or of all its lines."""
    lengths = np.fromiter((line.count(" ") + 1 for line in read_lines(path)), np.int64)
    lines = np.flatnonzero(choose_lines(lengths, tokens, seed))
    chosen = set(lines[shard::shards].tolist())
    return encode(split_words(line) for number, line in enumerate(read_lines(path)) if number in chosen)
