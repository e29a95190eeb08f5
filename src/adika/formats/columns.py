"""Finding a table's header, and the wanted columns in it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from adika.formats.reading import ROLES, Request, Row
from adika.support.errors import FileError
from adika.text.codes import in_language, language_of

# The names that data sets commonly give to columns.
_SOURCE, _TARGET = {"source", "src"}, {"target", "tgt", "trg", "translation"}
_TEXT = {"text", "sentence"}
_USUAL = _SOURCE | _TARGET | _TEXT | {"id", "word", "gloss", "links", "input", "output", "url", "sentences", "words"}
# These head a column of numbers more often than they name a language.
_NUMBERS = (["id"], ["no"])
_TITLE_ROWS = 20


class Cells(NamedTuple):
    """All cells of a row, with its first and last line."""

    cells: Sequence[str]
    line: int
    last: int


def filled(cells: Sequence[str]) -> list[int]:
    return [place for place, cell in enumerate(cells) if cell.strip()]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.lower())


def _bare(name: str) -> str:
    """`sentence_yor_Latn` and `Yoruba text` without the word that says nothing of the language."""
    return "-".join(word for word in _words(name) if word not in _USUAL)


def _named(name: str, header: Sequence[str], others: Sequence[str]) -> list[int]:
    if same := [place for place, own in enumerate(header) if _words(own) == _words(name) != []]:
        return same
    found = in_language(name, filter(None, map(_bare, header)), others)
    return [place for place, own in enumerate(header) if _bare(own) in found]


def places_by_name(request: Request, header: Sequence[str], line: int) -> list[int] | None:
    """The wanted columns, if the header names them all."""
    attempts = [[_named(name, header, request.names) for name in request.names]]
    if not request.columns:
        plain = ["" if _words(own) in _NUMBERS else own for own in header]
        first = [_named(name, plain, request.names) for name in request.names]
        usual = (_SOURCE, _TARGET) if len(request.names) == 2 else (_TEXT,)
        names = [set(_words(own)) for own in header]
        second = [[at for at, own in enumerate(names) if own & side and own <= side | _TEXT] for side in usual]
        attempts = [first, second, *attempts]
    for found in filter(all, attempts):
        places = [place for own in found for place in own]
        if len(places) != len(found) or len(set(places)) != len(found):
            raise unclear(request, [header[place] for place in places], line, "more than one column fits")
        return places
    return None


def places_by_order(request: Request, header: Sequence[str], line: int) -> list[int]:
    """The wanted columns of a header that does not name them, where nothing in it speaks against their order."""
    places = [place for place in filled(header) if _words(header[place]) not in _NUMBERS]
    if len(places) < len(request.names):
        places = filled(header)
    elif len(places) > len(request.names) > 1:
        places = [place for place in places if _language(header[place], major=True)]
    known = all(code and language_of(_words(code)[0]) for code in request.languages if _words(code) or not code)
    other = known and all(_language(header[place]) for place in places)
    if len(places) != len(request.names) or other or not ROLES.issuperset(request.columns):
        cause = f"no columns for {' and '.join(request.names)}" if all(request.names) else "it is unclear what to read"
        raise unclear(request, header, line, cause)
    turned = any(_named(name, [header[place]], ()) for name, place in zip(request.names, places[::-1], strict=True))
    return places[::-1] if turned and not request.columns else places


def _how(request: Request) -> str:
    key = "columns" if len(request.names) > 1 else "column"
    return f"by --{key}, or by `{key}` in the config"


def unclear(request: Request, header: Sequence[str], line: int, cause: str) -> FileError:
    names = ", ".join(repr(header[place].strip()[:30]) for place in filled(header)[:12])
    return FileError(request.path, line, f"{cause}; choose among {names} {_how(request)}")


def _language(name: str, major: bool = False) -> bool:
    """Nearly half of all three-letter words are codes, but few are `major` ones, of ISO 639-1."""
    first, *rest = _bare(name).split("-")
    language = language_of(first) if len(rest) <= 2 and all(len(own) in (2, 3, 4) for own in rest) else None
    return bool(language and (language.pt1 or not major)) and not re.search(r"[.!?,]|^\w{2,3} \w", name.strip())


def _looks_like_names(request: Request, cells: Sequence[str], sentences: bool) -> bool:
    """`sentences` says that the rows below are longer than names."""
    names = [cells[place].strip() for place in filled(cells)]
    if len(names) < len(request.names) or (len(set(map(_bare, names))) == 1 < len(names) and _bare(names[0])):
        return False
    usual = [bool(_words(own)) and not _bare(own) and own[-1].isalnum() for own in names]
    if sentences and len(names) > 2 and all(re.fullmatch(r"[^\W\d][\w -]{0,29}", own) for own in names):
        return any(usual) or sum(_language(own, major=True) for own in names) > 1
    # Among single words, a row such as `de,on` or `word,mot` is a pair.
    codes = sentences or (len(names) > 1 and not request.words)
    return all(
        own or (_language(name, not sentences) and (codes or (len(name) > 3 and len(names) > 1 and not any(usual))))
        for own, name in zip(usual, names, strict=True)
    )


def _sentences(rows: Sequence[Cells]) -> bool:
    longest = [max(map(len, row.cells)) for row in rows if filled(row.cells)]
    return 2 * sum(length > 20 for length in longest) > len(longest)


def _numbered(request: Request) -> list[int]:
    return [int(own) - 1 for own in request.columns] if all(map(str.isdecimal, request.columns)) else []


def find_header(request: Request, rows: Sequence[Cells]) -> tuple[int, list[int] | None] | None:
    """The header's place among the rows, and those of the wanted columns if it names them."""
    sentences, widest, seen = _sentences(rows[1:100]), 0, 0
    asked = not ROLES.issuperset(request.columns) and not _numbered(request)
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        if not (width := len(filled(row.cells))):
            continue
        # Only a title may stand above a header: narrower rows, rows that a blank one sets apart, or groups' names.
        apart = width > widest or (width > 1 and not filled(rows[at - 1].cells))
        names = [cell if len(cell) < 60 else "" for cell in row.cells]
        if (asked or apart or (seen == 1 and sentences and width > 1)) and not _numbered(request):
            places = places_by_name(request, names, row.line)
            if places and (asked or all(re.fullmatch(r"[\w ()-]+", names[place]) for place in places)):
                return at, places
        if width > widest and not asked and _looks_like_names(request, row.cells, sentences):
            return at, None
        widest, seen = max(widest, width), seen + 1
    if asked and seen:
        row = max(rows[:_TITLE_ROWS], key=lambda row: len(filled(row.cells)))
        raise unclear(request, row.cells, row.line, f"no header names {' and '.join(request.columns)}")
    return None


