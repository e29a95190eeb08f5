"""Synthetic pairs for training other models: a model's translations of monolingual text, with their scores.

The best are chosen among sentences of about one length, since short ones would otherwise win.
"""

import json
import tempfile
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, islice
from pathlib import Path

import numpy as np

from adika.formats.reading import Request
from adika.formats.registry import running_text
from adika.support.arrays import ranks_within
from adika.support.jit import Array
from adika.support.progress import note, progress
from adika.text.marks import is_word
from adika.text.sentences import split_sentences
from adika.translate.details import Draft
from adika.translate.translator import Passage, Translator

_SHORTEST, _LONGEST, _BAND = 3, 100, 5  # tokens
_AT_ONCE = 500  # sentences


def _sentences(translator: Translator, request: Request, counts: Counter[str]) -> Iterator[Passage]:
    seen: set[int] = set()
    for path, number, line in running_text(request):
        tokens = iter(placed := translator.tokenisers[0].placed(line))
        for forms in split_sentences([form for form, _, _ in placed]):
            own = list(islice(tokens, len(forms)))
            if not _SHORTEST <= len(own) <= _LONGEST:
                counts[f"not of {_SHORTEST} to {_LONGEST} tokens"] += 1
            elif (key := hash(tuple(forms))) in seen:
                counts["repeated"] += 1
            else:
                seen.add(key)
                yield Passage(line[own[0][1] : own[-1][2]], path, number)


def score_of(draft: Draft) -> float | None:
    """The mean confidence of its words, where a dropped word counts as one with none. A mere copy has no score."""
    words = [word for word in draft.words if is_word(word.text)]
    given = {token.lower() for token in draft.source_tokens}
    if 2 * sum(word.text.lower() in given for word in words) >= len(words):
        return None
    return round(sum(word.confidence for word in words) / (len(words) + len(draft.dropped)), 3)


def best_by_length(scores: Array, lengths: Array, share: float) -> Array:
    """Whether each is in the best `share` of its band of lengths, rounded up."""
    order, chosen = np.lexsort((-scores, bands := lengths // _BAND)), np.empty(len(scores), np.bool_)
    chosen[order] = ranks_within(bands[order]) < share * np.bincount(bands)[bands[order]]
    return chosen


def synthetic_lines(translator: Translator, text: Path, column: str | None, share: float) -> Iterator[str]:
    """JSON lines, in the text's order. `line` is where the sentence stands in it."""
    languages: Sequence[str] = translator.languages or ("source", "target")
    counts, scores, lengths = Counter[str](), array("d"), array("q")
    request = Request(text, languages[:1], [column] if column else (), say=note)
    sentences = iter(progress(_sentences(translator, request, counts), "sentences"))
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as waiting:
        while batch := list(islice(sentences, _AT_ONCE)):
            for passage, draft in zip(batch, translator.drafts(batch, None, 0), strict=True):
                if (score := score_of(draft)) is None:
                    counts["mostly copied"] += 1
                    continue
                pair = dict(zip(languages, (draft.source, draft.translation), strict=True))
                record = {"translation": pair, "synthetic": languages[1], "score": score, "line": passage.line}
                print(json.dumps(record, ensure_ascii=False), file=waiting)
                scores.append(score)
                lengths.append(len(draft.source_tokens))
        chosen = best_by_length(np.array(scores), np.array(lengths), share)
        counts["with a lower score"] = len(chosen) - chosen.sum()
        note(f"{chosen.sum():,} pairs" + "".join(f"; left out, {cause}: {size:,}" for cause, size in (+counts).items()))
        waiting.seek(0)
        yield from (line[:-1] for line in compress(waiting, chosen))
