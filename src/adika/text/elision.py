"""Finding elision: an apostrophe that ends one word where it meets the next, as in French l'eau."""

from collections import Counter, defaultdict
from collections.abc import Iterable

# A letter is followed by an apostrophe in this share of all tokens, and then by this many distinct rests.
_RARE, _RESTS = 0.0005, 8
# This share of those rests are words in their own right.
_FREE = 0.45


def find_elision(forms: Iterable[str]) -> str:
    """The letters after which an apostrophe ends a word. The forms are in lower case, and were split with none."""
    words = Counter(forms)
    rests: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, count in words.items():
        first, _, rest = word.partition("'")
        if rest and first[-1:].isalpha():
            rests[first[-1]][rest] += count
    least = _RARE * words.total()
    common = {letter: own for letter, own in rests.items() if len(own) >= _RESTS and own.total() >= least}
    return "".join(sorted(letter for letter, own in common.items() if len(own.keys() & words) >= _FREE * len(own)))
