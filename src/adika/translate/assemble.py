"""Putting a system's tables and the language model together as a model folder, at default weights."""

import math
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from adika.corpus.casing import read_casing
from adika.corpus.reserved import escape
from adika.phrases.build import PHRASE_TABLE, REORDERING_TABLE
from adika.phrases.tables import read_phrase_table, read_reordering_table
from adika.support.files import share, staged, write_json, write_lines
from adika.support.index import index_of, write_index
from adika.systems.lexicon import Entry, read_lexicon
from adika.translate.features import DEFAULT_TABLE_WEIGHTS, DEFAULT_WEIGHTS
from adika.translate.folder import CASING, CONFIGURATION, FORMAT, MANIFEST
from adika.translate.ini import Configuration, TableFile, write_configuration

_SECOND_TABLE = "deciphered-table.gz"
# P(e|f), t(f|e), a flag on every entry, and a flag on copies. The last two start so that copies usually win.
_SECOND_WEIGHTS = (0.2, 0.2, -1.0, 0.0)


def _is_word(token: str) -> bool:
    return token[0].isalpha() and not any(map(str.isdigit, token))


def second_table(lexicon: Iterable[Entry], names: Collection[str], max_count: int, candidates: int) -> Iterator[str]:
    """Phrase table lines for words that are rare in the parallel text or absent from it.

    Names and numbers get none, so the decoder copies those it does not know. Any other unseen word gets an
    entry that copies it, because a word with an entry is no longer copied as unknown.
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


def assemble_model(
    phrases: Path,
    language_model: Path,
    casing: Path,
    lexicon: Sequence[Path],
    source_casing: Sequence[Path],
    deciphered: dict[str, int],
    tokenisers: dict[str, Any],
    order: int,
    distortion_limit: int,
    pop_limit: int,
    table_limit: int,
    out: Path,
) -> None:
    """`lexicon` and `source_casing` hold one file each for a system with a second table, and else none."""
    with staged(out) as folder:
        folder.mkdir()
        for path in (phrases / PHRASE_TABLE, phrases / REORDERING_TABLE, language_model):
            share(path, folder / path.name)
        shutil.copytree(index_of(language_model), index_of(folder / language_model.name), copy_function=share)
        shutil.copyfile(casing, folder / CASING)
        tables = [TableFile(folder / PHRASE_TABLE, len(DEFAULT_TABLE_WEIGHTS), table_limit)]
        weights = [*DEFAULT_WEIGHTS, *DEFAULT_TABLE_WEIGHTS]
        if lexicon:
            tables.append(TableFile(folder / _SECOND_TABLE, len(_SECOND_WEIGHTS), table_limit))
            weights += _SECOND_WEIGHTS
            lines = second_table(read_lexicon(lexicon[0]), read_casing(source_casing[0]), **deciphered)
            write_lines(tables[1].path, sorted(lines))
        for table in tables:
            write_index(table.path, read_phrase_table(table.path, table.features))
        reordering = folder / REORDERING_TABLE
        write_index(reordering, read_reordering_table(reordering))
        configuration = Configuration(tables, reordering, language_model, order, weights, distortion_limit, pop_limit)
        write_configuration(folder / CONFIGURATION, configuration)
        write_json(folder / MANIFEST, {"format": FORMAT, "tokenisers": tokenisers})
