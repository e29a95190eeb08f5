"""XLIFF 1.2 and 2, the XML in which translators' editors exchange their work."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from lxml import etree

from adika.formats.document import Codes, Document, Flow
from adika.formats.reading import Format, Request, Row, xml_with
from adika.formats.xliff_inline import has_translatable, is_translatable, refined, segment_items
from adika.formats.xliff_states import Segment, is_awaited, is_human, is_locked, is_settled, mark
from adika.formats.xml import fill, inline_items, name_of, read_xml
from adika.support.errors import FileError
from adika.text.codes import in_language, may_be

_PARTS = ".//{*}mrk[@mtype='seg']"


def _units(file: Any) -> Iterator[Any]:
    """The elements that hold a source and its target."""
    return (own for own in file.iter("{*}trans-unit", "{*}segment") if own.find("{*}source") is not None)


def _source(unit: Any) -> Any:
    return [*unit.findall("{*}source"), *unit.findall("{*}seg-source")][-1]


def _segments(unit: Any) -> list[Segment]:
    """A unit of version 1.2 may be cut into several."""
    target = unit.find("{*}target")
    ours, theirs = _source(unit).findall(_PARTS), [] if target is None else target.findall(_PARTS)
    if not (ours and theirs):
        return [Segment(unit, unit.find("{*}source"), target)]
    numbered = {own.get("mid", at): own for at, own in enumerate(theirs)}
    return [Segment(unit, own, numbered.get(own.get("mid", at))) for at, own in enumerate(ours)]


def _declared(file: Any) -> list[str]:
    root = file.getroottree().getroot()
    return [
        root.get(new) or file.get(old, "")
        for new, old in (("srcLang", "source-language"), ("trgLang", "target-language"))
    ]


def _other_languages(request: Request, file: Any) -> FileError:
    source, target = (own or "an unnamed language" for own in _declared(file))
    cause = f"this is from {source} into {target}, but {' into '.join(request.names)} is wanted"
    return FileError(request.path, file.sourceline, f"{cause}. If only the codes differ, give its own as the languages")


def _step(request: Request, file: Any) -> int:
    """1 if its languages are the wanted ones, -1 if they are so the other way round, and else 0."""
    codes = _declared(file)
    turned = in_language(request.names[0], filter(None, codes), request.names) == codes[1:] != codes[:1]
    steps = (-1, 1) if turned else (1, -1)
    return next((step for step in steps if all(map(may_be, request.names, codes[::step]))), 0)


def xliff_rows(request: Request) -> Iterator[Row]:
    """A row for each segment that a person has translated or confirmed."""
    root, passed = read_xml(request, "xliff"), []
    files = [(own, _step(request, own)) for own in root.findall("{*}file") or [root]]
    for file in (file for file, step in files if not step):
        if not any(step for _, step in files):
            raise _other_languages(request, file)
        request.say(f"{request.name}, line {file.sourceline}: a <file> in other languages, which is passed over")
    for file, step in files:
        for segment in (own for unit in _units(file) if step and is_translatable(unit) for own in _segments(unit)):
            cells, line = list(map(request.composed, segment.texts[::step])), segment.unit.sourceline
            if len(request.names) == 1:
                yield Row([cells[0] if step > 0 or is_human(segment) else ""], request.path, line)
            elif is_human(segment):
                sides = [segment_items(own) for own in (segment.source, segment.target)]
                yield Row(cells, request.path, line, Codes.of(*sides[::step]))
            else:
                passed.append(line)
    if passed:
        which = f"{len(passed):,} segment{'s' * bool(passed[1:])} that no person has translated or confirmed"
        request.say(f"{request.name}, from line {passed[0]}: passing over {which}")


def _new_target(unit: Any) -> None:
    """A copy of the source, but for the segments that have their translations."""
    source, old = _source(unit), unit.find("{*}target")
    target = deepcopy(source)
    target.tag = source.tag.removesuffix(name_of(source)) + "target"
    target.attrib.pop("{http://www.w3.org/XML/1998/namespace}lang", None)
    for copy, segment in zip(target.findall(_PARTS), _segments(unit), strict=False):
        if segment.target is not None and not is_awaited(segment):
            fill(copy, list(inline_items(segment.target)))
    if old is None:
        source.addnext(target)
        previous = source.getprevious()
        target.tail, source.tail = source.tail, unit.text if previous is None else previous.tail
    else:
        target.attrib.update(old.attrib)
        target.tail = old.tail
        unit.replace(old, target)


class _Awaiting(NamedTuple):
    """A unit with segments to translate."""

    before: Any  # a copy of it as it was read
    flows: list[tuple[Segment, Flow]]
    drafts: list[Segment]  # its other segments that are no person's work

    def write(self) -> None:
        if not any(flow.translated for _, flow in self.flows):
            unit = self.flows[0][0].unit
            unit.getparent().replace(unit, self.before)
            return
        for own, flow in self.flows:
            fill(own.target, flow.items if flow.translated else [])
        drafts = [own for own, flow in self.flows if flow.translated and not flow.confirmed]
        mark([*self.drafts, *drafts], [own for own, flow in self.flows if flow.confirmed])


def read_xliff(request: Request) -> Document:
    """Each segment that awaits a translation gets its source as its target, to be translated there."""
    root, language = read_xml(request, "xliff"), request.languages[1]
    for file in (own for own in root.iterfind("{*}file") if _step(request, own) < 1):
        raise _other_languages(request, file)
    if root.get("srcLang"):
        root.set("trgLang", root.get("trgLang") or language or "und")
    for file in root.iterfind("{*}file[@source-language]") if language else ():
        file.set("target-language", file.get("target-language") or language)
    units = []
    for unit in list(filter(has_translatable, _units(root))):
        before = [(is_awaited(own), is_human(own) or is_settled(own)) for own in _segments(unit)]
        if any(awaited for awaited, _ in before):
            copy = deepcopy(unit)
            _new_target(unit)
            # A target that was not cut into segments now is.
            after = _segments(unit)
            pairs = zip(after, before if len(before) == len(after) else before * len(after), strict=True)
            kinds = [(own, awaited, human) for own, (awaited, human) in pairs if not is_locked(own)]
            if flows := [(own, Flow(unit.sourceline, segment_items(own.target))) for own, due, _ in kinds if due]:
                units.append(_Awaiting(copy, flows, [own for own, due, human in kinds if not (due or human)]))

    def write() -> bytes:
        for own in units:
            own.write()
        return bytes(etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True)) + b"\n"

    return Document([flow for own in units for _, flow in own.flows], write, refined)


_ENDINGS = ["xlf", "xliff", "sdlxliff", "mqxliff"]
XLIFF = Format("XLIFF", xliff_rows, _ENDINGS, xml_with("xliff"), read_xliff, "application/xliff+xml")
