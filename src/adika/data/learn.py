"""Making a language's tokeniser from its training text. Every stage then gets that one."""

import heapq
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from adika.data.overlap import read_held_out
from adika.data.parts import Part
from adika.data.texts import read_text
from adika.support.config import Settings
from adika.support.progress import note, progress
from adika.text.casing import usual_forms
from adika.text.tokeniser import Line, Tokeniser

# The most that is learned from.
_LINES, _CHARACTERS, _PAIRED = 30_000, 2_000_000, 3000
# So much of each part is looked at, in characters. A huge one then costs no more, and does not drown the others.
_LOOKED_AT = 64_000_000


def sample(lines: Iterable[Line], seed: int) -> list[Line]:
    """Distinct lines, drawn evenly from these in one pass."""
    drawn = heapq.nsmallest(_LINES, lines, key=lambda line: zlib.crc32(line.text.encode(), seed))
    size = 0
    return [line for line in dict.fromkeys(drawn) if (size := size + len(line.text)) - len(line.text) < _CHARACTERS]


def training_lines(
    side: int, parallel: Sequence[Settings], monolingual: Sequence[Settings], tokenised: Collection[str] = ()
) -> Iterator[Line]:
    """`tokenised` names the parts whose blanks are not their language's own."""
    for number, part in enumerate(Part(**own) for own in (*parallel, *monolingual)):
        texts = (pair[side] for pair in part.pairs()) if number < len(parallel) else part.monolingual_lines()
        left = _LOOKED_AT
        for text in filter(None, progress(texts, part.name)):
            if (left := left - len(text)) < 0:
                break
            yield Line(text, part.name in tokenised, part.wrapped)


def rough_tokeniser(settings: Settings, lines: Iterable[Line], seed: int) -> Tokeniser:
    """For looking at text before it is known which lines training may read."""
    return Tokeniser.for_text(settings, [line.text for line in sample(lines, seed)])


def findings(tokeniser: Tokeniser) -> list[str]:
    """What is out of the ordinary in how it splits text."""
    letters, apostrophe = tokeniser.settings.get("letters", ""), tokeniser.settings.get("apostrophe_is_letter")
    letters = letters.replace("'", "") + "'" * ("'" in letters if apostrophe is None else apostrophe)
    elision = tokeniser.settings.get("elision", "")
    said = {
        "it has no blanks between words, so it is cut into learned word pieces": "pieces" in tokeniser.settings,
        f"{' '.join(letters)} will count as {'letters' if letters[1:] else 'a letter'}": letters,
        f"an apostrophe ends a word after {' '.join(elision)}": elision,
        "I is the capital of ı, and İ of i": tokeniser.settings["dotless_i"],
    }
    return [finding for finding, holds in said.items() if holds]


def make_tokeniser(
    settings: Settings,
    side: int,
    parallel: Sequence[Settings],
    monolingual: Sequence[Settings],
    tokenised: Sequence[str],
    seed: int,
    held: Sequence[Path],
    out: Path,
) -> None:
    """No line of `held` is learned from."""
    plain = Tokeniser({"split": "characters"})
    held_out = read_held_out(held, plain)
    sentences = [own for own in parallel if Part(**own).format != "words"]
    texts = training_lines(side, parallel, monolingual, tokenised), training_lines(side, sentences, (), tokenised)
    drawn, paired = (sample(lines, seed) for lines in texts)
    drawn, paired = (
        [line for line in own if not held_out.overlaps(plain(line.text))] for own in (drawn, paired[:_PAIRED])
    )
    tokeniser = Tokeniser.for_text(settings, [line.text for line in drawn])
    tokeniser.learn_style(drawn, paired)
    for finding in findings(tokeniser):
        note(finding)
    tokeniser.save(out)


def learn_casing(tokeniser: Tokeniser, texts: Sequence[Path], out: Path) -> None:
    """Complete a tokeniser from text that it has split."""
    tokeniser.casing = usual_forms(map(read_text, texts), tokeniser.lower)
    tokeniser.save(out)
