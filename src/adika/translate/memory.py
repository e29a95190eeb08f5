"""A model's translation memory: its training pairs as they were written, and its corrections with their phrases."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from adika.decode.features.cache import Linked, Occurrences
from adika.formats.corrections import Record, current, key_of, read_corrections, stored_key
from adika.formats.document import outline
from adika.store.examples import read_examples
from adika.store.folder import Folder
from adika.support.index import load_indexed
from adika.text.marks import has_letter
from adika.text.protected import tags_in
from adika.text.sentences import is_heading, sentence_starts
from adika.text.tokeniser import Tokeniser
from adika.translate.frames import Near
from adika.translate.fuzzy import Pairs, entry_of

# The corrections are taken in blocks of this many lines of their file, so that a new one renews only its own.
_BLOCK = 256


class _Block:
    def __init__(self, records: list[Record], tokenisers: Sequence[Tokeniser]) -> None:
        self.records, self._tokenisers = records, tokenisers

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs.of(map(entry_of, self.records), self._tokenisers)

    @cached_property
    def linked(self) -> list[Linked]:
        source, target = (own.modelled for own in self._tokenisers)
        return [Linked([*map(source, own.tokens[0])], [*map(target, own.tokens[1])], own.links) for own in self.records]

    @cached_property
    def forms(self) -> tuple[dict[str, str], set[str]]:
        """Of the targets that are no headings: each word as it last stood inside a sentence, and all their tokens."""
        found, every = dict[str, str](), set[str]()
        for forms in (own.tokens[1] for own in self.records if not is_heading(own.tokens[1])):
            starts = set(sentence_starts(forms))
            found |= {self._tokenisers[1].lower(form): form for at, form in enumerate(forms) if at not in starts}
            every.update(forms)
        return found, every


class Memory:
    """It follows the model's file of corrections, which another process may change."""

    def __init__(self, model: Folder, tokenisers: Sequence[Tokeniser]) -> None:
        self._path, self._tokenisers = model.corrections, tokenisers
        self._trained = Pairs.of((), tokenisers)
        if model.examples.exists():
            self._trained = load_indexed(model.examples, Pairs, lambda path: Pairs.of(read_examples(path), tokenisers))
        self.stamp: tuple[int, ...] = ()
        self.records: list[Record] = []  # the corrections that count
        self._blocks: dict[int, _Block] = {}
        self.refresh()

    def refresh(self) -> None:
        """A folder that has been moved away leaves what was read from it."""
        found = self._path.stat() if self._path.exists() else None
        stamp = (found.st_ino, found.st_size, found.st_mtime_ns) if found else ()
        if stamp != self.stamp and self._path.parent.exists():
            records, old, self._blocks = read_corrections(self._path), self._blocks, {}
            for number, places in groupby(current(records), lambda place: place // _BLOCK):
                own = _Block([records[place] for place in places], self._tokenisers)
                self._blocks[number] = old[number] if number in old and old[number].records == own.records else own
            self.records, self.stamp = [own for block in self._blocks.values() for own in block.records], stamp
            for name in ("_sentences", "_pairs", "occurrences", "casing", "words"):
                vars(self).pop(name, None)

    @cached_property
    def _sentences(self) -> dict[str, dict[str, Record]]:
        found: dict[str, dict[str, Record]] = {}
        for own in self.records:
            found.setdefault(stored_key(own.source), {})[own.things] = own
        return found

    @cached_property
    def _pairs(self) -> list[Pairs]:
        """From the latest."""
        return [*(own.pairs for own in reversed(self._blocks.values())), self._trained]

    def find(self, text: str) -> Record | None:
        """Its latest correction, unless an earlier one has its things in the same places."""
        found = self._sentences.get(key_of(text))
        return (found.get(outline([text])) or next(reversed(found.values()))) if found else None

    def recall(self, text: str) -> Record | None:
        """From the correction of a longer line, or else from the training text."""
        for pairs in self._pairs:
            if (number := pairs.same(text)) is not None:
                return pairs.record(number, self._tokenisers)
        return None

    def nearest(self, text: str) -> Near | None:
        """Of two that are as near, a correction counts before a training pair."""
        for tag in reversed(tags_in(text)):
            text = f"{text[: tag.start]} {text[tag.end :]}"
        tokens = self._tokenisers[0].fold(text) if has_letter(text) else []
        found = [(*near, own) for own in self._pairs if tokens and (near := own.nearest(tokens))]
        if not found:
            return None
        score, number, pairs = max(found, key=lambda own: own[0])
        pair = pairs.record(number, self._tokenisers)
        return Near(score, pair, self._trained.slight(self.lowered(pair.tokens)[0]))

    def lowered(self, tokens: Sequence[Sequence[str]]) -> list[list[str]]:
        return [list(map(own.lower, side)) for own, side in zip(self._tokenisers, tokens, strict=True)]

    @cached_property
    def occurrences(self) -> Occurrences:
        return Occurrences.of([pair for block in self._blocks.values() for pair in block.linked])

    @cached_property
    def casing(self) -> dict[str, str]:
        """The target words that have had a capital wherever they stood inside a sentence, as last written."""
        each = [block.forms for block in self._blocks.values()]
        every = set[str]().union(*(own for _, own in each))
        return {word: form for found, _ in each for word, form in found.items() if word not in every}

    @cached_property
    def words(self) -> list[str]:
        """Of the corrections' targets, as the decoder has them."""
        return list(self.occurrences.words) if self.records else []
