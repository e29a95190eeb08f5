"""The files that `adika project` reads and writes: CoNLL columns, JSON lines with spans, and CoNLL-U."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from adika.align.spans import Links, Span, project_labels, project_span, project_spans, spans_of
from adika.apps.segments import Segment
from adika.apps.shown import json_line
from adika.formats.delimited import require_line_feeds
from adika.formats.reading import Request
from adika.support.errors import FileError
from adika.support.files import read_lines, split_words
from adika.syntax.conllu import read_trees, tree_text
from adika.syntax.projection import doubt_crossings, project

_BIO = re.compile(r"O|[BIESLU]-.+")
_SPAN_KEYS = "spans", "entities", "ents", "label", "labels"


class Labelled(ABC):
    """A file's sentences. Each is a list of tokens, or raw text."""

    sentences: list[Any]
    raw = False
    spans = lost = 0  # so far

    @abstractmethod
    def projected(self, number: int, source: Segment, target: Segment, links: Links) -> Iterator[str]:
        """The lines for the translation of one sentence."""


class Columns(Labelled):
    """A token first on each line and its label last, with a blank line after each sentence."""

    def __init__(self, path: Path) -> None:
        self.sentences, self._labels = [], []
        require_line_feeds(Request(path, ()), whole := list(read_lines(path)))
        for filled, lines in groupby(enumerate(whole, 1), key=lambda line: bool(line[1].strip())):
            rows = [self._row(path, *line) for line in lines if filled and not re.match(r"-DOCSTART-|#.* = ", line[1])]
            if rows:
                self.sentences.append([token for token, _, _ in rows])
                self._labels.append([(label, number) for _, label, number in rows])
        labels = [own for sentence in self._labels for own in sentence]
        others = [own for own in labels if not _BIO.fullmatch(own[0])]
        self._spanning = 2 * len(others) < len(labels)
        for label, number in others[:1] if self._spanning else ():
            raise FileError(path, number, f"expected O or a tag such as B-PER, like the others, found {label!r}")

    @staticmethod
    def _row(path: Path, number: int, line: str) -> tuple[str, str, int]:
        cells = [cell.strip() for cell in line.strip().split("\t")] if "\t" in line.strip() else split_words(line)
        if len(cells) < 2:
            raise FileError(path, number, "expected a token, then a tab or a blank, and its label last")
        return cells[0], cells[-1], number

    def projected(self, number: int, source: Segment, target: Segment, links: Links) -> Iterator[str]:
        labels = [label for label, _ in self._labels[number]]
        if self._spanning:
            found, lost = project_spans(labels, links, len(target.forms))
            self.spans, self.lost = self.spans + len(spans_of(labels)), self.lost + lost
        else:
            found = project_labels(labels, links, len(target.forms))
        yield from map("\t".join, zip(target.written, found, strict=True))
        yield ""


class Records(Labelled):
    """{"text": ..., "spans": [...]}. A span is {"start", "end", "label"}, or a list of those three."""

    raw = True

    def __init__(self, path: Path) -> None:
        lines = enumerate(read_lines(path, composed=False), 1)
        self._records = [self._record(path, number, line) for number, line in lines if line.strip()]
        self.sentences = [record["text"] for record, _ in self._records]

    @staticmethod
    def _record(path: Path, number: int, line: str) -> tuple[dict[str, Any], str]:
        """Also the key of its spans."""
        try:
            record = json.loads(line)
            json.dumps(record, ensure_ascii=False).encode()  # Half of a surrogate pair could not be written.
        except (ValueError, RecursionError) as error:
            raise FileError(path, number, f"not JSON text ({getattr(error, 'msg', error)})") from None
        if not (isinstance(record, dict) and isinstance(record.get("text"), str)):
            raise FileError(path, number, 'expected an object with "text" and "spans"')
        if not (key := next((key for key in _SPAN_KEYS if isinstance(record.get(key), list)), "")):
            raise FileError(path, number, f"expected a list of spans under one of the keys {', '.join(_SPAN_KEYS)}")
        for span in record[key]:
            ends = _ends(span)
            if [type(own) for own in ends] != [int, int] or not 0 <= ends[0] < ends[1] <= len(record["text"]):
                cause = f"expected a span with start and end inside {len(record['text'])} characters, found {span!r}"
                raise FileError(path, number, cause)
        return record, key

    def projected(self, number: int, source: Segment, target: Segment, links: Links) -> Iterator[str]:
        (record, key), lost = self._records[number], []
        found: list[Any] = []
        for span in record[key]:
            start, end = _ends(span)
            inside = [place for place, own in enumerate(source.offsets) if own[0] < end and start < own[1]]
            if not (inside and (own := project_span(Span(inside[0], inside[-1] + 1, ""), links, len(target.forms))[1])):
                lost.append(span)
                continue
            start, end = target.offsets[own.start][0], target.offsets[own.end - 1][1]
            if isinstance(span, list):
                found.append([start, end, *span[2:]])
                continue
            kept = {name: value for name, value in span.items() if name not in ("token_start", "token_end")}
            found.append(
                kept | {"start": start, "end": end} | ({"text": target.text[start:end]} if "text" in span else {})
            )
        self.spans, self.lost = self.spans + len(record[key]), self.lost + len(lost)
        # Tokens would be the source's.
        others = {name: value for name, value in record.items() if name != "tokens"}
        yield json_line(others | {"text": target.text, key: found, "source": source.text, "lost": lost})


def _ends(span: Any) -> list[Any]:
    return (
        [span.get("start"), span.get("end")] if isinstance(span, dict) else span[:2] if isinstance(span, list) else []
    )


class Trees(Labelled):
    def __init__(self, path: Path) -> None:
        self._trees = read_trees(path)
        self.sentences = [[word.form for word in tree] for tree in self._trees]

    def projected(self, number: int, source: Segment, target: Segment, links: Links) -> Iterator[str]:
        ranked = [(j, i) for i, j, _ in sorted(links, key=lambda link: -link[2])]
        tree = doubt_crossings(project(self._trees[number], target.written, ranked))
        yield tree_text(tree, sent_id=str(number + 1), text=" ".join(target.written), translation=source.text)


KINDS: dict[str, type[Columns | Records | Trees]] = {"conll": Columns, "jsonl": Records, "conllu": Trees}


def kind_of(path: Path) -> str:
    """By its first line of data."""
    first = next((line for line in read_lines(path) if line.strip() and not line.startswith("#")), "")
    return (
        "jsonl"
        if re.match(r'\s*\{\s*"[^"]*"\s*:', first)
        else "conllu"
        if re.match(r"1[\d-]*(\t[^\t]+){9}\s*$", first)
        else "conll"
    )
