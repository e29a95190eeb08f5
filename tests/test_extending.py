"""The decoder features that docs/architecture.md shows are all that a new one takes."""

import os
import re
import shutil
import subprocess
import sys

from running import ROOT

PREAMBLE = """
import sys
from typing import NamedTuple
import numpy as np
from adika.decode.features import registry
from adika.decode.features.feature import Feature, credit
from adika.support.jit import inner
"""
USE = """
registry.FEATURES += LongPhrases, Jumps
from pathlib import Path
from adika.decode.decoder import Decoder
from adika.store.ini import write_configuration
from adika.store.loading import load_configuration
from adika.decode.options import Sentence

ini = Path(sys.argv[1])
old = load_configuration(ini)
for weight in (-50, 50):
    write_configuration(ini, old.weighted(old.by_name(old.weights) | {"Jumps0": [weight]}))
    new = load_configuration(ini)
    [best] = Decoder(new, 1).best([Sentence(["trano", "alika", "saka"])])
    assert abs(best.score - best.features @ new.weights) < 1e-4
    print(*(new.by_name(best.features)[name][0] for name in ("Jumps0", "LongPhrases0")))
"""


def test_the_documented_features_reach_the_search_the_lists_and_the_ini(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.DOTALL)
    model = shutil.copytree(ROOT / "tests/stored/2/model-baseline", tmp_path / "model")
    command = [sys.executable, "-c", "\n".join([PREAMBLE, *blocks, USE]), model / "moses.ini"]
    # A cached kernel that names these classes would not load in another process.
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_OPT": "0"}
    assert subprocess.check_output(command, env=environment, text=True) == "0.0 0.0\n3.0 0.0\n"
