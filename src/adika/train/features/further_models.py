"""Learning the further language models."""

from pathlib import Path

import numpy as np

from adika.decode.features.bilingual import paired_words
from adika.decode.features.further_models import BareLM, ClassLM
from adika.lm.build import store_language_model
from adika.support.stored import write_stored
from adika.text.arrays import Text, concatenate
from adika.train.features.material import Material

# The most n-grams that each has. More would make a model far larger, for about a tenth of a BLEU point.
_BARE, _CLASS, _BILINGUAL = 700_000, 1_000_000, 3_000_000


def learn_bare_model(material: Material, path: Path) -> None:
    text = concatenate([material.bitext.target, material.monolingual])
    store_language_model(text.respelled(BareLM.spelling), 4, (0, 0, 1), _BARE, path)


def learn_class_model(material: Material, path: Path) -> None:
    text, classes = concatenate([material.bitext.target, material.monolingual]), material.classes[1]
    write_stored(path.with_name(ClassLM.CLASSES), classes)
    text = Text(ClassLM.NAMES, classes.of(text.words)[text.ids, 1], text.offsets).without("")
    store_language_model(text, 5, (0, 0, 1, 1, 2), _CLASS, path)


def learn_bilingual_model(material: Material, path: Path) -> None:
    source, target = material.bitext
    words, ids = paired_words(source.words, target.words, np.append(source.ids, -1)[material.anchors], target.ids)
    store_language_model(Text(words, ids, target.offsets), 4, (0, 0, 0, 1), _BILINGUAL, path)
