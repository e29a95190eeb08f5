"""From raw text to readable text: tokenise, decode, recase and detokenise."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from adika.corpus.text import require_short
from adika.translate.decoder import MAX_TOKENS, Decoder, Translation
from adika.translate.folder import open_model
from adika.translate.options import COPIED, DECIPHERED
from adika.writing.legacy import FixedTokeniser, write_fixed
from adika.writing.marks import Token
from adika.writing.tokeniser import Tokeniser
from adika.writing.writer import Word, write

_Decode = Callable[[Sequence[Sequence[str]]], Iterable[Translation]]


class Translator:
    """What a model folder does to text before and after `decode`, which takes lowercased sentences."""

    def __init__(self, tokenisers: Sequence[Tokeniser], decode: _Decode) -> None:
        (self._source, self._target), self._decode = tokenisers, decode

    @staticmethod
    def of(model: Path, threads: int, weights: Path | None = None) -> "Translator":
        """With adika's own decoder."""
        configuration, tokenisers = open_model(model, weights)
        decoder = Decoder(configuration, threads)
        return Translator(tokenisers, lambda sentences: (best[0] for best in decoder.translate(sentences)))

    def split(self, lines: Sequence[str], path: Path, first_line: int = 1) -> list[list[Token]]:
        """Tokenise some lines of the file at `path`."""
        sentences = list(map(self._source.read, lines))
        require_short(path, np.array(list(map(len, sentences))), MAX_TOKENS, first_line)
        return sentences

    def translate(self, sentences: Sequence[Sequence[Token]]) -> Iterator[list[str]]:
        """A line for each sentence, cut so that every second piece is a word from the second table."""
        writer = write_fixed if isinstance(self._source, FixedTokeniser) else write
        best = self._decode([[self._source.lower(token.form) for token in tokens] for tokens in sentences])
        for tokens, (forms, origins, _, _) in zip(sentences, best, strict=True):
            words = [Word(form, a, b, origin == COPIED) for form, (a, b, origin) in zip(forms, origins, strict=True)]
            pieces = [""]
            for token, (*_, origin) in zip(writer(self._source, self._target, tokens, words), origins, strict=True):
                pieces[-1] += token.gap + token.written * (origin != DECIPHERED)
                pieces += [token.written, ""] * (origin == DECIPHERED)
            yield pieces
