"""The models that a run stores: mixed by source, pruned to a size, quantised, and written as ARPA with its trie."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from adika.data.domain import mixture_weights
from adika.data.shards import block_paths, by_part, read_block, tokens_in
from adika.data.texts import read_text
from adika.lm.arpa import Ngrams, write_arpa
from adika.lm.contexts import MARKED_BEGIN
from adika.lm.estimate import MARKED_END, MARKERS, estimated
from adika.lm.mixture import mixed, pruned
from adika.lm.ngrams import Tree
from adika.lm.packing import packed
from adika.support.arrays import equal_shares
from adika.support.files import create, read_lines, scratch
from adika.support.hashing import hash_words
from adika.support.index import write_index
from adika.support.progress import note
from adika.text.arrays import Text, encode, wrap_sentences
from adika.text.reserved import escape
from adika.text.tokeniser import Tokeniser
from adika.text.vocabulary import Block, Vocabulary

# log10 values are rounded to this many decimals, so that ten bits hold one.
_DECIMALS = 2
# Before they are mixed and pruned, the sources have this many n-grams in all, or as many as are wanted if that is more.
_MIXED = 15_000_000
# From the texts of one source, and any limit on its n-grams.
Estimator = Callable[[Iterable[Text], int | None], list[Ngrams]]
Source = tuple[int, Iterable[Block]]  # with its number of tokens


def _estimate(
    order: int, prune: Sequence[int], folder: Path, threads: int, texts: Iterable[Text], most: int | None
) -> list[Ngrams]:
    with estimated(texts, order, prune, most, folder, threads) as model:
        return list(model.pieces)


def store_mixture(
    sources: Sequence[Source],
    tune: Text,
    change: Callable[[str], str],
    estimator: Estimator,
    order: int,
    ngrams: int,
    out: Path,
    threads: int,
) -> None:
    """`change` respells the sources' words and those of `tune`, which gives the sources their weights."""
    vocabulary = Vocabulary(lambda word: escape(change(word)), MARKERS)
    wanted = np.array([(order - 1) * tokens for tokens, _ in sources])
    given = equal_shares(wanted, max(_MIXED, ngrams)).tolist()
    shares = [share if share < own else None for share, own in zip(given, wanted, strict=True)]
    estimates = [estimator(map(vocabulary.read, own), most) for (_, own), most in zip(sources, shares, strict=True)]
    # The trie's search needs numbers that are spread evenly.
    places = np.argsort(hashes := hash_words(vocabulary.words))
    words, numbers, trees = [vocabulary.words[at] for at in places.tolist()], np.argsort(places).astype(np.int32), []
    while estimates:
        trees.append(Tree.of((own._replace(words=numbers[own.words]) for own in estimates.pop(0)), order))
    if len(trees) > 1:
        ids = wrap_sentences(vocabulary.read(Block.of(tune)).ids, tune.offsets, MARKED_BEGIN, MARKED_END)
        known = np.append(numbers, np.int32(-1))[np.minimum(ids, len(numbers))]
        weights = mixture_weights(10 ** np.stack([tree.scores(known) for tree in trees])[:, ids != MARKED_BEGIN])
        note(f"the sources' weights are {', '.join(f'{weight:.3f}' for weight in weights)}")
        trees = [mixed(trees, weights)]
    tree = pruned(trees.pop(), ngrams, (numbers[MARKED_BEGIN], numbers[MARKED_END]))
    # Adding 0 takes the sign off a zero.
    tree = tree._replace(probability=tree.probability.round(_DECIMALS) + 0, backoff=tree.backoff.round(_DECIMALS) + 0)
    with create(out) as stream:
        write_arpa(stream, words, tree.sizes, tree.pieces(), threads)
    write_index(out, packed(tree, hashes[places], numbers[: len(MARKERS)].astype(np.int64)))


def store_language_model(text: Text, order: int, prune: Sequence[int], ngrams: int, out: Path) -> None:
    with scratch(out.with_name("counts")) as folder:
        estimator = partial(_estimate, order, prune, folder, 1)
        store_mixture([(len(text.ids), [Block.of(text.trimmed())])], encode([]), str, estimator, order, ngrams, out, 1)


def sources_of(parallel: Path, shards: Sequence[Path], portion: int) -> Iterator[Source]:
    """The bitext's side, and each part of the monolingual text. One of over `portion` tokens is dealt into several."""
    yield len((text := read_text(parallel)).ids), [Block.of(text)]
    for blocks in by_part(block_paths(shards)):
        count = min(-(-tokens_in(blocks) // portion), len(blocks))
        yield from ((tokens_in(blocks[at::count]), map(read_block, blocks[at::count])) for at in range(count))


def build_language_model(
    parallel: Path,
    shards: Sequence[Path],
    tune: Path,
    tokeniser: Tokeniser,
    order: int,
    prune: Sequence[int],
    ngrams: int,
    portion: int,
    out: Path,
    threads: int,
    estimator: Estimator | None = None,
) -> None:
    """The workflow's model, of all the text as decoders see it."""
    sources = [(tokens, blocks) for tokens, blocks in sources_of(parallel, shards, portion) if tokens]
    held = encode(map(tokeniser, read_lines(tune)))
    with scratch(out.with_name(f"{out.name}.counts")) as folder:
        estimator = estimator or partial(_estimate, order, prune, folder, threads)
        store_mixture(sources, held, tokeniser.modelled, estimator, order, ngrams, out, threads)
