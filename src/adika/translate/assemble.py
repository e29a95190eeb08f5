"""Putting a system's tables and the language model together as a model folder, at default weights."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from adika.corpus.casing import read_casing
from adika.corpus.layout import CASING, CONFIGURATION, FORMAT, MANIFEST
from adika.phrases.build import PHRASE_TABLE, REORDERING_TABLE
from adika.phrases.tables import read_phrase_table, read_reordering_table
from adika.support.files import share, staged, write_json, write_lines
from adika.support.index import index_of, write_index
from adika.systems.induced import read_guesses
from adika.systems.lexicon import read_lexicon
from adika.translate.features import DEFAULT_TABLE_WEIGHTS, DEFAULT_WEIGHTS
from adika.translate.ini import Configuration, TableFile, write_configuration
from adika.translate.second import GUESS_WEIGHTS, LEXICON_WEIGHTS, guess_table, lexicon_table

_SECOND_TABLE = "deciphered-table.gz"


def assemble_model(
    phrases: Path,
    language_model: Path,
    casing: Path,
    lexicon: Sequence[Path],
    source_casing: Sequence[Path],
    deciphered: dict[str, int],
    guessed: bool,
    weighted: bool,
    tokenisers: dict[str, Any],
    order: int,
    distortion_limit: int,
    pop_limit: int,
    table_limit: int,
    out: Path,
) -> None:
    """`lexicon` and `source_casing` hold one file each for a system with a second table, and else none.

    The lexicon is one of induced translations if `guessed`. The phrases have two sets of scores if `weighted`.
    """
    with staged(out) as folder:
        folder.mkdir()
        for path in (phrases / PHRASE_TABLE, phrases / REORDERING_TABLE, language_model):
            share(path, folder / path.name)
        shutil.copytree(index_of(language_model), index_of(folder / language_model.name), copy_function=share)
        shutil.copyfile(casing, folder / CASING)
        first = [weight / (1 + weighted) for weight in DEFAULT_TABLE_WEIGHTS] * (1 + weighted)
        tables = [TableFile(folder / PHRASE_TABLE, len(first), table_limit)]
        weights = [*DEFAULT_WEIGHTS, *first]
        if lexicon:
            names, second = read_casing(source_casing[0]), GUESS_WEIGHTS if guessed else LEXICON_WEIGHTS
            tables.append(TableFile(folder / _SECOND_TABLE, len(second), table_limit))
            weights += second
            if guessed:
                lines = guess_table(read_guesses(lexicon[0]), names, **deciphered)
            else:
                lines = lexicon_table(read_lexicon(lexicon[0]), names, **deciphered)
            write_lines(tables[1].path, sorted(lines))
        for table in tables:
            write_index(table.path, read_phrase_table(table.path, table.features))
        reordering = folder / REORDERING_TABLE
        write_index(reordering, read_reordering_table(reordering))
        configuration = Configuration(tables, reordering, language_model, order, weights, distortion_limit, pop_limit)
        write_configuration(folder / CONFIGURATION, configuration)
        write_json(folder / MANIFEST, {"format": FORMAT, "tokenisers": tokenisers})
