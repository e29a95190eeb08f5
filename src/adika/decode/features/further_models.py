"""Language models beside the shared one. Each has a weight of its own, and sees words in its own way."""

import unicodedata
from typing import Any, ClassVar

from adika.decode.features.feature import Entries
from adika.decode.features.language_model import KENLM
from adika.lm.classes import SIZES
from adika.lm.model import LanguageModel
from adika.support.hashing import hash_words
from adika.support.jit import Array
from adika.text.marks import bare
from adika.text.reserved import hash_escaped


class FurtherLM(KENLM):
    label = ""
    defaults: ClassVar[dict[str, str]] = {}
    arguments: ClassVar[dict[str, Any]] = {"path": None}


class BareLM(FurtherLM):
    """Of words without their marks, so that text which leaves out tones helps to write text which has them."""

    start, key, file = (0.1,), "bare-lm", "bare.arpa.gz"

    @staticmethod
    def spelling(word: str) -> str:
        """Composed again, as reading the model's text would make it."""
        return unicodedata.normalize("NFC", bare(word))

    def tokens(self, entries: Entries) -> tuple[Array, Array]:
        return hash_escaped(map(self.spelling, entries.spelled)), entries.words


class ClassLM(FurtherLM):
    """Of word classes (Wuebker et al. 2013)."""

    start, key, file = (0.2,), "class-lm", "classes.arpa.gz"
    CLASSES, NAMES = "classes.npz", list(map(str, range(SIZES[1])))

    @property
    def model(self) -> LanguageModel:
        return self.data[0]

    def tokens(self, entries: Entries) -> tuple[Array, Array]:
        return hash_words(self.NAMES), self.data[1].of(entries.spelled)[entries.words, 1]
