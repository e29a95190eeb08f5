"""How many test words the parallel text lacks, and how well each lexicon translates words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from adika.data.check.outlook import LEARNABLE
from adika.data.dictionaries import read_dictionary
from adika.data.texts import read_text
from adika.evaluate.bootstrap import compare, percentage
from adika.evaluate.tables import ALL, Row, write_scores
from adika.formats.lexicon import Entry, read_lexicon
from adika.support.files import read_lines
from adika.text.marks import is_alphabetic
from adika.text.tokeniser import Tokeniser

DICTIONARY = "dictionary"
# Always answering one of the commonest words would score well, so they are not candidates.
_STOP_WORDS = 60
_RARE = 5
# By a word's count in the parallel text.
_BANDS = {"unseen": range(1), "rare": range(1, _RARE + 1), "common": range(_RARE + 1, 2**62)}
_LISTED = 40

Pair = tuple[list[str], set[str]]


def top_candidates(lexicon: Iterable[Entry], excluded: set[str]) -> dict[str, Entry]:
    """Each word's best translation that is a word, and is neither itself nor excluded."""
    best: dict[str, Entry] = {}
    for entry in lexicon:
        if is_alphabetic(entry.target) and entry.target != entry.source and entry.target not in excluded:
            best.setdefault(entry.source, entry)
    return best


def trials(pairs: Iterable[Pair], seen: Mapping[str, int], counts: range) -> list[tuple[str, set[str]]]:
    """The tokens that the hit rate counts: words of three letters or more that the reference does not copy."""
    return [
        (word, reference)
        for words, reference in pairs
        for word in words
        if len(word) >= 3 and is_alphabetic(word) and seen.get(word, 0) in counts and word not in reference
    ]


def hits(tokens: Iterable[tuple[str, set[str]]], best: Mapping[str, Entry]) -> list[str]:
    """The tokens whose top candidate is in their reference."""
    return [word for word, reference in tokens if word in best and best[word].target in reference]


def dictionary_ranks(lexicon: Iterable[Entry], dictionary: Mapping[str, set[str]]) -> dict[str, int]:
    """The rank, from 1, of each word's first translation that the dictionary has. Its copy takes no rank."""
    ranks: dict[str, int] = {}
    tried: Counter[str] = Counter()
    for source, target, *_ in lexicon:
        if source in dictionary and target != source:
            tried[source] += 1
            if target in dictionary[source]:
                ranks.setdefault(source, tried[source])
    return ranks


def _counts(tokeniser: Tokeniser, *paths: Path) -> dict[str, int]:
    text = read_text(*paths).respelled(tokeniser.lower)
    return dict(zip(text.words, text.counts.tolist(), strict=True))


def _coverage(pairs: Mapping[str, Sequence[Pair]], seen: Mapping[str, int]) -> Iterator[dict[str, Any]]:
    for name, lines in pairs.items():
        words = Counter(word for sentence, _ in lines for word in sentence)
        missing = [count for word, count in words.items() if word not in seen]
        sizes = {"set": name, "lines": len(lines), "tokens": words.total(), "types": len(words)}
        yield sizes | {"unseen_tokens": sum(missing), "unseen_types": len(missing)}


def _rates(tried: Counter[str], right: Mapping[str, Counter[str]], bootstrap: dict[str, int], **keys: str) -> list[Row]:
    """Each system's share of right answers. Words are resampled whole, since a word's tokens stand or fall together."""
    if not tried:
        return []
    statistics = {
        system: np.array([[(own[word], count) for word, count in tried.items()]]) for system, own in right.items()
    }
    rows = compare(statistics, percentage, bootstrap)
    return [row | keys | {"count": tried.total()} for row in rows]


def _surest(tokens: Sequence[tuple[str, set[str]]], best: Mapping[str, Entry]) -> list[tuple[Any, ...]]:
    tried, right = Counter(word for word, _ in tokens if word in best), Counter(hits(tokens, best))
    surest = sorted(tried, key=lambda word: -best[word].direct)[:_LISTED]
    return [(word, best[word].target, best[word].direct, tried[word], right[word]) for word in surest]


def score_words(
    systems: Sequence[str],
    baseline: str,
    sets: Sequence[str],
    tokenisers: Sequence[Tokeniser],
    dictionaries: Sequence[dict[str, Any]],
    bootstrap: dict[str, int],
    source_texts: Sequence[Path],
    target_texts: Sequence[Path],
    sources: Sequence[Path],
    references: Sequence[Path],
    lexicons: Sequence[Path],
    out: Path,
    details: Path,
) -> None:
    """Each side's texts are the parallel one, then any monolingual one."""
    seen = _counts(tokenisers[0], source_texts[0])
    stop_words = set([word for word in _counts(tokenisers[1], *target_texts) if is_alphabetic(word)][:_STOP_WORDS])
    pairs: dict[str, list[Pair]] = {
        name: [
            (tokenisers[0].fold(line), set(tokenisers[1].fold(translation)))
            for line, translation in zip(read_lines(source), read_lines(reference), strict=True)
        ]
        for name, source, reference in zip(sets, sources, references, strict=True)
    }
    pairs[ALL] = [pair for name in sets[1:] for pair in pairs[name]]
    dictionary = read_dictionary(dictionaries)
    monolingual = _counts(tokenisers[0], *source_texts[1:]) if dictionary else {}
    testable = [word for word in dictionary if word in seen or monolingual.get(word, 0) >= LEARNABLE]
    best, ranks = {}, {}
    for system, path in zip(systems, lexicons, strict=True):
        lexicon = list(read_lexicon(path))
        best[system], ranks[system] = top_candidates(lexicon, stop_words), dictionary_ranks(lexicon, dictionary)
    rows: list[Row] = []
    for band, counts in _BANDS.items():
        for name in (sets[0], ALL):
            tokens = trials(pairs[name], seen, counts)
            right = {system: Counter(hits(tokens, own)) for system, own in best.items()}
            tried = Counter(word for word, _ in tokens)
            rows += _rates(tried, right, bootstrap, set=name, metric=f"hit-{band}")
        tried = Counter(word for word in testable if seen.get(word, 0) in counts)
        for top in (1, 5):
            right = {system: Counter(word for word in own if own[word] <= top) for system, own in ranks.items()}
            rows += _rates(tried, right, bootstrap, set=DICTIONARY, metric=f"top{top}-{band}")
    unseen = trials(pairs[ALL], seen, _BANDS["unseen"])
    write_scores(
        out,
        details,
        rows,
        baseline,
        unseen=list(_coverage(pairs, seen)),
        examples={system: _surest(unseen, own) for system, own in best.items()},
        limits={"rare": _RARE, "stop_words": _STOP_WORDS, "learnable": LEARNABLE},
    )
