"""The models that a server has, by their languages."""

from collections.abc import Mapping
from functools import cached_property

from adika.translate.adaptation import Learner
from adika.translate.term_lists import DeskTerms
from adika.translate.terms import Terms
from adika.translate.translator import Passage, Translator


class Served:
    def __init__(self, translator: Translator, given: Terms | None) -> None:
        self.translator, self._given, self._added = translator, given, DeskTerms(translator, prevails=True)

    @property
    def terms(self) -> Terms | None:
        """Those that it was given, and those added at the desk, which take the place of any with the same source."""
        return self._added.beside(self._given)

    @cached_property
    def learner(self) -> Learner:
        return Learner(self.translator)

    def warm_up(self) -> None:
        """So that no first request waits for code to be compiled."""
        passage = Passage("a", self.translator.folder.given, 1)
        list(self.translator.drafts([passage], self.terms, 0))
        self.translator.complete(passage, "b", None)
        self.translator.linker.links([[["a"], ["b"]]])


Models = Mapping[tuple[str, str], Served]
