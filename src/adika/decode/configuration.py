"""A decoder's features, with their weights, and the limits of its search."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from adika.decode.features.distortion import Distortion
from adika.decode.features.feature import Feature
from adika.decode.features.language_model import KENLM
from adika.decode.features.offers import Dictionary
from adika.decode.features.recaser import Recaser
from adika.decode.features.registry import FEATURES
from adika.decode.features.rescoring import Rescorer
from adika.decode.features.translation_model import PhraseDictionaryMemory
from adika.support.jit import Array

# The covered words past the first gap must fit one 64-bit mask.
MAX_DISTORTION = 50
MAX_POP_LIMIT = 20_000


@dataclass(frozen=True)
class Configuration:
    features: list[Feature]
    distortion_limit: int
    pop_limit: int

    @staticmethod
    def of(given: Sequence[Feature], distortion_limit: int, pop_limit: int, rest: float = 1) -> "Configuration":
        """Features that need no file are added where missing, with `rest` times their default weights."""
        features = []
        for kind in FEATURES:
            default = (
                [] if "path" in kind.arguments or kind.key else [kind(tuple(rest * weight for weight in kind.start))]
            )
            own = [feature for feature in given if type(feature) is kind] or default
            features += [replace(feature, ordinal=ordinal) for ordinal, feature in enumerate(own)]
        return Configuration(features, distortion_limit, pop_limit)

    @property
    def tables(self) -> list[PhraseDictionaryMemory]:
        return [feature for feature in self.features if isinstance(feature, PhraseDictionaryMemory)]

    @property
    def dictionaries(self) -> list[Dictionary]:
        return [feature for feature in self.features if isinstance(feature, Dictionary)]

    @property
    def recaser(self) -> Recaser | None:
        return next((feature for feature in self.features if isinstance(feature, Recaser)), None)

    @cached_property
    def rescorers(self) -> list[Rescorer]:
        """Those that have some weight. There are none if none of them has a model."""
        found = [own for own in self.features if isinstance(own, Rescorer) and any(own.weights)]
        return found if any(own.file for own in found) else []

    def columns(self, chosen: Iterable[Feature]) -> Array:
        """The places of these features' weights."""
        names = {own.name for own in chosen}
        return np.flatnonzero([own.name in names for own in self.features for _ in own.weights])

    @property
    def unit(self) -> float:
        """What a nat of the language models is worth. Tuners leave scores on different scales."""
        return max(sum(abs(own.weights[0]) for own in self.features if isinstance(own, KENLM)), 1e-3)

    @cached_property
    def jump_cost(self) -> float:
        return float(sum(own.weights[0] for own in self.features if isinstance(own, Distortion)))

    @property
    def weights(self) -> Array:
        return np.concatenate([feature.weights for feature in self.features])

    def by_name(self, vector: Iterable[float]) -> dict[str, list[float]]:
        values = map(float, vector)
        return {feature.name: [next(values) for _ in feature.weights] for feature in self.features}

    def weighted(self, weights: Mapping[str, Sequence[float]]) -> "Configuration":
        return replace(self, features=[replace(own, weights=tuple(weights[own.name])) for own in self.features])


def label_features(configuration: Configuration, values: Array) -> str:
    """Feature values as Moses' n-best lists give them."""
    return " ".join(
        f"{name}= {' '.join(map('{:g}'.format, own))}" for name, own in configuration.by_name(values).items()
    )
