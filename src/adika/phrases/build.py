"""From a bitext and its links to the four files of a Moses phrase model."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import BinaryIO

import numpy as np

from adika.align.files import read_links
from adika.align.links import Links
from adika.data.domain import in_domain
from adika.data.thinning import read_training
from adika.phrases.lexical import lex_lines, word_table
from adika.phrases.sorting import Sorter
from adika.support.config import Settings
from adika.support.files import create, staged
from adika.support.jit import Array
from adika.support.memory import release_memory
from adika.support.spill import spills
from adika.text.arrays import Bitext
from adika.text.reserved import escape
from adika.text.tokeniser import Tokeniser

PHRASE_TABLE, REORDERING_TABLE = "phrase-table.gz", "reordering-table.gz"
# What a line weighs that is wholly unlike the monolingual text, beside one that is like it.
_LEAST_WEIGHT = 0.005


def write_tables(
    bitext: Bitext,
    links: Links,
    longest: int,
    discount: bool,
    opened: Callable[[str], AbstractContextManager[BinaryIO]],
    threads: int,
    weights: Array | None = None,
    folder: Path | None = None,
) -> None:
    """With `weights`, one for each line, Moses' four scores are followed by the same four from weighted counts.

    The pairs are sorted in `folder`, or else under TMPDIR.
    """
    bitext = Bitext(*(text.respelled(escape) for text in bitext))
    source, target = bitext
    weightings = [np.ones(len(source)), *([] if weights is None else [weights])]
    ways = (bitext.reversed(), links.reversed()), (bitext, links)
    words = [(word_table(*ways[0], own), word_table(*ways[1], own)) for own in weightings]
    release_memory()
    # All four files appear together, at the end.
    with spills(folder) as spill, ExitStack() as stack:
        sorter = Sorter(bitext, weightings, spill, threads)
        frequencies = sorter.count(links, longest)
        phrases, reordering, f2e, e2f = (
            stack.enter_context(opened(name)) for name in (PHRASE_TABLE, REORDERING_TABLE, "lex.f2e", "lex.e2f")
        )
        f2e.writelines(f"{line}\n".encode() for line in lex_lines(words[0][1], source.words, target.words))
        e2f.writelines(f"{line}\n".encode() for line in lex_lines(words[0][0], target.words, source.words))
        for text in sorter.lines(words, frequencies if discount else None):
            phrases.write(text[0].data)
            reordering.write(text[1].data)


def read_material(
    texts: Sequence[Path], tokenisers: Sequence[Tokeniser], links: Path, thinning: Settings
) -> tuple[Bitext, Links, Array | None]:
    """What the workflow's tables are made from: text, links and, with monolingual text, the lines' domain weights."""
    bitext, others = read_training(texts, [own.modelled for own in tokenisers], thinning)
    return bitext, read_links(links, bitext, texts[0]), _LEAST_WEIGHT + in_domain(bitext, others) if others else None


def build_phrases(
    texts: Sequence[Path],
    tokenisers: Sequence[Tokeniser],
    links: Path,
    max_length: int,
    good_turing: bool,
    thinning: Settings,
    out: Path,
    threads: int,
) -> None:
    bitext, given, weights = read_material(texts, tokenisers, links, thinning)
    with staged(out) as folder:
        write_tables(
            bitext, given, max_length, good_turing, lambda name: create(folder / name), threads, weights, folder.parent
        )
