"""Giving a decoder's features what their files hold."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from adika.decode.configuration import Configuration
from adika.decode.features.feature import Feature
from adika.decode.features.further_models import ClassLM
from adika.decode.features.language_model import KENLM
from adika.decode.features.reordering import LexicalReordering
from adika.decode.features.rescoring import Rescorer
from adika.decode.features.translation_model import PhraseDictionaryMemory
from adika.lm.classes import Classes
from adika.lm.reading import load_model
from adika.phrases.reading import load_phrase_table, load_reordering_table
from adika.store.ini import read_configuration
from adika.store.pretrained import pretrained_model
from adika.support.files import read_json
from adika.support.stored import read_stored


def _content(feature: Feature, path: Path, home: Path) -> Any:
    match feature:
        case PhraseDictionaryMemory():
            return load_phrase_table(path, len(feature.weights))
        case LexicalReordering():
            return load_reordering_table(path)
        case Rescorer() if feature.pretrained:
            return pretrained_model(feature, path, home) if any(feature.weights) else None
        case ClassLM():
            return load_model(path), read_stored(path.with_name(ClassLM.CLASSES), Classes)
        case KENLM():
            return load_model(path)
    return read_stored(path, feature.stored)


def loaded(feature: Feature, home: Path = Path()) -> Feature:
    return replace(feature, data=feature.prepared(_content(feature, feature.path, home))) if feature.path else feature


def weighted(configuration: Configuration, weights: Path | None) -> Configuration:
    """With a tuning run's weights, if it is given."""
    return configuration.weighted(read_json(weights)["weights"]) if weights else configuration


def load_configuration(path: Path, weights: Path | None = None, home: Path = Path()) -> Configuration:
    """A moses.ini with all its files. They are read now, since the folder may later be moved or replaced.

    `home` is where the model lies, with any pretrained model that goes beside it.
    """
    configuration = weighted(read_configuration(path), weights)
    return replace(configuration, features=[loaded(own, home) for own in configuration.features])
