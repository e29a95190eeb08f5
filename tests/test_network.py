from unittest.mock import patch

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from stanza.models.common.hlstm import HighwayLSTM

from adika.syntax.folder import new_models
from adika.syntax.network import best_labels, label_scores, parser_states
from adika.syntax.recurrence import linear, run_layer

SEEDS, SIZES = st.integers(0, 1000), st.integers(1, 9)


@pytest.fixture(scope="module", autouse=True)
def full_precision():
    with patch("adika.syntax.recurrence._BFLOAT", False):
        yield


@pytest.fixture(scope="module")
def parser():
    torch.manual_seed(1)
    model = new_models(list("abcabc"), 0)[1].model.cpu()
    for weights in model.parameters():
        weights.data.normal_(0, 0.2)
    return model


@given(SEEDS, SIZES, SIZES, st.sampled_from([1, 5, 40]), st.sampled_from([0.1, 3, 100]), st.sampled_from([4, 100]))
def test_a_layer_over_distinct_inputs_is_pytorchs(seed, sentences, length, units, spread, distinct):
    torch.manual_seed(seed)
    network = HighwayLSTM(3, units, batch_first=True, bidirectional=True)
    inputs, which = spread * torch.randn(distinct, 3), torch.randint(distinct, (sentences, length))
    values, start = inputs[which], tuple(torch.randn(2, 2, sentences, units))
    with torch.no_grad(), patch("adika.syntax.recurrence.CACHED_TOKENS", 8):
        highway = torch.sigmoid(network.gate[0](values)) * torch.tanh(network.highway[0](values))
        expected = network.lstm[0].lstm(values, start)[0] + highway
        assert torch.allclose(run_layer(network, 0, inputs, which, start), expected, atol=5e-5)


@given(SEEDS, SIZES, SIZES)
def test_prediction_gives_the_states_and_labels_of_the_training_pass(parser, seed, sentences, length):
    torch.manual_seed(seed)
    words, tags, lost, heads = (torch.randint(top, (sentences, length)) for top in (7, 3, 4, length + 1))
    with torch.no_grad():
        states = parser_states(parser.train(), words, tags, lost == 0)
        assert torch.allclose(parser_states(parser.eval(), words, tags, lost == 0), states, atol=1e-4)
        scores = label_scores(parser, states, heads).numpy()
        chosen = np.take_along_axis(scores, best_labels(parser, states, heads)[..., None], 2)[..., 0]
    assert np.allclose(chosen, scores.max(2), atol=1e-3)


@pytest.mark.parametrize("halved", [False, True])
def test_a_large_product_is_pytorchs_to_the_precision_that_it_is_taken_in(halved):
    torch.manual_seed(1)
    inputs, weights, bias = torch.randn(200, 100), torch.randn(30, 100), torch.randn(30)
    with torch.no_grad(), patch("adika.syntax.recurrence._BFLOAT", halved):
        for own in (bias, None):
            wanted = torch.nn.functional.linear(inputs, weights, own)
            assert (linear(inputs, weights, own) - wanted).norm() < (0.005 if halved else 1e-6) * wanted.norm()
