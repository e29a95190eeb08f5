"""A new user's path: the installed package, and the commands of docs/own-pair.md."""

import re
import shutil
import subprocess
import sys
import zipfile

import pytest
import yaml
from running import ROOT, quicker, script_of, serving, shell, snakemake

import adika as api
from adika.support.files import read_lines, read_table, write_lines

MARKUP = '</script><img src="x" onerror="hit=1">'
AWKWARD = "a|b < & [x] NULL <s> <unk> =1+1 a\rb\fc\u2028d"


@pytest.fixture(scope="module")
def walked(generated, tmp_path_factory):
    """The folder that the walk-through makes, and all that it printed."""
    home = tmp_path_factory.mktemp("home")
    common = next(read_lines(generated / "train.source")).split()[1]

    def lines(name):
        return [re.sub(rf"\b{common}\b", "teny", line) for line in read_lines(generated / name)]

    for side, language in (("source", "mg"), ("target", "en")):
        train = lines(f"train.{side}")
        marked = [f"{line} {MARKUP}" if number % 10 == 5 else line for number, line in enumerate(train)]
        write_lines(home / f"bible.{language}", [*marked, AWKWARD, "x " * 1100, "" if side == "source" else "Lone"])
        write_lines(home / f"news-{language}/{{a}} [1].txt", lines(f"monolingual.{side}")[:4000])
        write_lines(home / f"news-{language}/more/b.txt.xz", lines(f"monolingual.{side}")[4000:8000])
    write_lines(home / "words.tsv", ["vaovao\tnovel", "=2+2 ||| =4"])
    write_lines(home / "story.mg", ["Vaovao", "", AWKWARD, "teny " * 1100, "McRabe"])
    write_lines(home / "new-pairs.txt", ["tsyfantatra|||unheard", " ||| alone"])
    script = quicker(script_of("own-pair"), "[joint, joint-plus]", 4)
    return home / "my pair", shell(script, home)


def test_each_line_of_awkward_text_keeps_its_place(walked):
    folder, printed = walked
    first, blank, awkward, long, last = read_lines(folder / "story.en")
    assert (first, blank, last, len(long.split())) == ("Novel", "", "McRabe", 1100)
    assert all(piece in awkward.lower() for piece in ("|", "<", "&", "[", "null", "unk"))
    assert list(read_lines(folder / "new.links")) == ["0-0", ""]
    assert "adjacent bigrams" in printed and "an empty side in 1 of 603 pairs" in printed
    assert re.search(r"^teny\n  0\.9\d+  \w+  \(links \d+.*\n +.*teny.*\n += ", printed, re.MULTILINE)


def test_the_held_out_sets_overlap_neither_each_other_nor_training(walked):
    for side in ("source", "target"):
        texts = [
            read_lines(walked[0] / f"results/mg-en/common/{name}.{side}") for name in ("train", "tune", "held-out")
        ]
        train, tune, test = ({line.replace(" ", "") for line in lines} for lines in texts)
        assert len(tune) == len(test) == 60 and len(train | tune | test) == len(train) + 120


def test_a_word_from_monolingual_text_alone_has_its_evidence_and_an_example(walked):
    for system, kinds in (("joint", {"decipherment"}), ("joint-plus", {"spelling", "use", "forms"})):
        model = walked[0] / f"results/mg-en/{system}/model"
        word = next(row["f"] for row in read_table(model / "lexicon.tsv") if row["count"] == "0")
        best = api.Lexicon(model).lookup(word.upper())[0]
        assert best.evidence and best.evidence.keys() <= {*kinds, "decoder"}
        assert word in best.examples[0].source.lower() and not best.examples[0].target


