"""From raw text to readable text: tokenise, decode, recase and detokenise."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from adika.corpus.casing import read_casing
from adika.corpus.layout import CASING
from adika.corpus.text import require_short
from adika.corpus.tokenise import Tokeniser, quote_style, sentence_starts
from adika.translate.decoder import MAX_TOKENS, Decoder, Translation
from adika.translate.folder import open_model, with_weights
from adika.translate.nbest import DECIPHERED

_Decode = Callable[[Sequence[Sequence[str]]], Iterable[Translation]]


def tokenise_lines(tokenise: Tokeniser, lines: Sequence[str], path: Path, first_line: int = 1) -> list[list[str]]:
    sentences = [tokenise(line) for line in lines]
    require_short(path, np.array([len(sentence) for sentence in sentences]), MAX_TOKENS, first_line)
    return sentences


def recase(translation: Translation, source: Sequence[str], casing: Mapping[str, str]) -> list[str]:
    """A copied word keeps its case, as does a name that the source has too. Others take their usual form."""
    starts = set(sentence_starts(source))
    names = {
        token.lower(): token
        for place, token in enumerate(source)
        if place not in starts and len(token) > 1 and not token.islower()
    }
    words = [
        source[place] if place >= 0 else names.get(word) or casing.get(word, word)
        for word, place in zip(translation.words, translation.copied_from, strict=True)
    ]
    for start in sentence_starts(words):
        if translation.copied_from[start] < 0 and words[start].islower():
            words[start] = words[start].capitalize()
    return words


class Translator:
    """What a model folder does to text before and after `decode`, which takes lowercased sentences."""

    def __init__(self, model: Path, tokenisers: Mapping[str, Any], decode: _Decode) -> None:
        self._source, self._target = Tokeniser(**tokenisers["source"]), Tokeniser(**tokenisers["target"])
        self._casing, self._decode = read_casing(model / CASING), decode

    @staticmethod
    def of(model: Path, threads: int, weights: Path | None = None) -> "Translator":
        """With adika's own decoder."""
        configuration, tokenisers = open_model(model)
        decoder = Decoder(with_weights(configuration, weights) if weights else configuration, threads)
        return Translator(model, tokenisers, lambda sentences: (best[0] for best in decoder.translate(sentences)))

    def split(self, lines: Sequence[str], path: Path, first_line: int = 1) -> list[list[str]]:
        """Tokenise some lines of the file at `path`."""
        return tokenise_lines(self._source, lines, path, first_line)

    def translate(self, lines: Sequence[str], sentences: Sequence[Sequence[str]]) -> Iterator[str]:
        """One line out for each line, whose tokens are in `sentences`."""
        return map("".join, self.in_pieces(lines, sentences))

    def in_pieces(self, lines: Sequence[str], sentences: Sequence[Sequence[str]]) -> Iterator[list[str]]:
        """The same lines, cut so that every second piece is a word from the second table."""
        best = self._decode([[token.lower() for token in sentence] for sentence in sentences])
        for line, source, translation in zip(lines, sentences, best, strict=True):
            words = recase(translation, list(map(self._source.unelided, source)), self._casing)
            text, cuts, end = self._target.join(words, quote_style(line)), [0], 0
            for word, origin in zip(words, translation.copied_from, strict=True):
                if (start := text.find(word, end)) >= 0:  # Joining respells hyphens and quotes.
                    end = start + len(word)
                    cuts += [start, end] * (origin == DECIPHERED)
            yield [text[start:end] for start, end in pairwise([*cuts, len(text)])]
