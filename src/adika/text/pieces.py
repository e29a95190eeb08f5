"""Word pieces for scripts without blanks, by the unigram model of SentencePiece (Kudo 2018)."""

import base64
import io
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import regex

from adika.text.marks import UNSPACED, ZERO_WIDTH

_RUN, _CHARACTER = regex.compile(f"(?V1){UNSPACED}+"), regex.compile(r"\X")
# Runs between blanks that are longer than this on average, in characters, are more than words.
_WORD = 3.5
# There is a piece for this many characters of the text, beside one for each distinct character.
_CHARACTERS_EACH, _MOST = 40, 16_000


def characters(text: str) -> list[str]:
    """Letters, each with its marks."""
    return _CHARACTER.findall(text)


def _too_long(runs: Sequence[str]) -> bool:
    return len(characters("".join(runs))) > _WORD * len(runs)


def learn_splitting(text: str, split: str | None) -> dict[str, Any]:
    """How to split this text, where `split` does not say, and whether its blanks are tokens."""
    runs = _RUN.findall(text)
    size = sum(map(len, runs))
    unspaced = 5 * size > sum(map(str.isalpha, text))
    split = split or ("pieces" if unspaced and _too_long(runs) else "words")
    # Where zero-width spaces part the words, a blank parts phrases.
    found: dict[str, Any] = {"split": split, "phrased": unspaced and text.count(ZERO_WIDTH) > text.count(" ")}
    if split == "pieces" and runs:
        parts = (run[start : start + 500] for run in runs for start in range(0, len(run), 500))
        found["pieces"] = train_pieces(parts, runs, min(size // _CHARACTERS_EACH, _MOST), "unigram", False)
    return found


def train_pieces(runs: Iterable[str], distinct: Iterable[str], size: int, kind: str, marked: bool) -> str:
    """A model with each letter of `distinct`, and up to `size` more pieces. If `marked`, it knows where runs start."""
    from sentencepiece import SentencePieceTrainer

    SentencePieceTrainer.train(
        sentence_iterator=iter(runs),
        model_writer=(model := io.BytesIO()),
        model_type=kind,
        vocab_size=len(set("".join(distinct))) + 4 + size,
        hard_vocab_limit=False,
        character_coverage=1,
        normalization_rule_name="identity",
        add_dummy_prefix=marked,
        num_threads=1,
        minloglevel=2,
    )
    return base64.b64encode(model.getvalue()).decode()


def cutter(pieces: str | None) -> Callable[[str], list[str]]:
    """Cuts a run into the stored pieces, or into characters where there are none."""
    if not pieces:
        return characters
    from sentencepiece import SentencePieceProcessor

    processor = SentencePieceProcessor(model_proto=base64.b64decode(pieces))
    return lambda run: processor.encode(run, out_type=str)
