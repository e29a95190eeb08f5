"""gettext's PO files. translate-toolkit parses them, and only the entries that change are written again.

Its writer would drop the comments of obsolete entries, and its strings lose escapes such as \\a and \\033.
"""

import codecs
import re
from collections.abc import Iterator
from gettext import c2py
from itertools import pairwise
from typing import Any, NamedTuple

from adika.formats.document import OBJECT, Codes, Document, Flow, text_of
from adika.formats.po_messages import Message
from adika.formats.reading import Format, Request, Row
from adika.support.errors import FileError
from adika.support.progress import warn
from adika.text.codes import in_language, language_of, may_be
from adika.text.placeholders import required

_PLURAL_FORMS = re.compile(r"\s*nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+);?\s*")
_CHARSET = re.compile(rb'(?:#.*\n|\s)*+msgid ""\s+msgstr (?:".*\s+)*?".*?charset= *([\w-]+)')
_ESCAPES = re.compile(r"(?:\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|[abfnrtv\\\"]))+")
_CONTROLS = {code: f"\\{code:03o}" for code in range(32)} | {7: r"\a", 8: r"\b", 11: r"\v", 12: r"\f"}
_COUNTS = range(200)  # enough to meet each plural form, and a second number of any that has more


def _string(lines: list[str]) -> str:
    def meant(found: re.Match[str]) -> str:
        return codecs.decode(found[0], "unicode_escape").encode("latin-1", "replace").decode(errors="replace")

    return "".join(_ESCAPES.sub(meant, line[1:-1]) for line in lines)


def _translations(unit: Any) -> list[str]:
    return [_string(own) for own in (unit.msgstr.values() if unit.hasplural() else [unit.msgstr])]


def _flags(unit: Any) -> list[str]:
    return re.findall(r"[\w+-]+", " ".join(unit.typecomments))


def _text_in(request: Request) -> str:
    """By the charset of its header, which then says UTF-8."""
    with request.open() as stream:
        content = stream.read().removeprefix(codecs.BOM_UTF8)
    named = _CHARSET.match(content)
    charset = named[1].decode() if named and named[1].upper() not in (b"CHARSET", b"ASCII", b"US-ASCII") else "UTF-8"
    if named and named[1].upper() != b"UTF-8":
        content = content[: named.start(1)] + b"UTF-8" + content[named.end() :]
    try:
        return content.decode(charset)
    except (UnicodeDecodeError, LookupError) as error:
        line = content.count(b"\n", 0, getattr(error, "start", named.end() if named else 0)) + 1
        raise FileError(request.path, line, f"not {charset} text; save the file as UTF-8") from None


