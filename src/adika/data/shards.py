"""Monolingual text on disk, as blocks of a few megabytes. A shard is one job's share of them.

A block's name has the number of its part in the config, and then its own.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from adika.data.parts import Part
from adika.data.tally import Tally, write_tally
from adika.support.config import Settings
from adika.support.files import staged
from adika.support.hashing import hash_runs
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.spill import Spill, spills
from adika.support.stored import read_stored
from adika.text.vocabulary import Block, batches

TALLY = "tally.tsv"
_BLOCK = 1 << 23  # characters
_LINE = np.dtype([("hash", np.uint64), ("block", np.int32), ("line", np.int32)])
_BUCKETS = 256


def block_paths(folders: Sequence[Path], ending: str = "npz") -> list[Path]:
    """In the order of the text."""
    return sorted((path for folder in folders for path in folder.glob(f"*.{ending}")), key=lambda path: path.name)


def part_of(block: Path) -> int:
    return int(block.name.partition("-")[0])


def by_part(blocks: Sequence[Path]) -> list[list[Path]]:
    return [[path for path in blocks if part_of(path) == part] for part in dict.fromkeys(map(part_of, blocks))]


def read_block(path: Path) -> Block:
    return read_stored(path, Block)


def tokens_in(blocks: Sequence[Path]) -> int:
    return sum(len(read_block(path).ids) for path in blocks)


def read_raw(path: Path) -> tuple[str, Array]:
    """A block of raw lines, and the places of those that came before, such as a byline or a menu."""
    return path.read_bytes().decode(), np.load(path.with_suffix(".npy"))


def _hashed(data: bytes, block: int) -> Array:
    """A _LINE for each line that is not blank."""
    content = np.frombuffer(bytearray(data), np.uint8)
    ends = np.flatnonzero(content == ord("\n"))
    starts = np.append(0, ends[:-1] + 1)
    lines = np.empty(len(filled := np.flatnonzero(starts < ends)), _LINE)
    lines["hash"], lines["block"], lines["line"] = hash_runs(content, starts[filled], ends[filled]), block, filled
    return lines


def _repeats(lines: Spill, found: Spill, blocks: int) -> Iterator[Array]:
    """For each block, its lines whose hash an earlier line has."""
    for bucket in range(_BUCKETS):
        own = lines.read(bucket)
        own = np.delete(own, np.unique(own["hash"], return_index=True)[1])
        found.add(bucket, own["line"], own["block"])
    return map(found.read, range(blocks))


def split_monolingual(parts: Sequence[Settings], out: Path) -> None:
    """Write one language's raw lines in blocks, with one blank between words, and find the repeated ones."""
    counts: Tally = Counter()
    with staged(out) as folder, spills(folder.parent) as spill:
        folder.mkdir()
        lines, blocks = spill(_LINE), list[tuple[str, Path]]()
        for number, part in enumerate(Part(**own) for own in parts):
            plain = (" ".join(raw.split()) for raw in progress(part.monolingual_lines(), part.name))
            # A wrapped paragraph stays in one block.
            for text in batches(plain, _BLOCK, "".__eq__) if part.wrapped else batches(plain, _BLOCK):
                (path := folder / f"{number:04}-{len(blocks):07}.txt").write_bytes(data := text.encode())
                own = _hashed(data, len(blocks))
                lines.add(len(blocks), own, (own["hash"] % _BUCKETS).astype(np.uint8))
                counts[part.name, "lines read"] += len(own)
                blocks.append((part.name, path))
        for (name, path), repeats in zip(blocks, _repeats(lines, spill(np.int32), len(blocks)), strict=True):
            np.save(path.with_suffix(".npy"), repeats)
            counts[name, "dropped: repeated lines"] += len(repeats)
        write_tally(folder / TALLY, +counts)
