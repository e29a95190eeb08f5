"""Preparing a shard of monolingual text: tokenising, cutting into sentences, and holding out."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from adika.data.overlap import read_held_out
from adika.data.prepare import HELD
from adika.data.shards import TALLY, block_paths, part_of, read_raw
from adika.data.tally import Tally, read_tally, write_tally
from adika.support.arrays import offsets_of, rows_of
from adika.support.config import Settings
from adika.support.files import staged
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.stored import write_stored
from adika.text.arrays import Text
from adika.text.marks import GAP
from adika.text.sentences import split_sentences
from adika.text.splitter import ALONE, JOINS_LAST, JOINS_NEXT
from adika.text.tokeniser import Tokeniser
from adika.text.vocabulary import Block, Vocabulary

_SENTENCE = 150  # tokens


def tokenised(raw: str, blanked: Array, tokeniser: Tokeniser) -> Text:
    """Raw lines as tokens, with none for the `blanked` ones. GAP is the first word.

    Each distinct run between blanks is split once. A line in which a token may depend on another run is split whole.
    """
    runs = Vocabulary().read(Block.split(raw))
    bonds, rows = np.fromiter(map(tokeniser.bonds, runs.words), np.int8)[runs.ids], rows_of(runs.offsets)
    bound = bonds & ALONE == 0
    bound[1:] |= (bonds[:-1] & JOINS_NEXT > 0) & (bonds[1:] & JOINS_LAST > 0) & (rows[:-1] == rows[1:])
    kept, whole = np.ones(len(runs), np.bool_), np.zeros(len(runs), np.bool_)
    whole[rows[bound]], kept[blanked] = True, False
    places, lines = np.flatnonzero(whole & kept), raw.split("\n")
    chosen, units = (kept & ~whole)[rows], runs.ids.copy()
    used = np.bincount(units[chosen], minlength=len(runs.words)) > 0
    texts = [run * own for run, own in zip(runs.words, used.tolist(), strict=True)] + [lines[at] for at in places]
    chosen[runs.offsets[places]], units[runs.offsets[places]] = True, len(runs.words) + np.arange(len(places))
    split = Vocabulary(first=[GAP]).read(Block.split("\n".join([*map(tokeniser.spaced, texts), ""])))
    joined = split.lines(units[chosen])
    return Text(split.words, joined.ids, joined.offsets[offsets_of(chosen)[runs.offsets]])


def _unwrapped(text: Text) -> Text:
    """The paragraphs of text that lost a word at each wrap, with GAP at the wraps."""
    filled = text.lengths > 0
    wraps = np.flatnonzero(filled[:-1] & filled[1:]) + 1
    starts = np.delete(text.offsets, wraps)
    starts += np.searchsorted(text.offsets[wraps], starts)
    return Text(text.words, np.insert(text.ids, text.offsets[wraps], text.number(GAP)), starts)


def _by_sentence(text: Text, longest: int) -> Text:
    """With each longer line, such as a whole article, cut at its sentences' ends, and with no empty line."""
    cuts, words = [text.offsets], np.array(text.words, object)
    for start, stop in pairwise(text.offsets.tolist()):
        if stop - start > longest:
            cuts.append(start + np.cumsum(list(map(len, split_sentences(words[text.ids[start:stop]].tolist())))))
    return Text(text.words, text.ids, np.unique(np.concatenate(cuts)))


def prepare_monolingual(
    parts: Sequence[Settings], raw: Path, shard: int, shards: int, tokeniser: Tokeniser, held: Sequence[Path], out: Path
) -> None:
    """Write its blocks as integers, in their own case, and a tally. The first shard's has that of `raw` too."""
    held_out = read_held_out(held, tokeniser)
    counts: Tally = Counter() if shard else read_tally([raw / TALLY])
    with staged(out) as folder:
        folder.mkdir()
        for path in progress(block_paths([raw], "txt")[shard::shards], "blocks"):
            name, text = (part := parts[part_of(path)])["name"], tokenised(*read_raw(path), tokeniser)
            text = _by_sentence(_unwrapped(text), 0) if part.get("wrapped") else _by_sentence(text, _SENTENCE)
            text = text.lines(np.delete(np.arange(len(text)), overlapping := held_out.among(text)))
            write_stored(folder / f"{path.stem}.npz", Block.of(text.trimmed()))
            counts[name, "sentences kept"] += len(text)
            counts[name, "tokens kept"] += int(np.count_nonzero(text.ids != text.number(GAP)))
            counts.update([(name, f"dropped: {HELD}")] * len(overlapping))
        write_tally(folder / TALLY, counts)
