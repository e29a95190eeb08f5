"""The shards of a parsed text: which lines each has, and their parses as arrays."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np

from adika.data.shards import block_paths, read_block, tokens_in
from adika.data.thinning import choose_lines
from adika.support.jit import Array
from adika.support.stored import read_stored, write_stored
from adika.syntax.trees import Parse
from adika.text.arrays import Text
from adika.text.vocabulary import Block


class _Parsed(NamedTuple):
    """It starts as a `Block` does, and can be read as one."""

    words: Annotated[Array, "words"]
    ids: Annotated[Array, "ids"]
    offsets: Annotated[Array, "offsets"]
    tags: Annotated[Array, "tags"]
    heads: Annotated[Array, "heads"]
    labels: Annotated[Array, "labels"]


def sample_blocks(
    prepared: Sequence[Path], tokens: int | None, seed: int, shard: int, shards: int
) -> Iterator[tuple[str, Text]]:
    """From each block, by its name, one shard of a random choice of lines that has up to `tokens`, or of all lines."""
    total = tokens_in(blocks := block_paths(prepared))
    for path in blocks:
        text = read_block(path).text()
        chosen = choose_lines(text.lengths, tokens and tokens * len(text.ids) / max(total, 1), seed)
        if len(lines := np.flatnonzero(chosen)[shard::shards]):
            yield path.name, text.lines(lines).trimmed()


def write_parsed(path: Path, text: Text, parse: Parse) -> None:
    tags, heads, labels = parse.tags.astype(np.int8), parse.heads.astype(np.int32), parse.labels.astype(np.int8)
    write_stored(path, _Parsed(*Block.of(text), tags, heads, labels))


def read_parsed(path: Path) -> tuple[Block, Parse]:
    found = read_stored(path, _Parsed)
    return Block(*found[:3]), Parse(*found[3:])
