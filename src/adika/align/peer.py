"""Links from eflomal (Östling and Tiedemann 2016), the aligner that adika is measured against."""

import tempfile
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from adika.align.links import Links, directed_links, read_links
from adika.align.symmetrise import symmetrise
from adika.corpus.bitext import Bitext
from adika.support.errors import AdikaError
from adika.support.progress import note

# It would leave a longer sentence unlinked, and say nothing.
_LONGEST = 1023


def eflomal_links(bitext: Bitext, links: str) -> Links:
    """Its defaults. It takes no seed, so no two runs are the same."""
    if not find_spec("eflomal"):
        raise AdikaError("eflomal is not installed; `pip install eflomal` builds it, and needs a C compiler")
    from eflomal import Aligner

    for line in np.flatnonzero(np.maximum(*(text.lengths for text in bitext)) > _LONGEST)[:1]:
        raise AdikaError(f"pair {line + 1} has a side of more than {_LONGEST} tokens, which is eflomal's limit")
    if not all(len(text.ids) for text in bitext):
        return directed_links(np.full(len(bitext.source.ids), -1, np.int32), bitext.source.offsets)
    note("aligning with eflomal, which shows no progress")
    # It splits words at more kinds of blank than adika does, so it gets their numbers.
    sides = (map(" ".join, replace(text, words=list(map(str, range(len(text.words))))).sentences()) for text in bitext)
    with tempfile.TemporaryDirectory() as folder:
        # Its forward links give each target word one source word, which is adika's reverse.
        paths = Path(folder, "reverse"), Path(folder, "forward")
        Aligner().align(*sides, *map(str, paths))
        reverse, forward = (read_links(path, bitext, path) for path in paths)
    return {"forward": forward, "reverse": reverse}.get(links) or symmetrise(forward, reverse, links)
