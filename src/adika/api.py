"""The Python interface. Each class imports its work when it is first used, so that `import adika` is quick."""

import os
import reprlib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import partial
from io import BytesIO, TextIOBase
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, AnyStr

from adika.apps.details import Alignment, Translation
from adika.store.details import Correction
from adika.support.errors import AdikaError
from adika.support.files import split_words
from adika.support.threads import usable_cores
from adika.translate.details import Draft

if TYPE_CHECKING:
    from adika.align.chances import Corrected
    from adika.apps.aligner import TrainedAligner
    from adika.apps.segments import Segment
    from adika.text.arrays import Bitext
    from adika.text.tokeniser import Tokeniser
    from adika.translate.terms import Terms
    from adika.translate.translator import Passage

_Folder = str | os.PathLike[str]
_Line = str | Sequence[str]
_Pair = tuple[_Line, _Line] | Mapping[str, _Line]
_Terms = _Folder | Mapping[str, str | Sequence[str] | None] | None


class _WrongType(AdikaError, TypeError):
    """Callers may catch it as either."""


def _threads(wanted: int | None) -> int:
    return max(wanted or usable_cores(), 1)


def _exact(line: object, place: str) -> str:
    """A string as it is, or a list of tokens with blanks between."""
    if isinstance(line, list | tuple) and all(isinstance(token, str) for token in line):
        for token in (token for token in line if split_words(token) != [token] or "\n" in token):
            raise _WrongType(f"{place}: the token {token!r} is empty or holds a blank, which would shift the links")
        line = " ".join(line)
    if not isinstance(line, str):
        raise _WrongType(f"{place}: expected a string or a list of strings, found {reprlib.repr(line)}")
    return line


def _line(line: object, place: str) -> str:
    return unicodedata.normalize("NFC", _exact(line, place)).replace("\n", " ")


def _several(items: object, name: str) -> Iterator[tuple[int, object]]:
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise _WrongType(f"{name}: expected a list or another iterable of them, found {reprlib.repr(items)}")
    return enumerate(items, 1)


def _lines(lines: Iterable[_Line], name: str) -> list[str]:
    return [_line(line, f"{name}, line {number}") for number, line in _several(lines, name)]


def _sides(pairs: Iterable[_Pair]) -> list[list[str]]:
    sides: list[list[str]] = [[], []]
    for number, pair in _several(pairs, "pairs"):
        if isinstance(pair, Mapping) and pair.keys() >= {"source", "target"}:
            pair = pair["source"], pair["target"]
        if (
            isinstance(pair, str | bytes | Mapping | Set)
            or not isinstance(pair, Iterable)
            or len(own := list(pair)) != 2
        ):
            cause = 'expected (source, target), or a dict with the keys "source" and "target"'
            raise _WrongType(f"pair {number}: {cause}, found {reprlib.repr(pair)}")
        for lines, line in zip(sides, own, strict=True):
            lines.append(_exact(line, f"pair {number}"))
    return sides


def _split(sides: Sequence[Sequence[str]], tokenisers: Sequence["Tokeniser"]) -> tuple[list[list["Segment"]], "Bitext"]:
    from adika.apps.segments import bitext_of, split_sides

    found = split_sides(sides, tokenisers)
    return found, bitext_of(found, [Path("pairs")])


def _corrected(gold: object, bitext: "Bitext") -> "Corrected":
    from adika.align.chances import Corrected

    found: dict[int, list[tuple[int, int]]] = {}
    sizes = [text.lengths for text in bitext]
    for number, links in _several(gold, "gold"):
        if links is None:
            continue
        if number > len(bitext.source):
            raise AdikaError(f"gold: there is no pair {number}; the text has {len(bitext.source):,}")
        own = found.setdefault(number - 1, [])
        for _, link in _several(links, f"gold, pair {number}"):
            if not (isinstance(link, list | tuple) and len(link) == 2 and all(isinstance(at, Integral) for at in link)):
                raise _WrongType(f"gold, pair {number}: expected links such as (3, 4), found {reprlib.repr(link)}")
            if not all(0 <= at < size[number - 1] for at, size in zip(link, sizes, strict=True)):
                raise AdikaError(f"gold, pair {number}: the link {link} is outside the pair, counting from 0")
            own.append((link[0], link[1]))
    return Corrected(found)


