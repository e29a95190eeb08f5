"""Which source word each word of a phrase pair stands with: the middle one of its links (Devlin et al. 2014)."""

import numpy as np

from adika.phrases.extract import LONGEST
from adika.support.jit import Array, kernel, wide


@kernel
def option_anchors(links: Array, offsets: Array) -> Array:
    """For each word, that place in its source phrase, or -1 if it has no link."""
    found = np.full(offsets[-1], -1, np.int8)
    for entry in range(len(links)):
        for word in range(min(offsets[entry + 1] - offsets[entry], LONGEST)):
            bits, count = wide(links[entry] >> np.uint64(LONGEST * word)) & 255, 0
            for f in range(LONGEST):
                count += bits >> f & 1
            count //= 2
            for f in range(LONGEST):
                count -= bits >> f & 1
                if count < 0:
                    found[offsets[entry] + word] = f
                    break
    return found
