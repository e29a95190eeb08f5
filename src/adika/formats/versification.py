"""The standard versifications, and the one that a folder of books declares."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from adika.formats.delimited import require_line_feeds
from adika.formats.reading import Request
from adika.formats.vrs import Number, Numbering, Versification, read_vrs
from adika.formats.xml import read_xml
from adika.support.errors import AdikaError, FileError
from adika.support.resources import read_resource, resource_path

ORIGINAL, ENGLISH = 1, 4
_RESOURCE = "resources/versification.yaml"
_COMMON_BOOKS = 66


class Declared(NamedTuple):
    books: Versification  # those whose numbering is known
    name: str = ""
    foreign: int = 0  # the number of a versification that has no table here


@cache
def _facts() -> Any:
    return read_resource(_RESOURCE)


@cache
def open_ends() -> dict[tuple[str, int], int]:
    return {(book, chapter): verse for book, chapter, verse in _facts()["open_ends"]}


def absorbed(book: str) -> Number | None:
    return (own[0], own[1]) if (own := _facts()["absorbed"].get(book)) else None


def reordered(number: int, book: str) -> set[int]:
    return set(_facts()["reordered"].get(number, {}).get(book, ()))


@cache
def standards() -> dict[int, Versification]:
    found: dict[int, Versification] = {}
    for number, own in _facts()["schemes"].items():
        if name := own.get("file"):
            books = read_vrs((files("usfmtc") / name).read_text(encoding="utf-8-sig").splitlines(), Path(name), {})
        else:
            books = dict(list(found[own["like"]].items())[:_COMMON_BOOKS])
        books |= {book: found[ORIGINAL][book] for book in own.get("original", ())}
        for book, first, last in own.get("ahead", ()):
            ends = {chapter: found[ORIGINAL][book].ends[chapter + 1] for chapter in range(first, last + 1)}
            moved = {(c, v): frozenset([(book, c + 1, v)]) for c, end in ends.items() for v in range(1, end + 1)}
            books[book] = Numbering(books[book].ends | ends, books[book].moved | moved)
        found[number] = read_vrs(own.get("lines", "").splitlines(), resource_path(_RESOURCE), books)
    return found


def is_setting(path: Path) -> bool:
    return not path.name.startswith(".") and (path.name.lower() == "settings.xml" or path.suffix.lower() == ".vrs")


def _number_in(path: Path) -> int:
    element = read_xml(Request(path, ()), "ScriptureText").find("Versification")
    if not (text := "" if element is None else element.xpath("string()").strip()):
        return 0
    if not text.isdecimal():
        raise FileError(
            path, element.sourceline, f"<Versification> needs a number, such as 4 for English, not {text!r}"
        )
    return int(text)


def _laid_over(base: Versification, path: Path) -> Versification:
    require_line_feeds(request := Request(path, ()), lines := list(request.lines()))
    return read_vrs(lines, path, base)


def declared_in(folder: Path) -> Declared:
    """That of Settings.xml, or else of any .vrs file, with custom.vrs on top. Paratext's default is English."""
    paths = {path.name.lower(): path for path in sorted(folder.iterdir()) if is_setting(path) and path.is_file()}
    settings, custom = paths.pop("settings.xml", None), paths.pop("custom.vrs", None)
    number = _number_in(settings) if settings else 0
    if paths and number not in standards():
        whole, *others = paths.values()
        if others:
            raise AdikaError(f"{whole} and {others[0].name} are two versifications of the same books; keep one of them")
        books, name = _laid_over({}, whole), whole.name
    elif (number := number or ENGLISH * bool(custom)) in standards():
        books, name = standards()[number], _facts()["schemes"][number]["name"]
    else:
        return Declared({}, foreign=number)
    return Declared(_laid_over(books, custom), f"{name} with {custom.name}") if custom else Declared(books, name)
