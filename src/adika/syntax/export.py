"""Taking the weights out of Stanza's models."""

from typing import Any

import numpy as np
import torch
from stanza.models.common.vocab import ROOT_ID, UNK_ID
from torch import Tensor

from adika.support.jit import Array
from adika.syntax.network import FIRST
from adika.syntax.weights import Affine, Biaffine, Embedding, Layer, ParserWeights, TaggerWeights


def _array(values: Tensor) -> Array:
    return values.detach().cpu().numpy().copy()


def _affine(linear: Any, first: int = 0) -> Affine:
    return Affine(_array(linear.weight[first:]), _array(linear.bias[first:]))


def _embedding(vocabulary: Any, table: Any) -> Embedding:
    numbers = range(FIRST, len(vocabulary))
    return Embedding(list(map(vocabulary.id2unit, numbers)), _array(table.weight[[*numbers, UNK_ID]]))


def _layer(lstm: Any, highway: Affine, states: Tensor, cells: Tensor) -> Layer:
    """`highway` has [directions, 2 units] rows."""
    entry, recurrent, first, second = (np.stack(list(map(_array, own))) for own in zip(*lstm.all_weights, strict=True))
    weights, bias = np.hstack([entry, highway.weights]), np.hstack([first + second, highway.bias])
    return Layer(weights, bias, recurrent, _array(states[:, 0]), _array(cells[:, 0]))


def _highway_layer(model: Any, name: str, number: int) -> Layer:
    network, own = getattr(model, name), slice(2 * number, 2 * number + 2)
    parts = zip(_affine(network.gate[number]), _affine(network.highway[number]), strict=True)
    highway = Affine(*(np.hstack([np.stack(np.split(part, 2)) for part in both]) for both in parts))
    starts = (getattr(model, f"{name}_{kind}_init")[own] for kind in "hc")
    return _layer(network.lstm[number].lstm, highway, *starts)


def _biaffine(scorer: Any) -> Biaffine:
    bilinear = _array(scorer.scorer.W_bilin.weight)
    bilinear[-1, -1] += _array(scorer.scorer.W_bilin.bias)
    return Biaffine(_affine(scorer.W1), _affine(scorer.W2), bilinear)


def tagger_weights(tagger: Any) -> TaggerWeights:
    speller = tagger.charmodel
    lstm = speller.charlstm.lstm
    shape = 1, 2 * lstm.hidden_size, lstm.input_size
    no_highway = Affine(np.zeros(shape, np.float32), np.zeros(shape[:2], np.float32))
    return TaggerWeights(
        _embedding(tagger.vocab["word"], tagger.word_emb),
        _embedding(tagger.vocab["char"], speller.char_emb),
        _layer(lstm, no_highway, speller.charlstm_h_init, speller.charlstm_c_init),
        _array(speller.char_attn.weight[0]),
        _array(tagger.trans_char.weight),
        _array(tagger.drop_replacement),
        _highway_layer(tagger, "taggerlstm", 0),
        _affine(tagger.upos_hid),
        _affine(tagger.upos_clf, FIRST),
    )


def parser_weights(parser: Any) -> ParserWeights:
    tables, tags = (parser.word_emb, parser.lemma_emb, parser.upos_emb), parser.upos_emb.weight[FIRST:]
    return ParserWeights(
        _embedding(parser.vocab["word"], parser.word_emb),
        _array(torch.hstack([parser.lemma_emb.weight[UNK_ID].expand(len(tags), -1), tags])),
        _array(torch.cat([table.weight[ROOT_ID] for table in tables])),
        _array(parser.drop_replacement),
        _highway_layer(parser, "parserlstm", 0),
        _highway_layer(parser, "parserlstm", 1),
        _biaffine(parser.unlabeled),
        _biaffine(parser.linearization),
        _biaffine(parser.distance),
        _biaffine(parser.deprel),
    )
