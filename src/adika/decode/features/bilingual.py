"""A bilingual language model (Niehues et al. 2011), whose tokens are target words paired with their source words.

It sees across the edges of phrases, so it judges a word's translation, and the order, by the translations before it.
"""

from collections.abc import Sequence

import numpy as np

from adika.decode.features.anchors import option_anchors
from adika.decode.features.feature import Entries
from adika.decode.features.further_models import FurtherLM
from adika.support.arrays import rows_of
from adika.support.jit import Array
from adika.text.reserved import hash_escaped

# Only this many letters of a word are kept, since pairs of whole words are too sparse.
_STEM = 5


def paired_words(source: Sequence[str], target: Sequence[str], f: Array, e: Array) -> tuple[list[str], Array]:
    """The distinct pairs as words, and each token's number among them. Where f is -1, the token has no link."""
    keys, numbers = np.unique((f.astype(np.int64) + 1) * len(target) + e, return_inverse=True)
    ends, starts = (np.array([word[:_STEM] for word in own], object) for own in (["", *source], target))
    a, b = np.divmod(keys, max(len(target), 1))
    return (starts[b] + ("_" + ends)[a]).tolist(), numbers.astype(np.int32)


class BilingualLM(FurtherLM):
    start, key, file, reads_links = (0.05,), "bilingual-lm", "bilingual.arpa.gz", True

    def tokens(self, entries: Entries) -> tuple[Array, Array]:
        text, places = entries.phrases.source.text, option_anchors(entries.links, entries.offsets)
        starts = np.append(entries.phrases.start, 0)[entries.phrase][rows_of(entries.offsets)]
        linked = np.where(places >= 0, text.ids.take(starts + places, mode="clip"), -1)
        words, numbers = paired_words(text.words, entries.spelled, linked, entries.words)
        return hash_escaped(words), numbers
