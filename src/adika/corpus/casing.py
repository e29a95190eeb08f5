"""Truecasing, as Moses does it: how words are capitalised inside sentences."""

from collections import Counter
from collections.abc import Iterable, Sequence

from adika.corpus.text import Text
from adika.corpus.tokenise import GAP, sentence_starts


def _is_heading(tokens: Sequence[str]) -> bool:
    """Whether nearly all words have capitals, which then say nothing about the words."""
    return 4 * sum(token.islower() and token != GAP for token in tokens) < sum(map(str.isalpha, tokens))


def usual_forms(texts: Iterable[Text]) -> dict[str, str]:
    """The commonest form of each word whose commonest form is not in lower case."""
    counts: Counter[str] = Counter()
    for tokens in (tokens for text in texts for tokens in text.sentences() if not _is_heading(tokens)):
        counts.update(tokens)
        counts.subtract(tokens[start] for start in sentence_starts(tokens))
    forms = {form.lower(): form for form, _ in reversed((+counts).most_common())}
    return {word: form for word, form in forms.items() if form != word}
