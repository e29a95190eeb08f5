"""What the report says of the systems that are given pretrained models."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from adika.store.pretrained import verdicts_in
from adika.support.files import read_json

CAVEAT = (
    "Pretrained models have read far more text than this experiment gives, and may have read public test sets. "
    "So their systems are no like-for-like comparison: check a gain on text that was never published."
)


def pretrained_summary(
    systems: Sequence[str], models: Sequence[Path], weights: Sequence[Path]
) -> Mapping[str, dict[str, Any]]:
    """For each system, its models' verdicts and the tuner's mean scores. `weights` are by system and then by run."""
    found, each = {}, len(weights) // max(len(models), 1)
    for place, (system, model) in enumerate(zip(systems, models, strict=False)):
        runs = list(filter(None, (read_json(path).get("rescoring") for path in weights[place * each :][:each])))
        scores = {name: fmean(run[name] for run in runs) for own in runs[:1] for name in own}
        found[system] = {"verdicts": verdicts_in(model), "scores": scores}
    return found
