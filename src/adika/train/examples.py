"""The stage that gathers a model's sentences, for its translation memory and for look-ups."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from adika.data.thinning import chosen_pairs
from adika.store.examples import Entry, examples_in, read_examples, write_examples
from adika.support.files import read_lines, read_table, split_words, staged
from adika.support.index import write_index
from adika.text.marks import GAP
from adika.text.tokeniser import Tokeniser
from adika.translate.fuzzy import Pairs

_LENGTHS = range(5, 31)


def gather_examples(
    source: Path,
    target: Path,
    written: Path,
    tokenisers: Sequence[Tokeniser],
    links: Path,
    lexicon: Path,
    monolingual: Sequence[Path],
    thinning: Mapping[str, Any],
    out: Path,
) -> None:
    """A word of the lexicon that the parallel text lacks gets the first monolingual sentence that has it."""
    wanted = {row["f"] for row in read_table(lexicon) if row["count"] == "0"}

    def translated() -> Iterator[Entry]:
        linked = zip(*map(read_lines, (source, target, links)), strict=True)
        # A system that has a share of the bitext must remember no more.
        chosen = chosen_pairs(sum(1 for _ in read_lines(source)), thinning["seed"], thinning["share"])
        for row, kept in zip(read_lines(written), chain(chosen, repeat(thinning["share"] == 1)), strict=False):
            texts = row.split("\t")
            own = next(linked, None) or (tokenisers[0].spaced(texts[0]), tokenisers[1].spaced(texts[1]), "")
            yield Entry(*(" ".join(split_words(side)) for side in own), *texts * kept)

    def untranslated() -> Iterator[Entry]:
        for line in chain.from_iterable(map(read_lines, monolingual if wanted else ())):
            words = split_words(tokenisers[0].lower(line))
            if len(words) in _LENGTHS and not wanted.isdisjoint(words):
                wanted.difference_update(words)
                yield Entry(line.replace(GAP, "…"), "", "")

    with staged(out) as folder:
        write_examples(path := examples_in(folder), chain(translated(), untranslated()))
        write_index(path, Pairs.of(read_examples(path), tokenisers))
