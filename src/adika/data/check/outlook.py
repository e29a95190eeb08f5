"""What to expect from the monolingual text, judged by the words that it could teach."""

from collections import Counter
from collections.abc import Iterator, Sequence

# A word must occur this often for its use to show.
LEARNABLE = 5
# Shares of all source tokens. es-en-small is above the first, mg-en between the two, and news below both.
_CLEAR, _SMALL = 0.08, 0.03


def outlook(unseen: Counter[str], tokens: int, heard: Sequence[Counter[str]]) -> Iterator[str]:
    """`unseen` counts the words that training lacks, among `tokens` source tokens of text like that to be translated.

    `heard` counts the words of each side's monolingual text.
    """
    if not any(heard):
        yield "monolingual text: there is none. Some in both languages, on the same topics, would raise the scores"
    elif not all(heard):
        lacking = "target" if heard[0] else "source"
        yield f"monolingual text: expect little from the rounds, which learn no new words without {lacking} text"
    else:
        share = sum(count for word, count in unseen.items() if heard[0][word] >= LEARNABLE) / max(tokens, 1)
        gain = "a clear gain" if share >= _CLEAR else "a small gain" if share >= _SMALL else "little gain"
        yield (
            f"monolingual text: expect {gain} from the rounds. {share:.1%} of source tokens are words that training "
            f"lacks and that it has at least {LEARNABLE} times"
        )
