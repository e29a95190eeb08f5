"""A model folder's records of the pretrained models that its features were given: one file for each feature."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from adika.decode.features.feature import Feature
from adika.decode.features.registry import OPTIONAL
from adika.decode.features.rescoring import Rescorer
from adika.neural.knowledge import Verdict, opened
from adika.support.errors import AdikaError
from adika.support.files import read_json, write_json

BESIDE = "./"  # starts the name of a pretrained model's folder that lies beside a pack


def _record(folder: Path, kind: type[Feature]) -> Path:
    return folder / f"{kind.key}.json"


def write_record(folder: Path, kind: type[Feature], verdict: Verdict, common: Sequence[int]) -> None:
    """`common` is a causal model's shortlist of tokens."""
    write_json(_record(folder, kind), verdict._asdict() | {"common": " ".join(map(str, common))})


def _read(path: Path) -> tuple[Verdict, list[int]]:
    match read_json(path):
        case {"model": str(), "revision": str(), "knows": bool(), "test": str(), "common": str(common)} as record:
            if all(map(str.isdecimal, common.split())):
                return Verdict(*map(record.get, Verdict._fields)), list(map(int, common.split()))
    raise AdikaError(f"{path} is damaged: it should name a pretrained model and its revision")


def verdicts_in(folder: Path) -> dict[str, Verdict]:
    """By the features' keys, whether or not their models are used."""
    paths = {key: _record(folder, kind) for key, kind in OPTIONAL.items() if kind.pretrained}
    return {key: _read(path)[0] for key, path in paths.items() if path.exists()}


def _packed_name(model: str) -> str:
    return f"{BESIDE}{Path(model).name}" if Path(model).is_absolute() else model


def packed_records(features: Sequence[Feature]) -> dict[Path, bytes]:
    """Of a folder of the user's, they keep only the last name. It is then looked for beside the pack."""
    paths = (own.path for own in features if isinstance(own, Rescorer) and own.pretrained and own.path)
    return {own: json.dumps(read_json(own) | {"model": _packed_name(_read(own)[0].model)}).encode() for own in paths}


def needed_models(features: Sequence[Feature]) -> list[str]:
    """Those that translation loads, as a pack names them."""
    paths = (own.path for own in features if isinstance(own, Rescorer) and own.pretrained and any(own.weights))
    return list(dict.fromkeys(_packed_name(_read(path)[0].model) for path in paths if path))


def pretrained_model(feature: Feature, path: Path, home: Path) -> Any:
    """`home` is the folder that a pack is in."""
    verdict, common = _read(path)
    model = str(home.resolve() / verdict.model) if verdict.model.startswith(BESIDE) else verdict.model
    try:
        return opened(feature.pretrained, model, verdict.revision, common)
    except AdikaError as error:
        # They were tuned together, so some without the rest would be out of balance.
        names = ", ".join(own.__name__ for own in OPTIONAL.values() if issubclass(own, Rescorer))
        advice = f"Or translate without rescoring: in moses.ini, set the weights of any {names} to 0."
        raise AdikaError(f"{error}\n{advice}") from None
