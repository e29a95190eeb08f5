"""The models that a server has, by their languages."""

from collections.abc import Mapping
from functools import cached_property

from adika.store.desk import opened
from adika.translate.adaptation import Learner
from adika.translate.term_lists import forms_in
from adika.translate.terms import Terms
from adika.translate.translator import Passage, Translator


class Served:
    def __init__(self, translator: Translator, given: Terms | None) -> None:
        self.translator, self._given = translator, given.entries if given else []
        self._known: tuple[list[tuple[str, str]], Terms | None] = [], given

    @property
    def terms(self) -> Terms | None:
        """Those that it was given, and those added at the desk, which take the place of any with the same source."""
        with opened(self.translator.folder) as drawer:
            added = drawer.terms()
        if added != self._known[0]:
            sources = {source.casefold() for source, _ in added}
            entries = [own for own in self._given if own[0].strip().casefold() not in sources]
            self._known = added, self.translator.terms([*entries, *((a, forms_in(b)) for a, b in added)])
        return self._known[1]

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