class Aligner:
    """Links the words of sentence pairs, given as strings to split at blanks or as lists of tokens.

    Get one by `train` or `load`."""

    def __init__(self, _trained: "TrainedAligner") -> None:
        self._trained = _trained

    @classmethod
    def train(
        cls,
        pairs: Iterable[_Pair],
        *,
        system: str = "joint-plus",
        source_mono: Iterable[_Line] | None = None,
        target_mono: Iterable[_Line] | None = None,
        threads: int | None = None,
        seed: int = 1,
        raw: bool = False,
        encoder: _Folder | None = None,
        gold: Iterable[Iterable[tuple[int, int]] | None] | None = None,
    ) -> "Aligner":
        """Learn from (source, target) pairs, and from any untranslated sentences of both languages.

        With `raw`, it splits words from marks, now and later. `encoder` is a Hugging Face model's name or a folder.
        `gold` has the true links of the first pairs, with None for a pair that has not been corrected.
        """
        from adika.apps.aligner import TrainedAligner, choose_aligner
        from adika.apps.segments import learn_tokeniser, split_sides, text_of
        from adika.train.aligners.aligner import Run

        given = {
            name: own for name, own in (("source_mono", source_mono), ("target_mono", target_mono)) if own is not None
        }
        chosen = choose_aligner(system, len(given), seed, gold is not None, encoder=encoder and os.fspath(encoder))
        sides = _sides(pairs)
        tokenisers = [learn_tokeniser(lines, "", seed) for lines in sides if raw]
        texts = list(map(text_of, split_sides([_lines(lines, name) for name, lines in given.items()], tokenisers)))
        bitext = _split(sides, tokenisers)[1]
        corrected = None if gold is None else _corrected(gold, bitext)
        run, corrected = Run(_threads(threads), keep=True), corrected if corrected and corrected.links else None
        return cls(TrainedAligner.train(chosen, bitext, texts, run, corrected, tokenisers, sides))

    @classmethod
    def load(cls, folder: _Folder) -> "Aligner":
        """Open a folder that `save` or `adika align --save` wrote."""
        from adika.apps.aligner import TrainedAligner

        return cls(TrainedAligner.load(Path(folder)))

    def save(self, folder: _Folder) -> None:
        """Write a new folder, or replace an earlier aligner."""
        self._trained.save(Path(folder))

    def align(self, pairs: Iterable[_Pair], *, threads: int | None = None) -> list[list[tuple[int, int]]]:
        """For each pair, its links as (source position, target position), from 0."""
        from adika.formats.links import links_in

        lines = self._trained.lines(_split(_sides(pairs), self._trained.tokenisers)[1], _threads(threads))
        return list(map(links_in, lines))

    def details(self, pairs: Iterable[_Pair], *, threads: int | None = None) -> list[Alignment]:
        """For each pair, its tokens and their offsets, its links with their probabilities, and a score."""
        from adika.apps.shown import alignments

        sides, bitext = _split(_sides(pairs), self._trained.tokenisers)
        return list(alignments(sides, self._trained.scored(bitext, _threads(threads))))


class Lexicon:
    """The word translations of a model or a saved aligner."""

    def __init__(self, folder: _Folder) -> None:
        from adika.store.folder import Folder

        self._folder = Folder.for_words(Path(folder))

    def lookup(self, word: str, *, examples: int = 2, reverse: bool = False) -> list[Translation]:
        """A source word's or phrase's translations, each with up to this many examples.

        The first is the one that `translate` gives. An unknown word has none. With `reverse`, it is of the target
        language.
        """
        from adika.apps.lookup import look_up

        return look_up(self._folder, _line(word, "word"), examples, reverse)


def _plain_lines(file: TextIOBase, languages: Sequence[str]) -> list[str]:
    from adika.formats.reading import FIRST_BYTES, Request
    from adika.formats.recognition import refusal, shown_format

    lines, request = list(file), Request(Path(str(getattr(file, "name", "lines"))), languages)
    if (kind := shown_format(request, "".join(lines)[:FIRST_BYTES].encode(errors="replace"))) != "text":
        raise refusal(request.name, kind, "give a list of its lines")
    return lines


def _passages(lines: Iterable[_Line], languages: Sequence[str] | None) -> list["Passage"]:
    from adika.translate.translator import Passage

    lines = _plain_lines(lines, languages or ()) if isinstance(lines, TextIOBase) else lines
    found = ((number, _exact(line, f"lines, line {number}")) for number, line in _several(lines, "lines"))
    return [Passage(line.replace("\n", " "), Path("lines"), number) for number, line in found]


