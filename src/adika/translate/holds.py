"""What a format demands of the places of its marks. A flow that is cut at such marks, and so translated, meets it."""

from collections.abc import Sequence
from itertools import groupby

from adika.formats.document import Hold, Item, Mark, Role, partners
from adika.text.marks import has_letter


def cut_at(items: Sequence[Item], holds: Hold) -> list[list[Item]]:
    """The runs of marks with any of these holds, and the runs between them."""
    return [list(own) for _, own in groupby(items, lambda item: isinstance(item, Mark) and bool(item.hold & holds))]


def _order(items: Sequence[Item]) -> list[int | None]:
    """The marks that keep their order, with None for any others that stand among them."""
    found = [id(own) if Hold.ORDER in own.hold else None for own in items if isinstance(own, Mark)]
    places = [at for at, own in enumerate(found) if own]
    return [own for own, _ in groupby(found[places[0] : places[-1] + 1])] if places else []


def _fillings(items: Sequence[Item]) -> dict[int, tuple[bool, set[int]]]:
    """For each pair that must keep its words, whether it has any, and its things."""
    found, opened = dict[int, tuple[bool, set[int]]](), dict[str, int]()
    for item in items:
        if has_letter(item) if isinstance(item, str) else item.role == Role.THING:
            for own in opened.values():
                found[own] = True, found[own][1]
                found[own][1].update([id(item)] * isinstance(item, Mark))
        elif isinstance(item, Mark) and Hold.WORDS in item.hold:
            opened.pop(item.key, None)
            if item.role == Role.OPEN:
                opened[item.key], found[id(item)] = id(item), (False, set())
    return found


def _spoiled(source: Sequence[Item], translation: Sequence[Item]) -> set[int]:
    """The openings of the pairs that have lost their words, or have other things in them."""
    after = _fillings(translation)
    return {own for own, filling in _fillings(source).items() if filling[0] and after.get(own) != filling}


def honours(source: Sequence[Item], translation: Sequence[Item]) -> bool:
    return _order(source) == _order(translation) and not _spoiled(source, translation)


def with_spoiled_held(source: Sequence[Item], translation: Sequence[Item]) -> list[Item]:
    """The source, where no word may cross the pairs that this translation has spoiled."""
    spoiled, others = _spoiled(source, translation), partners(source)
    places = {place for at, own in enumerate(source) if id(own) in spoiled for place in (at, others.get(at))}
    return [
        own._replace(hold=own.hold | Hold.PLACE) if at in places and isinstance(own, Mark) else own
        for at, own in enumerate(source)
    ]
