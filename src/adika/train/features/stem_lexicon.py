"""Counting the links between stems."""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from adika.decode.features.stem_lexicon import VIEWS, StemCounts, Stems, stems_of
from adika.support.stored import write_stored
from adika.train.features.material import Material


def learn_stem_lexicon(material: Material, path: Path) -> None:
    known, ends, counts = [], [], []
    sides = zip(material.bitext, material.classes, material.links.tokens(material.bitext), strict=True)
    for text, classes, linked in sides:
        stems, numbers = np.unique(stems_of(text.words, classes), return_inverse=True)
        ids = numbers.reshape(-1, len(VIEWS))[text.ids]
        known.append(stems)
        ends.append(ids[linked].ravel())
        counted = (np.bincount(own.ravel(), minlength=len(stems) + 1) for own in (ids, np.delete(ids, linked, 0)))
        counts.append(np.column_stack(list(counted)))
    links = csr_array((np.ones(len(ends[0]), np.int32), tuple(ends)), tuple(map(len, counts)))
    source, target = map(Stems, material.classes, known, counts)
    write_stored(path, StemCounts(source, target, links))
