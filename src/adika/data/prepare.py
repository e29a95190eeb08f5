"""Preparing pairs: the sets as raw text, and the bitext tokenised in its own case, with a tally of what was dropped."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from adika.data.mispaired import mispaired
from adika.data.overlap import HeldOut, read_held_out
from adika.data.parts import Part
from adika.data.tally import Tally, write_tally
from adika.support.config import Settings
from adika.support.errors import AdikaError
from adika.support.files import read_lines, split_words, write_lines
from adika.support.progress import progress
from adika.text.sentences import MAX_DECODED
from adika.text.tokeniser import Tokeniser

EMPTY, HELD = "an empty side", "in a tune or test set"


def prepare_set(parts: Sequence[Settings], source: Path, target: Path) -> None:
    """Write a tune or test set as raw text, with every line kept."""
    pairs = [pair for part in parts for pair in Part(**part).pairs()]
    if not pairs:
        raise AdikaError(f"the set made from {', '.join(part['name'] for part in parts)} has no lines")
    write_set(pairs, source, target)


def write_set(pairs: Sequence[tuple[str, str]], source: Path, target: Path) -> None:
    for side, path in enumerate((source, target)):
        write_lines(path, (" ".join(split_words(pair[side])) for pair in pairs))


def _row(*sides: str) -> str:
    return "\t".join(" ".join(split_words(own)) for own in sides)


def fault_of(pair: Sequence[Sequence[str]], held: Sequence[HeldOut], max_tokens: int, max_ratio: float) -> str | None:
    """Why training would drop a tokenised pair."""
    shorter, longer = sorted(map(len, pair))
    if not shorter:
        return EMPTY
    if longer > max_tokens:
        return f"over {max_tokens} tokens"
    if longer > max_ratio * shorter:
        return f"one side over {max_ratio:g} times the other"
    return HELD if any(map(HeldOut.overlaps, held, pair)) else None


def prepare_parallel(
    parts: Sequence[Settings],
    tokenisers: Sequence[Tokeniser],
    clean: Settings,
    with_sets: bool,
    held_source: Sequence[Path],
    held_target: Sequence[Path],
    source: Path,
    target: Path,
    tally: Path,
    written: Path,
) -> None:
    """Write the training pairs. `with_sets` puts the text of the tune and test sets first, as it is, to be aligned.

    `written` has a row of raw text for each pair, which is empty unless it is for the translation memory. The pairs
    that are only too long to train on follow.
    """
    split_source, split_target = tokenisers
    held = read_held_out(held_source, split_source), read_held_out(held_target, split_target)
    counts: Tally = Counter()
    kept: list[Sequence[str]] = []
    for paths in zip(held_source, held_target, strict=True) if with_sets else ():
        kept += zip(*map(read_lines, paths), strict=True)
        counts["tune and test sets", "pairs kept"] = len(kept)
    given, rows, long = [Part(**settings) for settings in parts], ["\t"] * len(kept), list[str]()
    texts = [
        [(" ".join(split_source(f)), " ".join(split_target(e)), _row(f, e)) for f, e in progress(own.pairs(), own.name)]
        for own in given
    ]
    # A word's length says nothing of its translation's.
    wrong = mispaired(
        [[own[:2] for own in pairs if part.format != "words"] for part, pairs in zip(given, texts, strict=True)]
    )
    for part, pairs, faults in zip(given, texts, wrong, strict=True):
        for place, (*pair, row) in enumerate(pairs):
            tokens = list(map(split_words, pair))
            if not (fault := fault_of(tokens, held, **clean) or faults.get(place)):
                kept.append(pair)
                rows.append("\t" if part.format == "words" else row)
            elif place not in faults and not fault_of(tokens, held, MAX_DECODED, clean["max_ratio"]):
                long.append(row)
            counts.update([(part.name, "pairs read"), (part.name, f"dropped: {fault}" if fault else "pairs kept")])
    if not kept:
        reasons = "; ".join(f"{name}, {step}: {count}" for (name, step), count in counts.items())
        raise AdikaError(f"no training pair is left ({reasons})")
    for side, path in enumerate((source, target)):
        write_lines(path, (pair[side] for pair in kept))
    write_lines(written, rows + long)
    write_tally(tally, counts)
