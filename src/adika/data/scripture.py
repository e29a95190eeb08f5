"""Two translations of scripture as a bitext: books of USFM, or the eBible corpus's files (Akerman et al. 2023)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

from adika.data.concordance import Concordance, Places, concordance
from adika.formats.reading import SIDES, Request, Row
from adika.formats.registry import format_of
from adika.formats.usfm import Verse, verses
from adika.formats.versification import Declared, declared_in, is_setting
from adika.formats.vrs import Place
from adika.support.errors import AdikaError, FileError

RANGE = "<range>"
_EBIBLE_LINES = 41_899
_LISTED = 10


def usfm_files(requests: Sequence[Request]) -> list[Request]:
    """The books among some files, without an editor's backups of them."""
    books = [own for own in requests if own.path.suffix.lower() != ".bak" and format_of(own) == "usfm"]
    if books and (others := [own for own in requests if own not in books and not is_setting(own.path)]):
        others[0].say(f"{others[0].name}{f' and {len(others) - 1} more' * bool(others[1:])}: no book, so passed over")
    return books


def _books(requests: Sequence[Request], warn: Callable[[str], object]) -> dict[str, list[Verse]]:
    books, paths = defaultdict(list), dict[tuple[str, int], Path]()
    for verse in (verse for request in requests for verse in verses(replace(request, say=warn))):
        if (path := paths.setdefault((verse.book, verse.chapter), verse.path)) != verse.path:
            raise FileError(verse.path, verse.line, f"{verse.book} {verse.chapter} is in {path} too; keep one of them")
        books[verse.book].append(verse)
    return dict(books)


def _groups(sides: Sequence[Sequence[Verse]], places: Sequence[Places]) -> Iterator[list[list[Verse]]]:
    """Each side's verses, in the smallest groups that share no place, in the source's order."""
    found = [(side, verse) for side, own in enumerate(sides) for verse in own]
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

    joined, first = DisjointSet(range(len(found))), dict[Place, int]()
    for at, (side, verse) in enumerate(found):
        for place in (place for number in verse.numbers for place in places[side].get(number, ())):
            joined.merge(at, first.setdefault(place, at))
    for group in sorted(map(sorted, joined.subsets())):
        own = sorted((found[at] for at in group), key=lambda own: (own[1].chapter, own[1].first))
        yield [[verse for side, verse in own if side == wanted] for wanted in (0, 1)]


def _odd_parts(group: Sequence[Verse]) -> list[list[str]]:
    """The letters of each verse that is not there just once: `4a` with no `4b`, two of `4`, or `4a` added to `4`."""
    parts = defaultdict(list)
    for verse in group:
        for number in verse.numbers:
            parts[number].append(verse.letters.get(number[1], ""))
    return [
        sorted(own)
        for own in parts.values()
        if own != [""] and not (1 < len(own) == len({letter or "a" for letter in own}) and min(own) != "b")
    ]


def _paired(sides: Sequence[Sequence[Verse]], found: Concordance) -> Iterator[Row]:
    """The groups in which both sides have the whole text of the same places."""
    sizes = [Counter(place for own in side.values() for place in own) for side in found.places]
    for group in _groups(sides, found.places):
        covered = []
        for own, places, left_out, size in zip(group, found.places, found.left_out, sizes, strict=True):
            each = [places.get(number, ()) for number in {number for verse in own for number in verse.numbers}]
            counts = Counter(place for own in each for place in own)
            whole = all(each) and all(size[place] == count for place, count in counts.items())
            usable = whole and all(verse.text and verse.chapter not in left_out for verse in own)
            covered.append(set(counts) if usable else set())
        if covered[0] and covered[0] == covered[1] and _odd_parts(group[0]) == _odd_parts(group[1]):
            yield Row([" ".join(verse.text for verse in own) for own in group], group[0][0].path, group[0][0].line)


