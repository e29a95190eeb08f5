"""From a bitext and its links to the four files of a Moses phrase model."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from adika.align.links import Links, read_links
from adika.corpus.bitext import Bitext, read_bitext
from adika.corpus.reserved import escape
from adika.corpus.sampling import thinned_bitext
from adika.phrases.extract import extract
from adika.phrases.lexical import lex_lines, word_table
from adika.phrases.numbering import number_phrases
from adika.phrases.score import Pairs, Side, good_turing, table_lines
from adika.support.emit import spell
from adika.support.files import create, staged
from adika.support.progress import progress
from adika.support.threads import ordered_map, spans

PHRASE_TABLE, REORDERING_TABLE = "phrase-table.gz", "reordering-table.gz"


def write_tables(bitext: Bitext, links: Links, longest: int, discount: bool, out: Path, threads: int) -> None:
    bitext = Bitext(*(text.respelled(escape) for text in bitext))
    source, target = bitext
    instances = extract(bitext, links, longest)
    numberings = list(ordered_map(partial(number_phrases, longest=longest), bitext, threads))
    f = numberings[0].at[instances["source_length"] - 1, instances["source"]]
    e = numberings[1].at[instances["target_length"] - 1, instances["target"]]
    keys = f.astype(np.int64) * numberings[1].size + e
    order = np.argsort(instances["links"])
    order = order[np.argsort(keys[order], kind="stable")]
    offsets = np.append(np.flatnonzero(np.diff(keys[order], prepend=-1)), len(order))
    firsts, counts = order[offsets[:-1]], np.diff(offsets)
    pairs = Pairs(instances[order], offsets, good_turing(counts) if discount else counts.astype(float))
    inverse, direct = word_table(bitext.reversed(), links.reversed()), word_table(bitext, links)
    sides = (
        Side(source.ids, spell(source.words), inverse, np.bincount(f)[f[firsts]]),
        Side(target.ids, spell(target.words), direct, np.bincount(e)[e[firsts]]),
    )
    # All four files appear together, at the end.
    with ExitStack() as stack:
        phrases, reordering, f2e, e2f = (
            stack.enter_context(create(out / name)) for name in (PHRASE_TABLE, REORDERING_TABLE, "lex.f2e", "lex.e2f")
        )
        f2e.writelines(f"{line}\n".encode() for line in lex_lines(direct, source.words, target.words))
        e2f.writelines(f"{line}\n".encode() for line in lex_lines(inverse, target.words, source.words))
        pieces = spans(len(counts), 50_000)
        for lines in progress(
            ordered_map(partial(table_lines, *sides, pairs), pieces, threads), "phrases", len(pieces)
        ):
            phrases.write(lines[0].data)
            reordering.write(lines[1].data)


def build_phrases(
    source: Path,
    target: Path,
    links: Path,
    max_length: int,
    good_turing: bool,
    thinning: dict[str, Any],
    out: Path,
    threads: int,
) -> None:
    """The workflow's tables, of lowercased text."""
    bitext = thinned_bitext(read_bitext(source, target).lowered(), **thinning)
    with staged(out) as folder:
        write_tables(bitext, read_links(links, bitext, source), max_length, good_turing, folder, threads)
