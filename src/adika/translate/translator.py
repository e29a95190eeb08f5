"""From raw text to readable text: tokenise, decode, recase and detokenise."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from adika.corpus.casing import read_casing
from adika.corpus.text import require_short
from adika.corpus.tokenise import Tokeniser, quote_style, sentence_starts
from adika.support.files import read_lines, write_lines
from adika.support.progress import progress
from adika.translate.decoder import MAX_TOKENS, Decoder, Translation
from adika.translate.folder import CASING, open_model, with_weights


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

    def __init__(self, model: Path, decode: Callable[[Sequence[Sequence[str]]], Iterable[Translation]]) -> None:
        tokenisers = open_model(model)[1]
        self._source, self._target = Tokeniser(**tokenisers["source"]), Tokeniser(**tokenisers["target"])
        self._casing, self._decode = read_casing(model / CASING), decode

    @staticmethod
    def of(model: Path, threads: int, weights: Path | None = None) -> "Translator":
        """With adika's own decoder."""
        configuration = open_model(model)[0]
        decoder = Decoder(with_weights(configuration, weights) if weights else configuration, threads)
        return Translator(model, lambda sentences: (best[0] for best in decoder.translate(sentences)))

    def split(self, lines: Sequence[str], path: Path, first_line: int = 1) -> list[list[str]]:
        """Tokenise some lines of the file at `path`."""
        return tokenise_lines(self._source, lines, path, first_line)

    def translate(self, lines: Sequence[str], sentences: Sequence[Sequence[str]]) -> Iterator[str]:
        """One line out for each line, whose tokens are in `sentences`."""
        best = self._decode([[token.lower() for token in sentence] for sentence in sentences])
        for line, source, translation in zip(lines, sentences, best, strict=True):
            words = recase(translation, list(map(self._source.unelided, source)), self._casing)
            yield self._target.join(words, quote_style(line))


def translate_sets(model: Path, weights: Path, sources: Sequence[Path], outs: Sequence[Path], threads: int) -> None:
    translator = Translator.of(model, threads, weights)
    for source, out in zip(sources, outs, strict=True):
        lines = list(read_lines(source))
        write_lines(
            out, progress(translator.translate(lines, translator.split(lines, source)), source.name, len(lines))
        )