def _title(rows: Sequence[Cells]) -> int:
    """How many rows open a table of pairs with no header: ones of a single cell, up to a blank one."""
    start = next((at for at, row in enumerate(rows[:_TITLE_ROWS]) if len(filled(row.cells)) > 1), 0)
    titled = start and not filled(rows[start - 1].cells) and filled(rows[0].cells) == [0]
    return start if titled else 0


def _may_be_names(request: Request, rows: Sequence[Cells]) -> bool:
    names = [own.strip() for own in rows[0].cells] if rows else []
    short = bool(names) and all(re.fullmatch(r"[^\W\d]{1,20}", own) for own in names)
    telling = any(own.lower() in _USUAL or (len(own) > 3 and _language(own, major=True)) for own in names)
    return short and len(request.names) > 1 and (telling or _sentences(rows[1:100]))


def _unheaded(request: Request, row: Cells, used: Sequence[int], separator: str) -> Sequence[int]:
    """The places of the wanted cells in a row of a table with no header. `used` are the columns that hold text."""
    wanted, own = len(request.names), filled(row.cells)
    if len(row.cells) == wanted:
        return range(wanted)
    if len(row.cells) > wanted:
        # Doubled or trailing separators are unambiguous as long as just the wanted columns hold words.
        if len(own) == wanted or len(used) == wanted:
            return own if len(own) == wanted else used
        if own[-1] < wanted:
            return range(wanted)
    if request.columns:
        raise FileError(request.path, row.line, f"expected {wanted} columns, found {len(row.cells)}")
    if not separator:
        cause = f"expected {wanted} columns, found {len(own)}; choose them by name or number, {_how(request)}"
        raise FileError(request.path, row.line, cause)
    if len(row.cells) < wanted:
        between = "'|||' or tab" if separator in ("'|||'", "tab") else separator
        raise FileError(request.path, row.line, f"no {between} between source and target")
    cause = f"more than one {separator}, so it is unclear where the target starts" if wanted > 1 else "several columns"
    quote = "put a cell that holds one in quotes, or " * (separator in ("comma", "semicolon"))
    raise FileError(request.path, row.line, f"{cause}; {quote}choose columns by name or number, {_how(request)}")


def chosen_cells(request: Request, rows: Sequence[Cells], separator: str, more: Iterable[Cells] = ()) -> Iterator[Row]:
    """A Row for each line of a table. `separator` is the name of what stands between its cells, or empty in a sheet.

    `more` rows are read as the first ones show.
    """
    path, places, header = request.path, _numbered(request), list[str]()
    if found := find_header(request, rows):
        header, line, start = [cell.strip() for cell in rows[found[0]].cells], rows[found[0]].line, found[0] + 1
        places = places or found[1] or places_by_order(request, header, line)
        taken = " and ".join(repr(header[place]) for place in places if place < len(header))
        title = ", under a title" * any(filled(row.cells) for row in rows[: start - 1])
        request.say(f"{request.name}, line {line}: a header{title}; reading {taken}")
    elif start := _title(rows) * (len(request.names) > 1):
        request.say(f"{request.name}, line 1: a title, which is passed over")
    elif _may_be_names(request, rows):
        request.say(f"{request.name}, line 1: read as text. If it is a header, name its columns {_how(request)}")
    used = [] if places else sorted({place for row in rows[start:] for place in filled(row.cells)})
    for at, row in enumerate(chain(rows, more)):
        cells: Sequence[str] = [""] * len(request.names)
        if at < start:
            cells = ()
        elif header and [cell.strip() for cell in row.cells] == header:
            request.say(f"{request.name}, line {row.line}: the header again, which is passed over")
            cells = ()
        elif own := filled(row.cells):
            if places and (max(places) >= len(row.cells) or own[-1] >= (len(header) or len(row.cells))):
                cause = f"expected {max(len(header), max(places) + 1)} columns, found {len(row.cells)}"
                advice = f"; a cell that holds a {separator} or a line end needs quotes" * bool(separator)
                raise FileError(path, row.line, cause + advice)
            cells = [row.cells[place] for place in places or _unheaded(request, row, used, separator)]
        yield Row(cells, path, row.line)
        yield from (Row((), path, line) for line in range(row.line + 1, row.last + 1))
