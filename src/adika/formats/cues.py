"""Where the cues are in a file of subtitles."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from adika.support.errors import FileError

_TIME = r"(?:(\d{1,9}):)?(\d\d?):(\d\d?)(?:[,.:](\d{1,9}))?"
_TIMES = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_seems_timed = re.compile(r"\s*\d+:\d\d.*->").match
_is_aside = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)").match


class Cue(NamedTuple):
    start: float  # in seconds
    end: float
    text: str
    offset: int  # of the text in the file
    line: int


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return (int(hours) * 60 + int(minutes)) * 60 + float(f"{seconds}.{fraction}")


def cues_in(text: str, path: Path, vtt: bool) -> Iterator[Cue]:
    """An SRT cue may have empty lines in it, and none after it. In WebVTT, an empty line ends it."""
    lines = text.split("\n")
    if vtt and not re.match(r"\s*WEBVTT(?:\s|$)", text):
        raise FileError(path, 1, "not WebVTT, which starts with WEBVTT")
    offsets = list(accumulate((len(own) + 1 for own in lines), initial=0))
    timed = {at: found for at, own in enumerate(lines) if (found := _TIMES.fullmatch(own))}
    # The line before the times names the cue, if it is a number, or in WebVTT if it starts a block.
    opening = {
        at for at, own in enumerate(lines) if own.strip() and not (at and lines[at - 1].strip(" \t" * (not vtt)))
    }
    names = {at - 1 for at in timed if at and (at - 1 in opening if vtt else lines[at - 1].strip().isdecimal())}
    for at in (at for at, own in enumerate(lines) if at not in timed and _seems_timed(own)):
        raise FileError(
            path, at + 1, f"these times are not written as 00:00:01{',.'[vtt]}000 --> 00:00:02{',.'[vtt]}500"
        )
    first = min(opening, default=0)
    for at in sorted(opening - names - timed.keys() - ({first} if vtt else set())):
        if not _is_aside(lines[at]) if vtt else lines[at].strip().isdecimal() or at == first:
            raise FileError(path, at + 1, "this cue has no times")
    for at, following in pairwise([*timed, len(lines)]):
        stop = following - (following - 1 in names)
        stop = next((own for own in range(at + 1, stop) if vtt and not lines[own]), stop)
        times = timed[at].groups("0")
        start = offsets[at + 1]
        yield Cue(_seconds(*times[:4]), _seconds(*times[4:]), text[start : offsets[stop]], start, at + 2)
