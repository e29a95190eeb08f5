"""Moses' tables, as arrays that are searched by hash."""

from typing import Annotated, NamedTuple

from adika.support.jit import Array


class PhraseTable(NamedTuple):
    """The source phrase with hash sources[s] has the entries offsets[s] to offsets[s + 1]."""

    sources: Annotated[Array, "sources"]
    offsets: Annotated[Array, "offsets"]
    longest: Annotated[Array, "longest"]  # [1] words in the longest source phrase
    pairs: Annotated[Array, "pairs"]  # [entries] keys into a reordering table
    scores: Annotated[Array, "scores"]  # [entries, features] logarithms
    word_offsets: Annotated[
        Array, "word_offsets"
    ]  # entry n's target phrase is words[word_offsets[n] : word_offsets[n + 1]]
    words: Annotated[Array, "words"]
    vocabulary: Annotated[Array, "vocabulary"]  # packed
    links: Annotated[Array, "links"]  # [entries] as in an INSTANCE
    counts: Annotated[Array, "counts"]  # [entries] up to 255; 0 where the line gives none


class ReorderingTable(NamedTuple):
    pairs: Annotated[Array, "pairs"]  # sorted hashes of "source ||| target"
    scores: Annotated[Array, "scores"]  # [pairs, 6] logarithms
