"""The headline on real data: joint-plus may not lose its gain. The floors lie just under the seeded results."""

import tarfile

from running import snakemake
from sacrebleu import corpus_chrf

from adika.support.files import read_lines, write_lines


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


def test_chrf_of_a_small_spanish_translator(shared, tmp_path):
    folder = unpacked(shared, "europarl-es", tmp_path / "europarl") / "es-en/train"
    parts = {"train": slice(800), "tune": slice(800, 860), "test": slice(1000, 1150)}
    for start, code in ((2000, "es"), (6000, "en")):
        lines = [line for path in sorted(folder.glob(f"*.{code}")) for line in read_lines(path)]
        for name, span in (parts | {"monolingual": slice(start, start + 3000)}).items():
            write_lines(tmp_path / f"{name}.{code}", lines[span])
    train, tune, test = ([{"source": f"{name}.es", "target": f"{name}.en"}] for name in parts)
    config = {
        "experiment": "floor",
        "languages": {"source": "es", "target": "en"},
        "train": train,
        "tune": tune,
        "test": {"test": test},
        "monolingual": {"source": [{"files": "monolingual.es"}], "target": [{"files": "monolingual.en"}]},
        "systems": ["joint-plus"],
        "decipherment": {"rounds": 1, "round_tokens": 5000},
        "tuning": {"runs": 1, "iterations": 3, "nbest": 50},
        "decoder": {"pop_limit": 50},
        "decoding_shards": 1,
        "monolingual_shards": 1,
    }
    snakemake(tmp_path, "results/floor/joint-plus/test.hyp", base=config)
    found = list(read_lines(tmp_path / "results/floor/joint-plus/test.hyp"))
    assert corpus_chrf(found, [list(read_lines(tmp_path / "test.en"))]).score > 44
