"""Finding sentences among linked pairs: the same one, or the nearest by fuzzy match score (Koehn and Senellart 2010).

That score is 1 - the edit distance in tokens / the longer one's tokens. Case makes no difference to it.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Annotated, NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from adika.formats.corrections import Record, key_of
from adika.formats.links import links_in, links_line
from adika.store.examples import Entry
from adika.support.arrays import find, offsets_of, ranges, rows_of
from adika.support.hashing import hash_words
from adika.support.jit import Array
from adika.text.arrays import encode
from adika.text.marks import has_letter
from adika.text.placeholders import PLACEHOLDER, required
from adika.text.protected import protected
from adika.text.sentences import split_sentences
from adika.text.tokeniser import Tokeniser

# A match of this score is shown. A frame needs more.
LEAST = 0.6
# Of the pairs that could match, this many with the most of the sentence's rare words are compared with it.
_COMPARED = 200
# A line is cut into its sentences if at most this share of its links crosses each cut.
_CROSSING = 0.03
# A word is slight if it lacks a link this often, and in this share of its places.
_OFTEN, _SLIGHT = 10, 0.1


def _key(sentence: str) -> np.uint64:
    digest = hashlib.blake2b(key_of(sentence).encode(errors="replace"), digest_size=8).digest()
    return np.uint64(int.from_bytes(digest))


def _sentence_starts(tokens: Sequence[str]) -> list[int]:
    return list(accumulate(map(len, split_sentences(tokens))))[:-1]


def _sentence_pairs(line: Entry, tokenisers: Sequence[Tokeniser]) -> Iterator[Entry]:
    """The parts of a line of several sentences, such as a verse, where both sides end one and the links agree."""
    tokens = line.source.split(" "), line.target.split(" ")
    if not (line.links and (ours := _sentence_starts(tokens[0])) and (theirs := _sentence_starts(tokens[1]))):
        return
    links, cuts = links_in(line.links), [(0, 0)]
    for a in ours:
        crossing, b = min((sum((i < a) != (j < b) for i, j in links), b) for b in theirs)
        if crossing <= _CROSSING * len(links) and b > cuts[-1][1]:
            cuts.append((a, b))
    located = [own.located(text) for own, text in zip(tokenisers, line[3:], strict=True)] if cuts[1:] else []
    if list(map(len, located)) != list(map(len, tokens)):
        return
    for start, stop in pairwise([*cuts, (len(tokens[0]), len(tokens[1]))]):
        (a, b), (c, d) = spans = list(zip(start, stop, strict=True))
        inside = [(i - a, j - c) for i, j in links if a <= i < b and c <= j < d]
        texts = [
            text[own[x][1] : max(end for *_, end in own[x:y])]
            for text, own, (x, y) in zip(line[3:], located, spans, strict=True)
        ]
        # Else it may be no translation, or one that says more.
        if 2 * len({i for i, _ in inside}) > b - a and 2 * len({j for _, j in inside}) > d - c:
            yield Entry(" ".join(tokens[0][a:b]), " ".join(tokens[1][c:d]), links_line(inside), *texts)


def _filled(text: str) -> Counter[str]:
    """Its placeholders. An address may have what looks like one."""
    return required(" ".join(own[0] for own in protected(text) if PLACEHOLDER.fullmatch(own[0])))


def _usual(entries: Iterable[Entry]) -> dict[np.uint64, Entry]:
    """Each source with its commonest translation, or the latest of those. One that loses a placeholder is none."""
    counts, found = Counter[tuple[np.uint64, str]](), dict[np.uint64, Entry]()
    for own in (own for own in entries if has_letter(own.written_source) and _filled(own[3]) == _filled(own[4])):
        counts[key := _key(own.written_source), own.written_target] += 1
        if counts[key, own.written_target] >= counts[key, found.setdefault(key, own).written_target]:
            found[key] = own
    return found


class Pairs(NamedTuple):
    """Pair n is the line text[starts[n] : starts[n + 1]], and its source has words[offsets[n] : offsets[n + 1]]."""

    keys: Annotated[Array, "keys"]  # sorted hashes of the sources
    text: Annotated[Array, "text"]
    starts: Annotated[Array, "starts"]
    words: Annotated[Array, "words"]
    offsets: Annotated[Array, "offsets"]
    vocabulary: Annotated[Array, "vocabulary"]  # sorted hashes
    holders: Annotated[Array, "holders"]  # word w is in the pairs holders[firsts[w] : firsts[w + 1]]
    firsts: Annotated[Array, "firsts"]
    unlinked: Annotated[Array, "unlinked"]  # [words] how often each has no link

    @staticmethod
    def of(entries: Iterable[Entry], tokenisers: Sequence[Tokeniser]) -> "Pairs":
        lines = [own for own in entries if own.written_source]
        found = _usual(part for own in lines for part in _sentence_pairs(own, tokenisers)) | _usual(lines)
        keys = np.sort(np.fromiter(found, np.uint64, len(found)))
        rows = ["\t".join(found[key][2:]).encode() for key in keys]
        source = encode(tokenisers[0].lower(found[key].source).split(" ") for key in keys)
        vocabulary, numbers = np.unique(hash_words(source.words), return_inverse=True)
        words = numbers[source.ids].astype(np.int32)
        places = ({int(link.partition("-")[0]) for link in found[key].links.split()} for key in keys)
        unlinked = np.ones(len(words), np.bool_)
        for start, stop, own in zip(source.offsets, source.offsets[1:], places, strict=False):
            unlinked[start:stop][list(own) or slice(None)] = False
        return Pairs(
            keys,
            np.frombuffer(b"".join(rows), np.uint8),
            offsets_of(np.array(list(map(len, rows)), np.int64)),
            words,
            source.offsets,
            vocabulary,
            rows_of(source.offsets)[np.argsort(words, kind="stable")].astype(np.int32),
            offsets_of(np.bincount(words, minlength=len(vocabulary))),
            np.bincount(words[unlinked], minlength=len(vocabulary)),
        )

    def slight(self, tokens: Sequence[str]) -> set[int]:
        """The places of those of these lowercased tokens that are often left without a link, as articles are."""
        words = enumerate(find(self.vocabulary, hash_words(tokens)).tolist())
        counts = ((at, self.unlinked[own], self.firsts[own + 1] - self.firsts[own]) for at, own in words if own >= 0)
        return {at for at, unlinked, count in counts if unlinked >= max(_OFTEN, _SLIGHT * count)}

    def record(self, number: int, tokenisers: Sequence[Tokeniser]) -> Record:
        links, source, target = self.text[slice(*self.starts[number : number + 2])].tobytes().decode().split("\t")
        tokens = tokenisers[0](source), tokenisers[1](target)
        return Record(
            source, target, tokens, [(i, j) for i, j in links_in(links) if i < len(tokens[0]) and j < len(tokens[1])]
        )

    def same(self, sentence: str) -> int | None:
        """The pair whose source differs at most in the shapes of marks, and in the blanks beside them."""
        number = int(np.searchsorted(self.keys, key := _key(sentence)))
        return number if number < len(self.keys) and self.keys[number] == key else None

    def nearest(self, tokens: Sequence[str]) -> tuple[float, int] | None:
        """The best score, of at least LEAST, and its pair. The tokens are lowercased."""
        words, size = find(self.vocabulary, hash_words(tokens)), len(tokens)
        known = words[words >= 0]
        counts = self.firsts[known + 1] - self.firsts[known]
        # A match has so many of the words that it cannot lack all of the rarest ones (prefix filtering).
        rare = np.argsort(counts, kind="stable")[: max(len(known) - math.ceil(LEAST * size - 1e-9) + 1, 0)]
        pairs, hits = np.unique(self.holders[ranges(self.firsts[known[rare]], counts[rare])], return_counts=True)
        sizes = self.offsets[pairs + 1] - self.offsets[pairs]
        bound = np.minimum(sizes, size) / np.maximum(sizes, size)
        chosen = np.flatnonzero(bound >= LEAST)
        chosen = pairs[chosen[np.argsort(-(hits + bound)[chosen], kind="stable")[:_COMPARED]]].tolist()
        others = [self.words[self.offsets[own] : self.offsets[own + 1]].tolist() for own in chosen]
        best = process.extractOne(words.tolist(), others, scorer=Levenshtein.normalized_similarity)
        return (best[1], chosen[best[2]]) if best and best[1] >= LEAST - 1e-9 else None


def entry_of(own: Record) -> Entry:
    source, target = map(" ".join, own.tokens)
    return Entry(source, target, links_line(own.links), *(text.replace("\t", " ") for text in own[:2]))


def same_places(ours: Sequence[str], theirs: Sequence[str]) -> list[int]:
    """For each of our tokens, the place of the same one among theirs, along the fewest edits; or else -1."""
    places = [-1] * len(ours)
    for own in Levenshtein.editops(ours, theirs).as_matching_blocks():
        places[own.a : own.a + own.size] = range(own.b, own.b + own.size)
    return places


def differences(texts: Sequence[str], tokeniser: Tokeniser) -> Iterator[tuple[int, int, int, int]]:
    """Each run of the first text that the second lacks or has otherwise, and then that run of the second."""
    sides = [tokeniser.placed(text) for text in texts]
    places = same_places(*([tokeniser.lower(form) for form, _, _ in side] for side in sides))
    same = [(-1, -1), *((i, j) for i, j in enumerate(places) if j >= 0), (len(sides[0]), len(sides[1]))]

    def run(side: int, before: int, after: int) -> tuple[int, int]:
        own, end = sides[side][before + 1 : after], sides[side][before][2] if before >= 0 else 0
        return (own[0][1], own[-1][2]) if own else (end, end)

    for (a, c), (b, d) in pairwise(same):
        if b - a > 1 or d - c > 1:
            yield *run(0, a, b), *run(1, c, d)
