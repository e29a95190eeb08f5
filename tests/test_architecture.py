import ast
import re
from pathlib import Path

import adika

ROOT = Path(adika.__file__).parent
LAYERS = (
    "support text formats neural data lm align syntax decipher lexicon phrases decode store translate train evaluate"
)
LAYERS += " apps workflow cli"


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            assert not any(name.name.startswith("adika") for name in node.names), path
        elif isinstance(node, ast.ImportFrom) and (node.level or node.module.startswith("adika")):
            yield ROOT.joinpath(*node.module.split(".")[1:]).with_suffix(".py")


def package_of(path):
    return path.relative_to(ROOT).parts[0]


def test_a_package_imports_only_those_above_it_and_in_the_form_that_digests_follow():
    layers = LAYERS.replace("cli", "api.py cli").split()
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} == set(LAYERS.split())
    for path in ROOT.glob("*/**/*.py"):
        for other in imports_of(path):
            assert other.is_file() and layers.index(package_of(other)) <= layers.index(package_of(path)), path


def reached(paths):
    paths = list(paths)
    for path in paths:
        paths += set(imports_of(path)).difference(paths)
    return paths


def test_the_decoder_reaches_no_reader_of_files():
    found = reached(ROOT.glob("decode/**/*.py"))
    assert ROOT / "decode/search.py" in found and ROOT / "support/files.py" not in found
    assert not [path for path in found if package_of(path) in ("formats", "data")]


def test_tuning_and_translating_do_not_depend_on_the_readers_of_training_text():
    found = reached([ROOT / "train/tuning/tune.py", ROOT / "train/shards.py"])
    assert ROOT / "formats/registry.py" not in found and "data" not in map(package_of, found)


def test_only_the_store_knows_the_layout_of_a_folder_and_its_earlier_formats():
    private = {ROOT / f"store/{name}.py" for name in ("layout", "migrations")}
    knowing = {path for path in ROOT.rglob("*.py") if private.intersection(imports_of(path))}
    # A config is converted where it is opened.
    assert {package_of(path) for path in knowing - {ROOT / "workflow/pairs.py"}} == {"store"}
    assert [path.name for path, text in sources().items() if re.search(r"(?i)format [12]\b", text)] == ["migrations.py"]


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
