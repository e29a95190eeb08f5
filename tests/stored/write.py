"""Write the fixtures of one format version: `python write.py FOLDER`, with the release that has that version.

It uses public commands alone, and text that it generates. A version's fixtures are written once and never again,
since they stand for the folders that users keep.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import requests

NOUNS = {"trano": "house", "alika": "dog", "saka": "cat", "vary": "rice", "rano": "water", "boky": "book"}
NOUNS |= {"dokotera": "doctor", "minisitra": "minister", "an-tsena": "market-place", "Parisy": "Paris"}
VERBS = {"mahita": "sees", "tia": "likes", "mitady": "seeks", "tsy manana": "doesn't have"}
# The parallel text lacks these.
UNSEEN = {"polisy": "police", "radio": "radios", "tranon": "houses"}
SHAPES = (
    ("{v} {o} ny {s}.", "the {s} {v} {o}."),
    ("{v} {o} amin’ny {p} ny {s}!", "the {s} {v} {o} at the {p}!"),
    ("“{v} {o} ny {s}”, hoy ny {p}.", "“the {s} {v} {o}”, says the {p}."),
    ("{v} {o} {n} (ny {p}) ny {s}?", "the {p}'s {s} {v} {n} {o}?"),
)
ODD = ["", "McRabe", 'Hoy i Rabe: "tia vary" - 12/05/2020, -5, €5, example.org...', "a\u200bb «boky» 'saka' <s> a|b"]
CONFIG = {
    "experiment": "tiny",
    "languages": {"source": "mg", "target": "en"},
    "train": [{"source": "train.mg", "target": "train.en"}],
    "tune": [{"source": "tune.mg", "target": "tune.en"}],
    "test": {"new": [{"source": "new.mg", "target": "new.en"}]},
    "monolingual": {"source": [{"files": "mono.mg"}], "target": [{"files": "mono.en"}]},
    "systems": ["baseline", "joint", "joint-plus"],
    "phrases": {"max_length": 2},
    "language_model": {"order": 2, "prune": [0]},
    "tuning": {"runs": 1, "iterations": 2, "nbest": 20},
}
MONOLINGUAL = "--source-mono", "mono.mg", "--target-mono", "mono.en"
ALIGNERS = {
    "baseline": (),
    "forward": ("--system", "one-direction"),
    "reverse": ("--links", "reverse"),
    "joint": ("--system", "joint", *MONOLINGUAL),
    "joint-plus": ("--system", "joint-plus"),
    "joint-plus-monolingual": ("--system", "joint-plus", *MONOLINGUAL),
    "joint-plus-raw-gold": ("--system", "joint-plus", "--raw", "--gold", "gold.txt"),
}
WORDS = "trano", "polisy", "AMIN’", "Parisy", "gone"


def pairs(rng, count, nouns):
    for _ in range(count):
        words = dict(zip("sop", rng.sample(sorted(nouns.items()), 3), strict=True))
        words |= {"v": rng.choice(sorted(VERBS.items())), "n": (str(rng.randint(2, 4)),) * 2}
        lines = (
            shape.format(**{k: v[side] for k, v in words.items()}) for side, shape in enumerate(rng.choice(SHAPES))
        )
        yield [line[:cut].upper() + line[cut:] for line in lines if (cut := 1 + line.startswith("“"))]


def save(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def work_at_the_desk(model):
    """With a confirmed row, an edited one and a term. Returns the document's path on the server, and its download."""
    command = [sys.executable, "-m", "adika", "serve", model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            desk = next(line for line in server.stderr if line.startswith("Serving")).split()[-1] + "/desk/mg-en/"

            def send(method, path, **fields):
                (answer := requests.request(method, desk + path, json=fields or None)).raise_for_status()
                return answer

            path = (
                "documents/" + send("POST", "documents", text="Tia rano ny saka.\nTia boky. Mahita vary.").json()["id"]
            )
            send("PUT", "terms", source="vary", target="paddy")
            send("POST", f"{path}/rows/0/confirmation", text="The kitten likes water.", seen=[None])
            send("PUT", f"{path}/rows/1", text="Half a thou", seen=[None])
            return {"path": path, "file": send("GET", f"{path}/file").text}
        finally:
            server.terminate()


def main(out, work):
    def adika(*arguments):
        return subprocess.check_output([sys.executable, "-m", "adika", *arguments], cwd=work, encoding="utf-8")

    rng, sizes = random.Random(1), {"train": 25, "tune": 8, "new": 12, "mono": 150}
    texts = {name: list(pairs(rng, size, NOUNS if name == "train" else NOUNS | UNSEEN)) for name, size in sizes.items()}
    for name, own in texts.items():
        for side, language in enumerate(("mg", "en")):
            save(work / f"{name}.{language}", (pair[side] for pair in own))
    save(
        work / "corrected.tsv", [f"{texts['new'][0][0]}\tIt is corrected.", "Tia vary ny alika.\tThe hound likes rice."]
    )
    save(work / "gold.txt", ["0-2 1-3"])
    out.mkdir()
    save(out / "story.txt", [*(source for source, _ in texts["new"]), *ODD])
    save(out / "pairs.txt", map(" ||| ".join, [*texts["train"][:3], *texts["new"], ("McRabe x", "y McRabe"), ("", "")]))
    save(out / "config.yaml", [json.dumps(CONFIG, indent=1)])
    adika("run", *(f"results/tiny/{name}/model" for name in CONFIG["systems"]), "--configfile", out / "config.yaml")
    outputs = {}
    for name in CONFIG["systems"]:
        hidden = shutil.ignore_patterns(".*")
        folder = shutil.copytree(work / f"results/tiny/{name}/model", out / f"model-{name}", ignore=hidden)
        if name == "joint":
            adika("learn", folder, "corrected.tsv")
        outputs[folder.name] = {"translate": adika("translate", folder, "-i", out / "story.txt")}
    for name, flags in ALIGNERS.items():
        adika(
            "align", "--source", "train.mg", "--target", "train.en", *flags, "--save", folder := out / f"aligner-{name}"
        )
        outputs[folder.name] = {"align": adika("align", "--load", folder, "-i", out / "pairs.txt")}
    for name, own in outputs.items():
        own["lookup"] = adika("lookup", out / name, *WORDS)
    lines = {name: {command: text.split("\n")[:-1] for command, text in own.items()} for name, own in outputs.items()}
    adika("pack", work / "results/tiny/joint-plus/model", out / "plain.adika")
    adika("pack", out / "model-joint", out / "whole.adika", "--bitext", "--corrections")
    desk = work_at_the_desk(out / "whole.adika")
    (out / ".learning").unlink()
    packs = {own.name: adika("translate", own, "-i", out / "story.txt").split("\n")[:-1] for own in out.glob("*.adika")}
    found = {"words": WORDS, "folders": lines, "packs": packs, "desk": desk}
    save(out / "outputs.json", [json.dumps(found, indent=1, ensure_ascii=False)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(sys.argv[1]).absolute(), Path(name))
