"""Scoring a file of links against a gold file, and noticing when the two do not follow the same conventions."""

from collections.abc import Callable
from pathlib import Path

from adika.evaluate.links import Sentences, link_scores, link_statistics
from adika.formats.links import Link, is_naacl, outside, parse_links, parse_naacl, require_inside
from adika.support.errors import AdikaError, FileError, file_name, require_same_length
from adika.support.files import read_lines
from adika.text.arrays import Bitext

# The gold is doubted if another reading scores this much more F1, over at least this many links.
_MARGIN, _ENOUGH = 5, 10
# Or if this many of its sentences have links, and none links a first word, though most of the others' do.
_ENOUGH_SENTENCES = 5


def _changed(sentences: Sentences, change: Callable[[Link], Link]) -> Sentences:
    return [[change(link) for link in links] for links in sentences]


def _in_order(path: Path, numbered: dict[int, list[Link]], count: int) -> Sentences:
    """A NAACL file's sentences. It omits those without links, and its numbers may start past 1."""
    first = 1 if min(numbered) >= 1 and max(numbered) <= count else min(numbered)
    if (min(numbered) < 1 or max(numbered) > count) and max(numbered) - first + 1 != count:
        raise AdikaError(f"{file_name(path)} has sentences {first} to {max(numbered)}, and the other file has {count}")
    return [numbered.get(number, []) for number in range(first, first + count)]


def _read_both(path: Path, gold_path: Path, bitext: Bitext | None) -> tuple[Sentences, Sentences]:
    files = [(own, list(read_lines(own))) for own in (path, gold_path)]
    lengths = [(own, len(lines)) for own, lines in files if not is_naacl(lines)]
    lengths += [(Path("the text"), len(bitext.source))] if bitext else []
    if not lengths:
        found, gold = (parse_naacl(*file) for file in files)
        numbers = sorted(found.keys() | gold.keys())
        return [found.get(number, []) for number in numbers], [gold.get(number, []) for number in numbers]
    require_same_length(*lengths)
    first, second = (
        _in_order(own, parse_naacl(own, lines), lengths[0][1])
        if is_naacl(lines)
        else [parse_links(own, *line) for line in enumerate(lines, 1)]
        for own, lines in files
    )
    return first, second


def _starts(sentences: Sentences) -> int:
    return sum(any(0 in link[:2] for link in links) for links in sentences)


def _doubt(found: Sentences, gold: Sentences, sizes: list[tuple[int, int]]) -> tuple[bool, bool]:
    """Whether the gold looks 1-based, and whether it looks reversed."""

    def merit(reading: Sentences) -> tuple[bool, float]:
        fits = not any(outside(links, *size) for links, size in zip(reading, sizes, strict=False))
        return fits, link_scores(link_statistics(found, reading).sum(axis=0))["f1"]

    readings = {(False, False): gold}
    if not _starts(gold):
        readings[True, False] = _changed(gold, Link.lowered)
    readings |= {(lowered, True): _changed(reading, Link.reversed) for (lowered, _), reading in readings.items()}
    merits = {key: merit(reading) for key, reading in readings.items()}
    fits, f1 = merits[False, False]
    best = max(merits, key=merits.__getitem__)
    if merits[best][0] > fits or (sum(map(len, gold)) >= _ENOUGH and merits[best][1] > f1 + _MARGIN):
        return best
    linked = sum(map(bool, gold))
    return not _starts(gold) and linked >= _ENOUGH_SENTENCES and 2 * _starts(found) > linked, False


def score_link_files(
    path: Path, gold_path: Path, bitext: Bitext | None, one_based: bool, reverse: bool, trusted: bool
) -> dict[str, float]:
    found, gold = _read_both(path, gold_path, bitext)
    if not any(link.sure for links in gold for link in links):
        raise AdikaError(f"{file_name(gold_path)} has no sure link to score against")
    if one_based:
        for link in (link for links in gold for link in links if 0 in link[:2]):
            raise FileError(gold_path, link.line, "this link counts from 0, or is NAACL's; drop --gold-from-1")
        gold = _changed(gold, Link.lowered)
    if reverse:
        gold = _changed(gold, Link.reversed)
    sizes = list(zip(bitext.source.lengths.tolist(), bitext.target.lengths.tolist(), strict=True)) if bitext else []
    for links, size in zip(found, sizes, strict=False):
        require_inside(path, links, *size)
    if not trusted and any(doubts := _doubt(found, gold, sizes)):
        faults = "1-based", "reversed, with the other language first"
        mends = "add --gold-from-1", f"{'drop' if reverse else 'add'} --gold-reversed"
        fault, mend = (
            " and ".join(text for text, on in zip(own, doubts, strict=True) if on) for own in (faults, mends)
        )
        raise AdikaError(f"{file_name(gold_path)} looks {fault}; {mend}, or use --as-is to score it all the same")
    for links, size in zip(gold, sizes, strict=False):
        require_inside(gold_path, links, *size)
    return link_scores(link_statistics(found, gold).sum(axis=0))