class _Catalogue:
    def __init__(self, request: Request) -> None:
        from translate.storage.poparser import PoParseError
        from translate.storage.pypo import pofile

        text = _text_in(request)
        self._path, self._line_end = request.path, "\r\n" if "\r\n" in text else "\n"
        self._lines = re.split(r"\r*\n|\r", text.removesuffix(self._line_end))
        self.store: Any = pofile(noheader=True)
        try:
            # The last comment makes the parser fault an entry that is cut off, which it would drop.
            self.store.parse("\n".join([*(own.lstrip(" \t") for own in self._lines), "#"]).encode())
        except PoParseError as error:
            cause, line = str(error).partition(" on line ")[0].lower(), min(error.parse_state.lineno, len(self._lines))
            raise FileError(request.path, line, f"not a PO file ({cause})") from None
        except (ValueError, IndexError, AttributeError):  # the parser's, on a broken plural or comment
            line = max((own.line_number for own in self.store.units), default=1)
            raise FileError(request.path, line, "not a PO file (this entry or the next is broken)") from None
        self._starts = [*(own.line_number for own in self.store.units), len(self._lines) + 1]
        self._units = list(self.store.units)
        live = [own for own in self._units if not own.isobsolete()]
        for unit in (own for own in live if (own.msgid or own.msgctxt) and not own.msgstr):
            raise FileError(request.path, unit.line_number, "this entry has no msgstr")
        self.entries = [own for own in live if _string(own.msgid)]
        self._header = next((own for own in live if own.msgstr and not _string(own.msgid) and not own.msgctxt), None)
        self._fields = _string(self._header.msgstr) if self._header else ""
        self.changed: dict[int, Any] = {}

    def __getitem__(self, name: str) -> str:
        found = re.search(rf"(?im)^{name}:(.*)", self._fields)
        return found[1].strip() if found else ""

    def __setitem__(self, name: str, value: str) -> None:
        self._fields, count = re.subn(rf"(?im)^{name}:.*", lambda _: f"{name}: {value}", self._fields)
        if not count:
            self._fields = "".join(f"{own}\n" for own in (*self._fields.splitlines(), f"{name}: {value}"))

    def fault(self, cause: str) -> FileError:
        return FileError(self._path, self._header.line_number if self._header else 1, cause)

    def forms(self) -> list[list[int]]:
        """For each plural form, its numbers. Without a rule, they are as in English."""
        rule = _PLURAL_FORMS.fullmatch(self["Plural-Forms"])
        try:
            form = c2py(rule[2].strip() if rule else "n != 1")
            chosen = list(map(form, _COUNTS))
        except (ValueError, ZeroDivisionError) as error:
            raise self.fault(f"the rule of Plural-Forms is broken ({error})") from None
        return [[n for n in _COUNTS if chosen[n] == own] for own in range(int(rule[1]) if rule else 2)]

    def write(self) -> bytes:
        header: Any = self._header or self.store.create_unit()
        found = list[str]()
        if not re.search(r"(?i)charset=\s*utf-8", self["Content-Type"]):
            self["Content-Type"] = "text/plain; charset=UTF-8"
        if self._fields != _string(header.msgstr):
            header.msgid, header.target = ['""'], self._fields
            self.changed[id(header)] = header
        if header is not self._header:
            found += [*str(header).split("\n")]
        found += self._lines[: self._starts[0] - 1]
        for unit, (start, stop) in zip(self._units, pairwise(self._starts), strict=True):
            lines = self._lines[start - 1 : stop - 1]
            if id(unit) in self.changed:
                blank = next(at for at, own in enumerate(reversed(lines)) if own.strip())
                lines = [*str(unit).split("\n")[:-1], *lines[len(lines) - blank :]]
            found += lines
        return "".join(line + self._line_end for line in found).encode()


def _plural_forms(code: str) -> str:
    from translate.lang.data import languages

    _, count, rule = languages.get(code) or languages.get(code.partition("_")[0]) or ("", 2, "(n != 1)")
    return f"nplurals={count}; plural={rule};"


def _locale(code: str) -> str:
    """gettext names a language by its shortest code."""
    first, *rest = re.split(r"[-_]", code)
    language = language_of(first)
    return "_".join([(language and language.pt1) or first, *(own.upper() for own in rest if len(own) == 2)])


def _name_the_language(catalogue: _Catalogue, request: Request) -> None:
    """A template names none, or its source's."""
    (source, target), named = request.languages, catalogue["Language"]
    template = not any(any(_translations(own)) for own in catalogue.entries)
    renamed = bool(target) and (not named or (template and bool(in_language(source, [named], request.languages))))
    if renamed:
        catalogue["Language"] = _locale(target)
    elif not may_be(target, named):
        warn(f"{request.name} is for the language {named}, but its drafts are in {target}")
    given = catalogue["Plural-Forms"]
    needed = given or any(own.hasplural() for own in catalogue.entries)
    if (renamed and named) or (needed and not _PLURAL_FORMS.fullmatch(given)):
        catalogue["Plural-Forms"] = _plural_forms(catalogue["Language"])


