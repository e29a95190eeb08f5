"""From raw text to readable text: tokenise, decode, recase and detokenise."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adika.decode.decoder import MAX_TOKENS, Decoder, Translation
from adika.decode.features.recaser import Recaser
from adika.decode.options import COPIED, DECIPHERED, Sentence
from adika.store.model import open_model
from adika.text.casing import own_capitals
from adika.text.encoded import require_short
from adika.text.legacy import FixedTokeniser, write_fixed
from adika.text.marks import Token
from adika.text.tokeniser import Tokeniser
from adika.text.writer import Word, write

_Decode = Callable[[Sequence[Sentence]], Iterable[Translation]]


def sentence_of(tokeniser: Tokeniser, tokens: Sequence[Token]) -> Sentence:
    forms = [token.form for token in tokens]
    return Sentence(list(map(tokeniser.lower, forms)), own_capitals(forms, tokeniser))


class Finisher(NamedTuple):
    """What gives the decoder's words their case, shapes and gaps."""

    source: Tokeniser
    target: Tokeniser
    recaser: Recaser | None

    def written(
        self, tokens: Sequence[Token], sentence: Sentence, translation: Translation, cased: Mapping[int, str] = {}
    ) -> list[Token]:
        """A token for each word of the translation. `cased` has the forms that are known already, by their places."""
        forms, origins, _, _ = translation
        chosen = [""] * len(forms)
        if self.recaser:
            source = [token.form for token in tokens], sentence.words, sentence.capitals
            chosen = self.recaser.cased(*source, forms, [link for *_, link in origins], self.target)
        words = [
            Word(form, start, end, kind == COPIED, cased.get(place, own))
            for place, (form, (start, end, kind, _), own) in enumerate(zip(forms, origins, chosen, strict=True))
        ]
        writer = write_fixed if isinstance(self.source, FixedTokeniser) else write
        return writer(self.source, self.target, tokens, words)


class Translator:
    """What a model folder does to text before and after `decode`, which takes lowercased sentences."""

    def __init__(self, tokenisers: Sequence[Tokeniser], decode: _Decode, recaser: Recaser | None = None) -> None:
        self._source, self._decode = tokenisers[0], decode
        self._written = Finisher(tokenisers[0], tokenisers[1], recaser).written

    @staticmethod
    def of(model: Path, threads: int, weights: Path | None = None) -> "Translator":
        """With adika's own decoder."""
        configuration, tokenisers = open_model(model, weights)
        return Translator(tokenisers, Decoder(configuration, threads).translate, configuration.recaser)

    def split(self, lines: Sequence[str], path: Path, first_line: int = 1) -> list[list[Token]]:
        """Tokenise some lines of the file at `path`."""
        sentences = list(map(self._source.read, lines))
        require_short(path, np.array(list(map(len, sentences))), MAX_TOKENS, first_line)
        return sentences

    def translate(self, sentences: Sequence[Sequence[Token]]) -> Iterator[list[str]]:
        """A line for each sentence, cut so that every second piece is a word from the second table."""
        given = [sentence_of(self._source, tokens) for tokens in sentences]
        for tokens, sentence, best in zip(sentences, given, self._decode(given), strict=True):
            pieces = [""]
            for token, (_, _, origin, _) in zip(self._written(tokens, sentence, best), best.origins, strict=True):
                pieces[-1] += token.gap + token.written * (origin != DECIPHERED)
                pieces += [token.written, ""] * (origin == DECIPHERED)
            yield pieces
