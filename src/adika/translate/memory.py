"""A model's translation memory: its training pairs as they were written, and its corrections with their phrases."""

from collections.abc import Sequence
from functools import cached_property

from adika.decode.features.cache import Occurrences
from adika.formats.corrections import Record, current, key_of, read_corrections
from adika.formats.document import outline
from adika.store.examples import read_examples
from adika.store.folder import Folder
from adika.support.index import load_indexed
from adika.text.arrays import encode
from adika.text.marks import has_letter
from adika.text.protected import tags_in
from adika.text.sentences import is_heading, sentence_starts
from adika.text.tokeniser import Tokeniser
from adika.translate.frames import Near
from adika.translate.fuzzy import Pairs, entry_of


class Memory:
    """It follows the model's file of corrections, which another process may change."""

    def __init__(self, model: Folder, tokenisers: Sequence[Tokeniser]) -> None:
        self._path, self._tokenisers = model.corrections, tokenisers
        self._trained = Pairs.of((), tokenisers)
        if model.examples.exists():
            self._trained = load_indexed(model.examples, Pairs, lambda path: Pairs.of(read_examples(path), tokenisers))
        self.stamp: tuple[int, ...] = ()
        self.records: list[Record] = []  # the corrections that count
        self.refresh()

    def refresh(self) -> None:
        """A folder that has been moved away leaves what was read from it."""
        found = self._path.stat() if self._path.exists() else None
        stamp = (found.st_ino, found.st_size, found.st_mtime_ns) if found else ()
        if stamp != self.stamp and self._path.parent.exists():
            records = read_corrections(self._path)
            self.records, self.stamp = [records[place] for place in current(records)], stamp
            for name in ("_sentences", "_corrected", "occurrences", "casing", "words"):
                vars(self).pop(name, None)

    @cached_property
    def _sentences(self) -> dict[str, dict[str, Record]]:
        found: dict[str, dict[str, Record]] = {}
        for own in self.records:
            found.setdefault(key_of(own.source), {})[own.things] = own
        return found

    @cached_property
    def _corrected(self) -> Pairs:
        return Pairs.of(map(entry_of, self.records), self._tokenisers)

    def find(self, text: str) -> Record | None:
        """Its latest correction, unless an earlier one has its things in the same places."""
        found = self._sentences.get(key_of(text))
        return (found.get(outline([text])) or next(reversed(found.values()))) if found else None

    def recall(self, text: str) -> Record | None:
        """From the correction of a longer line, or else from the training text."""
        for pairs in (self._corrected, self._trained):
            if (number := pairs.same(text)) is not None:
                return pairs.record(number, self._tokenisers)
        return None

    def nearest(self, text: str) -> Near | None:
        """Of two that are as near, a correction counts before a training pair."""
        for tag in reversed(tags_in(text)):
            text = f"{text[: tag.start]} {text[tag.end :]}"
        tokens = self._tokenisers[0].fold(text) if has_letter(text) else []
        found = [(*near, own) for own in (self._corrected, self._trained) if tokens and (near := own.nearest(tokens))]
        if not found:
            return None
        score, number, pairs = max(found, key=lambda own: own[0])
        pair = pairs.record(number, self._tokenisers)
        return Near(score, pair, self._trained.slight(self.lowered(pair.tokens)[0]))

    def lowered(self, tokens: Sequence[Sequence[str]]) -> list[list[str]]:
        return [list(map(own.lower, side)) for own, side in zip(self._tokenisers, tokens, strict=True)]

    @cached_property
    def occurrences(self) -> Occurrences:
        source, target = (
            [list(map(tokeniser.modelled, own.tokens[side])) for own in self.records]
            for side, tokeniser in enumerate(self._tokenisers)
        )
        return Occurrences.of(encode(source), target, [own.links for own in self.records])

    @cached_property
    def casing(self) -> dict[str, str]:
        """The target words that have had a capital wherever they stood inside a sentence, as last written."""
        found, small = dict[str, str](), set[str]()
        for forms in (own.tokens[1] for own in self.records if not is_heading(own.tokens[1])):
            starts = set(sentence_starts(forms))
            found |= {self._tokenisers[1].lower(form): form for at, form in enumerate(forms) if at not in starts}
            small.update(forms)
        return {word: form for word, form in found.items() if word not in small}

    @cached_property
    def words(self) -> list[str]:
        """Of the corrections' targets, lowercased."""
        return sorted({self._tokenisers[1].lower(form) for own in self.records for form in own.tokens[1]})
