"""Which verses of a book are the same in two translations, and which chapters do not show it.

Where both sides declare a versification that fits them, verses are mapped by it. Otherwise they go by their numbers,
in the chapters where neither the sides' last verses nor the standard versifications speak against that.

A side counts as undeclared in a book that fits another standard numbering better than its own. A gap such as Matthew
17:21 costs only that verse. If just one side has Revelation 12:18 or 3 John 15, the verses beside it are left out,
since the other has its words in one of them.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from adika.formats.usfm import Verse
from adika.formats.versification import Declared, absorbed, open_ends, reordered, standards
from adika.formats.vrs import Number, Numbering, Place

# A chapter that lacks so few verses at its end, and so small a share, may be whole, with some verses joined.
_FEW, _MOST = 2, 0.75
Places = Mapping[Number, frozenset[Place]]


class Concordance(NamedTuple):
    places: Sequence[Places]  # of each side's verses; two verses say the same if they have the same places
    left_out: Sequence[set[int]]  # each side's chapters
    misfits: Sequence[int] = ()  # the sides that do not follow the versification that they declare


class _Extent(NamedTuple):
    """How far each chapter of a book goes."""

    ends: dict[int, int]
    dense: set[int]  # the chapters that have nearly all verses up to there
    whole: set[int]  # those that are known to go no further


def _end(book: str, chapter: int, last: int) -> int:
    return min(last, open_ends().get((book, chapter), last))


def _extent(book: str, numbers: Iterable[Number], whole: bool = False) -> _Extent:
    chapters = defaultdict(set)
    for chapter, verse in numbers:
        chapters[chapter].add(verse)
    ends = {chapter: _end(book, chapter, max(own)) for chapter, own in chapters.items()}
    dense = {chapter for chapter, own in chapters.items() if len(own) >= _MOST * max(own)}
    return _Extent(ends, dense, set(ends) if whole else set())


def _stated(book: str, numbering: Numbering) -> _Extent:
    return _extent(book, numbering.ends.items(), whole=True)


def _ended(text: _Extent, stated: Sequence[dict[int, int]]) -> _Extent:
    """A chapter is whole if it ends where one of these says."""
    return text._replace(whole={c for c in text.dense if any(own.get(c) == text.ends[c] for own in stated)})


def _differing(one: _Extent, other: _Extent) -> set[int]:
    """The chapters whose ends differ, unless the shorter is just unfinished, and those that lie among such."""
    shared = one.ends.keys() & other.ends.keys()
    gaps = {chapter: gap for chapter in shared if (gap := one.ends[chapter] - other.ends[chapter])}
    # If each side is the longer somewhere, neither is a part of the other.
    crossed = len({gap > 0 for gap in gaps.values()}) > 1
    found = set()
    for chapter, gap in gaps.items():
        short, long = (other, one) if gap > 0 else (one, other)
        near = abs(gap) <= _FEW and short.ends[chapter] >= _MOST * long.ends[chapter] and chapter in short.dense
        if crossed or near or chapter in short.whole:
            found.add(chapter)
    # Shifted text may have the right number of verses by chance.
    return found | {c for c in shared if crossed and found & {c - 2, c - 1} and found & {c + 1, c + 2}}


def _misfits(book: str, text: _Extent, numbering: Numbering) -> set[int]:
    return _differing(text, _stated(book, numbering)) | (text.ends.keys() - numbering.ends.keys())


def _fit(book: str, text: _Extent, numbering: Numbering) -> int:
    """The chapters that end where they should, less those that go on."""
    stated = _stated(book, numbering).ends
    right = sum(text.ends[chapter] == stated.get(chapter) for chapter in text.dense)
    return right - sum(end > stated.get(chapter, 0) for chapter, end in text.ends.items())


def _likeliest(book: str, text: _Extent) -> list[Numbering]:
    fits = [(_fit(book, text, own[book]), own[book]) for own in standards().values() if book in own]
    return [own for fit, own in fits if fit == max(fit for fit, _ in fits)]


def _followed(book: str, text: _Extent, numbering: Numbering) -> bool:
    better = (_fit(book, text, own) > _fit(book, text, numbering) for own in _likeliest(book, text))
    return not (_misfits(book, text, numbering) and any(better))


def _mapped(book: str, texts: Sequence[_Extent], numberings: Sequence[Numbering]) -> Concordance:
    places = [own.places(book) for own in numberings]
    # A chapter that is given another length, but no mapping, has moved verses that nothing accounts for.
    titles = [[p for (_, verse), own in side.moved.items() if not verse for p in own] for side in numberings]
    reached = [[p for own in (*side.values(), more) for p in own] for side, more in zip(places, titles, strict=True)]
    unclear = _differing(*(_extent(book, (p[1:] for p in own if p[0] == book), whole=True) for own in reached))
    left_out = [
        _misfits(book, text, numbering)
        | {chapter for (chapter, _), own in side.items() if any(p[0] == book and p[1] in unclear for p in own)}
        for text, numbering, side in zip(texts, numberings, places, strict=True)
    ]
    return Concordance(places, [own & text.ends.keys() for own, text in zip(left_out, texts, strict=True)])


def _disputed(book: str, shared: set[Number], candidates: Sequence[Sequence[Numbering]]) -> set[int]:
    """The chapters with a verse that is not the same in all the numberings that the sides may have."""
    tables = [own.places(book) for side in candidates for own in side]
    return {number[0] for number in shared if len({own[number] for own in tables if number in own}) > 1}


def _unsafe(
    book: str, shared: set[Number], texts: Sequence[_Extent], known: Sequence[Numbering | None], foreign: bool
) -> set[int]:
    """The chapters that cannot go by their numbers, when a side's numbering is not known."""
    stated = [_stated(book, own[book]).ends for own in standards().values() if book in own]
    if texts[0].ends == texts[1].ends and all(len(texts[0].ends) >= len(own) for own in stated[:1]):
        return set()
    texts = [text._replace(whole=set(text.ends)) if foreign else _ended(text, stated) for text in texts]
    candidates = [[own] if own else _likeliest(book, text) for own, text in zip(known, texts, strict=True)]
    return _differing(*texts) | _disputed(book, shared, candidates)


