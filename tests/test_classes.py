from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from generators import rngs
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.special import xlogy

from adika.lm.classes import affixes, cluster, exchange
from adika.support.hashing import hash_words
from adika.text.arrays import encode
from adika.text.marks import bare


def likelihood(ids, classes):
    """Of class bigrams in a text that is a ring, but for terms that no choice of classes changes."""
    pairs, totals = Counter(pairwise(classes[[*ids, ids[0]]])), Counter(classes[ids])
    return sum(xlogy(n, n) for n in pairs.values()) - 2 * sum(xlogy(n, n) for n in totals.values())


@given(rngs, st.integers(1, 5), st.integers(1, 4))
def test_each_word_moves_to_the_class_that_makes_the_text_likeliest(rng, words, size):
    ids, before = rng.integers(0, words + 1, 40), np.append(rng.integers(0, size, words), size)
    bigrams = coo_array((np.ones(40, np.int32), (ids, np.roll(ids, -1))), (words + 1, words + 1))
    sides = tuple((own.indptr, own.indices, own.data) for own in (bigrams.tocsr(), bigrams.T.tocsr()))
    exchange(sides, np.bincount(ids, minlength=words + 1)[:words], after := before.copy(), size)
    for word in range(words):
        tried = [likelihood(ids, np.array([*after[:word], c, *before[word + 1 :]])) for c in range(size)]
        assert tried[after[word]] == pytest.approx(max(tried))
    assert after[-1] == size


def test_no_class_mixes_nouns_with_verbs_and_a_new_word_goes_by_its_ending():
    rng = np.random.default_rng(0)
    stems = sorted({"".join(rng.choice(list("bdfgklmnpr"), 4)) for _ in range(300)})
    nouns, verbs = [f"{stem}tion" for stem in stems], [f"{stem}ises" for stem in stems]
    classes = cluster(encode([["the", str(rng.choice(nouns)), str(rng.choice(verbs)), "it"] for _ in range(5000)]))
    of_nouns, of_verbs = (set(classes.of(own)[:, 0]) for own in (nouns, verbs))
    assert not of_nouns & of_verbs
    noun, verb = classes.of(["zzzation", "zzzaises"])[:, 0]
    assert noun in of_nouns and verb in of_verbs


@given(st.lists(st.text("ab1-éŋ語😀", min_size=1, max_size=7), max_size=5))
def test_affixes_are_the_hashes_of_their_spellings(words):
    for word, found in zip(map(bare, words), affixes(words), strict=True):
        heads = [f"<{word[:2]}", f"<<{word[:3]}", f"<<<{word[:5]}"]
        tails = [word[-size:] + ">" * size for size in (1, 2, 3)]
        assert found.tolist() == hash_words([*heads, *tails, f"={word[0].isdigit()}{word[0].isalpha()}"]).tolist()
