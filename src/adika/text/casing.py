"""Truecasing, as Moses does it: how words are capitalised inside sentences."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from adika.text.arrays import Text
from adika.text.sentences import is_heading, sentence_starts
from adika.text.tokeniser import Tokeniser


def usual_forms(texts: Iterable[Text], lower: Callable[[str], str] = str.lower) -> dict[str, str]:
    """The commonest form of each word whose commonest form is not in lower case."""
    counts: Counter[str] = Counter()
    for tokens in (tokens for text in texts for tokens in text.sentences() if not is_heading(tokens)):
        counts.update(tokens)
        counts.subtract(tokens[start] for start in sentence_starts(tokens))
    forms = {lower(form): form for form, _ in reversed((+counts).most_common())}
    return {word: form for word, form in forms.items() if form != word}


def own_capitals(forms: Sequence[str], tokeniser: Tokeniser) -> list[bool]:
    """Whether each token has a capital of its own. At a sentence's start or in a heading, its usual form decides,
    unless it has both cases after its first letter, as McRabe has."""
    found = [form != form.lower() for form in forms]
    for place in range(len(forms)) if is_heading(forms) else sentence_starts(forms):
        form = forms[place]
        found[place] &= tokeniser.lower(form) in tokeniser.casing or form[1:].lower() != form[1:] != form[1:].upper()
    return found
