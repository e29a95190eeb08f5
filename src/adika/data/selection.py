"""The sample of monolingual text that stages hold in memory, by cross-entropy difference (Moore and Lewis 2010).

The models are of single words, and passages are scored, so that lines keep their neighbours. The in-domain model is a
mixture of the bitext's and the parts'. The tune set gives only its weights, so none of its words is favoured.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from adika.data.domain import mixture_weights
from adika.data.shards import TALLY, block_paths, by_part, part_of, read_block, tokens_in
from adika.data.tally import read_tally, write_tally
from adika.data.texts import index_text, read_text
from adika.support.arrays import equal_shares
from adika.support.config import Settings
from adika.support.emit import spell, text_lines
from adika.support.files import create, read_lines
from adika.support.jit import Array
from adika.support.progress import note, progress
from adika.text.arrays import Text, encode
from adika.text.tokeniser import Tokeniser
from adika.text.vocabulary import Block, Vocabulary, added

_PASSAGE = 300  # tokens
# A rate of one in a million is added to each word's, so that no rare one decides.
_RATE = 1e-6


def _passages(offsets: Array) -> Array:
    """The line at which each starts, and then the number of lines."""
    return np.append(np.unique(offsets[:-1] // _PASSAGE, return_index=True)[1], len(offsets) - 1)


def _counted(texts: Iterator[Text]) -> Array:
    counts = np.empty(0, np.int64)
    for text in texts:
        counts = added(counts, text.ids, len(text.words))
    return counts


def _best(scores: Array, sizes: Array, tokens: int) -> Array:
    order, chosen = np.argsort(-scores, kind="stable"), np.empty(len(scores), np.bool_)
    chosen[order] = np.cumsum(sizes[order]) <= tokens
    return chosen


def _chosen(read: Callable[[], Iterator[Text]], odds: Array, tokens: int, tune: Array, seed: int) -> list[Array]:
    """For each block, whether each passage is taken. They are random ones, if those fit the tune set better."""
    found = [(np.diff(np.append(0, odds[own.ids].cumsum())[ends]), np.diff(ends)) for own, ends in _cut(read())]
    scores, sizes = map(np.concatenate, zip(*found, strict=True))
    ways = scores / np.maximum(sizes, 1), np.random.default_rng(seed).random(len(sizes))
    cuts = np.cumsum([len(own) for own, _ in found])[:-1]
    choices = [np.split(_best(own, sizes, tokens), cuts) for own in ways]
    counts = np.zeros((len(ways), len(odds)))
    for (text, ends), *taken in zip(_cut(read()), *choices, strict=True):
        counts += [np.bincount(text.ids[np.repeat(own, np.diff(ends))], minlength=len(odds)) for own in taken]
    fits = np.log(counts[:, tune] / np.maximum(counts.sum(axis=1, keepdims=True), 1) + _RATE).sum(axis=1)
    note(f"taking {('the passages most like the rest of the text', 'random passages')[fits.argmax()]}")
    return choices[fits.argmax()]


def _cut(texts: Iterator[Text]) -> Iterator[tuple[Text, Array]]:
    return ((text, text.offsets[_passages(text.offsets)]) for text in texts)


def choose_passages(
    parts: Sequence[Sequence[Path]], bitext: Text, tune: Text, change: Callable[[str], str], tokens: int, seed: int
) -> dict[Path, Array]:
    """For the blocks of each part that is larger than its equal share of `tokens`."""
    sizes = np.array(list(map(tokens_in, parts)), np.int64)
    shares, vocabulary = equal_shares(sizes, tokens), Vocabulary(change)
    if (shares == sizes).all():
        return {}

    def reader(paths: Sequence[Path]) -> Callable[[], Iterator[Text]]:
        return lambda: map(vocabulary.read, map(read_block, progress(paths, "choosing")))

    counts = [*(_counted(reader(own)()) for own in parts), _counted(iter([vocabulary.read(Block.of(bitext))]))]
    wanted = vocabulary.read(Block.of(tune)).ids
    rates = np.stack([np.pad(own / max(own.sum(), 1), (0, len(vocabulary.words) - len(own))) for own in counts])
    domain, found = mixture_weights(rates[:, wanted]) @ rates, dict[Path, Array]()
    for part in np.flatnonzero(shares < sizes).tolist():
        odds = np.log((domain + _RATE) / (rates[part] + _RATE))
        found |= zip(parts[part], _chosen(reader(parts[part]), odds, shares[part], wanted, seed), strict=True)
    return found


def sample_monolingual(
    parts: Sequence[Settings],
    shards: Sequence[Path],
    parallel: Path,
    tune: Path,
    tokeniser: Tokeniser,
    tokens: int,
    seed: int,
    out: Path,
    tally: Path,
) -> None:
    """Write up to `tokens` of the prepared text, in its order, and the tally of all of it."""
    blocks, counts = block_paths(shards), read_tally([shard / TALLY for shard in shards])
    known = read_text(parallel), encode(map(tokeniser, read_lines(tune)))
    chosen = choose_passages(by_part(blocks), *known, tokeniser.modelled, tokens, seed)
    with create(out) as stream:
        for path in progress(blocks, "writing"):
            text = read_block(path).text()
            if path in chosen:
                text = text.lines(np.flatnonzero(np.repeat(chosen[path], np.diff(_passages(text.offsets)))))
                counts[parts[part_of(path)]["name"], "tokens in the sample"] += len(text.ids)
            stream.write(text_lines(spell(text.words), text.ids, text.offsets).data)
    index_text(out)
    names = [part["name"] for part in parts]
    # By part, and then by falling count, so that the number of shards makes no difference.
    write_tally(tally, dict(sorted(counts.items(), key=lambda own: (names.index(own[0][0]), -own[1], own[0]))))
