"""The headline on real data: joint-plus may not lose its gain. The floors lie just under the seeded results."""

import tarfile

import pytest
from running import snakemake

from adika.support.files import read_lines, read_table, write_lines


def unpacked(shared, name, folder):
    with tarfile.open(shared(f"corpora/{name}.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


def test_links_on_spanish_development_pairs(adika, shared, tmp_path):
    folder = unpacked(shared, "xl-wa-es", tmp_path) / "data/es"
    dev, test = ([line.split("\t") for line in read_lines(folder / f"{name}.tsv")] for name in ("dev", "test"))
    write_lines(tmp_path / "pairs", (f"{english} ||| {spanish}" for english, spanish, _ in dev + test))
    write_lines(tmp_path / "gold", (links for *_, links in dev))

    def f1(system):
        write_lines(tmp_path / "links", adika("align", "-i", tmp_path / "pairs", "--system", system)[: len(dev)])
        return float(dict(map(str.split, adika("score-links", tmp_path / "links", "--gold", tmp_path / "gold")))["f1"])

    assert f1("joint-plus") > 85 and f1("baseline") > 65


@pytest.mark.slow
def test_chrf_of_a_small_spanish_translator(shared, tmp_path):
    def pairs(year, lines):
        sides = {
            side: f"testsets/eng-spa/newstest{year}.{code}" for side, code in (("source", "spa"), ("target", "eng"))
        }
        return [{"dataset": "newstest-es", "lines": lines, **sides}]

    europarl = {"dataset": "europarl-es", "source": "es-en/train/*.es", "target": "es-en/train/*.en"}
    config = {
        "experiment": "floor",
        "mirrors": [str(shared("corpora"))],
        "languages": {"source": "es", "target": "en"},
        "train": [europarl | {"lines": 800}],
        "tune": pairs(2012, 100),
        "test": {"news": pairs(2013, 300)},
        "monolingual": {
            side: [{"dataset": "news-commentary", "files": f"es-en/*.{code}", "documents": half, "lines": 6000}]
            for side, code, half in (("source", "es", "odd"), ("target", "en", "even"))
        },
        "systems": ["baseline", "joint-plus"],
        "tuning": {"runs": 1, "iterations": 3, "nbest": 50},
        "decoder": {"pop_limit": 100},
        "decoding_shards": 1,
        "resamples": 100,
    }
    snakemake(tmp_path, "results/floor/scores.tsv", base=config)
    rows = read_table(tmp_path / "results/floor/scores.tsv")
    chrf = {row["system"]: float(row["value"]) for row in rows if (row["set"], row["metric"]) == ("all", "chrf")}
    assert chrf["joint-plus"] > max(41, chrf["baseline"] + 3.5)
