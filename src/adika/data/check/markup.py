"""Finding what is no language in a text: the remains of a web page, of a table, or of a wrong encoding."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

_TAGS = "html|head|body|script|style|meta|div|span|p|br|a|b|i|em|strong|h[1-6]|ul|li|img|table|tr|td|font|doc|seg"
# For each kind: what finds it, the share of lines up to which it is taken for text, and the cure.
_KINDS = {
    "HTML or XML tags": (rf"</?(?i:{_TAGS})(?:\s[^<>]*)?/?>|<!(?i:doctype)|<\?xml|</\w\w+>", 0, "Take the text out"),
    "escapes such as &amp;": (r"&(?:[a-zA-Z]{2,8}|#\d{2,7}|#[xX][\da-fA-F]{2,6});", 0, "Unescape them"),
    "USFM markers": (r"\\(?:[vc] \d|\+?[a-z]{1,4}\*)", 0, "Give whole books, which start with \\id"),
    "JSON": (r'^[\s\[{]*+"[^"]{1,40}"\s*:\s*["\[{\d]', 0.01, "Save it as JSON lines, with nothing else in the file"),
    "tabs or '|||'": (r"(?<=\S) *+(?:\t|\|\|\|)\s*+\S", 0.5, "If it is a table, choose its `column`"),
    "control or wrongly decoded characters": (
        r"[\x01-\x08\x0e-\x1b\ufffd]|Ã[\x80-\xbf]|â€",
        0,
        "Save it again from its origin, as UTF-8",
    ),
}
_PATTERNS = {kind: re.compile(pattern) for kind, (pattern, _, _) in _KINDS.items()}
# Most lines have none of these, and are spared the patterns.
_SUSPECT = re.compile(r'[<&|\\\x01-\x1b\ufffdÃ€]|"\s*:')


class Markup:
    """Counts the lines of each kind as they pass."""

    def __init__(self) -> None:
        self._lines = 0
        self._counts: Counter[str] = Counter()
        self._first: dict[str, str] = {}

    def see(self, path: Path, number: int, line: str) -> None:
        self._lines += bool(line)
        for kind, pattern in _PATTERNS.items() if _SUSPECT.search(line) else ():
            if match := pattern.search(line):
                self._counts[kind] += 1
                self._first.setdefault(kind, f"{match[0][:30]!r} at {path}, line {number}")

    def findings(self, name: str) -> Iterator[str]:
        for kind, count in self._counts.items():
            _, share, cure = _KINDS[kind]
            if count > share * self._lines:
                found = f"{kind} in {count:,} of {self._lines:,} lines, first {self._first[kind]}"
                yield f"{name}: {found}. They are read as text. {cure}."
