"""Reading a user's terms from word lists in any format."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from adika.formats.reading import Pair, Request, pair_of
from adika.formats.registry import read_rows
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
