"""Language models beside the shared one. Each has a weight of its own, and sees words in its own way."""

from pathlib import Path
from typing import Any, ClassVar

from adika.decode.features.feature import Entries
from adika.decode.features.language_model import KENLM
from adika.lm.classes import SIZES, Classes
from adika.lm.estimate import store_language_model
from adika.lm.model import LanguageModel, load_model
from adika.support.jit import Array
from adika.support.scan import hash_words
from adika.support.stored import read_stored, write_stored
from adika.text.encoded import Text, concatenate
from adika.text.marks import bare
from adika.text.reserved import hash_escaped
from adika.train.features.material import Material


class FurtherLM(KENLM):
    label = ""
    defaults: ClassVar[dict[str, str]] = {}
    arguments: ClassVar[dict[str, Any]] = {"path": None}


class BareLM(FurtherLM):
    """Of words without their marks, so that text which leaves out tones helps to write text which has them."""

    start, key, file = (0.1,), "bare-lm", "bare.arpa.gz"

    @classmethod
    def learn(cls, material: Material, path: Path) -> None:
        text = concatenate([material.bitext.target, material.monolingual])
        store_language_model(text.respelled(bare), 4, (0, 0, 1), path)

    def tokens(self, entries: Entries) -> tuple[Array, Array]:
        return hash_escaped(map(bare, entries.spelled)), entries.words


class ClassLM(FurtherLM):
    """Of word classes (Wuebker et al. 2013)."""

    start, key, file = (0.2,), "class-lm", "classes.arpa.gz"
    _CLASSES, _NAMES = "classes.npz", list(map(str, range(SIZES[1])))

    @classmethod
    def learn(cls, material: Material, path: Path) -> None:
        text, classes = concatenate([material.bitext.target, material.monolingual]), material.classes[1]
        write_stored(path.with_name(cls._CLASSES), classes)
        text = Text(cls._NAMES, classes.of(text.words)[text.ids, 1], text.offsets).without("")
        store_language_model(text, 5, (0, 0, 1, 1, 2), path)

    def load(self, path: Path) -> tuple[LanguageModel, Classes]:
        return load_model(path), read_stored(path.with_name(self._CLASSES), Classes, {})

    @property
    def model(self) -> LanguageModel:
        return self.data[0]

    def tokens(self, entries: Entries) -> tuple[Array, Array]:
        return hash_words(self._NAMES), self.data[1].of(entries.spelled)[entries.words, 1]
