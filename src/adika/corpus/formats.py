"""The ways in which one file holds sentence pairs."""

import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree
from xopen import xopen

from adika.support.errors import AdikaError, FileError, require_same_length
from adika.support.files import DAMAGED, read_lines, split_words

_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
# These hold the formatting of the document that a TMX segment came from.
_CODES = {"bpt", "ept", "ph", "it", "ut"}
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


class Pair(NamedTuple):
    source: str
    target: str
    path: Path
    line: int


def unquoter(lines: Sequence[str]) -> Callable[[str], str]:
    """Undoes a spreadsheet's quotes in the cells of these lines.

    A quoted cell may just be a quotation, so it is left alone unless it has a doubled quote or all cells are quoted.
    """
    always = all(_QUOTED.fullmatch(cell) for line in lines for cell in line.split("\t") if cell.strip())

    def unquoted(cell: str) -> str:
        match = _QUOTED.fullmatch(cell)
        return match[1].replace('""', '"') if match and (always or '""' in match[1]) else cell

    return unquoted


def split_pair(path: Path, number: int, line: str) -> list[str]:
    """Split `source ||| target` or `source<TAB>target`. A blank line is an empty pair."""
    if not split_words(line):
        return ["", ""]
    separator, name = ("|||", "'|||'") if "|||" in line else ("\t", "tab")
    sides = line.split(separator)
    if separator == "\t" and len(sides) > 2:
        # Doubled or trailing tabs are unambiguous as long as just two columns hold words.
        filled = [side for side in sides if split_words(side)]
        sides = filled if len(filled) == 2 else sides
    if len(sides) == 1:
        raise FileError(path, number, "no '|||' or tab between source and target")
    if len(sides) > 2:
        hint = "; a carriage return does not end a line, so save the file with line feeds" * ("\r" in line)
        raise FileError(path, number, f"more than one {name}, so it is unclear where the target starts{hint}")
    return sides


def separated_pairs(path: Path, lines: Sequence[str], words: bool = False) -> Iterator[Pair]:
    """In a list of `words`, a blank will do between two single ones."""
    unquoted = unquoter(lines)
    for number, line in enumerate(lines, 1):
        blank_will_do = words and "|||" not in line and "\t" not in line and len(split_words(line)) == 2
        source, target = split_words(line) if blank_will_do else split_pair(path, number, line)
        if "|||" not in line:
            source, target = unquoted(source), unquoted(target)
        yield Pair(source, target, path, number)


def aligned_pairs(paths: Sequence[Path], sides: Sequence[Sequence[str]]) -> Iterator[Pair]:
    require_same_length(*zip(paths, map(len, sides), strict=True))
    return (Pair(source, target, paths[0], line) for source, target, line in zip(*sides, count(1), strict=False))


def _in_language(wanted: str, codes: Iterable[str]) -> list[str]:
    """Those that are the wanted code, or else those that add a region to it, as en-GB does."""
    plain = {code: code.lower().replace("_", "-") for code in codes}
    wanted = wanted.lower().replace("_", "-")
    same = [code for code in plain if plain[code] == wanted]
    return same or [code for code in plain if plain[code].startswith(f"{wanted}-")]


def opus_pairs(path: Path, languages: Sequence[str]) -> Iterator[Pair]:
    """OPUS's Moses format: a zip with two line-aligned files, whose names end in the languages' codes."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not Path(name).name.startswith(".")]
            chosen = []
            for language in languages:
                endings = _in_language(language, (name.rpartition(".")[2] for name in names))
                found = [name for name in names if name.rpartition(".")[2] in endings]
                if len(found) != 1:
                    cause = f"one file should end in .{language}, the config's code for that language"
                    raise AdikaError(f"{path}: {cause}, but it holds {', '.join(names[:10])}")
                chosen += found
            paths = [Path(f"{path}/{name}") for name in chosen]
            sides = [list(read_lines(own, archive.open(name))) for own, name in zip(paths, chosen, strict=True)]
    except zipfile.BadZipFile as error:
        raise AdikaError(f"{path} is damaged, or is no zip ({error})") from None
    return aligned_pairs(paths, sides)


def _segment(element: Any) -> str:
    inside = ((_segment(child) if child.tag not in _CODES else "") + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inside)


def tmx_pairs(path: Path, languages: Sequence[str]) -> Iterator[Pair]:
    """A pair for each unit. One that lacks a language has that side empty."""
    seen: set[str] = set()
    try:
        with xopen(path, "rb", threads=0) as stream:
            for _, unit in etree.iterparse(stream, tag="{*}tu", resolve_entities="internal", remove_comments=True):
                texts = {
                    own.get(_XML_LANG) or own.get("lang", ""): " ".join(map(_segment, own.iterfind("{*}seg")))
                    for own in unit.iterfind("{*}tuv")
                }
                seen.update(texts)
                sides = (next((texts[code] for code in _in_language(own, texts)), "") for own in languages)
                source, target = (unicodedata.normalize("NFC", side.replace("\n", " ")) for side in sides)
                yield Pair(source, target, path, unit.sourceline)
                unit.clear()
    except etree.XMLSyntaxError as error:
        raise FileError(path, max(error.lineno or 1, 1), f"not well-formed XML ({error.msg})") from None
    except DAMAGED as error:
        raise AdikaError(f"{path}: the compressed data is damaged ({error})") from None
    for language in (language for language in languages if not _in_language(language, seen)):
        found = ", ".join(sorted(seen)) or "none"
        raise AdikaError(f"{path} has no text in {language!r}; set `languages` to two of its own: {found}")


def format_of(path: Path) -> str:
    name = re.sub(r"\.(gz|xz|bz2)$", "", path.name.lower())
    return "tmx" if name.endswith(".tmx") else "opus" if name.endswith(".zip") else "pairs"
