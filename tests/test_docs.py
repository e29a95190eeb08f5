"""The pages' size, links and commands, and the blocks of figures that `make figures` rewrites."""

import importlib.util
import json
import re
import shlex
import shutil
from itertools import pairwise, product
from pathlib import Path

import pytest
from jinja2 import TemplateError
from snakemake.cli import get_argument_parser

from adika.cli.main import main

ROOT = Path(__file__).parents[1]
_spec = importlib.util.spec_from_file_location("render", ROOT / "docs/templates/render.py")
render = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(render)

PAGES = render.pages(ROOT)
MAIN = ["baseline", "disjoint", "joint", "eflomal-plus", "joint-plus"]
CONTROLS = [f"joint-plus-{name}" for name in ("lm-only", "placebo", "no-rounds")]
CASED = "bleu-cased", "chrf-cased"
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


def write_scores(path, systems, sets=("tune", "all"), metrics=("bleu", "chrf")):
    """The system in place n scores 40.25 + n."""

    def estimate(value):
        return {"value": value, "low": value - 0.5, "high": value + 0.5}

    rows = [
        {"system": system, "set": name, "metric": metric, **estimate(40.25 + n)}
        | {"against": {other: estimate(n - m) | {"p": 0.01} for m, other in enumerate(systems) if m != n}}
        for (n, system), name, metric in product(enumerate(systems), sets, metrics)
    ]
    write(path, json.dumps({"scores": rows, "curves": [row | {"iteration": 10} for row in rows]}))


def write_everything(results):
    """Mock results of every experiment and benchmark."""
    systems = [*MAIN, *CONTROLS, "eflomal", "one-direction", "joint-100k", "joint-700k", "joint-placebo"]
    systems += ["joint-adjacent", "joint+e_step=sampled", "joint+target_tokens=1000000", "joint+target_tokens=7000000"]
    systems += map("{0[0]}+links={0[1]}".format, product(MAIN, ("forward", "reverse", "grow-diag-final")))
    folders = [f"{name}/common" for name in ("mg-en", "mg-en-moses", "mg-en-peers", "es-en", "es-en-small", "es-align")]
    folders += ["es-align/studies/sampler", "paper-scale/studies/english", "paper-scale/studies/links"]
    folders += [f"news/{own}/common" for own in ("hau-en", "lug-en", "yor-en", "bam-fr")]
    folders += ["paper-scale/common", "es-commentary/common"]
    treebanks = "ud-english-ewt", "mg-pos", "mg-trees", "ud-spanish-pud"
    for folder in (results / name for name in folders):
        write_scores(folder / "scores.json", systems, ("all", "gv", "web"), ("bleu", "chrf", "f1", *CASED))
        write_scores(folder / "words.json", systems, ("all", "dictionary"), BANDS)
        write_scores(folder / "parsers.json", ["target", "source-seed", "source"], treebanks, ["uas"])
    points = product((CONTROLS[0], "joint-plus"), [0.1], ["all"], ["bleu"], [1])
    write_table(results / "es-en-small/studies/worth/points.tsv", "system setting set metric value", *points)
    summary = {"rows": [{"system": "joint-plus", "value": "0.1"}], "worth": ["over 0"]}
    write(results / "es-en-small/studies/worth/summary.json", json.dumps(summary))
    rows = product(("eflomal", "joint-plus", "encoder", "encoder alone"), ("es", "et", "ru"), [1], [2])
    write_table(results / "benchmarks/links.tsv", "system language dev test", *rows)
    for name, word in {"common/mafand.source": "f", "joint-plus/mafand.hyp": "|", "common/mafand.target": "e"}.items():
        write(results / "news/lug-en" / name, "".join(f"{word} " * length + "\n" for length in (5, 14, 15, 6, 7, 8)))
    compared = ("adika", "joint-plus"), ("published", "M2M-100")
    news = product(("en-hau", "hau-en", "mean"), compared, CASED)
    rows = [(direction, system, metric, 1, origin) for direction, (origin, system), metric in news]
    write_table(results / "news/scores.tsv", "direction system metric value origin", *rows)
    rows = product(("en-hau", "mean"), (100, 200), [1], [2], [3])
    write_table(results / "benchmarks/search.tsv", "direction pop_limit seconds bleu chrf", *rows)
    header = "direction set plain reverse taught neural length oracle_gain"
    write_table(results / "benchmarks/neural.tsv", header, ["mean", "all", *[1] * 6], ["mg-en", "gv", *[2] * 6])
    write_table(results / "benchmarks/large-lmplz.tsv", "seconds ratio megabytes", [1] * 3, [2] * 3)
    stages = "links", "tables", "lm", "decoding", "parsing"
    for name, header in {
        "letter-cipher": "accuracy seconds",
        "word-cipher": "accuracy seconds",
        "errors": "direction right order",
        "faithfulness": "direction length numbers spans names negations false same",
        "e-steps": "step words seconds megabytes time_ratio memory_ratio",
        "growth": "text small large stage seconds seconds_10 time_ratio mb mb_10 memory_ratio",
        "link-costs": "program text seconds time_ratio megabytes further_megabytes",
        "learning": "direction before learn full_run first_seconds last_seconds",
        "confidence": "direction shipped other_languages words posterior",
        "rescoring": "direction words lines_a_second time_ratio start_seconds megabytes",
        "paper-scale": "seconds megabytes",
        "keystrokes": "direction sentences saved",
        "desk": "job count median p95 most",
        "memory": "experiment direction single kept as_written near near_before near_after rest rest_before rest_after",
        "packing": "direction pack_mb share first_start_s lines differ_by_memory differ_otherwise",
        "pairing": "text default lines running hunalign",
        **{f"large-{own}": "words minutes speed gigabytes disk" for own in ("allsides", "bigrams", "model")},
        **{f"speed-{stage}": "program runs seconds time_ratio megabytes quality" for stage in stages},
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


def test_the_manual_has_twelve_pages_within_its_budget_and_the_readme_lists_them():
    manual = [page for page in PAGES if page.name not in ("README.md", "config.md")]
    assert len(manual) == 12
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in manual) <= 15_000
    assert [page.name for page in manual if f"(docs/{page.name}) |" not in prose(ROOT / "README.md")] == []


