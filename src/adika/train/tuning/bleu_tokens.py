"""Which of sacrebleu's tokenisers (Post 2018) BLEU needs for a target language."""

from collections.abc import Sequence

import regex
from sacrebleu.metrics import BLEU

from adika.support.progress import note, warn

# sacrebleu knows its languages by their two-letter codes alone. These are ISO 639's other codes for them,
# and ISO 15924's for their scripts.
_CODES = {"zho": "zh", "chi": "zh", "cmn": "zh", "jpn": "ja", "kor": "ko"}
_SCRIPTS = {"hans": "zh", "hant": "zh", "hani": "zh", "jpan": "ja", "hang": "ko", "kore": "ko"}
_TOKENISERS = {"zh": "zh", "ja": "ja-mecab", "ko": "ko-mecab"}
_SAMPLED_LINES = 2000


def _by_code(code: str) -> str:
    language, *subtags = regex.split(r"[-_]", code.strip().lower())
    for script in (tag for tag in subtags if len(tag) == 4 and tag.isalpha()):
        return _SCRIPTS.get(script, "")
    return _CODES.get(language, language)


def _by_script(lines: Sequence[str]) -> str:
    """Names in Latin letters can outnumber the characters round them, so a third of the letters is enough."""
    text = " ".join(lines[:: 1 + len(lines) // _SAMPLED_LINES])
    letters, han, kana, hangul = (
        sum(map(len, regex.findall(rf"[{own}]+", text)))
        for own in (r"\p{L}", r"\p{Han}", r"\p{Hiragana}\p{Katakana}", r"\p{Hangul}")
    )
    if 3 * (han + kana + hangul) <= letters:
        return ""
    return "ko" if hangul > han + kana else "ja" if 10 * kana > han else "zh"


def bleu_tokeniser(language: str, references: Sequence[str] = ()) -> str | None:
    """The value for sacrebleu's `tokenize`, or None where it has no tokeniser of the language's own.

    Where the code names no such language, as when none was given, the references' script decides. Where the
    tokeniser needs MeCab and that is missing, characters are scored. Either is said on standard error.
    """
    if (code := _by_code(language)) not in _TOKENISERS:
        if not (code := _by_script(references)):
            return None
        note(f"By its script the reference is in the language {code}, so BLEU splits it as that language.")
    try:
        BLEU(tokenize=_TOKENISERS[code])
    except RuntimeError:
        warn(
            f"sacrebleu's tokeniser {_TOKENISERS[code]} needs MeCab, which is not installed, so BLEU counts characters "
            f"(tok:char) and is higher than BLEU on words. To install it: pip install 'sacrebleu[{code}]'"
        )
        return "char"
    return _TOKENISERS[code]
