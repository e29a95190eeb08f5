"""Print docs/config.md from the config's schema."""

import json
import sys

from adika.support.resources import read_resource

SCHEMA = read_resource("workflow/schemas/config.schema.yaml")
# These stand once, in sections of their own.
SHAPES = {
    "parallel": "Parallel parts",
    "monolingual": "Plain parts",
    "annotated": "Annotated parts",
    "tokeniser": "Tokenisers",
}
BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
OPENING = """<!-- Made by `make format` from workflow/schemas/config.schema.yaml. -->
# The config

A key that is left out takes its default. `experiment` and `languages` are required, and so is `train` for translation.
A path may be a file, a folder, a pattern or a URL, and starts at the working folder. `[]` stands for each item of a
list. A recipe's key with no description overrides the key of that name at the top, in `alignment` or in `decipherment`.
"""


def code(value):
    return f"`{json.dumps(value).replace(chr(34), '')}`"


def resolved(node):
    name = node.get("$ref", "").rpartition("/")[2]
    if name in SHAPES:
        return node | {"shape": f"[{SHAPES[name].lower()}](#{SHAPES[name].lower().replace(' ', '-')})"}
    return resolved(SCHEMA["$defs"][name]) | node if name else node


def kind(node):
    if "enum" in node:
        return ", ".join(map(code, node["enum"]))
    if "anyOf" in node and "type" not in node:
        return ", or ".join(map(kind, node["anyOf"]))
    own = node.get("shape") or node.get("type", "object")
    bounds = ", ".join(f"{sign} {node[key]}" for key, sign in BOUNDS.items() if key in node)
    return f"{' or '.join(own) if isinstance(own, list) else own} {bounds}".strip()


def rows(prefix, node):
    children = node.get("properties", {})
    if isinstance(node.get("additionalProperties"), dict):
        children = {"NAME": node["additionalProperties"]}
    if "items" in node:
        yield from rows(prefix and f"{prefix[:-1]}[].", resolved(node["items"]))
    for key, child in children.items():
        child = resolved(child)
        default = code(child["default"]) if child.get("default", {}) not in ({}, []) else ""
        cells = f"`{prefix}{key}`", kind(child), default, child.get("description", "")
        if child.get("type") != "object" or "description" in child:
            yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
        yield from rows(f"{prefix}{key}.", child)


sections = {"Keys": SCHEMA} | {title: SCHEMA["$defs"][name] for name, title in SHAPES.items()}
lines = [OPENING]
for title, node in sections.items():
    lines += [f"## {title}\n", *(f"{own['description']}\n" for own in [node.get("items", {})] if "description" in own)]
    lines += ["| Key | Value | Default | Meaning |", "|---|---|---|---|", *rows("", node), ""]
sys.stdout.buffer.write("\n".join(lines).encode())
