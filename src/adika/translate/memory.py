"""A model's corrections in use: a translation memory of whole sentences, and a cache of their phrases."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from adika.data.bitext import MAX_TOKENS
from adika.decode.features.cache import Occurrences
from adika.formats.corrections import Record, current, key_of, read_corrections
from adika.formats.document import outline
from adika.formats.registry import Pair
from adika.store.corrections import add
from adika.store.layout import CORRECTIONS, LEXICON
from adika.support.errors import FileError
from adika.support.progress import progress
from adika.support.threads import spans
from adika.text.encoded import encode
from adika.text.sentences import sentence_starts
from adika.text.tokeniser import Tokeniser, is_heading
from adika.translate.lexicon_links import Linker
from adika.translate.postedit import Drafted, inherited_links

_AT_ONCE = 500  # pairs


class Memory:
    """It follows the model's file, which another process may change."""

    def __init__(self, model: Path, tokenisers: Sequence[Tokeniser]) -> None:
        self._path, self._tokenisers = model.resolve() / CORRECTIONS, tokenisers
        self._stamp: tuple[int, ...] = ()
        self.records: list[Record] = []  # those that count
        self.refresh()

    def refresh(self) -> None:
        """A folder that has been moved away leaves what was read from it."""
        found = self._path.stat() if self._path.exists() else None
        stamp = (found.st_ino, found.st_size, found.st_mtime_ns) if found else ()
        if stamp != self._stamp and self._path.parent.exists():
            records = read_corrections(self._path)
            self.records, self._stamp = [records[place] for place in current(records)], stamp
            for name in ("_sentences", "occurrences", "casing"):
                vars(self).pop(name, None)

    @cached_property
    def _sentences(self) -> dict[str, dict[str, Record]]:
        found: dict[str, dict[str, Record]] = {}
        for own in self.records:
            found.setdefault(key_of(own.source), {})[own.things] = own
        return found

    def find(self, text: str) -> Record | None:
        """Its latest correction, unless an earlier one has its things in the same places."""
        found = self._sentences.get(key_of(text))
        return (found.get(outline([text])) or next(reversed(found.values()))) if found else None

    def _lowered(self, tokens: Sequence[Sequence[str]]) -> list[list[str]]:
        return [list(map(own.lower, side)) for own, side in zip(self._tokenisers, tokens, strict=True)]

    @cached_property
    def occurrences(self) -> Occurrences:
        pairs = [self._lowered(own.tokens) for own in self.records]
        links = [own.links for own in self.records]
        return Occurrences.of(encode(pair[0] for pair in pairs), [pair[1] for pair in pairs], links)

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
    def _linker(self) -> Linker:
        return Linker(self._path.with_name(LEXICON))

    def _unlinked(self, pair: Pair) -> Record | None:
        source, target = (unicodedata.normalize("NFC", side).strip() for side in pair[:2])
        tokens = self._tokenisers[0](source), self._tokenisers[1](target)
        if max(map(len, tokens)) > MAX_TOKENS:
            raise FileError(pair.path, pair.line, f"over the limit of {MAX_TOKENS} tokens; split it into sentences")
        if any(tokens) and not all(tokens):
            side = "translation" if tokens[0] else "source"
            raise FileError(pair.path, pair.line, f"this pair has no {side}; fill it in or remove it")
        return Record(source, target, tokens, [], pair.codes) if all(tokens) else None

    def _linked(self, batch: Sequence[Record], drafts: Iterable[Drafted]) -> Iterator[Record]:
        inherited = [inherited_links(own.tokens, draft) for own, draft in zip(batch, drafts, strict=True)]
        pairs = [self._lowered(own.tokens) for own in batch]
        rest = [pair for pair, links in zip(pairs, inherited, strict=True) if not links]
        others = iter(self._linker.links(rest) if rest else ())
        for own, pair, links in zip(batch, pairs, inherited, strict=True):
            yield own._replace(links=self._linker.mended(pair[0], pair[1], links or next(others)))

    def learn(self, pairs: Iterable[Pair], drafted: Callable[[Sequence[str]], Iterable[Drafted]]) -> int:
        """All of them or none. Returns how many there were. `drafted` gives the model's drafts of some sources."""
        new = list(filter(None, map(self._unlinked, pairs)))
        for start, stop in progress(spans(len(new), _AT_ONCE), "linking"):
            new[start:stop] = self._linked(new[start:stop], drafted([own.source for own in new[start:stop]]))
        add(self._path.parent, new)
        self.refresh()
        return len(new)
