"""Tables in plain text: `source ||| target` lines, TSV and CSV."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from adika.formats.columns import Cells, chosen_cells, filled, find_header
from adika.formats.reading import Format, Request, Row
from adika.support.errors import FileError
from adika.support.files import split_words
from adika.text.marks import ends_sentence

# A spreadsheet takes a cell's quotes off before it looks for a formula.
_FORMULA = re.compile(r"""(?<![^\t])(?='*[-=+@"＝＋－＠])""")

_HEADER_WITH_TEXT = re.compile(rb'(?i)(?=[^\n]*[\t,;])([\w"-]*[\t,;])*"?text"?([\t,;][\w"-]*)*\r?\n')

_BARS = "|||"
_NAMES = {_BARS: "'|||'", "\t": "tab", ";": "semicolon", ",": "comma"}
_QUOTED = re.compile(r' *"((?:[^"]|"")*+)" *')
_SAMPLE = 2000
# Where one column is wanted, at most this many characters are held.
_HEAD = 1 << 25
_BAD_QUOTE = 'a quoted cell does not end at a separator; close it, and write each quote inside it twice, as ""'


def _quoted(lines: Iterable[str], separator: str) -> Iterator[Cells]:
    """Rows as a spreadsheet writes them (RFC 4180). The first that is not has no cells, and the last line 0."""
    csv.field_size_limit(2**31 - 1)
    ended = (line.replace("\r", " ") + "\n" for line in lines)
    reader, last = csv.reader(ended, delimiter=separator, strict=True, skipinitialspace=True), 0
    try:
        for cells in reader:
            yield Cells(cells, last + 1, last := reader.line_num)
    except csv.Error:
        yield Cells([], last + 1, 0)


def _quoted_rows(lines: Sequence[str], separator: str) -> tuple[list[Cells], int | None]:
    """Up to the line of any fault."""
    rows = list(_quoted(lines, separator))
    return (rows[:-1], rows[-1].line) if rows and not rows[-1].last else (rows, None)


def _widths(rows: Sequence[Cells]) -> Counter[int]:
    return Counter(len(row.cells) for row in rows if filled(row.cells))


def _uneven(rows: Sequence[Cells]) -> int:
    widths = _widths(rows)
    return widths.total() - max((count for width, count in widths.items() if width > 1), default=0)


def _share(lines: Sequence[str], separator: str) -> float:
    """How much of the text is in rows that this separator splits. Prose has commas too, but not as many in each row."""
    total = max(sum(bool(line.strip()) for line in lines), 1)
    held = sum(separator in line for line in lines if line.strip()) / total
    if separator == _BARS or not held:
        return held
    rows = [row for row in _quoted_rows(lines, separator)[0] if filled(row.cells)]
    even = (len(rows) - _uneven(rows)) / max(len(rows), 1)
    return max(held, even * (len(rows) > 1)) if separator == "\t" else even if rows else held / 2 + 0.01


def _separator(request: Request, lines: Sequence[str]) -> str | None:
    """One for the whole file, so that another inside a cell is text. None if most rows have none."""
    shares = {separator: _share(lines[:_SAMPLE], separator) for separator in _NAMES}
    marks = ("\t", _BARS) if ".tsv" in request.path.name.lower() else (_BARS, "\t")
    best, other = max(marks, key=shares.__getitem__), max(";,", key=shares.__getitem__)
    if shares[best] > 0.5 and not (".csv" in request.path.name.lower() and shares[other] > shares[best]):
        return best
    if shares[";"] == shares[","] > 0.5:
        raise FileError(request.path, 1, "both commas and semicolons could separate the cells; add a header row")
    # A header tells a table with many faulty rows from prose.
    headed = bool(lines) and re.fullmatch(rf'[\w"-]*({other} ?[\w"-]+)+', lines[0].strip())
    enough = shares[other] > (0.5 if len(request.names) > 1 else 0.9) or (headed and not shares[best])
    named = ".csv" in request.path.name.lower() and len(request.names) > 1 and shares[other] > shares[best]
    return other if enough or named else None


def _unquoter(rows: Sequence[Cells]) -> Callable[[str], str]:
    """Undoes a spreadsheet's quotes in tab-separated cells, where a quoted cell may just be a quotation.

    Programs quote each cell that holds a quote, and some all cells, or all that hold a comma.
    """
    cells = [cell for row in rows if len(row.cells) > 1 for cell in row.cells if cell.strip() and not cell.isdecimal()]
    plain = [cell for cell in cells if not _QUOTED.fullmatch(cell)]
    inside = [match[1] for match in map(_QUOTED.fullmatch, cells) if match]
    commas = not any("," in cell for cell in plain) and all("," in own or not own for own in inside)
    always = not any('"' in cell for cell in plain) and (not plain or commas or any('""' in own for own in inside))

    def unquoted(cell: str) -> str:
        match = _QUOTED.fullmatch(cell)
        return match[1].replace('""', '"') if match and (always or '""' in match[1]) else cell

    return unquoted


def _plain_rows(request: Request, lines: Sequence[str], separator: str | None) -> list[Cells]:
    """A row for each line. One that lacks the file's separator may have the other, or in a word list a blank."""
    marks = ["\t"] if len(request.names) == 1 else ["\t", _BARS] if separator == "\t" else [_BARS, "\t"]
    rows, tabbed = [], []
    for number, line in enumerate(lines, 1):
        mark = next((mark for mark in marks if mark in line), None)
        cells = line.split(mark) if mark else [line]
        if request.words and not (mark or separator) and len(words := split_words(line)) == 2:
            cells = cells if re.search(r"[^\d][,;]", line) else words
        rows.append(Cells(cells, number, number))
        tabbed += [number - 1] * (mark == "\t" and '"' in line)
    unquoted = _unquoter(rows) if tabbed else str
    for at in tabbed:
        rows[at] = rows[at]._replace(cells=list(map(unquoted, rows[at].cells)))
    return rows


def _rows(request: Request, lines: Sequence[str], separator: str | None) -> tuple[list[Cells], int | None]:
    if separator in (",", ";"):
        return _quoted_rows(lines, separator)
    plain = _plain_rows(request, lines, separator)
    uneven, doubled = _uneven(plain), any('""' in line for line in lines)
    if separator == _BARS or not (uneven or doubled):
        return plain, None
    # A quote that opens a cell of plain TSV must not swallow lines. So cells span lines only if that evens the rows,
    # or if doubled quotes show that a spreadsheet wrote them.
    rows, fault = _quoted_rows(lines, "\t")
    if fault:
        return (rows, fault) if _uneven(rows) < _uneven(plain[: fault - 1]) else (plain, None)
    one_column = len(request.names) == 1 and not separator
    spanning = doubled and len(rows) < len(plain) and _uneven(rows) == uneven
    return (rows if one_column or spanning or _uneven(rows) < uneven else plain), None


def require_line_feeds(request: Request, lines: Sequence[str]) -> None:
    if len(lines) == 1 and "\r" in lines[0].strip():
        raise FileError(request.path, 1, "a carriage return does not end a line, so save the file with line feeds")


def _is_cut(line: str, separator: str, named: bool) -> bool:
    """Whether a line reads as one sentence with a comma in it. `named` says that its file claims to be a table."""
    first, _, second = line.strip().partition(f"{separator} ")
    if not (first and second) or (_QUOTED.fullmatch(first) and _QUOTED.fullmatch(second)):
        return False
    ended = [bool(ends_sentence(own.rstrip("\"'”’») ")[-1:])) for own in (first, second)]
    return not ended[0] and (ended[1] or (first[0].isupper() and second[0].islower()) or (not named and " " in first))


def _refuse_prose(request: Request, lines: Sequence[str], separator: str, rows: Sequence[Cells]) -> None:
    named, sample = ".csv" in request.path.name.lower(), [row for row in rows[:_SAMPLE] if filled(row.cells)]
    cut = [row.line for row in sample if _is_cut(lines[row.line - 1], separator, named)]
    if 2 * len(cut) > len(sample) and not find_header(request, rows):
        cause = f"this reads as running text with a {_NAMES[separator]} in it, and not as a source and its translation"
        raise FileError(request.path, cut[0], f"{cause}; put a tab between the two, or add a header row")


def _head(lines: Iterator[str]) -> list[str]:
    found, left = [], _HEAD
    while left > 0 and (line := next(lines, None)) is not None:
        found.append(line)
        left -= len(line) + 1
    return found


def _streamed(request: Request, head: list[str], rest: Iterator[str], separator: str | None) -> Iterator[Cells]:
    """The rows of a table that is too large to hold. Its `head`, less any row that is cut short, shows its quoting."""
    rows, fault = _quoted_rows(head, mark := separator if separator in (",", ";") else "\t")
    whole = head[: fault - 1] if fault and 2 * fault > len(head) else head
    if mark != "\t" or _rows(request, whole, separator)[0] == rows != _plain_rows(request, whole, separator):
        for row in _quoted(chain(head, rest), mark):
            if not row.last:
                raise FileError(request.path, row.line, _BAD_QUOTE)
            yield row
        return
    done = 0
    while head:
        yield from (Cells(cells, done + line, done + line) for cells, line, _ in _plain_rows(request, head, separator))
        done, head = done + len(head), _head(rest)


def delimited_rows(request: Request) -> Iterator[Row]:
    rest = request.lines()
    lines = _head(rest) if len(request.names) == 1 else list(rest)
    require_line_feeds(request, lines + (following := list(islice(rest, 1))))
    separator = _separator(request, lines)
    name = _NAMES[separator or (_BARS if any(_BARS in own for own in lines) else "\t")]
    if following:
        more = _streamed(request, lines, chain(following, rest), separator)
        return chosen_cells(request, list(islice(more, _SAMPLE)), name, more)
    rows, fault = _rows(request, lines, separator)
    if fault:
        raise FileError(request.path, fault, _BAD_QUOTE)
    if separator in (",", ";") and len(request.names) > 1 and not request.words:
        _refuse_prose(request, lines, separator, rows)
    return chosen_cells(request, rows, name)


def inert_lines(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """TSV for a spreadsheet, with an apostrophe before each cell that starts as a formula does."""
    return (_FORMULA.sub("'", "\t".join(row)) for row in rows)


DELIMITED = Format("a table", delimited_rows, ["tsv", "csv"], _HEADER_WITH_TEXT.match)