def commands(page):
    """The words of each command of ours in a block of code, or between backticks."""
    text = page.read_text(encoding="utf-8")
    lines = "\n".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).replace("\\\n", " ").splitlines()
    lines += re.findall(r"^    (.*)", prose(page), re.MULTILINE) + re.findall(r"`([^`]+)`", prose(page))
    for line in lines:
        if found := re.search(r"(?:^|\| |^\w+=\S+ )((?:adika|make) .*|python benchmarks/.*)", line, re.DOTALL):
            yield shlex.split(found[1], comments=True)


def unknown_in(words):
    """The commands, flags, targets, rules and files of the checkout that a command names, and that do not exist."""
    program, first, *rest = words
    named = {word for word in words if word.startswith(("config/", "benchmarks/"))}
    known = {word for word in named if (ROOT / word).exists()}
    if program == "make":
        named |= {word.partition("=")[0] for word in (first, *rest)}
        known |= {"ARGS", *re.findall(r"^(\w+)(?::| \?=)", (ROOT / "Makefile").read_text(), re.MULTILINE)}
    elif program == "adika" and first != "COMMAND":
        if first not in main.commands:
            return {first}
        named |= {word for word in rest if re.match(r"--?\w", word)}
        known |= {flag for own in main.commands[first].params for flag in own.opts}
        if first == "run":
            rules = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
            named |= {word for flag, word in pairwise(rest) if flag == "--forcerun"}
            known |= {*re.findall(r"^rule (\w+)", rules, re.MULTILINE)}
            known |= {*re.findall(r"--[\w-]+", get_argument_parser().format_usage())}
    return named - known


def test_each_command_on_a_page_names_only_what_exists():
    shown = [words for page in [*PAGES, ROOT / "CHANGELOG.md"] for words in commands(page)]
    assert {" ".join(words): unknown for words in shown if (unknown := unknown_in(words))} == {}
    assert {words[1] for words in shown} >= {name for name, own in main.commands.items() if not own.hidden}
    for wrong in ("adika nothing", "adika lm --nothing", "adika run --forcerun nothing", "make nothing"):
        assert unknown_in(wrong.split())


def test_each_benchmark_is_mentioned():
    text = "".join(map(prose, PAGES))
    scripts = {path.name for path in ROOT.glob("benchmarks/*.py")} - {"aligners.py", "generating.py", "measure.py"}
    assert {name for name in scripts if f"benchmarks/{name}" not in text} == set()


@pytest.mark.parametrize("name", ["README.md", "docs/results.md", "docs/performance.md"])
def test_headline_pages_have_no_score_outside_a_block(name):
    outside = render.BLOCK.sub("", prose(ROOT / name))
    assert not re.findall(r"\d+\.\d+", re.sub(r"Python 3\.\d+|NC 4\.0|p\s<\s0\.05|within\s[\d.]+", "", outside))


def test_without_results_every_block_is_left_and_named(copy, capsys):
    render.rewrite(copy, copy / "results")
    assert [page.read_bytes() for page in render.pages(copy)] == [page.read_bytes() for page in PAGES]
    assert sorted(re.findall(r"left (\S+) as", capsys.readouterr().err)) == sorted(blocks(ROOT))


def test_only_the_blocks_whose_systems_have_run_are_rewritten(copy, capsys):
    for name in ("mg-en", "mg-en-peers", "es-en-small"):
        write_scores(copy / f"results/{name}/common/scores.json", MAIN, metrics=("bleu", "chrf", *CASED))
    render.rewrite(copy, copy / "results")
    old, new = blocks(ROOT), blocks(copy)
    assert {name for name in old if old[name] != new[name]} == {"mg-en"}
    assert "by +1.00 (+0.50 to +1.50) BLEU" in new["mg-en"]
    assert re.search(r"left monolingual as it stands: .* has no joint-plus-lm-only", capsys.readouterr().err)
    for page, original in zip(render.pages(copy), PAGES, strict=True):
        assert render.BLOCK.sub("", prose(page)) == render.BLOCK.sub("", prose(original))


def test_every_template_renders_tables_of_even_width(copy, capsys):
    write_everything(copy / "results")
    render.rewrite(copy, copy / "results")
    assert not capsys.readouterr().err
    for name, block in blocks(copy).items():
        assert len({line.count("|") for line in block.splitlines() if "|" in line}) <= 1, name
    assert (copy / "docs/paper-claim.svg").read_text() != (ROOT / "docs/paper-claim.svg").read_text()
    rows = blocks(copy)["readme-lines"].splitlines()[3:-1]
    assert [(row.count("f"), row.count("e")) for row in rows] == [(14, 14), (6, 6), (7, 7)]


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
