"""The check of an experiment's text, which a run starts with."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from sys import intern
from typing import NamedTuple

from adika.data.bitext import MAX_CELLS, TOO_MANY_CELLS
from adika.data.check.cost import PRETRAINED_GIGABYTES, Sizes, disk_bytes, estimate, pretrained_seconds, round_seconds
from adika.data.check.findings import (
    Body,
    drifted,
    dropped,
    empty,
    marked_up,
    repeated,
    swapped,
    tokenised_badly,
    unpaired,
)
from adika.data.check.markup import Markup
from adika.data.check.outlook import outlook
from adika.data.hold_out import ONE_IN
from adika.data.learn import findings, rough_tokeniser, training_lines
from adika.data.overlap import HeldOut
from adika.data.parts import Part
from adika.data.sides import Sides
from adika.formats.reading import SIDES
from adika.neural.knowledge import examine
from adika.support.config import Settings
from adika.support.disk import amount
from adika.support.errors import AdikaError, FileError
from adika.support.files import write_lines
from adika.support.progress import WARNING, note, progress
from adika.text.sentences import MAX_DECODED, split_sentences
from adika.text.tokeniser import Tokeniser

_SAMPLE = 2000
# The words of a part of the monolingual text that are looked at closely.
_COUNTED = 10_000_000
_MANY_UNSEEN, _FEW_PAIRS, _LONG_LINES = 0.2, 200, 300


class Survey(NamedTuple):
    facts: list[str]
    warnings: list[str]

    def lines(self) -> list[str]:
        return self.facts + ([WARNING + line for line in self.warnings] or ["No fault was found."])


def _read(name: str, parts: Sequence[Settings], splitters: Sequence[Tokeniser], longest: int, found: Survey) -> Body:
    """Stops as soon as the pairs of up to `longest` tokens are too many to align."""
    body, cells = Body(name, [], []), 0
    pairs = (
        pair
        for part in parts
        for pair in Part(**part, say=found.facts.append, warn=found.warnings.append).placed_pairs()
    )
    for pair in progress(pairs, f"checking {name}"):
        sides = zip(splitters, pair[:2], strict=True)
        body.pairs.append(pair)
        body.tokens.append(tuple([intern(token.lower()) for token in split(side)] for split, side in sides))
        if (cells := cells + _cells(body.tokens[-1], longest)) > MAX_CELLS:
            raise FileError(pair.path, pair.line, TOO_MANY_CELLS)
    if not body.pairs:
        raise AdikaError(f"{name} has no lines")
    found.warnings.extend(marked_up(body))
    return body


def _cells(pair: Sequence[Sequence[str]], longest: int) -> int:
    return len(pair[0]) * (len(pair[1]) + 1) * (max(map(len, pair)) <= longest)


def _counts(bodies: Sequence[Body], side: int) -> Counter[str]:
    return Counter(token for body in bodies for pair in body.tokens for token in pair[side])


def _size(body: Body) -> str:
    source, target = (sum(len(pair[side]) for pair in body.tokens) for side in (0, 1))
    return f"{body.name}: {len(body.pairs):,} lines, {source:,} source and {target:,} target tokens"


def _check_set(body: Body, tokeniser: Tokeniser, seen: Counter[str], found: Survey) -> None:
    for pair, tokens in zip(body.pairs, body.tokens, strict=True):
        if len(tokens[0]) > MAX_DECODED and max(map(len, split_sentences(tokeniser(pair.source)))) > MAX_DECODED:
            raise FileError(pair.path, pair.line, f"over the limit of {MAX_DECODED} tokens; split it into sentences")
    counts = _counts([body], 0)
    rate = sum(count for word, count in counts.items() if word not in seen) / max(counts.total(), 1)
    found.facts.append(f"{_size(body)}; {rate:.1%} of source tokens are unseen in training")
    if rate > _MANY_UNSEEN and seen:
        advice = "Add parallel or monolingual text like it, or a word list, and check that it is spelled alike"
        found.warnings.append(f"{body.name}: {rate:.0%} of its source tokens are unseen. {advice}.")
    found.warnings.extend(empty(body))


def _check_monolingual(
    part: Part, side: int, split: Tokeniser, sides: Sides, found: Survey
) -> tuple[Counter[str], int]:
    """Returns the counts of what stands between the blanks of its start, without repeated lines, and all its words."""
    name, lines, words, further = f"monolingual {SIDES[side]} {part.name}", 0, 0, 0
    hashes: set[int] = set()
    markup, counts = Markup(), Counter[str]()
    for path, number, line in progress(replace(part, say=found.facts.append).placed_lines(), f"checking {name}"):
        if words >= _COUNTED:
            further += line.count(" ") + bool(line)
        elif own := line.split():
            markup.see(path, number, line)
            lines += 1
            if (key := hash(tuple(own))) not in hashes:
                hashes.add(key)
                words += len(own)
                counts.update(own)
    if not lines:
        raise AdikaError(f"{name} has no text; take it out of the config")
    rest = f". About {further:,} more words follow, which were only read" * bool(further)
    repeats = f"{lines - len(hashes):,} repeated lines are left out"
    found.facts.append(f"{name}: {lines:,} lines, {words:,} words; {repeats}{rest}")
    found.warnings.extend(markup.findings(name))
    if words > _LONG_LINES * len(hashes):
        found.warnings.append(
            f"{name}: its lines are very long, so sentence ends are guessed. If you can, end each with a line feed."
        )
    votes = Counter(sides.side_of(split(line.lower())) for line in islice(part.monolingual_lines(), _SAMPLE))
    if votes[1 - side] > votes[side]:
        found.warnings.append(f"{name}: it looks swapped, like the {SIDES[1 - side]} language. List it on that side.")
    return counts, words + further


def _tokens(words: Counter[str], split: Tokeniser) -> Counter[str]:
    """Splitting each distinct word once is far quicker than splitting the text."""
    found = Counter[str]()
    for word, count in words.items():
        for token in [word] if word.isascii() and word.isalpha() else split(word):
            found[token.lower()] += count
    return found


def _unseen(sets: Sequence[Body], seen: Counter[str]) -> tuple[Counter[str], int]:
    """The sets' unseen source words, and all their tokens. With no set, words seen once stand for unseen ones."""
    counts = _counts(sets, 0) or seen
    return Counter({word: count for word, count in counts.items() if seen[word] <= (counts is seen)}), counts.total()