def _unequal(book: str, texts: Sequence[_Extent], numberings: Sequence[Numbering]) -> set[int]:
    """The same, when the sides map their verses alike. A chapter that both end at one wrong place is safe."""
    sides = list(zip(texts, numberings, strict=True))
    misfits = {chapter for text, own in sides for chapter in _misfits(book, text, own)}
    unequal = {chapter for chapter, end in texts[0].ends.items() if texts[1].ends.get(chapter, end) != end}
    return _differing(*(_ended(text, [_stated(book, own).ends]) for text, own in sides)) | (misfits & unequal)


def _by_chapters(book: str, numbers: Sequence[set[Number]], declared: Sequence[Declared]) -> Concordance:
    texts = [_extent(book, own) for own in numbers]
    stated = [own.books.get(book) for own in declared]
    known = [own if own and _followed(book, text, own) else None for own, text in zip(stated, texts, strict=True)]
    source, target = known
    if source and target and source.moved != target.moved:
        return _mapped(book, texts, [source, target])
    if source and target:
        unsafe = _unequal(book, texts, [source, target])
    elif declared[0].foreign and declared[0].foreign == declared[1].foreign:
        unsafe = _differing(*texts)
    else:
        shared = numbers[0] & numbers[1]
        unsafe = _unsafe(book, shared, texts, known, any(own.foreign for own in declared))
        unsafe |= {chapter for chapter, _ in shared} & {c for own in declared for c in reordered(own.foreign, book)}
    places = {number: frozenset([(book, *number)]) for own in numbers for number in own}
    return Concordance([places] * 2, [unsafe] * 2, [side for side in (0, 1) if stated[side] and not known[side]])


def concordance(book: str, sides: Sequence[Sequence[Verse]], declared: Sequence[Declared]) -> Concordance:
    numbers = [{number for verse in own for number in verse.numbers} for own in sides]
    found = _by_chapters(book, numbers, declared)
    if not (verse := absorbed(book)):
        return found
    has = [
        any((book, *verse) in places.get(number, ()) for number in own)
        for own, places in zip(numbers, found.places, strict=True)
    ]
    unsure = {(verse[0], verse[1] - 1), (verse[0] + 1, 1)} if has[0] != has[1] else set()
    return found._replace(places=[{**own, **dict.fromkeys(unsure, frozenset())} for own in found.places])
