"""adika's public surface, a promise on each line. `python surface.py > stored/N/surface.txt` records a release's."""

import dataclasses
import inspect

import click

import adika
from adika.cli.main import main
from adika.support.resources import read_resource


def commands():
    for name, command in main.commands.items():
        for place, parameter in enumerate(() if command.hidden else command.params):
            for flag in parameter.opts if isinstance(parameter, click.Option) else [f"argument {place + 1}"]:
                yield f"adika {name} {flag}"
                yield from (f"adika {name} {flag} {choice}" for choice in getattr(parameter.type, "choices", ()))


def keys(node, schema, path="config"):
    yield path
    yield from (f"{path} = {value}" for own in (node, *node.get("anyOf", ())) for value in own.get("enum", ()))
    children = {f"{path}.{key}": child for key, child in node.get("properties", {}).items()}
    children |= {f"{path}.*": node.get("additionalProperties"), f"{path}[]": node.get("items")}
    children[path] = schema["$defs"].get(node.get("$ref", "").rpartition("/")[2])
    for name, child in children.items():
        if isinstance(child, dict):
            yield from keys(child, schema, name)


def names():
    for name in adika.__all__:
        kind = getattr(adika, name)
        yield f"adika.{name}"
        if dataclasses.is_dataclass(kind):
            yield from (f"adika.{name}.{field.name}" for field in dataclasses.fields(kind))
        for method in (own for own in vars(kind) if own == "__init__" or own[0] != "_"):
            yield f"adika.{name}.{method}"
            for place, own in enumerate(inspect.signature(getattr(kind, method)).parameters.values()):
                position = "" if own.kind == own.KEYWORD_ONLY else f" at {place}"
                default = "" if own.default is own.empty else f"={own.default!r}"
                if own.name[0] != "_":
                    yield f"adika.{name}.{method}({own.name}{default}){position}"


def surface():
    schema = read_resource("workflow/schemas/config.schema.yaml")
    systems = (f"system {name}" for name in read_resource("resources/systems.yaml"))
    return sorted({*commands(), *keys(schema, schema), *names(), *systems})


if __name__ == "__main__":
    print("\n".join(surface()))
