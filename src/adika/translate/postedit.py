"""The links of a correction that was made from the model's own draft, which are those of the draft."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from adika.phrases.spotting import Link
from adika.text.marks import BLANK, HYPHEN, normalise

# A post-edit keeps this share of its draft, and changes at most this many words in a row.
_KEPT, _LONGEST = 0.7, 3
Drafted = Sequence[tuple[str, Sequence[int]]]  # a draft's words, each with those of the source behind it


def _plain(words: Sequence[str]) -> list[str]:
    return ["-" if word == HYPHEN else normalise(word).lower() for word in words]


def inherited_links(tokens: Sequence[Sequence[str]], draft: Drafted) -> list[Link] | None:
    """None if the corrected `tokens` are no post-edit. New words take the links of those that they replace."""
    ours, theirs = ([at for at, token in enumerate(side) if token != BLANK] for side in tokens)
    matcher = SequenceMatcher(None, _plain([word for word, _ in draft]), _plain([tokens[1][j] for j in theirs]), False)
    if matcher.quick_ratio() < _KEPT or matcher.ratio() < _KEPT:
        return None
    links: set[Link] = set()
    for kind, a, b, c, d in matcher.get_opcodes():
        if kind != "equal" and max(b - a, d - c) > _LONGEST:
            return None
        old, new = range(a, b), range(c, d)
        pairs = zip(old, new, strict=True) if len(old) == len(new) else ((x, y) for x in old for y in new)
        links.update((ours[i], theirs[y]) for x, y in pairs for i in draft[x][1] if i < len(ours))
    return sorted(links)
