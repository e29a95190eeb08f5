"""A model's corrections in use: a translation memory of whole sentences, and a cache of their phrases."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

import portalocker
import regex

from adika.corpus.bitext import MAX_TOKENS
from adika.corpus.corrections import Correction, Link, read_corrections, write_corrections
from adika.corpus.formats import Pair
from adika.corpus.layout import CORRECTIONS, LEXICON
from adika.corpus.text import encode
from adika.drafting.lexicon_links import Linker
from adika.drafting.placeholders import OBJECT
from adika.drafting.postedit import Drafted, inherited_links
from adika.features.cache import Occurrences
from adika.support.errors import FileError
from adika.support.progress import note, progress
from adika.support.threads import spans
from adika.writing.marks import normalise
from adika.writing.sentences import sentence_starts
from adika.writing.tokeniser import Tokeniser, is_heading

_IDLE_BLANK = regex.compile(r"(?<!\w) | (?!\w)")
_AT_ONCE = 500  # pairs
# The sides seem exchanged if the share of known source words is this much larger among the translations.
_EXCHANGED = 0.25


def key_of(sentence: str) -> str:
    """The same for sentences that differ only in the shapes of marks, in the blanks beside them, or in markup."""
    return _IDLE_BLANK.sub("", " ".join(normalise(sentence).replace(OBJECT, " ").split()))


class Memory:
    """It follows the model's file, which another process may change. A sentence's latest correction counts."""

    def __init__(self, model: Path, tokenisers: Sequence[Tokeniser]) -> None:
        self._path, self._tokenisers = model.resolve() / CORRECTIONS, tokenisers
        self._stamp: tuple[int, ...] = ()
        self.sentences: dict[str, Correction] = {}
        self.refresh()

    def _stamped(self) -> tuple[int, ...]:
        found = self._path.stat() if self._path.exists() else None
        return (found.st_ino, found.st_size, found.st_mtime_ns) if found else ()

    def _hold(self, sentences: dict[str, Correction], stamp: tuple[int, ...]) -> None:
        self.sentences, self._stamp = sentences, stamp
        for name in ("occurrences", "casing"):
            vars(self).pop(name, None)

    def refresh(self) -> None:
        """A folder that has been moved away leaves what was read from it."""
        if (stamp := self._stamped()) != self._stamp and self._path.parent.exists():
            self._hold({key_of(own.source): own for own in read_corrections(self._path)}, stamp)

    def _lowered(self, tokens: Sequence[Sequence[str]]) -> list[list[str]]:
        return [list(map(own.lower, side)) for own, side in zip(self._tokenisers, tokens, strict=True)]

    @cached_property
    def occurrences(self) -> Occurrences:
        pairs = [self._lowered(own.tokens) for own in self.sentences.values()]
        links = [own.links for own in self.sentences.values()]
        return Occurrences.of(encode(pair[0] for pair in pairs), [pair[1] for pair in pairs], links)

    @cached_property
    def casing(self) -> dict[str, str]:
        """The target words that have had a capital wherever they stood inside a sentence, as last written."""
        found, small = dict[str, str](), set[str]()
        for forms in (own.tokens[1] for own in self.sentences.values() if not is_heading(own.tokens[1])):
            starts = set(sentence_starts(forms))
            found |= {self._tokenisers[1].lower(form): form for at, form in enumerate(forms) if at not in starts}
            small.update(forms)
        return {word: form for word, form in found.items() if word not in small}

    @cached_property
    def _linker(self) -> Linker:
        return Linker(self._path.with_name(LEXICON))

    def _unlinked(self, pair: Pair) -> Correction | None:
        source, target = (unicodedata.normalize("NFC", side).strip() for side in pair[:2])
        tokens = self._tokenisers[0](source), self._tokenisers[1](target)
        if max(map(len, tokens)) > MAX_TOKENS:
            raise FileError(pair.path, pair.line, f"over the limit of {MAX_TOKENS} tokens; split it into sentences")
        if any(tokens) and not all(tokens):
            side = "translation" if tokens[0] else "source"
            raise FileError(pair.path, pair.line, f"this pair has no {side}; fill it in or remove it")
        return Correction(source, target, tokens, []) if all(tokens) else None

    def _by_lexicon(self, pairs: Sequence[Sequence[Sequence[str]]]) -> list[list[Link]]:
        sources, translations = map(self._linker.known, zip(*pairs, strict=True))
        if translations > sources + _EXCHANGED:
            note(f"warning: the translations look like source text; if they are, delete their lines in {self._path}")
        return self._linker.links(pairs)

    def _linked(self, batch: Sequence[Correction], drafts: Iterable[Drafted]) -> list[Correction]:
        """The lexicon is read only for pairs that are no post-edits."""
        inherited = [inherited_links(own.tokens, draft) for own, draft in zip(batch, drafts, strict=True)]
        rest = [self._lowered(own.tokens) for own, links in zip(batch, inherited, strict=True) if not links]
        others = iter(self._by_lexicon(rest) if rest else ())
        return [own._replace(links=links or next(others)) for own, links in zip(batch, inherited, strict=True)]

    def learn(self, pairs: Iterable[Pair], drafted: Callable[[Sequence[str]], Iterable[Drafted]]) -> int:
        """All of them or none. Returns how many there were. `drafted` gives the model's drafts of some sources."""
        new = list(filter(None, map(self._unlinked, pairs)))
        for start, stop in progress(spans(len(new), _AT_ONCE), "linking"):
            new[start:stop] = self._linked(new[start:stop], drafted([own.source for own in new[start:stop]]))
        # The file is replaced and never written to, so a copy of the folder that shares it by a hard link is safe.
        with self._path.with_name(".learning").open("a") as lock:
            portalocker.lock(lock, portalocker.LOCK_EX)
            self.refresh()
            sentences = dict(self.sentences)
            for own in new:
                sentences.pop(key := key_of(own.source), None)
                sentences[key] = own
            write_corrections(self._path, sentences.values())
            self._hold(sentences, self._stamped())
        return len(new)