class Translator:
    """Translates raw text with a model: its folder, or its pack.

    `terms` are translations to obey: a file as for `adika translate --terms`, or a dict from a source word or phrase
    to its translation, to a list of forms to choose from, or to None to leave it as it is. Terms that were added at the
    desk hold too, where these do not have them.
    """

    def __init__(self, folder: _Folder, *, threads: int | None = None, terms: _Terms = None) -> None:
        from adika.translate.adaptation import Learner
        from adika.translate.term_lists import DeskTerms
        from adika.translate.translator import Translator as Inner

        self._inner = Inner(Path(folder), _threads(threads))
        self._learner, self._desk_terms = Learner(self._inner), DeskTerms(self._inner)
        self._own_terms = None if terms is None else self._read(terms)

    def _terms(self, terms: _Terms) -> "Terms | None":
        return self._desk_terms.beside(self._own_terms if terms is None else self._read(terms))

    def _read(self, terms: _Terms) -> "Terms":
        from adika.translate.term_lists import read_terms

        if isinstance(terms, str | os.PathLike):
            return read_terms(self._inner, [Path(terms)])
        if not isinstance(terms, Mapping):
            raise _WrongType(f"terms: expected a path or a dict, found {reprlib.repr(terms)}")
        given = ((source, [forms] if isinstance(forms, str) else forms or []) for source, forms in terms.items())
        entries = ((_line(source, "terms"), _lines(forms, f"terms, {source}")) for source, forms in given)
        return self._inner.terms(entries)

    def translate(self, lines: Iterable[_Line], *, terms: _Terms = None) -> list[str]:
        """One translation for each line. Any `terms` take the place of the translator's own.

        An open file that shows another format than plain text is refused."""
        from adika.translate.translator import Job

        passages = _passages(lines, self._inner.languages)
        return [own.best.text for own in self._inner.translate(passages, Job(self._terms(terms)))]

    def drafts(self, lines: Iterable[_Line], *, terms: _Terms = None, alternatives: int = 3) -> list[Draft]:
        """The same, each with alternatives, and with its words' links, origins and confidences."""
        passages = _passages(lines, self._inner.languages)
        return list(self._inner.drafts(passages, self._terms(terms), min(max(alternatives, 0), 100)))

    def complete(self, line: _Line, prefix: str, *, terms: _Terms = None) -> str:
        """A translation of the line that starts with `prefix`, which may end inside a word."""
        [passage] = _passages([line], self._inner.languages)
        return self._inner.complete(passage, _exact(prefix, "prefix"), self._terms(terms))

    def translate_document(self, text: AnyStr, format: str, *, terms: _Terms = None) -> AnyStr:
        """A document with its markup kept, in a format that `adika translate --format` names. Word's must be bytes."""
        from adika.formats.reading import Request
        from adika.formats.registry import DOCUMENTS
        from adika.translate.markup import translate_document, translate_markup

        if format not in DOCUMENTS:
            raise AdikaError(f"format: expected one of {', '.join(DOCUMENTS)}, found {reprlib.repr(format)}")
        if isinstance(text, bytes):
            request = Request(Path("text"), self._inner.languages or ("", ""), opener=partial(BytesIO, text))
            return translate_document(self._inner, request, format, self._terms(terms))
        return translate_markup(self._inner, _exact(text, "text"), format, self._terms(terms))

    def learn(self, pairs: Iterable[_Pair], *, as_is: bool = False) -> None:
        """Add corrected (source, target) sentences to the model's folder. They count at once.

        If one seems exchanged, or lacks a placeholder, all are refused, unless they are to be taken `as_is`.
        """
        from adika.formats.reading import Pair

        given = enumerate(zip(*_sides(pairs), strict=True), 1)
        self._learner.learn(
            [Pair(_line(f, "pairs"), _line(e, "pairs"), Path("pairs"), at) for at, (f, e) in given], as_is
        )

    def corrections(self) -> list[Correction]:
        """All that were ever made, from the earliest."""
        from adika.store.corrections import history

        return history(self._inner.folder)

    def undo(self, number: int | None = None) -> None:
        """Take back a correction, by default the latest. Its sentence's one before then counts again."""
        from adika.store.corrections import undo

        undo(self._inner.folder, number)
