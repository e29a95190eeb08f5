"""Which file of one language translates which of the other, by their names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from os.path import commonpath
from pathlib import Path

import regex

from adika.text.codes import language_of
from adika.text.marks import visible

Words = tuple[str, ...]
_ENDINGS = regex.compile(r"(\.[a-z]\w{0,7})?(\.(gz|xz|bz2))?$")
_WORDS = regex.compile(r"[^\W\d_]+|\d+")


def _names(paths: Sequence[Path]) -> dict[Path, Words]:
    """The words and numbers of each one's path below their common folder, without its ending."""
    top = commonpath([own.parent for own in paths])
    names = {own: _ENDINGS.sub("", visible(own.relative_to(top).as_posix()).casefold(), count=1) for own in paths}
    return {path: tuple(own.lstrip("0") for own in _WORDS.findall(name)) for path, name in names.items()}


def _without(unwanted: Callable[[str], object], words: Words) -> Words:
    return tuple(own for own in words if own.isdigit() or not unwanted(own))


def counterparts(
    sources: Sequence[Path], targets: Sequence[Path], languages: Sequence[str]
) -> tuple[list[tuple[Path, Path]], list[Path]]:
    """The pairs of files, and the files with no counterpart. One file on each side is a pair, whatever its name.

    Names may differ in their endings, in the languages' codes or names, and in a word that most of one side's have.
    """
    if len(sources) == len(targets) == 1:
        return [(sources[0], targets[0])], []
    left, found = [_names(sources), _names(targets)], []
    counts = [Counter(word for name in side.values() for word in set(name)) for side in left]
    labels = {
        word
        for side, own, other in zip(left, counts, counts[::-1], strict=True)
        for word, count in own.items()
        if not other[word] and 2 * count > len(side) and (count > 1 or language_of(word))
    }
    codes = {word for code in languages for word in _WORDS.findall(code.lower())}
    given = set(filter(None, map(language_of, codes)))
    steps: list[Callable[[str], object]] = [
        lambda _: False,
        lambda word: word in codes or language_of(word) in given,
        lambda word: word in codes or language_of(word) in given or word in labels,
    ]
    for unwanted in steps:
        named = defaultdict[Words, tuple[list[Path], list[Path]]](lambda: ([], []))
        for side, names in enumerate(left):
            for path, words in names.items():
                named[_without(unwanted, words)][side].append(path)
        for ours, theirs in named.values():
            if len(ours) == len(theirs) == 1:
                found.append((ours[0], theirs[0]))
                del left[0][ours[0]], left[1][theirs[0]]
    return sorted(found), [*left[0], *left[1]]
