"""The workflow's stage that learns a feature's file."""

from collections.abc import Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from adika.align.links import read_links
from adika.data.bitext import read_bitext
from adika.data.thinning import thinned_bitext
from adika.decode.features.registry import OPTIONAL
from adika.lm.classes import Classes
from adika.support.files import staged
from adika.support.stored import read_stored
from adika.text.tokeniser import Tokeniser
from adika.train.features.material import Material


def learn_feature(
    key: str,
    texts: Sequence[Path],
    links: Sequence[Path],
    tokenisers: Sequence[Tokeniser],
    classes: Sequence[Path],
    share: float,
    seed: int,
    out: Path,
) -> None:
    """`texts` are the bitext's two files and any of the target's monolingual text. `links` holds a file or none."""
    bitext, kind = thinned_bitext(read_bitext(*texts[:2]), seed, share), OPTIONAL[key]
    material = Material(
        bitext,
        texts[2:],
        [read_links(path, bitext, texts[0]) for path in links],
        tokenisers,
        [read_stored(path, Classes, {}) for path in classes],
        seed,
    )
    # BLAS rounds differently on different numbers of threads.
    with staged(out) as folder, threadpool_limits(1):
        folder.mkdir()
        kind.learn(material, folder / kind.file)
