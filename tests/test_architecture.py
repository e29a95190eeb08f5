import ast
import re
from pathlib import Path

import adika

LAYERS = [
    "support",
    "writing",
    "corpus",
    "lm",
    "align",
    "syntax",
    "decipher",
    "ciphers",
    "prior",
    "systems",
    "phrases",
    "features",
    "translate",
    "rounds",
    "moses",
    "evaluate",
    "check",
    "tools",
    "drafting",
    "workflow",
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


def sources():
    root = Path(__file__).parents[1]
    return {path: path.read_text() for pattern in ("src/**/*.py", "workflow/**/*.smk") for path in root.glob(pattern)}


def test_one_file_tells_the_aligners_apart():
    asks = r"""(system|own|\))\.agreement\b|["'](agreement|links_file|program|joint-plus)["'] (in|==)"""
    asks += r"|import .*\b(Agreement|Schedule|Eflomal|LinksFile)\b"
    assert [path.name for path, text in sources().items() if re.search(asks, text)] == ["recipes.py"]


def test_no_random_draw_has_a_seed_of_its_own():
    assert not [path for path, text in sources().items() if re.search(r"(default_rng|Random|manual_seed)\(\d*\)", text)]


def test_no_two_modules_differ_only_by_an_ending():
    names = {path.stem for path in sources() if path.suffix == ".py"}
    stems = [re.sub(r"(ations?|ions?|ment|ings?|ers?|ies|e?[ds]|[ey])$", "", name) for name in names]
    assert {stem for stem in stems if stems.count(stem) > 1} == set()
