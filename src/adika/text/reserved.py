"""Words that Moses' and ARPA files would read as syntax, escaped as Moses escapes them.

Nothing else is touched, so text that Moses' tokeniser has escaped passes through as it is.
"""

from collections.abc import Iterable

from adika.support.hashing import hash_words
from adika.support.jit import Array

_MARKERS = {f"<{name}>": f"&lt;{name}&gt;" for name in ("s", "/s", "unk", "UNK")}
_UNMARKERS = {escaped: marker for marker, escaped in _MARKERS.items()}


def escape(word: str) -> str:
    if word.isalpha():
        return word
    if word.startswith("[") and word.endswith("]"):  # Moses would take it for a non-terminal.
        word = f"&#91;{word[1:-1]}&#93;"
    return _MARKERS.get(word) or word.replace("|", "&#124;")


def unescape(word: str) -> str:
    if "&" not in word:
        return word
    if word.startswith("&#91;") and word.endswith("&#93;"):
        word = f"[{word[5:-5]}]"
    return _UNMARKERS.get(word) or word.replace("&#124;", "|")


def hash_escaped(words: Iterable[str]) -> Array:
    """The hashes that these words have in a table or a language model."""
    return hash_words(list(map(escape, words)))