class _Entry(NamedTuple):
    unit: Any
    forms: list[tuple[Message, Flow]]  # of its translation. Several may be one flow.

    @staticmethod
    def of(unit: Any, forms: list[list[int]]) -> "_Entry":
        """The form for 1 translates the singular, unless that lacks a directive which the form needs."""
        messages = [Message(_string(own), _flags(unit)) for own in (unit.msgid, unit.msgid_plural or unit.msgid)]
        one, more = ((own, Flow(unit.line_number, own.items())) for own in messages)
        if not unit.hasplural():
            return _Entry(unit, [one])
        ours, theirs = (own.directives() for own in messages)
        # Python's % needs all of its unnamed arguments.
        may_lack = set(ours) <= set(theirs) and (
            "python-format" not in _flags(unit) or all("(" in own for own in theirs)
        )
        alike = len(forms) > 1 and sorted(ours) == sorted(theirs)
        return _Entry(unit, [one if (1 in own and alike) or (own == [1] and may_lack) else more for own in forms])

    def fill(self) -> bool:
        """Whether it has a translation. That is fuzzy, unless a person confirmed it and its directives are right."""
        texts = [message.translation(flow.items) if flow.translated else "" for message, flow in self.forms]
        if not any(texts):
            return False
        quoted = [[line.translate(_CONTROLS) for line in self.unit.quote(text)] for text in texts]
        self.unit.msgstr = dict(enumerate(quoted)) if self.unit.hasplural() else quoted[0]
        sound = (
            flow.confirmed and text and own.accepts(text) for (own, flow), text in zip(self.forms, texts, strict=True)
        )
        self.unit.settypecomment("fuzzy", not all(sound))
        return True


def read_po(request: Request) -> Document:
    """An entry with any translation, even a fuzzy one, is left as it is."""
    catalogue = _Catalogue(request)
    _name_the_language(catalogue, request)
    forms = catalogue.forms()
    entries = [_Entry.of(own, forms) for own in catalogue.entries if not any(_translations(own))]

    def write() -> bytes:
        catalogue.changed |= {id(own.unit): own.unit for own in entries if own.fill()}
        return catalogue.write()

    flows = {id(flow): flow for own in entries for _, flow in own.forms}
    return Document(list(flows.values()), write)


def _pairs(unit: Any, forms: list[list[int]]) -> Iterator[tuple[str, str]]:
    """A plural is paired with the form that has the most numbers. A fuzzy entry has no translation."""
    found = dict(enumerate(_translations(unit) * (not unit.isfuzzy())))
    if not unit.hasplural():
        yield _string(unit.msgid), found.get(0, "")
        return
    most = forms.index(max(forms, key=len))
    for at in (at for at, own in enumerate(forms) if 1 in own and at != most):
        yield _string(unit.msgid), found.get(at, "")
    yield _string(unit.msgid_plural), found.get(most, "")


def po_rows(request: Request) -> Iterator[Row]:
    """A row for each translation that is not fuzzy. The header says which side is in which language."""
    catalogue, names, passed = _Catalogue(request), request.names, []
    named, forms = catalogue["Language"], catalogue.forms()
    turned = bool(named and in_language(names[0], [named], names)) or list(names) == ["target"]
    if len(names) > 1 and not turned and not may_be(names[1], named):
        raise catalogue.fault(f"this is in {named}, but {' into '.join(names)} is wanted")
    for unit, pair in ((entry, own) for entry in catalogue.entries for own in _pairs(entry, forms)):
        sides = list(map(Message(pair[0], _flags(unit)).items, pair))[:: -1 if turned else 1]
        cells = [request.composed(" ".join(text_of(own).replace(OBJECT, " ").split())) for own in sides]
        if len(names) == 1:
            yield Row(cells[:1], request.path, unit.line_number)
        elif all(cells) and pair[0] != pair[1] and not required(pair[0]) - required(pair[1]):
            yield Row(cells, request.path, unit.line_number, Codes.of(*sides))
        else:
            passed.append(unit.line_number)
    if passed:
        which = f"{len(passed):,} message{'s' * bool(passed[1:])} (fuzzy, untranslated or short of a placeholder)"
        request.say(f"{request.name}, from line {passed[0]}: passing over {which}")


_START = re.compile(rb'(?:#.*\s+)*+msg(?:id|ctxt)[ \t]+"')
PO = Format("a gettext PO file", po_rows, ["po", "pot"], _START.match, read_po, "text/x-gettext-translation")
