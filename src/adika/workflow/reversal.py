"""The config of a language pair, turned round to translate the other way."""

import re
from collections.abc import Mapping

from adika.formats.reading import ROLES
from adika.support.config import Settings
from adika.support.errors import AdikaError
from adika.train.recipes import System

_OTHER = {"source": "target", "target": "source"}
_INSTEAD = "so write the other direction as a pair of its own"


def reversed_name(name: str, languages: Settings) -> str:
    """`bible-en-hau` gives `bible-hau-en`. A name without its two codes gets -reversed."""
    source, target = languages["source"], languages["target"]
    codes = rf"(?<![^\W_]){re.escape(source)}-{re.escape(target)}(?![^\W_])"
    turned = re.sub(codes, lambda _: f"{target}-{source}", name, count=1)
    return f"{name}-reversed" if turned == name else turned


def _swapped(sides: Settings) -> Settings:
    return {_OTHER.get(key, key): value for key, value in sides.items()}


def _reversed_part(key: str, part: Settings, languages: Settings) -> Settings:
    columns = part.get("columns", [languages["source"], languages["target"]])
    if "links" in part or "links" in columns:
        raise AdikaError(f"{key}: both_ways cannot turn gold links round, {_INSTEAD}")
    if part.get("format") in ("hunalign", "glosses"):
        raise AdikaError(f"{key}: both_ways cannot turn the format {part['format']} round, {_INSTEAD}")
    if key != "dictionary":
        return part | {"turned": not part.get("turned")}
    # A file with no header is read in its own order whatever the languages are, so the columns must be named. The
    # reader then refuses such a file, and never takes the same direction twice.
    # These words go by a header where there is one, and by order where there is none.
    if ROLES.issuperset(columns):
        raise AdikaError(f"{key}: with both_ways, give the columns of {part['files']} by number, such as [1, 2]")
    return part | {"columns": columns[::-1]}


def reversed_config(config: Settings, systems: Mapping[str, System]) -> Settings:
    """For a config that is valid, and the systems that it runs."""

    def parts(key: str, given: list[Settings]) -> list[Settings]:
        return [_reversed_part(key, part, config["languages"]) for part in given]

    if config.get("parsers"):
        raise AdikaError(f"parsers: both_ways cannot turn parsers round, {_INSTEAD}")
    for name, system in systems.items():
        for path in system.aligner.files:
            raise AdikaError(f"recipes.{name}: both_ways cannot turn {path} round, {_INSTEAD}")
    turned = dict(config)
    for key, value in config.items():
        if key in ("languages", "tokenisers", "monolingual"):
            turned[key] = _swapped(value)
        elif key in ("train", "tune", "word_lists", "dictionary"):
            turned[key] = parts(key, value)
        elif key == "test":
            turned[key] = {name: parts(f"test.{name}", own) for name, own in value.items()}
    return turned
