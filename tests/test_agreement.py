import itertools

import numpy as np
import pytest
from generators import bitext_of, rngs, sentences
from hypothesis import given
from hypothesis import strategies as st
from twins import hmm_prior, model1_prior

from adika.align.agreement import DIRECT, NULL_PROBABILITY, STEM_STRENGTH, WORD_STRENGTH
from adika.align.chances import Scored
from adika.align.soft_links import SoftLinks

STEMMERS = (lambda word: word[0], lambda word: word[-1])
PAIRS = st.lists(
    st.tuples(sentences(["ab", "ac", "bc", "d"], 0, 3), sentences(["wx", "wy", "xy", "z"], 0, 3)),
    min_size=1,
    max_size=5,
)


def ratio(pairs, links, sentence, f, e, stem, strength, back):
    """r(f, e), from the links of the other sentences."""
    tokens = [stem(word) for source, _ in pairs for word in source]
    both = linked = 0
    for other, (source, target) in enumerate(pairs):
        for (j, a), (i, b) in itertools.product(enumerate(source), enumerate(target)):
            if other != sentence and stem(b) == stem(e):
                linked += links[other][j, i]
                both += links[other][j, i] * (stem(a) == stem(f))
    return (both * len(tokens) / tokens.count(stem(f)) + strength * back) / (linked + strength)


def posteriors(pairs, links, priors, sentence, jumps):
    source, target = pairs[sentence]
    cell = np.ones((len(source), len(target) + 1))
    for (j, f), (i, e) in itertools.product(enumerate(source), enumerate(target)):
        stems = [ratio(pairs, links, sentence, f, e, stem, STEM_STRENGTH, priors[f, e]) for stem in STEMMERS]
        back = DIRECT * priors[f, e] + (1 - DIRECT) * np.mean(stems)
        cell[j, i] = ratio(pairs, links, sentence, f, e, str, WORD_STRENGTH, back)
    found, rows = np.zeros_like(cell), range(len(source))
    for alignment in map(list, itertools.product(range(len(target) + 1), repeat=len(source))):
        prior = model1_prior if jumps is None else hmm_prior
        found[rows, alignment] += prior(alignment, len(target), jumps, NULL_PROBABILITY) * cell[rows, alignment].prod()
    return found[:, :-1] / found[0].sum()


def blocks(soft, pairs):
    """Views of each sentence's cells, without NULL's."""
    cells = np.split(soft.cells, soft.grid.cells[1:-1])
    return [own.reshape(-1, len(target) + 1)[:, :-1] for own, (_, target) in zip(cells, pairs, strict=True)]


@given(PAIRS, rngs, st.booleans(), st.booleans())
def test_a_step_equals_the_sum_over_all_alignments_under_the_other_sentences_counts(pairs, rng, hmm, geometric):
    bitext = bitext_of(pairs)
    soft = SoftLinks(bitext, STEMMERS, 2)
    soft.jumps = jumps = rng.random(soft.jumps.shape) + 0.01
    for block in blocks(soft, pairs):
        block[:] = rng.random(block.shape)
    before, prior_ratios = [block.copy() for block in blocks(soft, pairs)], rng.random(soft.pairs.nnz, np.float32) + 0.1
    targets = [*bitext.target.words, None]
    ends = zip(*soft.pairs.tocoo().coords, prior_ratios, strict=True)
    priors = {(bitext.source.words[f], targets[e]): value for f, e, value in ends}
    turned = [pair[::-1] for pair in pairs], [own.T for own in before], {key[::-1]: v for key, v in priors.items()}
    soft.step(prior_ratios, hmm, geometric, 0.75)
    for sentence, block in enumerate(blocks(soft, pairs)):
        if block.size:
            forward = posteriors(pairs, before, priors, sentence, jumps[0] if hmm else None)
            both = forward * posteriors(*turned, sentence, jumps[1] if hmm else None).T
            moved = 0.25 * before[sentence] + 0.75 * both ** (0.5 if geometric else 1)
            assert block == pytest.approx(moved / min(moved.sum(), 1) if 1 in block.shape else moved, abs=1e-5)
    wanted = [list(map(tuple, np.argwhere(block > 0.3).tolist())) for block in blocks(soft, pairs)]
    cells = np.flatnonzero(soft.cells > 0.3)
    assert list(Scored.of_cells(soft.grid, cells, soft.cells[cells]).links.sentences()) == wanted
