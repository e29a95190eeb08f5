"""The stage that chooses the sentences that a look-up shows."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from adika.store.examples import write_examples
from adika.support.files import read_lines, read_table, split_words
from adika.text.marks import GAP
from adika.text.tokeniser import Tokeniser

_LENGTHS = range(5, 31)


def gather_examples(
    source: Path, target: Path, tokeniser: Tokeniser, links: Path, lexicon: Path, monolingual: Sequence[Path], out: Path
) -> None:
    """A word of the lexicon that the parallel text lacks gets the first monolingual sentence that has it."""
    wanted = {row["f"] for row in read_table(lexicon) if row["count"] == "0"}

    def untranslated() -> Iterator[tuple[str, str, str]]:
        for line in chain.from_iterable(map(read_lines, monolingual if wanted else ())):
            words = split_words(tokeniser.lower(line))
            if len(words) in _LENGTHS and not wanted.isdisjoint(words):
                wanted.difference_update(words)
                yield line.replace(GAP, "…"), "", ""

    write_examples(out, chain(zip(*map(read_lines, (source, target, links)), strict=True), untranslated()))
