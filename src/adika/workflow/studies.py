"""A study: some systems, with one key of their recipes set to each of some values."""

import json
import re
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
        for place, value in enumerate(settings["values"], 1):
            check_recipe(f"studies.{study}", {key: value})
            system = System.named(base, config, **{key: value})
            label = json.dumps(value).strip('"')
            # The name is a folder's, which a list, a mapping or a path cannot be part of.
            own = label if re.fullmatch(r"[\w.+-]+", label) else f"{study}.{place}"
            name = next((name for name, other in known.items() if other == system), f"{base}+{key}={own}")
            known[name] = system
            points.append(Point(base, label, name, value in translated))
    return points
