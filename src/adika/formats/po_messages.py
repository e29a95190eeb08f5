"""A message of a PO file as a flow, and its translation as a message that a program can still fill in."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import regex

from adika.formats.document import Hold, Item, Mark, Role, merged
from adika.formats.line_ends import LINE, with_lines_held
from adika.text.protected import protected

_NUMBERED = regex.compile(r"(?<=^%)\d+\$")
_STAR = r"(?:\*(?:\d+\$)?|\d*)"
_PRINTF = rf"%(?:\d+\$|\([^()]*\))?[-+#0'I ]*{_STAR}(?:\.{_STAR})?(?:<PRI\w+>|(?:hh|ll|[hlLqjzt])?[a-zA-Z@])"
_BRACED = r"\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}"
# By the flags that name a message's language of directives. Each of its signs stands for itself if doubled.
_SYNTAXES = (
    (r"(c|objc|python|php|perl|awk|javascript|java-printf|lua|ruby|tcl|go|boost|gcc-internal)-format", "%", _PRINTF),
    (r"(python-brace|c\+\+|csharp|rust)-format", "{}", _BRACED),
    (r"java-format", "'", _BRACED),
)
_UNFLAGGED = r"(?<!\d)%[-_0]?[a-zA-Z]"  # as in a date's format
_LAYOUT = regex.compile(r"( ?\n(?![\s\0-\x1f])|(?<![.!?])  [ \0-\x1f]*|[ ]*[\0-\x1f][ \0-\x1f]*)")
# The letter after the sign is the key that chooses a menu's item, as in E&xit or Save _As.
_MENU = regex.compile(
    r"""(?x) (?=[&_]?\p{Lu}) ( (?:[^&_]{0,60}\s)? )
    ( \p{Lu}\p{Ll}* (?=.\p{Ll}) | \p{Ll}+ (?=&\p{Ll}) | ) ([&_]) (\p{L}\p{Ll}*+) (?![\w;]) ([^&_]{0,60})"""
)


class Message:
    """Blanks and line ends at its edges are no part of the flow, so a translation has the same."""

    def __init__(self, text: str, flags: Collection[str]) -> None:
        self._text, syntaxes = text, [own for own in _SYNTAXES if any(regex.fullmatch(own[0], flag) for flag in flags)]
        self._signs = "".join(signs for _, signs, _ in syntaxes)
        doubled = (regex.escape(sign * 2) for sign in self._signs.replace("'", ""))
        self._directive = regex.compile("|".join([*doubled, *(own for *_, own in syntaxes)]) or _UNFLAGGED)
        # The translator keeps the usual directives, and their order, so those stay in the text as a person sees it.
        self._unusual = not {own.span() for own in self._directive.finditer(text)} <= {
            own.span() for own in protected(text)
        }

    def directives(self, text: str | None = None) -> list[str]:
        found = self._directive.findall(self._text if text is None else text) if self._signs else []
        return [own for own in found if own not in ("%%", "{{", "}}")]

    def _words(self, text: str) -> Iterator[Item]:
        done = 0
        for found in self._directive.finditer(text) if self._unusual else ():
            yield from (text[done : found.start()], Mark(Role.THING, [found[0]], found[0], Hold.ORDER))
            done = found.end()
        yield text[done:]

    def items(self, text: str | None = None) -> list[Item]:
        """Its own, or those of this translation of it."""
        text, found = (self._text if text is None else text).strip(), list[Item]()
        text = text.replace("''", "'") if "'" in self._signs else text
        if (menu := _MENU.fullmatch(text)) and not self._unusual and not _LAYOUT.search(text):
            before, start, sign, rest, after = menu.groups()
            opening, closing = Mark(Role.OPEN, [sign], sign, Hold.WORDS), Mark(Role.CLOSE, [""], sign, Hold.WORDS)
            return merged([before, opening, start + rest, closing, after])
        for number, own in enumerate(_LAYOUT.split(text)):
            if not number % 2:
                found += self._words(own)
            else:
                found.append(
                    Mark(Role.BREAK, [own], LINE)
                    if own.lstrip(" ") == "\n"
                    else Mark(Role.BREAK, [own], "", Hold.PLACE)
                )
        return with_lines_held(merged(found))

    def _escaped(self, text: str) -> str:
        """A sign that starts none of the message's directives is doubled."""
        known, found, at = {_NUMBERED.sub("", own) for own in ("%%", "{{", "}}", *self.directives())}, "", 0
        while at < len(text):
            directive = text[at] in self._signs and self._directive.match(text, at)
            if directive and _NUMBERED.sub("", directive[0]) in known:
                found, at = found + directive[0], directive.end()
            else:
                found, at = found + text[at] * (1 + (text[at] in self._signs)), at + 1
        return found

    def translation(self, items: Sequence[Item]) -> str:
        text = "".join(self._escaped(own) if isinstance(own, str) else own.content[0] for own in merged(items)).strip()
        return text and self._text.replace(self._text.strip(), text, 1)

    def accepts(self, translation: str) -> bool:
        """Whether it has the same directives, with those that are filled by their order in that order."""

        def arguments(text: str | None) -> Counter[str]:
            found, count = Counter[str](), 0
            for own in self.directives(text):
                by_order = own[0] == "%" and not _NUMBERED.search(own) and own[1] != "("
                count += by_order
                found[f"%{count}${own[1:]}" if by_order else own] = 1
            return found

        return arguments(translation) == arguments(None)
