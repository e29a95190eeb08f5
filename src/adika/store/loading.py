"""Giving a decoder's features what their files hold."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from adika.decode.configuration import Configuration
from adika.decode.features.feature import Feature
from adika.decode.features.further_models import ClassLM
from adika.decode.features.language_model import KENLM
from adika.decode.features.reordering import LexicalReordering
from adika.decode.features.translation_model import PhraseDictionaryMemory
from adika.lm.classes import Classes
from adika.lm.reading import load_model
from adika.phrases.reading import load_phrase_table, load_reordering_table
from adika.store.ini import read_configuration
from adika.support.stored import read_stored


def _content(feature: Feature, path: Path) -> Any:
    match feature:
        case PhraseDictionaryMemory():
            return load_phrase_table(path, len(feature.weights))
        case LexicalReordering():
            return load_reordering_table(path)
        case ClassLM():
            return load_model(path), read_stored(path.with_name(ClassLM.CLASSES), Classes)
        case KENLM():
            return load_model(path)
    return read_stored(path, feature.stored)


def loaded(feature: Feature) -> Feature:
    return replace(feature, data=feature.prepared(_content(feature, feature.path))) if feature.path else feature


def load_configuration(path: Path) -> Configuration:
    """A moses.ini with all its files. They are read now, since the folder may later be moved or replaced."""
    configuration = read_configuration(path)
    return replace(configuration, features=list(map(loaded, configuration.features)))
