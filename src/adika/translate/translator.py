"""From raw text to readable text: tokenise, decode, recase and detokenise."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from adika.corpus.text import require_short
from adika.corpus.tokenise import Tokeniser, quote_style
from adika.translate.decoder import MAX_TOKENS, Decoder, Translation
from adika.translate.folder import open_model
from adika.translate.options import DECIPHERED

_Decode = Callable[[Sequence[Sequence[str]]], Iterable[Translation]]


def tokenise_lines(tokenise: Tokeniser, lines: Sequence[str], path: Path, first_line: int = 1) -> list[list[str]]:
    sentences = [tokenise(line) for line in lines]
    require_short(path, np.array([len(sentence) for sentence in sentences]), MAX_TOKENS, first_line)
    return sentences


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

    def split(self, lines: Sequence[str], path: Path, first_line: int = 1) -> list[list[str]]:
        """Tokenise some lines of the file at `path`."""
        return tokenise_lines(self._source, lines, path, first_line)

    def translate(self, lines: Sequence[str], sentences: Sequence[Sequence[str]]) -> Iterator[list[str]]:
        """A line out for each line, cut so that every second piece is a word from the second table."""
        best = self._decode([[token.lower() for token in sentence] for sentence in sentences])
        for line, source, translation in zip(lines, sentences, best, strict=True):
            words = self._target.recase(*translation[:2], list(map(self._source.unelided, source)))
            text, cuts, end = self._target.join(words, quote_style(line)), [0], 0
            for word, origin in zip(words, translation.copied_from, strict=True):
                if (start := text.find(word, end)) >= 0:  # Joining respells hyphens and quotes.
                    end = start + len(word)
                    cuts += [start, end] * (origin == DECIPHERED)
            yield [text[start:end] for start, end in pairwise([*cuts, len(text)])]
