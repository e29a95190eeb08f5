"""Putting the shards' translations back in order. This needs no decoder, and so starts at once."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from adika.support.files import read_json, read_lines, staged, write_json, write_lines


def join_shards(shards: Sequence[Path], sources: Sequence[Path], outs: Sequence[Path], pieces: Path) -> None:
    """`pieces` gets each set's lines as the translator cut them."""
    shares = list(map(read_json, shards))
    lines = (shares[line % len(shares)][line // len(shares)] for line in range(sum(map(len, shares))))
    sets = [[next(lines) for _ in read_lines(source)] for source in sources]
    for out, own in zip(outs, sets, strict=True):
        write_lines(out, map("".join, own))
    write_json(pieces, sets)


def copy_files(made: Sequence[Path], copies: Sequence[Path]) -> None:
    for path, copy in zip(made, copies, strict=True):
        with staged(copy) as partial:
            shutil.copyfile(path, partial)
