"""Reading sentence pairs."""

from pathlib import Path
from typing import NamedTuple

from adika.corpus.text import Text, encode, read_text, require_short
from adika.support.errors import FileError, require_same_length
from adika.support.files import read_lines, split_words

# The HMM's time for a pair grows with the cube of its length.
MAX_TOKENS = 2000


class Bitext(NamedTuple):
    source: Text
    target: Text

    def lowered(self) -> "Bitext":
        return Bitext(self.source.lowered(), self.target.lowered())

    def reversed(self) -> "Bitext":
        return Bitext(self.target, self.source)


def read_bitext(source: Path, target: Path) -> Bitext:
    bitext = Bitext(read_text(source), read_text(target))
    require_same_length((source, len(bitext.source)), (target, len(bitext.target)))
    require_short(source, bitext.source.lengths, MAX_TOKENS)
    require_short(target, bitext.target.lengths, MAX_TOKENS)
    return bitext


def _split_pair(path: Path, number: int, line: str) -> list[str]:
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
        raise FileError(path, number, f"more than one {name}, so it is unclear where the target starts")
    return sides


def read_pairs(path: Path) -> Bitext:
    """Read `source ||| target` or `source<TAB>target` lines. A blank line is an empty pair."""
    pairs = [_split_pair(path, number, line) for number, line in enumerate(read_lines(path), 1)]
    bitext = Bitext(*(encode(split_words(pair[side]) for pair in pairs) for side in (0, 1)))
    for text in bitext:
        require_short(path, text.lengths, MAX_TOKENS)
    return bitext
