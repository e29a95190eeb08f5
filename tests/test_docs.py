"""The pages' links, and the blocks of figures that `make figures` rewrites."""

import importlib.util
import json
import re
import shutil
from itertools import product
from pathlib import Path

import pytest
from jinja2 import TemplateError

ROOT = Path(__file__).parents[1]
_spec = importlib.util.spec_from_file_location("render", ROOT / "docs/templates/render.py")
render = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(render)

PAGES = render.pages(ROOT)
MAIN = ["baseline", "disjoint", "joint", "eflomal", "eflomal-plus", "joint-plus"]
CONTROLS = [f"joint-plus-{name}" for name in ("lm-only", "placebo", "no-rounds")]
BANDS = [f"{kind}-{band}" for kind, band in product(("hit", "top1", "top5"), ("unseen", "rare", "common"))]


def prose(page):
    """A page without its fenced code."""
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def blocks(root):
    texts = (page.read_text(encoding="utf-8") for page in render.pages(root))
    return {block[1]: block[0] for text in texts for block in render.BLOCK.finditer(text)}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_table(path, header, *rows):
    write(path, "".join("\t".join(map(str, row)) + "\n" for row in [header.split(), *rows]))


def write_scores(path, systems, sets=("tune", "all"), metrics=("bleu", "chrf"), **more):
    """The system in place n scores 40.25 + n."""

    def estimate(value):
        return {"value": value, "low": value - 0.5, "high": value + 0.5}

    rows = [
        {"system": system, "set": name, "metric": metric, **estimate(40.25 + n)}
        | {"against": {other: estimate(n - m) | {"p": 0.01} for m, other in enumerate(systems) if m != n}}
        for (n, system), name, metric in product(enumerate(systems), sets, metrics)
    ]
    write(path, json.dumps({"scores": rows, "curves": [row | {"iteration": 10} for row in rows], **more}))


def write_everything(results):
    """Mock results of every experiment and benchmark."""
    systems = [*MAIN, "one-direction", "joint-100k", "joint-700k", "joint-placebo", "joint+e_step=sampled"]
    systems += ["joint-adjacent", "joint-adjacent-placebo", "joint-plus+shuffled=true", *CONTROLS]
    parts = "aligner", "stems", "spelling", "vectors", "forms", "weighting", "second-table"
    systems += [f"joint-plus+without={part}" for part in parts]
    folders = [f"{name}/common" for name in ("mg-en", "mg-en-moses", "mg-en-peers", "es-en", "es-en-small", "es-align")]
    folders += ["mg-en/studies/placebo", "es-align/studies/sampler"]
    folders += ["mg-en-ablation/studies/ablation", "mg-en-ablation/studies/plus-placebo"]
    unseen = [{"set": name, "tokens": 200, "unseen_tokens": 3} for name in ("tune", "all")]
    parsers = ["target", "source-seed", "source-projected", "source", "source-full"]
    treebanks = "ud-english-ewt", "mg-pos", "mg-trees", "ud-spanish-pud"
    for folder in (results / name for name in folders):
        write_scores(folder / "scores.json", systems, ("tune", "all", "gv", "web", "ntrex"), ("bleu", "chrf", "f1"))
        write_scores(folder / "words.json", systems, ("all", "dictionary"), BANDS, unseen=unseen)
        write_scores(folder / "parsers.json", [*parsers, "left-branching", "right-branching"], treebanks, ["uas"])
    for study, settings in {
        "mg-en/studies/second-table": ("false", "true"),
        "mg-en/studies/placebo": ("false", "true"),
        "mg-en/studies/parallel-size": (0.1, 1),
        "es-align/studies/alpha": (1, 30),
        "es-align/studies/both-directions": ("forward", "grow-diag-final"),
        "es-align/studies/placebo": ("false", "true"),
        "es-align/studies/sampler": ("exact", "sampled"),
    }.items():
        points = product(("baseline", "joint", "joint-adjacent"), settings, ["all"], ("bleu", "f1"), [1])
        write_table(results / study / "points.tsv", "system setting set metric value", *points)
    points = product((CONTROLS[0], "joint-plus"), [1], ["all"], ["bleu"], [1])
    write_table(results / "es-en-small/studies/worth/points.tsv", "system setting set metric value", *points)
    summary = {"rows": [{"system": "joint-plus", "value": "1"}], "worth": ["over 0"]}
    write(results / "es-en-small/studies/worth/summary.json", json.dumps(summary))
    rows = product(("eflomal", "joint-plus", "encoder", "encoder alone"), ("es", "et", "ru"), [1], [2])
    write_table(results / "benchmarks/links.tsv", "system language dev test", *rows)
    for direction in ("en-hau", "hau-en"):
        write_scores(results / f"news/{direction}/common/scores.json", systems, metrics=("bleu-cased", "chrf-cased"))
    compared = ("adika", "joint-plus"), ("published", "M2M-100")
    news = product(("en-hau", "hau-en", "mean"), compared, ("bleu-cased", "chrf-cased"))
    rows = [(direction, system, metric, 1, origin) for direction, (origin, system), metric in news]
    write_table(results / "news/scores.tsv", "direction system metric value origin", *rows)
    stages = "links", "tables", "lm", "decoding", "tuning", "decipherment", "parsing", "start"
    for name, header in {
        "letter-cipher": "accuracy seconds",
        "word-cipher": "accuracy seconds",
        "errors": "direction right order",
        "e-steps": "step words seconds megabytes time_ratio memory_ratio",
        "growth": "text small large stage seconds seconds_10 time_ratio mb mb_10 memory_ratio",
        "link-costs": "program text seconds time_ratio megabytes further_megabytes",
        "learning": "direction before learn full_run first_seconds last_seconds",
        "confidence": "direction shipped other_languages words posterior",
        "paper-scale": "seconds megabytes",
        **{f"speed-{stage}": "program seconds time_ratio megabytes quality" for stage in stages},
    }.items():
        write_table(results / f"benchmarks/{name}.tsv", header, [1] * len(header.split()))


