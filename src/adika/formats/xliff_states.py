"""Whose work an XLIFF target is, by the states of XLIFF 1.2 and 2 and by those of Trados and memoQ."""

import re
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from lxml import etree

from adika.formats.document import outline
from adika.formats.xliff_inline import with_kept
from adika.formats.xml import name_of, segment_text

_AWAITING = {"new", "needs-translation", "initial"}
_SIGNED = {"reviewed", "signed-off", "final"}
_CONFIRMED = re.compile(r"Translated|Approved\w+|\w+Confirmed|Proofread")
_MACHINE = re.compile(r"(?i)\bmt\b|machine|fuzzy|suggest|rejected|id-match")
_MEMOQ, _MEMOQ_LOCK = "{MQXliff}status", "{MQXliff}locked"
# It holds a fingerprint of each draft of a unit, by which one that has been edited is told.
_DRAFTS = "{urn:adika}drafts"
etree.register_namespace("adika", "urn:adika")


class Segment(NamedTuple):
    """`unit` is a <trans-unit> or a <segment>. The sides are its own, or a <mrk> of each."""

    unit: Any
    source: Any
    target: Any | None

    @property
    def texts(self) -> list[str]:
        return ["" if own is None else " ".join(segment_text(own).split()) for own in (self.source, self.target)]


def _stated(unit: Any) -> Any:
    """What has the state."""
    return unit if name_of(unit) == "segment" else unit.find("{*}target")


def _owner(unit: Any) -> Any:
    """XLIFF 2 allows no foreign attribute on a segment."""
    return unit.getparent() if name_of(unit) == "segment" else unit


def _trados(segment: Segment) -> Any | None:
    own = segment.source.get("mid", "").replace("_x0020_", " ")
    return next((seg for seg in segment.unit.iterfind("{*}seg-defs/{*}seg") if seg.get("id") == own), None)


def _fingerprint(target: Any) -> str:
    return f"{zlib.crc32(outline(with_kept(target)).encode()):08x}"


def is_locked(segment: Segment) -> bool:
    trados = _trados(segment)
    return segment.unit.get(_MEMOQ_LOCK, "false") != "false" or (trados is not None and trados.get("locked") == "true")


def _status(segment: Segment) -> str | None:
    """In Trados or memoQ."""
    trados = _trados(segment)
    status: str | None = segment.unit.get(_MEMOQ) if trados is None else trados.get("conf", "")
    return status


def is_settled(segment: Segment) -> bool:
    """Whether it must be left as it is, even if its target is empty. A missing target cannot have been approved."""
    stated = _stated(segment.unit)
    if is_locked(segment) or (stated is not None and stated.get("state") in _SIGNED):
        return True
    approved = segment.unit.get("approved") == "yes" or bool(_CONFIRMED.fullmatch(_status(segment) or ""))
    return approved and segment.target is not None


def is_awaited(segment: Segment) -> bool:
    """Of a unit in several segments, the state speaks for those that are still copies of their source."""
    if is_settled(segment):
        return False
    source, target = segment.texts
    whole = name_of(segment.source) != "mrk"
    return not target or (_stated(segment.unit).get("state") in _AWAITING and (whole or source == target))


def is_human(segment: Segment) -> bool:
    """Whether a person translated it, or confirmed its translation."""
    unit, (source, target) = segment.unit, segment.texts
    if not (source and target):
        return False
    stated = _stated(unit)
    if (status := _status(segment)) is not None:
        return bool(_CONFIRMED.fullmatch(status))
    state, qualifier = stated.get("state", ""), stated.get("state-qualifier") or stated.get("subState", "")
    if state in _SIGNED or unit.get("approved") == "yes":
        return True
    if state in _AWAITING or source == target or qualifier.startswith("rejected"):
        return False
    # An editor that confirms a suggestion changes its state, and leaves its qualifier.
    if (state, qualifier) == ("translated", "mt-suggestion"):
        return True
    if (drafts := _owner(unit).get(_DRAFTS)) is not None and _MACHINE.search(qualifier):
        return _fingerprint(segment.target) not in drafts.split()
    if state.startswith("needs-"):
        return state.startswith("needs-review") and not qualifier and unit.get("approved") is None
    return not _MACHINE.search(qualifier)


def mark(drafts: Sequence[Segment], confirmed: Sequence[Segment]) -> None:
    """For the segments of one unit, once they have their text. The unit is a draft if any of them is."""
    unit = [*drafts, *confirmed][0].unit
    stated, owner = _stated(unit), _owner(unit)
    if not drafts:
        stated.set("state", "translated")
        for name in ("subState", "state-qualifier"):
            stated.attrib.pop(name, None)
    elif name_of(unit) == "segment":
        stated.attrib.update({"state": "translated", "subState": "adika:machine"})
    else:
        stated.attrib.update({"state": "needs-review-translation", "state-qualifier": "mt-suggestion"})
    unit.attrib.pop("approved", None)
    if _MEMOQ in unit.attrib:
        unit.set(_MEMOQ, "MachineTranslated" if drafts else "ManuallyConfirmed")
    for segments, status, origin in ((drafts, "Draft", "mt"), (confirmed, "Translated", "interactive")):
        for own in (own for own in map(_trados, segments) if own is not None):
            own.attrib.update({"conf": status, "origin": origin})
    if drafts:
        owner.set(_DRAFTS, " ".join([*owner.get(_DRAFTS, "").split(), *(_fingerprint(own.target) for own in drafts)]))
