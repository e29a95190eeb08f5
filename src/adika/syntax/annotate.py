"""The stages that run a parser."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from adika.data.texts import read_text
from adika.support.files import read_json, staged
from adika.support.stored import read_stored
from adika.syntax.conllu import read_trees, write_trees
from adika.syntax.predict import parse
from adika.syntax.shards import sample_blocks, write_parsed
from adika.syntax.trees import Parse, as_trees
from adika.syntax.weights import WEIGHTS, Weights
from adika.text.arrays import Text, encode


def load_parser(folder: Path) -> Callable[[Text], Parse]:
    if (folder / WEIGHTS).is_file():
        return partial(parse, read_stored(folder / WEIGHTS, Weights))
    # PyTorch and Stanza take seconds to import.
    from adika.syntax.stock import OPTIONS, load_pipeline, parse_stock

    # It may run on a cluster's node, so it downloads nothing.
    return partial(parse_stock, load_pipeline(read_json(folder / OPTIONS) | {"download_method": None}))


def parse_file(parser: Path, text: Path, out: Path) -> None:
    """Tokenised text in, CoNLL-U out."""
    sentences = read_text(text)
    write_trees(out, as_trees(sentences, load_parser(parser)(sentences)))


def reparse(parser: Path, gold: Path, out: Path) -> None:
    """Tag and parse the words of a treebank."""
    sentences = encode([word.form for word in tree] for tree in read_trees(gold))
    write_trees(out, as_trees(sentences, load_parser(parser)(sentences)))


def parse_shard(
    parser: Path, prepared: Sequence[Path], budget: int | None, seed: int, shard: int, shards: int, out: Path
) -> None:
    loaded = load_parser(parser)
    with staged(out) as folder:
        folder.mkdir()
        for name, sentences in sample_blocks(prepared, budget, seed, shard, shards):
            write_parsed(folder / name, sentences, loaded(sentences))
