"""Truecasing, as Moses does it: how words are capitalised inside sentences."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from adika.support.arrays import offsets_of, rows_of
from adika.support.jit import Array
from adika.text.arrays import Text
from adika.text.marks import ends_sentence, is_word
from adika.text.sentences import heading_lean, is_heading, sentence_starts
from adika.text.tokeniser import Tokeniser


def headings(text: Text) -> Array:
    """`is_heading` of each line."""
    leans = np.array([heading_lean(word) for word in text.words], np.int8)[text.ids]
    return np.diff(offsets_of(leans)[text.offsets]) > 0


def opening_words(text: Text) -> Array:
    """Whether each token is among its line's `sentence_starts`."""
    words = np.array([word[0].isalnum() or is_word(word) for word in text.words], np.bool_)
    ends = np.array([bool(ends_sentence(word)) for word in text.words], np.bool_)
    places, found = np.flatnonzero((words | ends)[text.ids]), np.zeros(len(text.ids), np.bool_)
    own, lines = words[text.ids[places]], rows_of(text.offsets)[places]
    found[places] = own & ((np.diff(lines, prepend=-1) > 0) | ~np.roll(own, 1))
    return found


def usual_forms(texts: Iterable[Text], lower: Callable[[str], str] = str.lower) -> dict[str, str]:
    """The commonest form of each word whose commonest form is not in lower case."""
    counts: Counter[str] = Counter()
    for text in texts:
        inside = ~np.repeat(headings(text), text.lengths) & ~opening_words(text)
        counts.update(
            dict(zip(text.words, np.bincount(text.ids[inside], minlength=len(text.words)).tolist(), strict=True))
        )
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
