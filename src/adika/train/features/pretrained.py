"""Features that use a pretrained model: the test of whether it knows the languages, and what is then learned."""

from collections.abc import Iterable
from pathlib import Path

from adika.decode.features.encoder_lexicon import EncoderLexicon
from adika.decode.features.feature import Feature
from adika.neural.knowledge import examine
from adika.store.pretrained import write_record
from adika.support.progress import note
from adika.text.arrays import Text
from adika.train.features.encoder_lexicon import learn_encoder_lexicon
from adika.train.features.material import Material


def learn_pretrained(kind: type[Feature], name: str, material: Material, texts: Iterable[Text], folder: Path) -> None:
    """`texts` are the source's and the target's monolingual text."""
    pairs = list(zip(*(text.sentences() for text in material.cased), strict=True))
    model = str(Path(name).resolve()) if Path(name).is_dir() else name
    verdict, common = examine(kind.pretrained, model, pairs, material.seed)
    note(f"{kind.key}: {verdict}")
    write_record(folder, kind, verdict, common)
    if verdict.knows and kind is EncoderLexicon:
        learn_encoder_lexicon(verdict, material, list(texts), folder / kind.file)
