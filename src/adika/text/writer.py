"""Writing a translation's tokens as its language's text has them: detokenising and recasing."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from adika.text.affixes import SHORTEST_STEM
from adika.text.marks import BLANK, HYPHEN, INNER, NO_BREAK, Token, closes, is_word
from adika.text.numbers import localised
from adika.text.style import (
    APOSTROPHE,
    CAPITAL,
    CLOSE,
    DIGIT,
    INSIDE,
    OPEN,
    QUOTES,
    SIGNED,
    SMALL,
    WORD,
    capital_context,
    gap_context,
    marks_before,
    possessive_context,
    roles_in,
    shape_contexts,
)
from adika.text.tokeniser import Tokeniser

_PAUSES = set(".,;:!?")


class Word(NamedTuple):
    """A token that the decoder gave."""

    form: str
    start: int  # its phrase translates the source tokens from start to end
    end: int
    copied: bool  # because the phrase table has no translation
    cased: str = ""  # its form inside a sentence, if a recaser chose one


class Writer:
    """One translation. A word has a twin if its source phrase has the same token."""

    def __init__(self, source: Tokeniser, target: Tokeniser, tokens: Sequence[Token], words: Sequence[Word]) -> None:
        self._source, self._target, self._tokens, self._words = source, target, tokens, words
        self._forms = [word.form for word in words]
        self._source_roles = roles_in(tokens)
        self._source_marks = list(marks_before([token.form for token in tokens], self._source_roles))
        free = {place: source.lower(token.form) for place, token in enumerate(tokens)}
        self._twins: list[int | None] = []
        for word in words:
            twin = next((place for place in range(word.start, word.end) if free.get(place) == word.form), None)
            self._twins.append(twin)
            free.pop(-1 if twin is None else twin, None)
        self._names = {
            source.lower(token.form): token.form
            for place, token in enumerate(tokens)
            if token.form[1:] and not token.form.islower() and not self._starts_source(place)
        }
        self._roles, self._quotes = [""] * len(words), dict[int, int]()
        for quote in QUOTES:
            self._pair(quote)

    @cached_property
    def _apostrophe(self) -> str | None:
        """Where the target's text has two kinds, a translation has its source's."""
        alike = (own for own in self._tokens if is_word(own.form) and len(own.written) == len(own.form))
        shapes = (own.written[at] for own in alike for at, _ in shape_contexts(own.form, ""))
        return next((own for own in shapes if self._target.style.has(APOSTROPHE, own)), None)

    def _starts_source(self, place: int) -> bool:
        """Whether a source token's capital may be owed to its place alone."""
        form, marks = self._tokens[place].form, self._source_marks[place]
        started = "^" in marks or self._source.style.capitalises(marks)
        return started and form == self._source.capitalise(self._source.lower(form))

    def _pair(self, quote: str) -> None:
        """Give each of these quotes its role, and the source's quote whose shape it may take."""
        forms, style = self._forms, self._target.style
        own = [place for place, form in enumerate(forms) if form == quote]
        theirs = [place for place, token in enumerate(self._tokens) if token.form == quote]
        by_role = {self._source_roles[place]: place for place in theirs}
        quoted, inside = OPEN in self._source_roles, False
        for number, place in enumerate(own):
            if place in (0, len(forms) - 1):
                inside = not place
            elif len(own) == len(theirs):
                inside = self._source_roles[theirs[number]] == OPEN
            elif inside or closes(forms[place + 1]):
                inside = False
            elif quote == "'":
                # After a word it is a possessive, unless it can stand for a quote of the source's.
                before = forms[place - 1]
                likely = OPEN in by_role or (quoted and style.usual(possessive_context(before)) != CLOSE)
                inside = place != own[-1] and (likely or not is_word(before))
            else:
                inside = True
            self._roles[place] = role = OPEN if inside else CLOSE
            if len(own) == len(theirs) and self._source_roles[theirs[number]] == role:
                self._quotes[place] = theirs[number]
            elif role in by_role:
                self._quotes[place] = by_role[role]

    def _with_affix(self, word: Word) -> str:
        """A name that has lost or gained an affix keeps its capital, unless the language has a usual form for it."""
        for token in self._tokens[word.start : word.end] if word.form not in self._target.casing else ():
            given, lowered = token.form, self._source.lower(token.form)
            if given == lowered or len(given) != len(lowered) or min(len(given), len(word.form)) < SHORTEST_STEM:
                continue
            if (at := lowered.find(word.form)) > 0 and given[at].isupper():
                return given[at : at + len(word.form)]
            if lowered in word.form[1:] and self._target.style.usual(INSIDE) == CAPITAL and word.cased != word.form:
                return word.form.replace(lowered, given)
        return ""

    def _cased(self, place: int, marks: Sequence[str]) -> str:
        """A name, or a word whose case is unusual in the source, keeps it. Others take their usual form."""
        source, target, form, twin = self._source, self._target, self._forms[place], self._twins[place]
        word, theirs = self._words[place].cased or target.casing.get(form, form), None
        if twin is None:
            word = self._with_affix(self._words[place]) or self._words[place].cased or self._names.get(form, word)
        else:
            given = self._tokens[twin].form
            unusual = given != source.casing.get(form, form) or (given[1:] and not given.islower())
            word = given if unusual and not self._starts_source(twin) else word
            theirs = (SMALL if given.islower() else CAPITAL) if self._source_marks[twin] == marks else None
        if not marks or not word.islower():
            return word
        chosen = target.style.choose(capital_context(marks), source.style, theirs)
        return target.capitalise(word) if (chosen == CAPITAL if chosen else target.style.capitalises(marks)) else word

    def _shape(self, context: str, theirs: str | None, apostrophe: bool) -> str | None:
        """An apostrophe in a place where the text has none is like those in other places."""
        style, theirs = self._target.style, theirs or (self._apostrophe if apostrophe else None)
        return style.choose(
            APOSTROPHE if apostrophe and context not in style.counts else context, self._source.style, theirs
        )

    def _written(self, place: int, marks: Sequence[str]) -> str:
        form, twin = self._forms[place], self._quotes.get(place) if self._roles[place] else self._twins[place]
        theirs = None if twin is None else self._tokens[twin].written
        if not is_word(form):
            [(_, context)] = shape_contexts(form, self._roles[place])
            possessive = form == "'" and OPEN not in self._roles
            return self._shape(context, theirs, possessive) or form.replace(HYPHEN, "-")
        if theirs and any(map(str.isdigit, form)):
            # After a name, 3.11 is a version or a section.
            numbers = twin and self._source.lower(self._tokens[twin - 1].form) in self._names and theirs.count(".") == 1
            return theirs if numbers else localised(theirs, self._source.style, self._target.style)
        if theirs and (self._words[place].copied or (form.lower() == form.upper() and "'" not in form)):
            # An elision's apostrophe means nothing in a language that has none.
            return theirs[:-1] if self._source.is_elided(form) and not self._target.is_elided(form) else theirs
        letters = list(word := self._cased(place, marks))
        for at, context in shape_contexts(word, ""):
            shape = theirs[at] if theirs and len(theirs) == len(word) else None
            letters[at] = self._shape(context, shape, True) or "'"
        return "".join(letters).replace(INNER, " ")

    def _gap(self, place: int, left: str, right: str) -> str:
        """Before a word, given the kinds on each side."""
        (first, second), tokens, style = self._twins[place - 1 : place + 1], self._tokens, self._target.style
        context, forms = gap_context(left, right), self._forms[place - 1 : place + 1]
        if first is not None and second == first + 1:
            copied = self._words[place - 1].copied and self._words[place].copied
            # A no-break space holds a name or a number together, in any language.
            if (copied or tokens[second].gap in NO_BREAK) and all(map(is_word, forms)):
                return tokens[second].gap
            if context in style.counts or not any(self._roles[place - 1 : place + 1]):
                return style.choose(context, self._source.style, tokens[second].gap) or ""
        if (usual := style.usual(context)) is not None:
            return usual
        # A mark that this language's text never has keeps its gaps.
        for twin, form, after in ((second, forms[1], 0), (first, forms[0], 1)):
            unknown = not (is_word(form) or form in QUOTES or f"shape {form}" in style.counts)
            if unknown and twin is not None and 0 < twin + after < len(tokens):
                return tokens[twin + after].gap
        return style.gap(left, right)

    def _needs_blank(self, place: int, left: str, right: str) -> bool:
        """A word after a stop or a comma has a blank, whatever damaged text shows, unless its source had none."""
        if left not in _PAUSES or right not in (WORD, DIGIT, SIGNED):
            return False
        twin = self._twins[place - 1]
        return twin is None or twin + 1 == len(self._tokens) or bool(self._tokens[twin + 1].gap)

    def tokens(self) -> list[Token]:
        """One for each word."""
        found: list[Token] = []
        left = ""
        for place, marks in enumerate(marks_before(self._forms, self._roles)):
            if (form := self._forms[place]) == BLANK:
                found.append(Token(form, "", ""))
                left = left and BLANK
                continue
            written = self._written(place, marks)
            right, onward = self._target.edges(form, written, self._roles[place])
            blank = left and (left == BLANK or self._target.settings.get("split") == "blanks")
            gap = " " if blank else left and self._gap(place, left, right)
            found.append(Token(form, written, gap or " " * self._needs_blank(place, left, right)))
            left = onward
        return found


def write(source: Tokeniser, target: Tokeniser, tokens: Sequence[Token], words: Sequence[Word]) -> list[Token]:
    return Writer(source, target, tokens, words).tokens()
