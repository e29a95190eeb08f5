"""Word alignment, decipherment and phrase-based translation.

The public interface is the names below, the `adika` command and the workflow's config. Every module is private.
"""

from adika.api import Aligner, Lexicon, Translator
from adika.apps.details import Alignment, Example, Translation
from adika.store.details import Correction
from adika.support.errors import AdikaError
from adika.translate.details import Draft, DraftWord, Match

__all__ = [
    "AdikaError",
    "Aligner",
    "Alignment",
    "Correction",
    "Draft",
    "DraftWord",
    "Example",
    "Lexicon",
    "Match",
    "Translation",
    "Translator",
]
