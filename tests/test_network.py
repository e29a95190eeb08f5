"""The exported tagger and parser, against the passes that train them."""

from unittest.mock import patch

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from adika.syntax import network, predict
from adika.syntax.export import parser_weights, tagger_weights
from adika.syntax.folder import new_models
from adika.syntax.weights import Weights
from adika.text.arrays import encode
from adika.text.marks import GAP

SEEDS, SIZES = st.integers(0, 1000), st.integers(1, 9)
WORDS = ["a", "A", "bb", "abc", "unknown", "é" * 50, GAP]


class Exact:
    """A Linear in full precision, so that any difference is one of structure."""

    def __init__(self, weights, bias=0):
        self.size, self.weights, self.bias = len(weights), weights, bias

    def __call__(self, rows):
        return (rows @ self.weights.T + self.bias).astype(np.float32)


@pytest.fixture(scope="module")
def models():
    torch.manual_seed(1)
    found = [own.model.cpu().eval() for own in new_models(["a", "bb", "abc"] * 2, 0)]
    for weights in (weights for model in found for weights in model.parameters()):
        weights.data.normal_(0, 0.15)
    return found


@pytest.mark.parametrize(("linear", "error"), [(Exact, 1e-4), (predict.Linear, 0.05)])
@given(seed=SEEDS, sentences=SIZES, length=SIZES)
def test_prediction_gives_the_scores_of_the_training_pass(models, linear, error, seed, sentences, length):
    (tagger, parser), rng = models, np.random.default_rng(seed)
    text = encode(rng.choice(WORDS, (sentences, length)).tolist())
    ids = text.ids.reshape(sentences, length).astype(np.int64)
    tags, heads = rng.integers(3, size=ids.shape), rng.integers(length + 1, size=ids.shape)
    words, lost = network.word_numbers(tagger, text.words)[ids], torch.from_numpy(ids == text.number(GAP))
    with torch.no_grad():
        spellings = network.spell(tagger, network.letter_numbers(tagger, text.words))[ids]
        states = network.parser_states(parser, words, torch.from_numpy(tags), lost)
        others = ~np.eye(length + 1, dtype=bool)
        wanted = (
            network.tag_scores(tagger, words, spellings, lost)[..., network.FIRST :],
            network.arc_scores(parser, states)[0][:, others],
            network.label_scores(parser, states, torch.from_numpy(heads)),
        )
    with patch("adika.syntax.predict.Linear", linear), patch("adika.syntax.recurrence.Linear", linear):
        own = predict.Parser(parser_weights(parser), text)
        states = own.states(ids.T, tags.T)
        found = (
            predict.Tagger(tagger_weights(tagger), text).scores(ids.T).swapaxes(0, 1),
            own.arc_scores(states)[:, others],
            own.label_scores(states, heads),
        )
    for ours, theirs in zip(found, (own.numpy() for own in wanted), strict=True):
        assert np.linalg.norm(ours - theirs) < error * (np.linalg.norm(theirs) + 3)


def test_a_sentence_is_parsed_alike_in_any_company(models):
    weights = Weights(tagger_weights(models[0]), parser_weights(models[1]))
    lines = [WORDS, WORDS[::-1], [], WORDS, ["bb"], WORDS[::-1], WORDS[1:]]
    alone = [predict.parse(weights, encode([line])) for line in lines]
    assert np.array_equal(predict.parse(weights, encode(lines)), np.hstack(alone))
