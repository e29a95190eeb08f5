"""Adding corrected sentences to a model, with no training: each pair is checked, linked and stored."""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from adika.formats.corrections import Record
from adika.formats.reading import Pair
from adika.store.corrections import add
from adika.support.errors import FileError
from adika.support.progress import progress
from adika.support.threads import spans
from adika.text.arrays import MAX_TOKENS
from adika.translate.doubts import Languages, require_placeholders
from adika.translate.postedit import inherited_links
from adika.translate.translator import Job, Passage, Translator

_AT_ONCE = 500  # pairs


class Learner:
    def __init__(self, translator: Translator) -> None:
        self._translator, self._languages = translator, Languages(translator.folder, translator.tokenisers)

    def _unlinked(self, pair: Pair) -> Record | None:
        source, target = (unicodedata.normalize("NFC", side).strip() for side in pair[:2])
        tokens = self._translator.tokenisers[0](source), self._translator.tokenisers[1](target)
        if max(map(len, tokens)) > MAX_TOKENS:
            raise FileError(pair.path, pair.line, f"over the limit of {MAX_TOKENS} tokens; split it into sentences")
        if any(tokens) and not all(tokens):
            side = "translation" if tokens[0] else "source"
            raise FileError(pair.path, pair.line, f"this pair has no {side}; fill it in or remove it")
        return Record(source, target, tokens, [], pair.codes) if all(tokens) else None

    def _linked(self, batch: Sequence[Record]) -> Iterator[Record]:
        """A post-edit takes the links of the model's draft, and any other pair is linked by the lexicon."""
        outcomes = self._translator.translate([Passage(own.source, Path(), 0) for own in batch], Job())
        drafts = ([(word.text, word.links) for word in own.best.words] for own in outcomes)
        inherited = [inherited_links(own.tokens, draft) for own, draft in zip(batch, drafts, strict=True)]
        pairs = [self._translator.memory.lowered(own.tokens) for own in batch]
        rest = [pair for pair, links in zip(pairs, inherited, strict=True) if not links]
        others = iter(self._translator.linker.links(rest) if rest else ())
        for own, (source, target), links in zip(batch, pairs, inherited, strict=True):
            yield own._replace(links=self._translator.linker.mended(source, target, links or next(others)))

    def learn(self, pairs: Sequence[Pair], as_is: bool) -> int:
        """All of them or none. Returns how many there were. A doubtful one is refused, unless taken `as_is`."""
        found = [(pair, record) for pair in pairs if (record := self._unlinked(pair))]
        if not as_is:
            self._languages.require_order([pair for pair, _ in found], sentences=True)
            for pair, _ in found:
                require_placeholders(pair)
        new = [record for _, record in found]
        for start, stop in progress(spans(len(new), _AT_ONCE), "linking"):
            new[start:stop] = self._linked(new[start:stop])
        add(self._translator.folder, new)
        self._translator.memory.refresh()
        return len(new)
