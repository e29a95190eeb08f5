"""Which monolingual lines to translate: feature decay (Biçici and Yuret 2011), taking many lines at a step.

A word or bigram that the whole text has n times, and the chosen lines c times, is worth (n - 1) / (c + 3)². That is how
much one more example would add, if c examples teach c / (c + 3) of it. So the budget is spread over all that recurs,
and is not spent on the commonest words alone, or on lines of noise.
"""

import numpy as np
from scipy.sparse import csr_array

from adika.data.thinning import choose_lines
from adika.support.arrays import offsets_of, ranges, ranks_within, rows_of
from adika.support.jit import Array
from adika.text.arrays import Text
from adika.text.marks import GAP

_SHORTEST, _LONGEST = 4, 50
_STEPS, _HALF_TAUGHT = 16, 3
# Lines are chosen from a random part of the text that is at most this many times the budget.
_POOL = 10


def _lines(text: Text, starts: Array, lengths: Array) -> Text:
    return Text(text.words, text.ids[ranges(starts, lengths)], offsets_of(lengths))


def _stretches(text: Text) -> tuple[Array, Array]:
    """The starts and lengths of lines, cut at each lost word, and into equal pieces where they are long."""
    gaps = np.flatnonzero(text.ids == text.number(GAP))
    cuts = np.unique(np.concatenate([text.offsets, gaps, gaps + 1]))
    long = np.diff(cuts) >= _SHORTEST
    starts, lengths = cuts[:-1][long], np.diff(cuts)[long]
    pieces = -(-lengths // _LONGEST)
    rows = rows_of(offsets_of(pieces))
    first, last = (lengths[rows] * (ranks_within(rows) + end) // pieces[rows] for end in (0, 1))
    return starts[rows] + first, last - first


def _by_feature_decay(text: Text, tokens: int, rng: np.random.Generator) -> Array:
    """Lines of up to `tokens` in all, the most useful first."""
    before = np.roll(text.ids, 1).astype(np.int64)
    before[text.offsets[:-1]] = len(text.words)
    bigrams = len(text.words) + np.unique(before * len(text.words) + text.ids, return_inverse=True)[1]
    columns = np.column_stack([text.ids, bigrams]).ravel()
    features = csr_array((np.ones(len(columns), np.float32), columns, 2 * text.offsets))
    worth, taught = np.maximum(features.sum(axis=0) - 1, 0), np.zeros(features.shape[1], np.float32)
    chosen, lengths = np.empty(0, np.int64), text.lengths
    for step in range(1, _STEPS + 1):
        # Early steps are small, and the noise keeps one step from taking many lines for the same words.
        gains = (
            features @ (worth / (taught + _HALF_TAUGHT) ** 2) / lengths * rng.uniform(0.5, 1, len(text)) ** (3 / step)
        )
        order = np.argsort(-gains, kind="stable")
        order = order[~np.isin(order, chosen)]
        order = order[np.cumsum(lengths[order]) <= tokens * (step / _STEPS) ** 2 - lengths[chosen].sum()]
        chosen = np.append(chosen, order)
        taught += features[order].sum(axis=0)
    return chosen


def portions(text: Text, tokens: int, rounds: int, seed: int) -> list[Text]:
    """Up to one for each round, of about `tokens` or fewer. No line is in two of them."""
    starts, lengths = _stretches(text)
    pool = choose_lines(lengths, _POOL * tokens * rounds, seed)
    starts, lengths = starts[pool], lengths[pool]
    if not len(starts):
        return []
    order = _by_feature_decay(_lines(text, starts, lengths), tokens * rounds, np.random.default_rng(seed))
    ends = np.cumsum(lengths[order])
    count = -(-ends.max(initial=0) // tokens)
    numbers = (ends - 1) * count // ends.max(initial=1)
    return [_lines(text, starts[own], lengths[own]) for own in (order[numbers == number] for number in range(count))]
