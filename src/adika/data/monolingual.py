"""Preparing monolingual text. It streams through in blocks, and only a hash of each line is kept."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from adika.data.overlap import read_held_out
from adika.data.parts import Part
from adika.data.prepare import HELD
from adika.data.tally import Tally, write_tally
from adika.data.texts import index_text
from adika.support.config import Settings
from adika.support.files import create
from adika.support.hashing import hash_runs
from adika.support.numbering import HashNumbering
from adika.support.progress import progress
from adika.text.marks import GAP
from adika.text.sentences import split_sentences
from adika.text.tokeniser import Tokeniser

_SENTENCE = 150  # tokens
_BLOCK = 1 << 18  # characters


def _blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    block, size = [], 0
    for line in lines:
        block.append(line)
        if (size := size + len(line) + 1) >= _BLOCK:
            yield block
            block, size = [], 0
    yield block


def _without_repeats(part: Part, seen: HashNumbering, counts: Tally) -> Iterator[str]:
    """The part's lines, with a blank one in place of each line that came before, such as a byline or a menu."""
    for lines in _blocks(" ".join(raw.split()) for raw in progress(part.monolingual_lines(), part.name)):
        data = np.frombuffer(bytearray("\n".join(["", *lines, ""]).encode()), np.uint8)
        ends, kept = np.flatnonzero(data == ord("\n")), [""] * len(lines)
        for first in seen.add(hash_runs(data, ends[:-1], ends[1:]))[1].tolist():
            kept[first] = lines[first]
        counts[part.name, "lines read"] += len(lines) - lines.count("")
        if repeats := kept.count("") - lines.count(""):
            counts[part.name, "dropped: repeated lines"] += repeats
        yield from kept


def _sentences(line: str) -> Iterator[str]:
    return map(" ".join, split_sentences(line.split()))


def _unwrap(lines: Iterable[str]) -> Iterator[str]:
    """The sentences of text that lost a word at each wrap, with GAP at the wraps."""
    for filled, paragraph in groupby(lines, bool):
        yield from _sentences(f" {GAP} ".join(paragraph)) if filled else ()


def _by_sentence(lines: Iterable[str]) -> Iterator[str]:
    """A line too long to be one sentence, such as a whole article, is cut at its sentences' ends."""
    for line in filter(None, lines):
        yield from _sentences(line) if line.count(" ") >= _SENTENCE else [line]


def prepare_monolingual(
    parts: Sequence[Settings], tokeniser: Tokeniser, held: Sequence[Path], out: Path, tally: Path
) -> None:
    """Write one language's sentences, tokenised in their own case, and a tally of what was dropped."""
    held_out, seen = read_held_out(held, tokeniser), HashNumbering()
    counts: Tally = Counter()
    with create(out) as stream:
        for part in (Part(**own) for own in parts):
            lines = map(tokeniser.spaced, _without_repeats(part, seen, counts))
            for block, overlapping in held_out.among(_blocks(_unwrap(lines) if part.wrapped else _by_sentence(lines))):
                for place in reversed(overlapping):
                    del block[place]
                stream.write((text := "\n".join([*block, ""])).encode())
                counts[part.name, "sentences kept"] += len(block)
                counts[part.name, "tokens kept"] += len(block) + text.count(" ") - text.count(GAP)
                counts.update([(part.name, f"dropped: {HELD}")] * len(overlapping))
    del seen
    index_text(out)
    write_tally(tally, counts)