def _runs(chapters: set[int]) -> str:
    runs = ([own for _, own in run] for _, run in groupby(enumerate(sorted(chapters)), lambda own: own[1] - own[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _warnings(sides: Sequence[Sequence[Verse]], declared: Sequence[Declared], found: Concordance) -> Iterator[str]:
    book = sides[0][0].book
    if not any(found.left_out):
        return
    side = 0 if found.left_out[0] else 1
    first = next(verse for verse in sides[side] if verse.chapter in found.left_out[side])
    which = " and ".join(
        f"the {name}'s {book} {_runs(own)}" for name, own in zip(SIDES, found.left_out, strict=True) if own
    )
    which = f"{book} {_runs(found.left_out[0])}" if found.left_out[0] == found.left_out[1] else which
    causes = [f"the {SIDES[at]} does not follow its versification, {declared[at].name}" for at in found.misfits]
    causes += [
        f"the {name} has no known versification"
        for name, own in zip(SIDES, declared, strict=True)
        if book not in own.books
    ]
    cure = "Put the project's Settings.xml or .vrs beside each side's books" if causes else "Map them in custom.vrs"
    yield (
        f"{which}: left out, since the two sides may be numbered differently there ({first.path}, line {first.line}), "
        f"and {', and '.join(causes) or 'their versifications do not account for it'}. {cure}."
    )


def paired_verses(books: Sequence[Sequence[Request]], warn: Callable[[str], object]) -> Iterator[Row]:
    """From each side's books. What one side lacks is left out, and so are chapters whose numbering is in doubt."""
    sides, paired, doubts = [_books(own, warn) for own in books], 0, list[str]()
    folders = [{own.path.parent: None for own in side} for side in books]
    declared = {folder: declared_in(folder) for side in folders for folder in side}
    for name, side in zip(SIDES, folders, strict=True):
        for scheme in filter(None, dict.fromkeys(declared[folder].name for folder in side)):
            books[0][0].say(f"USFM: the {name}'s versification is {scheme}")
    for book in (book for book in sides[0] if book in sides[1]):
        texts = [own[book] for own in sides]
        schemes = [declared[own[0].path.parent] for own in texts]
        found = concordance(book, texts, schemes)
        for doubt in _warnings(texts, schemes, found):
            warn(doubt)
            doubts.append(doubt)
        for row in _paired(texts, found):
            paired += 1
            yield row
    if not paired:
        names = [", ".join(list(own)[:_LISTED]) or "no verse" for own in sides]
        cause = f"no verse has text on both sides; the source has {names[0]}, and the target {names[1]}"
        raise AdikaError(f"{books[0][0].name}: {f'no verse is paired. {doubts[0]}' if doubts else cause}")
    counts = [len({verse[:3] for book in own.values() for verse in book if verse.text}) for own in sides]
    books[0][0].say(f"USFM: {paired:,} pairs, from {counts[0]:,} source and {counts[1]:,} target verses or ranges")


def without_ranges(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """For output by the line. Where eBible's `<range>` joins lines, none is a pair by itself, so all are emptied."""
    joined = {at for at, pair in enumerate(pairs) if RANGE in map(str.strip, pair)}
    return [("", "") if at in joined or at + 1 in joined else pair for at, pair in enumerate(pairs)]


def ebible_verses(rows: Sequence[Row], declared: bool, say: Callable[[str], object]) -> Iterator[Row]:
    """The rows of two line-aligned files. If they are eBible's, ranges are joined and missing verses left out."""
    cells = [[cell.strip() for cell in row.cells] for row in rows]
    if not (declared or len(rows) == _EBIBLE_LINES or any(RANGE in own for own in cells)):
        yield from rows
        return
    starts, paired = [at for at, own in enumerate(cells) if not at or RANGE not in own], 0
    for start, stop in pairwise([*starts, len(rows)]):
        if RANGE not in cells[start] and all(map(all, cells[start:stop])):
            paired += 1
            sides = zip(*cells[start:stop], strict=True)
            yield rows[start]._replace(cells=[" ".join(cell for cell in own if cell != RANGE) for own in sides])
    if rows:
        left = f"{len(starts) - paired:,} verses that a side lacks are left out"
        say(f"{rows[0].path}: eBible's verses; {paired:,} pairs once ranges are joined, and {left}")
