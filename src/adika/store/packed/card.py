"""A model card (Mitchell et al. 2019), in plain text."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any

from adika.store.pretrained import BESIDE
from adika.text.codes import language_of

_UNKNOWN = "Unknown: the model's folder has no record of {}. Running its experiment again adds one."
_FRAGMENTS = (
    "Its phrase tables and language models still hold fragments of the training text and of the monolingual text: "
    "runs of several words, with names and numbers. A short sentence may be there whole, and a longer one can be "
    "pieced together. If that text is confidential, so is this file."
)
_USE = (
    "Give this file to adika in place of a model folder, as in `adika translate FILE`. Your own corrections are kept "
    "beside it, in FILE.corrections.jsonl."
)


def _language(code: str) -> str:
    return f"{found.name} ({code})" if (found := language_of(code)) else code


def _data(about: Mapping[str, Any]) -> Iterator[str]:
    if "pairs" in about:
        yield f"It learned from {about['pairs']:,} translated pairs."
    if "data" not in about:
        yield _UNKNOWN.format("its data or their terms")
        return
    yield "Its experiment was given these, whose terms may bind this model too."
    for own in about["data"]:
        credit = f" Credit: {own['credit']}." if own.get("credit") else ""
        yield f"- {own['name']}, for {', '.join(own['uses'])}.{credit} Terms: {own.get('terms', 'not stated')}."


def _scores(about: Mapping[str, Any]) -> Iterator[str]:
    if not about.get("scores"):
        yield _UNKNOWN.format("its scores")
        return
    yield "Of this model, without corrections. Its weights were fitted to the set tune, so trust the others."
    for name, own in about["scores"].items():
        yield f"- {name}, {own['lines']:,} lines: BLEU {own['bleu-cased']:.1f}, chrF {own['chrf-cased']:.1f}"
    yield f"Both count case. sacrebleu's signatures are {' and '.join(about['signatures'])}"
    if about.get("edited"):
        yield "Its weights or tables have been edited since, so these scores may no longer hold."


def card_of(
    languages: Sequence[str], about: Mapping[str, Any], needed: Sequence[str], words: bool, bitext: bool, corrected: int
) -> str:
    """`needed` are the pretrained models that translation loads. The rest say what the pack holds."""
    parts = {
        "tables, language models and weights for translating": True,
        "a lexicon": words,
        "the bitext and its translation memory (whole sentences, with some of the monolingual text)": bitext,
        f"{corrected:,} corrected sentence{'s' * (corrected > 1)}" if corrected else "corrections": corrected,
    }
    holds = [f"- {'Holds' if held else 'Does not hold'} {part}." for part, held in parts.items()]
    needs = [f"It needs the pretrained model {own}, which is not included and has its own terms." for own in needed]
    needs += ["Put that folder beside this file."] * any(own.startswith(BESIDE) for own in needed)
    sections = {
        "Languages": [f"From {' to '.join(map(_language, languages))}." if languages else _UNKNOWN.format("them")],
        "Data and their terms": _data(about),
        "Scores": _scores(about),
        "What it holds": [*holds, _FRAGMENTS],
        "Using it": [_USE, *needs],
    }
    lines = [f"A phrase-based translation model, packed by adika {version('adika')}"]
    for title, paragraphs in sections.items():
        lines += ["", title, "-" * len(title)]
        for own in paragraphs:
            lines += textwrap.wrap(own, 100, subsequent_indent="  " * (own[0] == "-"), break_on_hyphens=False)
    return "".join(f"{line}\n" for line in lines)