@pytest.fixture
def copy(tmp_path):
    """The pages and their templates, to be rewritten."""
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(ROOT / "README.md", tmp_path)
    return tmp_path


def test_each_block_stands_once_and_has_a_template_and_the_reverse():
    names = [name for page in PAGES for name in render.block_names(page)]
    templates = [path.name.removesuffix(".md.j2") for path in (ROOT / "docs/templates/figures").iterdir()]
    assert sorted(names) == sorted(templates)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_and_anchors_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


@pytest.mark.parametrize("name", ["README.md", "docs/comparison.md"])
def test_headline_pages_have_no_score_outside_a_block(name):
    outside = render.BLOCK.sub("", prose(ROOT / name))
    assert not re.findall(r"\d+\.\d+", re.sub(r"Python 3\.\d+", "", outside))


def test_without_results_every_block_is_left_and_named(copy, capsys):
    render.rewrite(copy, copy / "results")
    assert [page.read_bytes() for page in render.pages(copy)] == [page.read_bytes() for page in PAGES]
    assert sorted(re.findall(r"left (\S+) as", capsys.readouterr().err)) == sorted(blocks(ROOT))


def test_only_the_blocks_whose_systems_have_run_are_rewritten(copy, capsys):
    for name in ("mg-en", "mg-en-peers"):
        write_scores(copy / f"results/{name}/common/scores.json", MAIN)
    render.rewrite(copy, copy / "results")
    old, new = blocks(ROOT), blocks(copy)
    assert {name for name in old if old[name] != new[name]} == {"mg-en", "mg-en-paper", "readme-peer"}
    assert "| `joint` | 42.25 (41.8–42.8) | 42.25 (41.8–42.8) |\n" in new["mg-en-paper"]
    assert re.search(r"left mg-en-adjacent as it stands: .* has no joint-adjacent", capsys.readouterr().err)
    for page, original in zip(render.pages(copy), PAGES, strict=True):
        assert render.BLOCK.sub("", prose(page)) == render.BLOCK.sub("", prose(original))


def test_every_template_renders_tables_of_even_width(copy, capsys):
    write_everything(copy / "results")
    render.rewrite(copy, copy / "results")
    assert not capsys.readouterr().err
    for name, block in blocks(copy).items():
        assert len({line.count("|") for line in block.splitlines() if "|" in line}) <= 1, name


@pytest.mark.parametrize(
    "mistake",
    ["{{ nothing }}", "{% if %}", '{{ results.scores("mg-en/common/scores").value("joint", "all", "blue") }}'],
)
def test_a_mistake_in_a_template_fails_and_writes_nothing(copy, mistake):
    write_scores(copy / "results/mg-en/common/scores.json", MAIN)
    write(copy / "docs/templates/figures/mg-en.md.j2", mistake)
    with pytest.raises((TemplateError, KeyError)):
        render.rewrite(copy, copy / "results", templates=copy / "docs/templates")
    assert blocks(copy) == blocks(ROOT)


def test_a_block_without_an_end_is_refused(copy):
    write(copy / "README.md", "<!-- figures: mg-en -->\nprose\n<!-- figures: links -->\n<!-- end -->\n")
    with pytest.raises(SystemExit, match="must start with"):
        render.rewrite(copy, copy / "results")
