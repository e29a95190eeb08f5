"""Time and memory of preparing monolingual text, on a tenth of `allsides` and on all of it.

The peer is sacrebleu's `intl` tokeniser, on the tenth. It only splits lines that are already in memory.
"""

import tempfile
import time
from itertools import islice
from pathlib import Path

from measure import publish, stage
from sacrebleu.metrics import BLEU

from adika.data.download import download
from adika.data.parts import Part
from adika.support.config import defaults
from adika.support.files import write_lines
from adika.support.resources import read_resource
from adika.text.tokeniser import Tokeniser

DATA, HELD = Path("data/allsides"), 2000
PART = {"folder": str(DATA), "name": DATA.name, "files": "data/jsons/*.json", "column": "content_original"}

if __name__ == "__main__":
    if not DATA.exists():
        origin = read_resource("resources/datasets.yaml")[DATA.name]["origin"]
        download(DATA.name, **origin, mirrors=defaults()["mirrors"], out=DATA)
    sizes = [len(line.split()) for line in Part(**PART).monolingual_lines()]
    tenth = list(islice(Part(**PART).monolingual_lines(), len(sizes) // 10))
    start = time.perf_counter()
    list(map(BLEU(tokenize="intl").tokenizer, tenth))
    peer = sum(sizes[: len(tenth)]) / (time.perf_counter() - start)
    with tempfile.TemporaryDirectory() as name:
        files, rows = {own: Path(name, own) for own in ("tokeniser", "held", "out", "tally")}, []
        Tokeniser(read_resource("resources/languages.yaml")["en"]).save(files["tokeniser"])
        write_lines(files["held"], tenth[:HELD])
        # The first size compiles the kernels.
        for lines in (1, len(tenth), len(sizes)):
            done = stage("data.monolingual:prepare_monolingual", parts=[PART | {"lines": lines}], **files)
            speed = (words := sum(sizes[:lines])) / done.seconds
            rows.append([words, *(f"{own:.2f}" for own in (done.seconds, speed / 1e6, speed / peer, done.megabytes))])
    publish("preparing", ("words", "seconds", "millions_a_second", "speed_ratio", "megabytes"), rows[1:])
