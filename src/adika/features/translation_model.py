"""A phrase table. It is also where translations come from, and several are alternatives to each other."""

from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from adika.features.feature import FACTORS, Entries, Feature
from adika.phrases.tables import PhraseTable, load_phrase_table
from adika.support.jit import Array


class PhraseDictionaryMemory(Feature):
    start, label, repeats = (0.2,) * 4, "TranslationModel", True
    defaults: ClassVar[dict[str, str]] = {"num-features": "", "table-limit": "20"}  # a limit of 0 keeps all
    arguments: ClassVar[dict[str, Any]] = {"path": None} | FACTORS

    def load(self, path: Path) -> PhraseTable:
        return load_phrase_table(path, len(self.weights))

    def values(self, entries: Entries) -> Array:
        values, own = np.zeros((len(entries.row), len(self.weights)), np.float32), entries.table == self.ordinal
        values[own] = self.data.scores[entries.row[own]]
        return values
