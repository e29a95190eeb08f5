"""One language's way from raw text to tokens and back, case included."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from adika.support.files import read_json, write_json
from adika.text.abbreviations import find_abbreviations
from adika.text.elision import find_elision
from adika.text.letters import find_letters
from adika.text.marks import BLANK, INNER, Token, is_word, visible
from adika.text.numbers import class_of, number_choices
from adika.text.pieces import learn_splitting
from adika.text.protected import PROTECTED, STAND_IN
from adika.text.sentences import is_heading
from adika.text.splitter import Splitter
from adika.text.style import (
    APOSTROPHE,
    CAPITAL,
    CLITIC,
    ELIDED,
    INSIDE,
    SIGNED,
    SMALL,
    Edges,
    Style,
    capital_context,
    edge_of,
    gap_context,
    marks_before,
    possessive_context,
    roles_in,
    shape_contexts,
)

_TO_SMALL, _TO_CAPITAL = str.maketrans("İI", "iı"), str.maketrans("i", "İ")


class Line(NamedTuple):
    """Raw text to learn from."""

    text: str
    tokenised: bool = False  # so its blanks say nothing
    wrapped: bool = False  # so it may start inside a sentence


class Tokeniser:
    """`settings` are the config's and the learned ones. `forms` are the usual ones of words not in lower case."""

    def __init__(self, settings: Mapping[str, Any], forms: Iterable[str] = (), style: Mapping[str, Any] = {}) -> None:
        self.settings, self.style, self._splitter = settings, Style(style), Splitter(settings)
        self._clitics = {clitic.lower() for clitic in settings.get("clitics", ())}
        self.negation = [word.lower() for word in settings.get("negation", ())]
        self._dotless = settings.get("dotless_i", False)
        self.casing = {self.lower(form): form for form in forms}

    @staticmethod
    def for_text(given: Mapping[str, Any], texts: Sequence[str]) -> "Tokeniser":
        """One that splits as suits these lines, where the given settings do not say how. It has no style yet."""
        text = visible("\n".join(texts))
        # Unicode pairs I with ı, and İ with i, in the languages that write ı.
        settings = {"dotless_i": 20 * text.count("ı") > text.count("i"), "classes": True, **given}
        settings |= learn_splitting(text, given.get("split"))
        if settings["split"] != "blanks":
            lines = list(map(Splitter(settings).tokens, texts))
            learned = find_abbreviations([[own.form for own in line] for line in lines])
            settings["abbreviations"] = list(dict.fromkeys([*given.get("abbreviations", ()), *learned]))
            settings["letters"] = given["letters"] if "letters" in given else find_letters(lines)
            if not settings.get("apostrophe_is_letter", "'" in settings["letters"]):
                settings.setdefault("elision", find_elision(own.form.lower() for line in lines for own in line))
        return Tokeniser(settings)

    @staticmethod
    def of(stored: Mapping[str, Any]) -> "Tokeniser":
        return Tokeniser(stored["settings"], stored["casing"], stored["style"])

    @staticmethod
    def load(path: Path) -> "Tokeniser":
        return Tokeniser.of(read_json(path))

    def save(self, path: Path) -> None:
        write_json(
            path, {"settings": self.settings, "style": self.style.counts, "casing": sorted(self.casing.values())}
        )

    def __call__(self, line: str) -> list[str]:
        return self.spaced(line).split()

    def spaced(self, line: str) -> str:
        return self._splitter.spaced(line)

    def bonds(self, run: str) -> int:
        return self._splitter.bonds(run)

    def read(self, line: str) -> list[Token]:
        return self._splitter.tokens(line)

    def located(self, line: str) -> list[tuple[Token, int, int]]:
        return self._splitter.located(line)

    def placed(self, line: str) -> list[tuple[str, int, int]]:
        """The same, for the forms of the tokens that have characters."""
        return [(token.form, start, end) for token, start, end in self.located(line) if start < end]

    def fold(self, line: str) -> list[str]:
        """The tokens as aligners and lexicons have them."""
        return list(map(self.lower, self(line)))

    def modelled(self, form: str) -> str:
        """A token as decoders have it: a protected span's stand-in, a number's class, or else in lower case."""
        if not form.isalpha() and self.settings.get("classes"):
            if PROTECTED.fullmatch(form.replace(INNER, " ")):
                return STAND_IN
            form = class_of(form)
        return self.lower(form)

    def lower(self, word: str) -> str:
        return (word.translate(_TO_SMALL) if self._dotless else word).lower()

    def capitalise(self, word: str) -> str:
        """The first letter that has a case, so that a glottal stop or a tone letter before it is passed over."""
        at = next((at for at, letter in enumerate(word) if letter.islower() or letter.isupper() or letter.isdigit()), 0)
        return word[:at] + (word[at].translate(_TO_CAPITAL) if self._dotless else word[at]).title() + word[at + 1 :]

    def upper(self, text: str) -> str:
        return (text.translate(_TO_CAPITAL) if self._dotless else text).upper()

    def is_elided(self, form: str) -> bool:
        return form[-1] == "'" and form[-2:-1].lower() in set(self.settings.get("elision", ""))

    def edges(self, form: str, written: str, role: str) -> Edges:
        """The kinds of a token's two ends, by which the gaps beside it are counted."""
        if not is_word(form):
            kind = written + role if len(form) == 1 else form
            return kind, kind
        signed = not form[0].isalnum() and form[1:2].isdigit()
        left = CLITIC if form.lower() in self._clitics else SIGNED if signed else edge_of(form[0])
        return left, ELIDED if self.is_elided(form) else edge_of(form[-1])

    def learn_style(self, lines: Sequence[Line], bitext: Sequence[Line] = ()) -> None:
        """From all the text, and then as the sentences of the `bitext` overrule that."""
        self.style = self._style_of(lines).overruled(self._style_of(bitext))

    def _style_of(self, lines: Sequence[Line]) -> Style:
        read, style = [self.read(line.text) for line in lines], Style({})
        small = {token.form for tokens in read for token in tokens if token.form.islower()}
        found = Counter(own for pair in zip(lines, read, strict=True) for own in self._choices(*pair, small))
        for (context, variant), count in found.items():
            style.counts[context][variant] += count
        return style

    def _choices(self, line: Line, tokens: Sequence[Token], small: set[str]) -> Iterator[tuple[str, str]]:
        """Each (context, variant) in a line. Only a word in `small` shows what its place does to its case."""
        forms, roles = [token.form for token in tokens], roles_in(tokens)
        heading = is_heading(forms) and len(forms) > 3
        for place, ((form, written, _), marks) in enumerate(zip(tokens, marks_before(forms, roles), strict=True)):
            if not marks and not heading and form.isalpha() and form != form.lower():
                yield INSIDE, CAPITAL if form[0].islower() else SMALL
            if not form.isalpha():
                yield from number_choices(written)
            if not form.isalnum():
                for at, context in shape_contexts(form, roles[place]):
                    yield from (
                        ((context, written[at]), (APOSTROPHE, written[at])) if is_word(form) else [(context, written)]
                    )
                if form == "'" and place and is_word(forms[place - 1]):
                    yield possessive_context(forms[place - 1]), roles[place]
            if marks and not heading and not (line.wrapped and "^" in marks) and self.lower(form) in small:
                yield capital_context(marks), SMALL if form.islower() else CAPITAL
        edges = (self.edges(form, written, role) for (form, written, _), role in zip(tokens, roles, strict=True))
        for ((_, left), (right, _)), token in zip(pairwise(edges), () if line.tokenised else tokens[1:], strict=False):
            if BLANK not in (left, right):
                yield gap_context(left, right), token.gap
