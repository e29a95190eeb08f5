"""How words are capitalised inside sentences: for recasing, and for telling names from other words."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from adika.corpus.tokenise import GAP, sentence_starts
from adika.support.files import read_lines, split_words, write_lines


def _is_heading(tokens: Sequence[str]) -> bool:
    """Whether nearly all words have capitals, which then say nothing about the words."""
    return 4 * sum(token.islower() and token != GAP for token in tokens) < sum(map(str.isalpha, tokens))


def learn_casing(texts: Sequence[Path], out: Path) -> None:
    """Write the commonest form of each word whose commonest form is not in lower case."""
    counts: Counter[str] = Counter()
    for path in texts:
        for tokens in map(split_words, read_lines(path)):
            if not _is_heading(tokens):
                counts.update(tokens)
                counts.subtract(tokens[start] for start in sentence_starts(tokens))
    forms: dict[str, str] = {}
    for form, _ in (+counts).most_common():
        forms.setdefault(form.lower(), form)
    write_lines(out, sorted(form for word, form in forms.items() if form != word))


def read_casing(path: Path) -> dict[str, str]:
    """Map lowercased words to their usual forms."""
    return {form.lower(): form for form in read_lines(path)}
