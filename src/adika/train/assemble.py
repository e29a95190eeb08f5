"""Putting a system's tables, features and language model together as a model folder, at default weights."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from adika.decode.configuration import Configuration
from adika.decode.features.feature import Feature
from adika.decode.features.language_model import KENLM
from adika.decode.features.registry import OPTIONAL
from adika.decode.features.reordering import LexicalReordering
from adika.decode.features.rescoring import Rebalancing, Rescorer
from adika.decode.features.translation_model import PhraseDictionaryMemory
from adika.formats.lexicon import read_lexicon
from adika.phrases.build import PHRASE_TABLE, REORDERING_TABLE
from adika.phrases.reading import read_phrase_table, read_reordering_table
from adika.store.model import complete_model
from adika.store.pretrained import verdicts_in
from adika.support.files import share, staged, write_lines
from adika.support.index import index_of, write_index
from adika.text.tokeniser import Tokeniser
from adika.train.second import INDUCED_WEIGHTS, LEXICON_WEIGHTS, induced_table, lexicon_table


def assemble_model(
    phrases: Path,
    language_model: Path,
    tokenisers: Sequence[Tokeniser],
    lexicon: Sequence[Path],
    learned: Sequence[Path],
    keys: list[str],
    deciphered: dict[str, int],
    induced: bool,
    weighted: bool,
    order: int,
    decoder: dict[str, int],
    out: Path,
) -> None:
    """`lexicon` holds a file if there is a second table. The phrases have two sets of scores if `weighted`.

    `keys` name the optional features, and `learned` has a folder for each of them that has a file. One whose
    pretrained model does not know the languages is left out.
    """
    with staged(out) as folder:
        folder.mkdir()
        for path in (phrases / PHRASE_TABLE, phrases / REORDERING_TABLE, language_model):
            share(path, folder / path.name)
        shutil.copytree(index_of(language_model), index_of(folder / language_model.name), copy_function=share)
        write_index(reordering := folder / REORDERING_TABLE, read_reordering_table(reordering))
        features: list[Feature] = [LexicalReordering(LexicalReordering.start, reordering)]
        features.append(KENLM(KENLM.start, language_model, {"order": order}))
        for own_files in learned:
            shutil.copytree(
                own_files, folder, copy_function=share, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True
            )
        unknown = [key for key, verdict in verdicts_in(folder).items() if not verdict.knows]
        kinds = [OPTIONAL[key] for key in keys if key not in unknown and key != Rebalancing.key]
        for kind in kinds + [Rebalancing] * any(issubclass(own, Rescorer) for own in kinds):
            numbers = dict.fromkeys(kind.defaults.keys() & {"table-limit"}, decoder["table_limit"])
            features.append(kind(kind.start, folder / kind.file if kind.file else None, numbers))

        sets, limit = 1 + weighted, decoder["table_limit"]
        tables = {folder / PHRASE_TABLE: tuple(weight / sets for weight in PhraseDictionaryMemory.start) * sets}
        for path in lexicon:
            lines = (induced_table if induced else lexicon_table)(
                read_lexicon(path), tokenisers[0].casing, **deciphered
            )
            write_lines(second := folder / "deciphered-table.gz", sorted(lines))
            tables[second] = INDUCED_WEIGHTS if induced else LEXICON_WEIGHTS
        for path, own in tables.items():
            write_index(path, read_phrase_table(path, len(own)))
            features.append(PhraseDictionaryMemory(own, path, {"num-features": len(own), "table-limit": limit}))
        configuration = Configuration.of(features, decoder["distortion_limit"], decoder["pop_limit"])
        complete_model(folder, configuration, tokenisers)
