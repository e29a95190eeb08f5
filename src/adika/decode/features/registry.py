"""The one list of features, and the one place where those that need context are scored."""

from adika.decode.features.bilingual import BilingualLM
from adika.decode.features.distortion import Distortion
from adika.decode.features.encoder_lexicon import EncoderLexicon
from adika.decode.features.feature import Feature
from adika.decode.features.further_models import BareLM, ClassLM
from adika.decode.features.language_model import KENLM
from adika.decode.features.names import Names
from adika.decode.features.negation import Negation
from adika.decode.features.omissions import Omissions
from adika.decode.features.penalties import PhrasePenalty, UnknownWordPenalty, WordPenalty
from adika.decode.features.quantities import Quantities
from adika.decode.features.recaser import Recaser
from adika.decode.features.reordering import LexicalReordering
from adika.decode.features.rescoring import CausalLM, EncoderMatch, Rebalancing, ReverseModel
from adika.decode.features.shape import PhraseShape
from adika.decode.features.source_context import SourceContext
from adika.decode.features.stem_lexicon import StemLexicon
from adika.decode.features.synthetic import SyntheticPairs
from adika.decode.features.translation_model import PhraseDictionaryMemory
from adika.decode.features.variants import WordVariants
from adika.decode.features.word_order import WordOrder
from adika.support.jit import by_type

# In the order of a feature vector. Every model has those with neither a file nor a key.
FEATURES: tuple[type[Feature], ...] = (
    UnknownWordPenalty,
    WordPenalty,
    PhrasePenalty,
    Distortion,
    PhraseDictionaryMemory,
    WordVariants,
    Names,
    SyntheticPairs,
    EncoderLexicon,
    LexicalReordering,
    KENLM,
    BareLM,
    ClassLM,
    BilingualLM,
    PhraseShape,
    StemLexicon,
    Negation,
    Omissions,
    Quantities,
    SourceContext,
    WordOrder,
    Recaser,
    ReverseModel,
    CausalLM,
    EncoderMatch,
    Rebalancing,
)
OPTIONAL = {kind.key: kind for kind in FEATURES if kind.key}


QUICK, COSTLY = 1, 2
BOTH = QUICK | COSTLY


@by_type
def extend(contexts, kinds, slot, before, after, move, tally):  # type: ignore[no-untyped-def]
    """Score a move by each (context, first column) of these kinds, and take its state from before[slot:] to after."""
    if not len(contexts):
        return lambda contexts, kinds, slot, before, after, move, tally: 0.0
    own = contexts[0][0].instance_class
    step, kind = own.step, COSTLY if hasattr(own, "guesses") else QUICK

    def first(contexts, kinds, slot, before, after, move, tally):  # type: ignore[no-untyped-def]
        score = 0.0
        if kinds & kind:
            score, after[slot] = step(contexts[0][0], before[slot], move, tally, contexts[0][1])
        return score + extend(contexts[1:], kinds, slot + 1, before, after, move, tally)

    return first
