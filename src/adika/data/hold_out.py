"""Drawing tune and test sets from the training pairs, for a user who has none."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

from adika.data.learn import rough_tokeniser
from adika.data.mispaired import mispaired
from adika.data.overlap import read_held_out
from adika.data.parts import Part
from adika.data.prepare import fault_of, write_set
from adika.support.config import Settings
from adika.support.errors import AdikaError
from adika.support.progress import note
from adika.text.marks import is_word
from adika.text.tokeniser import Line

# A set takes at most one pair in this many.
ONE_IN = 10


def hold_out(
    parts: Sequence[Settings],
    settings: Sequence[Settings],
    sizes: Mapping[str, int],
    clean: Settings,
    seed: int,
    given_sources: Sequence[Path],
    given_targets: Sequence[Path],
    sources: Sequence[Path],
    targets: Sequence[Path],
) -> None:
    """No drawn line overlaps another or a given set, on either side. Preparing then keeps them out of training."""
    texts = [list(Part(**part).pairs()) for part in parts]
    sound = (
        pair
        for own, faults in zip(texts, mispaired(texts), strict=True)
        for at, pair in enumerate(own)
        if at not in faults
    )
    pairs = [pair for pair in sound if all(map(str.strip, pair))]
    tokenisers = [rough_tokeniser(own, (Line(pair[side]) for pair in pairs), seed) for side, own in enumerate(settings)]
    taken = list(map(read_held_out, (given_sources, given_targets), tokenisers))
    order = iter(random.Random(seed).sample(range(len(pairs)), len(pairs)))
    for (name, most), source, target in zip(sizes.items(), sources, targets, strict=True):
        chosen: list[int] = []
        while len(chosen) < min(most, len(pairs) // ONE_IN) and (line := next(order, None)) is not None:
            sides = [split(side) for split, side in zip(tokenisers, pairs[line], strict=True)]
            worded = all(any(map(is_word, side)) for side in sides)
            if worded and not fault_of(sides, taken, **clean):
                chosen.append(line)
                for own, side in zip(taken, sides, strict=True):
                    own.add(side)
        if not chosen:
            raise AdikaError(f"the training text has too few different pairs to hold out the set {name}; add more")
        note(f"{name}: {len(chosen)} of {len(pairs)} training pairs are held out")
        write_set([pairs[line] for line in sorted(chosen)], source, target)
