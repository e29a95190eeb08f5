"""The second phrase table, of single words that are rare in the parallel text or absent from it."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, islice

from adika.formats.lexicon import Entry
from adika.text.marks import is_alphabetic
from adika.text.reserved import escape

# P(e|f), t(f|e), a flag on every entry, and a flag on copies. The last two start so that copies usually win.
LEXICON_WEIGHTS = (0.2, 0.2, -1.0, 0.0)
# The same four, then spelling, use and forms.
INDUCED_WEIGHTS = (0.6, 0.1, -1.0, 0.0, 0.0, 0.0, 0.0)
# An induced translation less likely than this is left out. A name's must be far likelier, as a respelled place's is.
_LEAST, _LEAST_FOR_NAME = 0.003, 0.2
_NUMBER_OR_ADDRESS = re.compile(r"[\d@/]|\.\w\w")


def _is_word(token: str) -> bool:
    return is_alphabetic(token) or (token[0].isalpha() and not _NUMBER_OR_ADDRESS.search(token))


def is_likely(entry: Entry, names: Collection[str]) -> bool:
    """Whether an induced translation is worth offering to a decoder."""
    return entry.direct >= (_LEAST_FOR_NAME if entry.source in names else _LEAST) and _is_word(entry.source)


def lexicon_table(lexicon: Iterable[Entry], names: Collection[str], max_count: int, candidates: int) -> Iterator[str]:
    """Names and numbers get no lines, so the decoder copies those it does not know.

    Any other unseen word gets an entry that copies it, because a word with an entry is no longer copied as unknown.
    """
    for source, group in groupby(lexicon, key=lambda entry: entry.source):
        entries = list(group)
        if entries[0].seen > max_count or source in names or not _is_word(source):
            continue
        f = escape(source)
        for entry in islice(
            (entry for entry in entries if entry.target != source and _is_word(entry.target)), candidates
        ):
            yield f"{f} ||| {escape(entry.target)} ||| {entry.direct:g} {entry.channel:g} {math.e:g} 1 ||| 0-0"
        if not entries[0].seen:
            yield f"{f} ||| {f} ||| 1 1 {math.e:g} {math.e:g} ||| 0-0"


def induced_table(induced: Iterable[Entry], names: Collection[str], max_count: int, candidates: int) -> Iterator[str]:
    """The same for induced translations. A copy has the chance that none of the word's entries is right."""
    for source, group in groupby(induced, key=lambda entry: entry.source):
        own = list(group)
        kept = [entry for entry in own[:candidates] if is_likely(entry, names)]
        if not kept or own[0].seen > max_count:
            continue
        f = escape(source)
        for _, target, direct, channel, _, evidence in kept:
            signals = " ".join(f"{math.exp(value):.4g}" for value in evidence)
            yield f"{f} ||| {escape(target)} ||| {direct:g} {channel:g} {math.e:g} 1 {signals} ||| 0-0"
        if not own[0].seen:
            rest = max(1 - sum(entry.direct for entry in own), 0.01)
            yield f"{f} ||| {f} ||| {rest:.3g} 1 {math.e:g} {math.e:g} 1 1 1 ||| 0-0"
