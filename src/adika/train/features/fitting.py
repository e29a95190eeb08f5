"""The workflow's stages that learn word classes, and a feature's file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from adika.align.files import read_links
from adika.data.bitext import read_bitext
from adika.data.texts import read_text
from adika.data.thinning import thinned_bitext, thinned_text
from adika.decode.features.bilingual import BilingualLM
from adika.decode.features.feature import Feature
from adika.decode.features.further_models import BareLM, ClassLM
from adika.decode.features.names import Names
from adika.decode.features.negation import Negation
from adika.decode.features.omissions import Omissions
from adika.decode.features.quantities import Quantities
from adika.decode.features.recaser import Recaser
from adika.decode.features.registry import OPTIONAL
from adika.decode.features.rescoring import ReverseModel
from adika.decode.features.source_context import SourceContext
from adika.decode.features.stem_lexicon import StemLexicon
from adika.decode.features.variants import WordVariants
from adika.decode.features.word_order import WordOrder
from adika.lm.classes import Classes, cluster
from adika.support.config import Settings
from adika.support.files import staged
from adika.support.stored import read_stored, write_stored
from adika.text.marks import GAP
from adika.text.tokeniser import Tokeniser
from adika.train.features.further_models import learn_bare_model, learn_bilingual_model, learn_class_model
from adika.train.features.material import Material
from adika.train.features.names import learn_names
from adika.train.features.negation import learn_negation
from adika.train.features.omissions import learn_omissions
from adika.train.features.pretrained import learn_pretrained
from adika.train.features.quantities import learn_quantities
from adika.train.features.recaser import learn_recaser
from adika.train.features.source_context import learn_reverse_model, learn_source_context
from adika.train.features.stem_lexicon import learn_stem_lexicon
from adika.train.features.variants import learn_variants
from adika.train.features.word_order import learn_word_order

LEARNERS: dict[type[Feature], Callable[[Material, Path], None]] = {
    BareLM: learn_bare_model,
    ClassLM: learn_class_model,
    BilingualLM: learn_bilingual_model,
    StemLexicon: learn_stem_lexicon,
    WordVariants: learn_variants,
    WordOrder: learn_word_order,
    Names: learn_names,
    Negation: learn_negation,
    Omissions: learn_omissions,
    Quantities: learn_quantities,
    SourceContext: learn_source_context,
    Recaser: learn_recaser,
    ReverseModel: learn_reverse_model,
}


def learn_feature(
    key: str,
    texts: Sequence[Path],
    links: Sequence[Path],
    tokenisers: Sequence[Tokeniser],
    classes: Sequence[Path],
    share: float,
    seed: int,
    out: Path,
    model: str = "",
    source_text: Sequence[Path] = (),
    thinning: Settings | None = None,
) -> None:
    """`texts` are the bitext's two files and any of the target's monolingual text. `links` holds a file or none.

    A pretrained `model` also reads any monolingual `source_text`, and both sides' as the system's `thinning` leaves it.
    """
    bitext, kind = thinned_bitext(read_bitext(*texts[:2]), seed, share), OPTIONAL[key]
    material = Material(
        bitext,
        texts[2:],
        [read_links(path, bitext, texts[0]) for path in links],
        tokenisers,
        [read_stored(path, Classes) for path in classes],
        seed,
    )
    # BLAS rounds differently on different numbers of threads.
    with staged(out) as folder, threadpool_limits(1):
        folder.mkdir()
        if kind.pretrained:
            heard = (thinned_text(read_text(*own), seed, **thinning or {}) for own in (source_text, texts[2:]))
            learn_pretrained(kind, model, material, (own.without(GAP) for own in heard), folder)
        else:
            LEARNERS[kind](material, folder / kind.file)


def cluster_words(texts: Sequence[Path], tokeniser: Tokeniser, out: Path) -> None:
    write_stored(out, cluster(read_text(*texts).respelled(tokeniser.modelled)))
