"""How many test words the parallel text lacks, and how well each lexicon translates them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from adika.corpus.text import read_text
from adika.corpus.tokenise import Tokeniser
from adika.evaluate.scores import ALL
from adika.support.files import read_lines, write_json
from adika.systems.lexicon import Entry, read_lexicon

# Always answering one of the commonest words would score well, so they are not candidates.
_STOP_WORDS = 60
_RARE = 5
_LISTED = 40

Pair = tuple[list[str], set[str]]


def top_candidates(lexicon: Iterable[Entry], excluded: set[str]) -> dict[str, Entry]:
    """Each word's best translation that is a word, and is neither itself nor excluded."""
    best: dict[str, Entry] = {}
    for entry in lexicon:
        if entry.target.isalpha() and entry.target != entry.source and entry.target not in excluded:
            best.setdefault(entry.source, entry)
    return best


def trials(pairs: Iterable[Pair], seen: Mapping[str, int], counts: range) -> list[tuple[str, set[str]]]:
    """The tokens that the hit rate counts: words of three letters or more that the reference does not copy."""
    return [
        (word, reference)
        for words, reference in pairs
        for word in words
        if len(word) >= 3 and word.isalpha() and seen.get(word, 0) in counts and word not in reference
    ]


def hits(tokens: Iterable[tuple[str, set[str]]], best: Mapping[str, Entry]) -> list[str]:
    """The tokens whose top candidate is in their reference."""
    return [word for word, reference in tokens if word in best and best[word].target in reference]


def score_words(
    systems: Sequence[str],
    sets: Sequence[str],
    tokenisers: dict[str, Any],
    train: Path,
    target_texts: Sequence[Path],
    sources: Sequence[Path],
    references: Sequence[Path],
    lexicons: Sequence[Path],
    out: Path,
) -> None:
    parallel = read_text(train).lowered()
    seen = dict(zip(parallel.words, parallel.counts.tolist(), strict=True))
    stop_words = set([word for word in read_text(*target_texts).lowered().words if word.isalpha()][:_STOP_WORDS])
    split_source, split_target = Tokeniser(**tokenisers["source"]), Tokeniser(**tokenisers["target"])
    pairs: dict[str, list[Pair]] = {
        name: [
            (split_source(line.lower()), set(split_target(translation.lower())))
            for line, translation in zip(read_lines(source), read_lines(reference), strict=True)
        ]
        for name, source, reference in zip(sets, sources, references, strict=True)
    }
    pairs[ALL] = [pair for name in sets[1:] for pair in pairs[name]]
    unseen = []
    for name, lines in pairs.items():
        words = Counter(word for sentence, _ in lines for word in sentence)
        missing = Counter({word: count for word, count in words.items() if word not in seen})
        unseen.append(
            {"set": name, "lines": len(lines), "tokens": words.total(), "types": len(words)}
            | {"unseen_tokens": missing.total(), "unseen_types": len(missing)}
        )
    rates, examples = [], {}
    for system, lexicon in zip(systems, lexicons, strict=True):
        best = top_candidates(read_lexicon(lexicon), stop_words)
        for name in (sets[0], ALL):
            for band, counts in (("unseen", range(1)), ("rare", range(1, _RARE + 1))):
                tokens = trials(pairs[name], seen, counts)
                rates.append(
                    {
                        "system": system,
                        "set": name,
                        "band": band,
                        "tokens": len(tokens),
                        "hits": len(hits(tokens, best)),
                    }
                )
        tokens = trials(pairs[ALL], seen, range(1))
        tried, right = Counter(word for word, _ in tokens if word in best), Counter(hits(tokens, best))
        surest = sorted(tried, key=lambda word: -best[word].direct)[:_LISTED]
        examples[system] = [(word, best[word].target, best[word].direct, tried[word], right[word]) for word in surest]
    write_json(out, {"unseen": unseen, "hits": rates, "examples": examples, "rare": _RARE, "stop_words": _STOP_WORDS})
