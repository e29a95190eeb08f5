"""A trained tagger and parser as plain arrays, so that running them needs neither PyTorch nor Stanza."""

from typing import Annotated, NamedTuple

from adika.support.jit import Array

WEIGHTS = "weights.npz"


class Affine(NamedTuple):
    weights: Annotated[Array, "weights"]  # [outputs, inputs]
    bias: Annotated[Array, "bias"]


class Embedding(NamedTuple):
    units: Annotated[list[str], "units"]
    vectors: Annotated[Array, "vectors"]  # [units + 1, size] with that of any other unit last


class Layer(NamedTuple):
    """A highway LSTM layer. The first axis is the direction. Rows are of the four gates, then the highway's two."""

    entry: Annotated[Array, "entry"]
    bias: Annotated[Array, "bias"]
    recurrent: Annotated[Array, "recurrent"]
    states: Annotated[Array, "states"]  # before the first word
    cells: Annotated[Array, "cells"]


class Biaffine(NamedTuple):
    dependent: Annotated[Affine, "dependent"]
    head: Annotated[Affine, "head"]
    bilinear: Annotated[Array, "bilinear"]  # [1 + dependent's size, 1 + head's size, outputs] with the ones last


class TaggerWeights(NamedTuple):
    words: Annotated[Embedding, "words"]
    letters: Annotated[Embedding, "letters"]
    speller: Annotated[Layer, "speller"]
    attention: Annotated[Array, "attention"]
    spelling: Annotated[Array, "spelling"]  # from the speller's summed states to the layer's input
    missing: Annotated[Array, "missing"]  # the input for a lost word
    layer: Annotated[Layer, "layer"]
    hidden: Annotated[Affine, "hidden"]
    tags: Annotated[Affine, "tags"]


class ParserWeights(NamedTuple):
    words: Annotated[Embedding, "words"]
    tags: Annotated[Array, "tags"]  # the rest of the input, by the tag
    root: Annotated[Array, "root"]
    missing: Annotated[Array, "missing"]
    lower: Annotated[Layer, "lower"]
    upper: Annotated[Layer, "upper"]
    arcs: Annotated[Biaffine, "arcs"]
    direction: Annotated[Biaffine, "direction"]
    length: Annotated[Biaffine, "length"]
    labels: Annotated[Biaffine, "labels"]


class Weights(NamedTuple):
    tagger: Annotated[TaggerWeights, "tagger"]
    parser: Annotated[ParserWeights, "parser"]
