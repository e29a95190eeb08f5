"""Learning the translations that words spelled alike may share, and rules for respelling."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from adika.decode.features.transliteration import LONGEST, Rules, contexts_of
from adika.decode.features.variants import Variants
from adika.lexicon.spelling import DOUBT, Spelling, log_odds
from adika.support.hashing import hash_runs, hash_words
from adika.support.stored import write_stored
from adika.text.marks import is_alphabetic
from adika.train.features.material import Material

# What a rule's narrower context weighs beside its own counts.
_BACK_OFF = 1.5


_LONGEST_TRANSLATION = 3


def _pieces(
    source: str, target: str, f: Sequence[int], e: Sequence[int], odds: list[list[float]]
) -> tuple[float, list[str]]:
    """The log odds of the likeliest edits, and what each source letter becomes by them."""
    best: dict[tuple[int, int], tuple[float, list[str]]] = {(0, 0): (0.0, [""])}
    for x in range(len(f) + 1):
        for y in range(not x, len(e) + 1):
            ways = []
            for down, across in ((1, 1), (1, 0), (0, 1)):
                if before := best.get((x - down, y - across)):
                    score, (*rest, last), new = before[0], before[1], target[y - across : y]
                    score += odds[f[x - 1] if down else 0][e[y - 1] if across else 0]
                    ways.append((score, [*rest, last, new] if down else [*rest, last + new]))
            best[x, y] = max(ways)
    score, (lead, first, *rest) = best[len(f), len(e)]
    return score, [lead + first, *rest]


def learn_rules(pairs: Sequence[tuple[str, str]]) -> Rules:
    """From distinct pairs of linked words, of which only some are respellings."""
    pairs = [(f, e) for f, e in pairs if f != e and 3 < len(f) <= LONGEST and 3 < len(e) <= LONGEST]
    spelling, numbers = Spelling([f for f, _ in pairs], [e for _, e in pairs]), np.arange(len(pairs), dtype=np.int32)
    spelling.learn(numbers, numbers, np.ones(len(pairs)))
    odds = np.log(np.maximum(spelling.edits.odds, 1e-9)).tolist()
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    narrower: dict[str, str] = {}
    for pair in np.flatnonzero(log_odds(spelling.edits, numbers, numbers) > np.log(DOUBT)).tolist():
        f, e = (own.letters[own.offsets[pair] : own.offsets[pair + 1]].tolist() for own in spelling.edits[:2])
        score, pieces = _pieces(*pairs[pair], f, e, odds)
        for row, piece in zip(contexts_of(pairs[pair][0]), pieces, strict=True) if score > 0 else ():
            narrower |= zip(row[1:], row, strict=False)
            for context in row:
                counts[context][piece] += 1
    chances: dict[str, dict[str, float]] = {}
    for context, own in counts.items():  # A context was met after its narrower one.
        prior = chances[narrower[context]] if context in narrower else {context[2:]: 1.0}
        total = own.total() + _BACK_OFF
        chances[context] = {piece: (own[piece] + _BACK_OFF * prior.get(piece, 0)) / total for piece in [*own, *prior]}
    best = [max(own.items(), key=lambda item: item[1]) for own in chances.values()]
    order = np.argsort(hashes := hash_words(list(chances)))
    return Rules(hashes[order], [best[rule][0] for rule in order], np.log([best[rule][1] for rule in order]))


def learn_variants(material: Material, path: Path) -> None:
    """A token's translation is the stretch from its first link to its last, if that is short."""
    (source, target), (f, e) = material.bitext, material.links.tokens(material.bitext)
    first, last = np.full(len(source.ids), len(target.ids)), np.full(len(source.ids), -1)
    np.minimum.at(first, f, e)
    np.maximum.at(last, f, e)
    plain = np.array(list(map(is_alphabetic, source.words)), np.bool_)[source.ids]
    tokens = np.flatnonzero(plain & (last >= 0) & (last - first < _LONGEST_TRANSLATION))
    hashes = hash_runs(target.ids.astype(np.uint64), first[tokens], last[tokens] + 1)
    _, examples, numbers = np.unique(hashes, return_index=True, return_inverse=True)
    texts = [
        " ".join(target.words[word] for word in target.ids[first[own] : last[own] + 1]) for own in tokens[examples]
    ]
    links = csr_array((np.ones(len(tokens), np.int32), (source.ids[tokens], numbers)), (len(source.words), len(texts)))
    pairs = [
        (source.words[a], texts[b])
        for a, b in zip(*links.tocoo().coords, strict=True)
        if " " not in texts[b] and is_alphabetic(texts[b])
    ]
    write_stored(path, Variants(source.words, source.counts, texts, links, learn_rules(pairs)))
