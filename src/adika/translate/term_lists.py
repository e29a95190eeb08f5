"""A user's terms: those in word lists of any format, and those added at the desk."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from adika.formats.reading import Pair, Request, pair_of
from adika.formats.registry import read_rows
from adika.store.desk import opened
from adika.support.errors import FileError
from adika.support.progress import note
from adika.translate.doubts import Languages
from adika.translate.terms import Entry, Terms
from adika.translate.translator import Translator


def _pairs(request: Request) -> Iterator[Pair]:
    for pair in (pair_of(row, request.columns) for row in read_rows(request)):
        if pair.source.strip():
            yield pair
        elif target := pair.target.strip():
            raise FileError(pair.path, pair.line, f"{target[:30]!r} is the translation of nothing; give its source")


def forms_in(translation: str) -> list[str]:
    return [form for form in translation.split("|") if form.strip()]


def read_terms(
    translator: Translator, paths: Sequence[Path], columns: Sequence[str] = (), as_is: bool = False
) -> Terms:
    """A list whose sides seem exchanged is refused, unless it is to be taken `as_is`."""
    entries: list[Entry] = []
    languages = Languages(translator.folder, translator.tokenisers)
    for path in paths:
        pairs = list(_pairs(Request(path, translator.languages or ("", ""), columns, words=True, say=note)))
        if not as_is:
            languages.require_order([own for own in pairs if own.target.strip()], sentences=False)
        entries += [(own.source, forms_in(own.target)) for own in pairs]
    return translator.terms(entries)


class DeskTerms:
    """A model's, as they are now. One takes the place of a given term with its source only if it `prevails`."""

    def __init__(self, translator: Translator, prevails: bool = False) -> None:
        self._translator, self._prevails, self._joined = translator, prevails, lru_cache(1)(self._join)

    def _join(self, added: Sequence[tuple[str, str]], given: Terms | None) -> Terms:
        lists: list[list[Entry]] = [[(a, forms_in(b)) for a, b in added], given.entries if given else []]
        first, second = lists if self._prevails else lists[::-1]
        sources = {source.strip().casefold() for source, _ in first}
        return self._translator.terms([*(own for own in second if own[0].strip().casefold() not in sources), *first])

    def beside(self, given: Terms | None) -> Terms | None:
        with opened(self._translator.folder) as drawer:
            added = tuple(drawer.terms())
        return self._joined(added, given) if added else given
