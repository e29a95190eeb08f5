"""Checking a config against the schema, and filling in its defaults."""

import copy
import difflib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError
from jsonschema.validators import extend

from adika.support.errors import AdikaError, FileError
from adika.support.resources import read_resource

Settings = dict[str, Any]


@cache
def _schema() -> Settings:
    return read_resource("workflow/schemas/config.schema.yaml")


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """A message for a name that is not among the known ones."""
    known = list(known)
    close = difflib.get_close_matches(str(name), known, 1)
    return f"unknown {kind} {name!r}; " + (f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(known)}")


def _explain(error: ValidationError) -> str:
    place = ".".join(map(str, error.absolute_path))
    message = error.message
    if error.validator == "additionalProperties":
        schema, given = error.schema, error.instance
        assert isinstance(schema, Mapping) and isinstance(given, Mapping)
        known = schema["properties"]
        message = " ".join(unknown("key", key, known) for key in given if key not in known)
    elif error.validator == "oneOf":
        message = "give either treebank or stanza"
    elif error.validator == "anyOf":
        message = "give two different columns, source first, by name, code or number from 1"
    return f"{place}: {message}" if place else message


def _mappings(node: yaml.Node | None, seen: set[yaml.Node | None]) -> Iterator[yaml.MappingNode]:
    if node not in seen:  # as an alias's is
        seen.add(node)
        if isinstance(node, yaml.MappingNode):
            yield node
            yield from (own for _, child in node.value for own in _mappings(child, seen))
        elif isinstance(node, yaml.SequenceNode):
            yield from (own for child in node.value for own in _mappings(child, seen))


def require_single_keys(path: Path, text: str) -> None:
    """YAML forbids a repeated key, but PyYAML keeps the last one in silence."""
    for mapping in _mappings(yaml.compose(text, yaml.SafeLoader), set()):
        lines: dict[str, int] = {}
        for key in (key for key, _ in mapping.value if isinstance(key, yaml.ScalarNode) and key.value != "<<"):
            if key.value in lines:
                cause = f"the key {key.value!r} is already on line {lines[key.value]}; join the two, or remove one"
                raise FileError(path, key.start_mark.line + 1, cause)
            lines[key.value] = key.start_mark.line + 1


def _filled(value: Any, schema: Settings) -> Any:
    for key, part in schema.get("properties", {}).items():
        if key in value or "default" in part:
            value[key] = _filled(value.get(key, copy.deepcopy(part.get("default"))), part)
    return value


def defaults() -> Settings:
    return _filled({}, _schema())


def _faults(value: Settings, schema: Settings) -> list[str]:
    # JSON Schema takes 3.0 for an integer, and the stages would not.
    checker = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)
    validator = extend(Draft202012Validator, type_checker=checker)(schema)  # type: ignore[no-untyped-call]
    return sorted(map(_explain, validator.iter_errors(value)))


def _require_valid(config: Settings, schema: Settings) -> None:
    if faults := _faults(config, schema):
        raise AdikaError("the config is not valid:" + "".join(f"\n  {fault}" for fault in faults))


def check_keys(config: Settings, keys: Iterable[str]) -> None:
    """For a config that its `pairs` complete. Only the values of `keys` are checked, but every key must be known."""
    known = _schema()["properties"]
    properties = dict.fromkeys(known, True) | {key: known[key] for key in keys}
    whole = {"required": ["experiment"], "additionalProperties": False, "$defs": _schema()["$defs"]}
    _require_valid(config, whole | {"properties": properties})


def checked(config: Settings) -> Settings:
    """The config with its defaults, or an error that names every fault."""
    _require_valid(config, _schema())
    config = _filled(copy.deepcopy(config), _schema())
    for side, parts in config["monolingual"].items():
        config["monolingual"][side] = [{"column": config["languages"][side]} | part for part in parts]
    return config


def recipe_schema() -> Settings:
    return _schema()["properties"]["recipes"]["additionalProperties"] | {"$defs": _schema()["$defs"]}


def check_recipe(place: str, recipe: Settings) -> None:
    for fault in _faults(recipe, recipe_schema()):
        raise AdikaError(f"{place}: {fault}")
