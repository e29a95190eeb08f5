"""Translating the tune and test sets in shares, which may run on different machines."""

from collections.abc import Sequence
from pathlib import Path

from adika.support.files import read_lines, write_json
from adika.support.progress import progress
from adika.translate.translator import Translator


def write_shard(translator: Translator, sources: Sequence[Path], shard: int, shards: int, out: Path) -> None:
    """A shard takes one in every `shards` lines of the sets joined."""
    sentences = [own for path in sources for own in translator.split(list(read_lines(path)), path)][shard::shards]
    write_json(out, list(progress(translator.translate(sentences), "translating", len(sentences))))


def translate_shard(
    model: Path, weights: Path, sources: Sequence[Path], shard: int, shards: int, out: Path, threads: int
) -> None:
    write_shard(Translator.of(model, threads, weights), sources, shard, shards, out)