def _check_models(
    pretrained: Sequence[Sequence[str]],
    pairs: Sequence[Sequence[Sequence[str]]],
    sizes: Sizes,
    runs: int,
    seed: int,
    found: Survey,
) -> float:
    """Each is a feature's key, the kind of its model, and that model. Returns the seconds that they add to a run."""
    models = dict.fromkeys((kind, model) for _, kind, model in pretrained)
    verdicts = {own: examine(*own, pairs, seed)[0] for own in models}
    total = 0.0
    for key, kind, model in pretrained:
        line = f"{key}: {verdicts[kind, model]}"
        if verdicts[kind, model].knows:
            seconds, each = pretrained_seconds(key, sizes, runs)
            line += f". It adds about {seconds / 120:.0f} minutes on two cores"
            line += f", and {1000 * each / 2:.1f} seconds to translating 1,000 tokens" * bool(each)
            total += seconds
        found.facts.append(line)
    return total


def _cost(sizes: Sizes, plan: Settings, further: float, found: Survey) -> None:
    for own in plan["rounds"][:1]:
        most = f"up to {own['rounds']}, of at most {own['round_tokens']:,} tokens a side"
        found.facts.append(f"rounds: {most}, in about {round_seconds(sizes, **own) / 120:.1f} minutes on two cores")
    minutes, gigabytes = estimate(sizes, **plan)
    minutes, gigabytes = minutes + further / 120, max(gigabytes, PRETRAINED_GIGABYTES * bool(further))
    disk = disk_bytes(sizes.parallel, sizes.monolingual, len(plan["aligners"]), plan["featured"], plan["sample"])
    memory_and_disk = f"{gigabytes:.1f} GB of memory for the largest job, and {amount(disk)} of disk"
    found.facts.append(f"estimate: about {minutes:.0f} minutes on two cores, {memory_and_disk}")
    if gigabytes > (memory := os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9):
        found.warnings.append(f"this machine has only {memory:.0f} GB. Use a larger one, less text or less `memory`.")


