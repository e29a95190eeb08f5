import ast
from pathlib import Path

import adika

LAYERS = [
    "support",
    "corpus",
    "lm",
    "align",
    "syntax",
    "decipher",
    "ciphers",
    "prior",
    "systems",
    "phrases",
    "translate",
    "moses",
    "evaluate",
    "check",
    "workflow",
    "tools",
    "cli",
]


def test_a_package_imports_only_those_above_it_and_in_the_form_that_digests_follow():
    root = Path(adika.__file__).parent
    assert {path.parent.name for path in root.glob("*/__init__.py")} == set(LAYERS)
    for path in root.glob("*/*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                assert not any(name.name.startswith("adika") for name in node.names), path
            elif isinstance(node, ast.ImportFrom) and (node.level or node.module.startswith("adika")):
                if node.module == "adika.api" and path.parent.name == "cli":
                    continue
                _, package, _ = node.module.split(".")
                assert LAYERS.index(package) <= LAYERS.index(path.parent.name), path
