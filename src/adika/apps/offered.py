"""The models that a server has, by their languages."""

from collections.abc import Mapping
from typing import NamedTuple

from adika.translate.terms import Terms
from adika.translate.translator import Translator


class Served(NamedTuple):
    translator: Translator
    terms: Terms | None


Models = Mapping[tuple[str, str], Served]
