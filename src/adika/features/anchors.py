"""Which source word each word of a phrase pair stands with: its affiliation (Devlin et al. 2014)."""

import numpy as np

from adika.phrases.extract import LONGEST
from adika.support.jit import Array, kernel, wide

# A target word stands with the middle one of its links, else with its right or its left neighbour's.
LINKED, RIGHT, LEFT = range(3)


@kernel
def option_anchors(links: Array, offsets: Array) -> Array:
    """[words, 2]: each word's place in its source phrase, and how it came by it."""
    found = np.zeros((offsets[-1], 2), np.int8)
    for entry in range(len(links)):
        own, last = found[offsets[entry] : offsets[entry + 1]], -1
        own[:, 1] = LEFT
        for word in range(min(len(own), LONGEST)):
            bits, count = wide(links[entry] >> np.uint64(LONGEST * word)) & 255, 0
            for f in range(LONGEST):
                count += bits >> f & 1
            count //= 2
            for f in range(LONGEST):
                count -= bits >> f & 1
                if count < 0:
                    own[last + 1 :, 0] = f
                    own[last + 1 : word, 1], own[word, 1], last = RIGHT, LINKED, word
                    break
    return found
