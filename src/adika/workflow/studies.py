"""A study: some systems, with one key of their recipes set to each of some values."""

import json
from typing import NamedTuple

from adika.support.config import Settings, check_recipe
from adika.support.errors import AdikaError
from adika.train.recipes import System


class Point(NamedTuple):
    system: str
    value: str
    name: str  # of the system that has this value
    translated: bool


def study_points(study: str, config: Settings, known: dict[str, System]) -> list[Point]:
    """A point that is not yet among the `known` systems is added to them. One that is costs nothing more."""
    settings = config["studies"][study]
    key, translated = settings["vary"], settings.get("translate", [])
    for value in (value for value in translated if value not in settings["values"]):
        raise AdikaError(f"studies.{study}.translate: {value} is not among the values")
    points = []
    for base in settings["systems"]:
        for value in settings["values"]:
            check_recipe(f"studies.{study}", {key: value})
            system = System.named(base, config, **{key: value})
            label = json.dumps(value).strip('"')
            name = next((name for name, other in known.items() if other == system), f"{base}+{key}={label}")
            known[name] = system
            points.append(Point(base, label, name, value in translated))
    return points