def test_the_workbook_holds_no_formula(walked):
    with zipfile.ZipFile(walked[0] / "lexicon.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert "<t>=</t>" in sheet and "<f>" not in sheet
    assert sheet.count("<row ") == len(list(read_lines(walked[0] / "results/mg-en/joint-plus/lexicon.tsv")))


def test_a_model_with_any_file_damaged_or_missing_is_refused(adika, walked, tmp_path, write):
    model, text = shutil.copytree(walked[0] / "results/mg-en/joint/model", tmp_path / "model"), write("in", "a")
    for path in [path for path in model.rglob("*") if path.is_file() and path.name[0] != "."]:
        whole = path.read_bytes()
        path.write_bytes(whole[: len(whole) // 2] or b"x")
        assert str(model) in adika("translate", model, "-i", text, fails=True)
        path.unlink()
        assert str(model) in adika("translate", model, "-i", text, fails=True)
        path.write_bytes(whole)
    assert len(adika("translate", model, "-i", text)) == 1


def test_the_report_is_explored_in_a_browser_and_its_text_stays_text(walked, browser):
    results = walked[0] / "results/mg-en"
    page = browser(results / "report.html")
    page.fill("#query", "VAOVAO")
    assert "novel" in page.inner_text("#lexicon tbody")
    page.fill("#query", "novel")
    assert page.inner_text("#lexicon tbody td") == "vaovao"
    page.fill("#query", "<")
    assert page.inner_text("#lexicon tbody td") == "<"

    page.fill("#pair", "3")
    line = int(re.search(r"line (\d+)", page.inner_text("#pair-line"))[1]) - 1
    links = list(read_lines(results / "joint-plus/links.txt"))[line].split()
    assert page.locator("#matrix .both, #matrix .first").count() == len(links) > 0

    seen = ""
    while True:
        seen += page.inner_text("#sentences")
        if page.is_disabled("#next"):
            break
        page.click("#next")
    gains = [float(gain) for gain in re.findall(r"(-?\d+\.\d)\theld-out, line", seen)]
    assert len(gains) == 60 and gains == sorted(gains, reverse=True) and gains[0] > gains[-1]
    assert MARKUP in seen and page.evaluate("window.hit") is None and not page.locator("img").count()

    for name in ("table.tex", "table.tsv"):
        with page.expect_download() as download:
            page.click(f"text=Save {name}")
        assert download.value.path().read_bytes() == (results / name).read_bytes()


def test_the_main_table_has_the_scores(walked):
    results = walked[0] / "results/mg-en"
    bleu = {
        r["system"]: r["value"]
        for r in read_table(results / "scores.tsv")
        if (r["set"], r["metric"]) == ("all", "bleu-cased")
    }
    assert {row["System"]: row["Cased BLEU"] for row in read_table(results / "table.tsv")} == bleu
    assert f"joint & ${bleu['joint']}$ & " in (results / "table.tex").read_text()


def test_a_wheel_carries_the_workflow(tmp_path):
    site, folder = tmp_path / "site packages", tmp_path / "new folder"
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    script = 'adika init "new folder"; cd "new folder"; adika run --verbose results/demo/common/tune.source'
    assert f"{site}/adika/bundle/Snakefile" in shell(script, tmp_path, PYTHONPATH=str(site))
    assert len(list(read_lines(folder / "results/demo/common/tune.source"))) > 50


def test_the_globalvoices_config_reads_a_zip_of_that_layout_from_a_server(generated, tmp_path):
    config = yaml.safe_load((ROOT / "config/globalvoices.yaml").read_text())
    name = config["train"][0]["files"].rpartition("/")[2]
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for other in ("README", "LICENSE", "GlobalVoices.en-mg.xml"):
            archive.writestr(other, "not text")
        archive.write(generated / "train.source", "GlobalVoices.en-mg.mg")
        archive.write(generated / "train.target", "GlobalVoices.en-mg.en")
    with serving(tmp_path) as address:
        config |= {"train": [{"files": f"{address}/{name}"}], "monolingual": {}, "systems": ["baseline"]}
        snakemake(tmp_path, "results/globalvoices/common/train.source", base=config)
        config["train"] = [{"files": f"{address}/gone.zip"}]
        failure = snakemake(tmp_path, "results/globalvoices/check.txt", base=config, fails=True)
    assert "could not download" in failure and "404" in failure and "Traceback" not in failure
    assert len(failure.splitlines()) < 12 and "Error in rule" not in failure
    held = list(read_lines(tmp_path / "results/globalvoices/common/held-out.source"))
    assert len(held) == 60 and set(held) < set(read_lines(generated / "train.source"))
