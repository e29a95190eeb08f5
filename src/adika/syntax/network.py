"""Training passes of Stanza's tagger and graph parser, on batches of sentences of one length.

Stanza's own forward passes pack sentences of mixed lengths, which rules out the fused CPU LSTM. They also spell
out every token anew, and score every label of every possible arc. These passes use the same modules and weights
and give the same scores, several times as fast.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from stanza.models.common.vocab import ROOT_ID, UNK_ID, VOCAB_PREFIX_SIZE
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from adika.syntax.batches import LETTERS

# Stanza numbers tags and labels after its special symbols.
FIRST = VOCAB_PREFIX_SIZE


def device() -> torch.device:
    # One thread a job: a sum split over threads would make the result depend on their number.
    torch.set_num_threads(1)
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def word_numbers(model: Any, words: Sequence[str]) -> Tensor:
    return torch.tensor(model.vocab["word"].map(words), dtype=torch.long)


def letter_numbers(tagger: Any, words: Sequence[str]) -> list[Tensor]:
    number = cache(tagger.vocab["char"].unit2id)
    return [torch.from_numpy(np.fromiter(map(number, word[:LETTERS]), np.int64)) for word in words]


def spell(tagger: Any, letters: Sequence[Tensor]) -> Tensor:
    """The tagger's vector for each word's spelling."""
    model = tagger.charmodel
    order = torch.argsort(torch.tensor([word.numel() for word in letters]), stable=True)
    vectors = []
    for chosen in torch.split(order, 160):
        padded = pad_sequence([letters[word] for word in chosen.tolist()], batch_first=True).to(
            model.char_emb.weight.device
        )
        state = tuple(
            start.expand(-1, len(padded), -1).contiguous() for start in (model.charlstm_h_init, model.charlstm_c_init)
        )
        states = model.charlstm.lstm(model.char_emb(padded), state)[0]
        vectors.append((states * (torch.sigmoid(model.char_attn(states)) * (padded > 0)[..., None])).sum(1))
    return tagger.trans_char(torch.cat(vectors)[torch.argsort(order)])


def _encode(model: Any, name: str, inputs: Tensor, missing: Tensor) -> Tensor:
    """The highway LSTM. A missing word gets the vector that stands in for dropped words."""
    network, starts = getattr(model, name), (getattr(model, f"{name}_h_init"), getattr(model, f"{name}_c_init"))
    values = torch.where(missing[..., None], model.drop_replacement, inputs)
    for layer, packed in enumerate(network.lstm):
        values = model.drop(values)
        state = tuple(start[2 * layer : 2 * layer + 2].expand(-1, len(values), -1).contiguous() for start in starts)
        highway = torch.sigmoid(network.gate[layer](values)) * torch.tanh(network.highway[layer](values))
        values = packed.lstm(values, state)[0] + highway
    return model.drop(values)


def tag_scores(tagger: Any, words: Tensor, spellings: Tensor, missing: Tensor) -> Tensor:
    """[sentences, length, FIRST + tags]"""
    states = _encode(tagger, "taggerlstm", torch.cat([tagger.word_emb(words), spellings], 2), missing)
    return tagger.upos_clf(functional.relu(tagger.upos_hid(states)))


def parser_states(parser: Any, words: Tensor, tags: Tensor, missing: Tensor) -> Tensor:
    """[sentences, 1 + length, features], with the root first. There are no lemmas, so all are unknown."""
    numbers = (words, torch.full_like(words, UNK_ID), tags + FIRST)
    words, lemmas, tags = (functional.pad(part, (1, 0), value=ROOT_ID) for part in numbers)
    inputs = torch.cat([parser.word_emb(words), parser.lemma_emb(lemmas), parser.upos_emb(tags)], 2)
    return _encode(parser, "parserlstm", inputs, functional.pad(missing, (1, 0)))


def arc_scores(parser: Any, states: Tensor) -> tuple[Tensor, Tensor]:
    """Two [sentences, dependent, head] arrays: the whole score, and its part from the arc's direction and length."""
    positions = torch.arange(states.shape[1], device=states.device)
    offsets = positions - positions[:, None]
    arcs, direction, length = (
        scorer(states, states).squeeze(3) for scorer in (parser.unlabeled, parser.linearization, parser.distance)
    )
    shape = functional.logsigmoid(direction * offsets.sign())
    shape = shape - torch.log1p((offsets.abs() - 1 - functional.softplus(length)) ** 2 / 2)
    return (arcs + shape.detach()).masked_fill(offsets == 0, -1e9), shape


def label_scores(parser: Any, states: Tensor, heads: Tensor) -> Tensor:
    """[sentences, length, labels] for the arcs to these heads alone."""
    scorer, bilinear = parser.deprel, parser.deprel.scorer.W_bilin
    ends = scorer.W1(states[:, 1:]), scorer.W2(states.gather(1, heads[..., None].expand(-1, -1, states.shape[2])))
    dependent, head = (functional.pad(functional.relu(end), (0, 1), value=1) for end in ends)
    halfway = torch.unflatten(functional.linear(dependent, bilinear.weight.flatten(1).T), 2, bilinear.weight.shape[1:])
    return (head[..., None, :] @ halfway).squeeze(2) + bilinear.bias
