"""Tiny inputs that several property tests share."""

import numpy as np
from hypothesis import strategies as st
from scipy.sparse import csr_array

from adika.align.links import Links
from adika.align.ttable import Table
from adika.support.arrays import offsets_of
from adika.text.arrays import Bitext, encode

rngs = st.integers(0, 2**32).map(np.random.default_rng)


def sentences(alphabet, shortest=0, longest=4):
    return st.lists(st.sampled_from(alphabet), min_size=shortest, max_size=longest)


def pairs(shortest=0, longest=4):
    return st.lists(
        st.tuples(*(sentences(side, shortest, longest) for side in ("abcd", "wxyz"))), min_size=1, max_size=5
    )


def bitext_of(sentence_pairs):
    return Bitext(*(encode(pair[side] for pair in sentence_pairs) for side in (0, 1)))


def links_of(link_sets):
    ends = np.array([link for links in link_sets for link in sorted(links)], np.int32).reshape(-1, 2)
    return Links(offsets_of(np.array([len(links) for links in link_sets])), ends[:, 0].copy(), ends[:, 1].copy())


def random_table(rng, shape):
    """A table with both a sparse part and a floor."""
    sparse = csr_array(rng.random(shape) * (rng.random(shape) < 0.6))
    return Table(sparse, rng.random(shape[0]) + 0.01, rng.random(shape[1]) + 0.01).normalised()


def dense(table):
    return table.sparse.toarray() + np.outer(table.rows, table.columns)