def survey(
    train: Sequence[Settings],
    word_lists: Sequence[Settings],
    sets: Mapping[str, Sequence[Settings]],
    left_out: Sequence[Sequence[str]],
    held_out: Mapping[str, int],
    monolingual: Mapping[str, Sequence[Settings]],
    languages: Sequence[str],
    tokenisers: Settings,
    clean: Settings,
    seed: int,
    plan: Settings,
    pretrained: Sequence[Sequence[str]],
) -> Survey:
    """A fault that would stop the run is raised. `held_out` has the most lines of each set that is yet to be drawn.

    `left_out` has the name of each part that is made from documents, and the list of what was left out of them.
    """
    found, splitters = Survey([], []), []
    found.warnings.extend(line for name, path in left_out for line in unpaired(name, Path(path)))
    for side, name in enumerate(SIDES):
        splitters.append(rough_tokeniser(tokenisers[name], training_lines(side, train, monolingual[name]), seed))
        if said := "; ".join(findings(splitters[-1])):
            found.facts.append(
                f"the {name} language: {said}. Under tokenisers.{name}, `letters` and `split` overrule this."
            )
    bodies = [_read(f"train {part['name']}", [part], splitters, clean["max_tokens"], found) for part in train]
    lists = [_read(f"word list {part['name']}", [part], splitters, clean["max_tokens"], found) for part in word_lists]
    given = {name: _read(f"set {name}", parts, splitters, 0, found) for name, parts in sets.items()}
    counts = [_counts(bodies + lists, side) for side in (0, 1)]
    held = [HeldOut(pair[side] for body in given.values() for pair in body.tokens) for side in (0, 1)]
    # The largest part says which language is which. With the others added, a swapped one would blur that.
    main = max(bodies or given.values(), key=lambda body: len(body.pairs))
    sides = Sides(_counts([main], 0), _counts([main], 1))
    if language := sides.misnamed(languages):
        cause = f"source and target look swapped, since {language} is on the other side"
        found.warnings.append(f"{main.name}: {cause}. Swap the files, or the config's `languages`.")
    for body in bodies + lists:
        found.facts.append(_size(body))
        found.warnings.extend(dropped(body, held, clean))
    for body in given.values():
        _check_set(body, splitters[0], counts[0], found)
    for place, body in enumerate((*bodies, *given.values())):
        trained = place < len(bodies)
        found.warnings.extend([*drifted(body, trained), *swapped(body, sides, trained), *repeated(body)])
    for side, name in enumerate(SIDES):
        found.warnings.extend(tokenised_badly(name, counts[side]))
    pairs = [pair for body in bodies for pair in body.tokens]
    if 0 < len(pairs) < _FEW_PAIRS:
        found.warnings.append(f"training has only {len(pairs)} pairs. Add more, with each sentence on its own line.")
    tokens = {name: _counts([body], 0).total() for name, body in given.items()}
    for name, most in held_out.items():
        size, once = min(most, len(pairs) // ONE_IN), sum(count == 1 for count in counts[0].values())
        tokens[name] = size * counts[0].total() // max(len(pairs), 1)
        unseen = f"about {once / max(counts[0].total(), 1):.1%} of source tokens will be unseen"
        found.facts.append(f"set {name}: {size:,} lines will be held out of the training text; {unseen}")
    heard, words = [Counter[str](), Counter[str]()], [0, 0]
    for side, name in enumerate(SIDES):
        for part in monolingual[name]:
            own, size = _check_monolingual(Part(**part), side, splitters[side], sides, found)
            heard[side] += own
            words[side] += size
    if plan["rounds"] or (plan["featured"] and not any(heard)):
        found.facts.extend(outlook(*_unseen([*given.values()], counts[0]), [_tokens(heard[0], splitters[0]), heard[1]]))
    cells = sum(_cells(pair, clean["max_tokens"]) for pair in pairs)
    sizes = Sizes(cells, counts[0].total(), tokens.pop("tune"), sum(tokens.values()), words)
    _cost(sizes, plan, _check_models(pretrained, pairs, sizes, plan["runs"], seed, found), found)
    return found


def check_data(settings: Settings, out: Path) -> None:
    lines = survey(**settings).lines()
    note("\n".join(lines))
    write_lines(out, lines)
