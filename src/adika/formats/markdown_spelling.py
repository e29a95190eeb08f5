"""Writing a flow as Markdown, where what a sign means depends on its neighbours.

Ever more careful spellings are parsed, until one gives back the flow's own text and marks.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product

import regex

from adika.formats.document import Item, Mark, Role, merged, partners, written
from adika.formats.line_ends import LINE
from adika.formats.markdown_inline import Inline, as_text, parser

_EMPHASES = {"*em": 1, "*strong": 2, "*s": 0}  # how many stars each takes
_SIGNS = "*", "_", "~"
_STARTS_BLOCK = regex.compile(r"\d{1,9}(?=[.)](?:\s|$))|(?=[-+*](?:\s|$)|#{1,6}(?:\s|$)|>|[-=_*|:\s]+$|```|~~~)")
# Other dialects read these as markup, so they are escaped if the source does that.
_HABITS = "$*_<>{}[]@&|\xa0"
_NOTHING = "&#8288;"  # a word joiner, which is not seen
_Seen = tuple[str, str]  # by a reader: the kind of any markup, and its text


def _is_emphasis(item: Item, role: Role | None = None) -> bool:
    return isinstance(item, Mark) and item.key in _EMPHASES and role in (None, item.role)


def _is_line_end(item: Item) -> bool:
    return isinstance(item, Mark) and item.key == LINE


def _tight(items: Sequence[Item]) -> list[Item]:
    """With no blank or line end just inside an emphasis, and no emphasis that is empty or lacks its partner."""
    others = partners(items)
    kept = (own for at, own in enumerate(items) if at in others or not _is_emphasis(own))
    bits = (
        bit for own in kept for bit in (regex.findall(r"(?s)\s+|\S(?:.*\S)?", own) if isinstance(own, str) else [own])
    )
    found: list[Item] = []
    for bit in bits:
        at = len(found)
        if _is_line_end(bit) or (isinstance(bit, str) and bit.isspace()):
            while at and _is_emphasis(found[at - 1], Role.OPEN):
                at -= 1
        elif isinstance(bit, Mark) and _is_emphasis(bit, Role.CLOSE):
            while at and (_is_line_end(last := found[at - 1]) or (isinstance(last, str) and last.isspace())):
                at -= 1
            if found[at - 1 : at] == [bit._replace(role=Role.OPEN)]:
                del found[at - 1]
                continue
        found.insert(at, bit)
    return merged(found)


def _stripped(line: list[Item]) -> list[Item]:
    line = [regex.sub(r"[\r\n]", " ", own) if isinstance(own, str) else own for own in line]
    for at, strip in ((0, str.lstrip), (-1, str.rstrip)) if line else ():
        if isinstance(text := line[at], str):
            line[at] = strip(text, " \t")
    return merged(line)


def _lined(items: Sequence[Item]) -> list[Item]:
    """An empty line would end the paragraph, so its line end takes the place of a blank in the longest text."""
    found, line, spare = list[Item](), list[Item](), list[Item]()
    for item in items:
        if not _is_line_end(item):
            line.append(item)
        elif line := _stripped(line):
            found, line = [*found, *line, item], []
        else:
            spare.append(item)
    found += _stripped(line)
    spare += [found.pop()] if found and _is_line_end(found[-1]) else []
    for mark in spare:
        texts = [(len(own), at, own) for at, own in enumerate(found) if isinstance(own, str) and " " in own]
        for size, at, text in sorted(texts)[-1:]:
            _, start, end = min((abs(2 * own.start() - size), *own.span()) for own in regex.finditer(" +", text))
            found[at : at + 1] = merged([text[:start], mark, text[end:]])
    return found


def _source(items: Sequence[Item], at: int) -> str:
    """Of the mark at this place, if there is one."""
    return written(own.content) if 0 <= at < len(items) and isinstance(own := items[at], Mark) else ""


def _apart(items: Sequence[Item]) -> Iterator[Item]:
    """Two code spans that touch would be one, and so would a link by its label alone and the link after it."""
    for at, item in enumerate(items):
        yield item
        if isinstance(item, Mark) and item.role == Role.THING:
            yield " " * (_source(items, at)[-1:] + _source(items, at + 1)[:1] in ("``", "]["))


def _joined(seen: Iterable[_Seen]) -> list[_Seen]:
    runs = groupby(filter(any, seen), lambda own: own[0])
    return [each for kind, own in runs for each in (own if kind else [("", "".join(text for _, text in own))])]


def _reference(character: str) -> str:
    return f"&#{ord(character)};" if character.isalnum() or not character.isascii() else character


class Speller:
    """For the translations of one paragraph. One that is `alone` on its line, as a heading is, starts no block."""

    def __init__(self, source: Inline, alone: bool) -> None:
        self._env, self._alone = source.env, alone
        self._habits = {ord(sign): own for sign, own in source.escapes.items() if sign and sign in _HABITS}

    def _text(self, items: Sequence[Item], at: int, care: int) -> str:
        text = str(items[at])
        if care:
            text = as_text(text).replace("\xa0", self._habits.get(0xA0, "\xa0"))
            text = regex.sub("[$@{}|]", lambda own: own[0].translate(self._habits), text)
            text = "\\" * (_source(items, at - 1)[-1:] + text[0] in ("](", "]:")) + text
            text = text[:-1] + "\\!" if text[-1] + _source(items, at + 1)[:1] == "![" else text
        else:
            text = text.translate(self._habits)
        if self._alone and at == len(items) - 1:
            text = regex.sub(r"(?<=^|\s)(?=#+$)", "\\\\", text)
        elif not self._alone and (not at or _is_line_end(items[at - 1])) and (found := _STARTS_BLOCK.match(text)):
            text = f"{found[0]}\\{text[found.end() :]}"
        # Next to a reference, which starts and ends in punctuation, a sign can open or close any emphasis.
        if care > 1 and _source(items, at - 1).endswith(_SIGNS) and not _is_emphasis(items[at - 1], Role.OPEN):
            text = _reference(text[0]) + text[1:]
        if care > 1 and _source(items, at + 1).startswith(_SIGNS) and not _is_emphasis(items[at + 1], Role.CLOSE):
            text = text[:-1] + _reference(text[-1])
        return text

    def _spelled(self, items: Sequence[Item], care: int, signs: str) -> list[str]:
        """`signs` are those of the emphases, by turns. With none they are the source's, and with < they are HTML."""
        found, others, count = list[str](), partners(items), 0
        for at, item in enumerate(items):
            if isinstance(item, str):
                found.append(self._text(items, at, care))
            elif _is_emphasis(item) and signs == "<":
                found.append(f"<{'/' * (item.role == Role.CLOSE)}{item.key[1:]}>")
            elif _EMPHASES.get(item.key) and signs:
                count += item.role == Role.OPEN
                found.append(found[others[at]] if others[at] < at else signs[count % len(signs)] * _EMPHASES[item.key])
            else:
                found.append(written(item.content))
        return found

    def _shape(self, text: str) -> Iterator[_Seen]:
        for token in parser().inline.parse(text, parser(), self._env, []):
            yield "" if token.type in ("text", "text_special") else token.type, token.content

    def _meant(self, item: Item) -> Iterator[_Seen]:
        if isinstance(item, str):
            yield "", item
        elif item.key.startswith("*"):
            yield f"{'link' if item.key == '*a' else item.key[1:]}_{item.role.name.lower()}", ""
        else:
            yield from self._shape(written(item.content))

    def _is_one_paragraph(self, text: str) -> bool:
        return self._alone or [own.content for own in parser().parse(text, {})] == ["", text, ""]

    def spell(self, items: Sequence[Item]) -> str:
        items = _lined(merged(_apart(_tight(merged(items)))))
        wanted = _joined(own for item in items for own in self._meant(item))
        for care, signs in ((0, ""), (1, ""), *product((1, 2), ("*", "*_", "_*", "_")), (1, "<")):
            text = "".join(self._spelled(items, care, signs))
            if _joined(self._shape(text)) == wanted:
                break
        if self._is_one_paragraph(text):
            return text
        # A line starts with a tag that would open a block, or the whole would define a reference.
        return regex.sub(r"(?m)^(?=<)|\A(?=\[)", _NOTHING, text) or _NOTHING
