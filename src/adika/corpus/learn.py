"""Making a language's tokeniser from its training text. Every stage then gets that one."""

import heapq
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from adika.corpus.casing import usual_forms
from adika.corpus.overlap import read_held_out
from adika.corpus.parts import Part
from adika.corpus.text import read_text
from adika.support.config import Settings
from adika.support.progress import note, progress
from adika.writing.tokeniser import Line, Tokeniser

# The most that is learned from.
_LINES, _CHARACTERS = 30_000, 2_000_000


def sample(lines: Iterable[Line], seed: int) -> list[Line]:
    """Distinct lines, drawn evenly from all of the text in one pass."""
    drawn = heapq.nsmallest(_LINES, lines, key=lambda line: zlib.crc32(line.text.encode(), seed))
    size = 0
    return [line for line in dict.fromkeys(drawn) if (size := size + len(line.text)) - len(line.text) < _CHARACTERS]


def rough_tokeniser(settings: Settings, texts: Iterable[str]) -> Tokeniser:
    """For looking at text before it is known which lines training may read."""
    return Tokeniser.for_text(settings, [line.text for line in sample(map(Line, filter(None, texts)), 0)])


def make_tokeniser(
    settings: Settings,
    side: int,
    parallel: Sequence[Settings],
    monolingual: Sequence[Settings],
    tokenised: Sequence[str],
    seed: int,
    held: Sequence[Path],
    out: Path,
) -> None:
    """`tokenised` names the parts whose blanks are not their language's own. No line of `held` is learned from."""

    def lines() -> Iterator[Line]:
        for number, part in enumerate(Part(**own) for own in (*parallel, *monolingual)):
            texts = (pair[side] for pair in part.pairs()) if number < len(parallel) else part.monolingual_lines()
            yield from (Line(text, part.name in tokenised, part.wrapped) for text in progress(texts, part.name) if text)

    plain = Tokeniser({"split": "characters"})
    held_out = read_held_out(held, plain)
    drawn = [line for line in sample(lines(), seed) if not held_out.overlaps(plain(line.text))]
    tokeniser = Tokeniser.for_text(settings, [line.text for line in drawn])
    tokeniser.learn_style(drawn)
    note(f"split: {tokeniser.settings['split']}; further letters: {tokeniser.settings.get('letters') or 'none'}")
    tokeniser.save(out)


def learn_casing(tokeniser: Tokeniser, texts: Sequence[Path], out: Path) -> None:
    """Complete a tokeniser from all the text that it has split."""
    tokeniser.casing = usual_forms(map(read_text, texts), tokeniser.lower)
    tokeniser.save(out)
