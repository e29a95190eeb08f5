"""The stages that prepare monolingual text, and a language model of whole files."""

from adika.data.monolingual import prepare_monolingual
from adika.data.selection import sample_monolingual
from adika.data.shards import split_monolingual
from adika.data.texts import read_text
from adika.lm.build import store_language_model
from adika.support.files import write_lines
from adika.text.tokeniser import Tokeniser

PLAIN = Tokeniser({})


def parts_of(folder, *names, **reading):
    return [{"folder": str(folder), "name": name, "files": name, **reading} for name in names]


def sharded(parts, folder, held=(), shards=2):
    split_monolingual(parts, folder / "raw")
    for shard in range(shards):
        prepare_monolingual(parts, folder / "raw", shard, shards, PLAIN, held, folder / f"shard{shard}")
    return [folder / f"shard{shard}" for shard in range(shards)]


def sampled(parts, folder, held=(), shards=2, tokens=10**9, parallel=(), tune=()):
    """The sample's file. The tally is beside it."""
    write_lines(folder / "parallel", parallel), write_lines(folder / "tuned", tune)
    given = parts, sharded(parts, folder, held, shards), folder / "parallel", folder / "tuned", PLAIN
    sample_monolingual(*given, tokens, 1, folder / "out", folder / "tally")
    return folder / "out"


def language_model(texts, tokeniser, order, out):
    store_language_model(read_text(*texts).respelled(tokeniser.modelled), order, [0], 10**6, out)
    return out
