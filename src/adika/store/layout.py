"""The names and the format version of the folders that users keep: a translator's model, and a saved aligner."""

from contextlib import suppress
from pathlib import Path

from adika.support.errors import AdikaError
from adika.support.files import read_json

FORMAT = 2
MANIFEST, ALIGNER_MANIFEST = "adika.json", "aligner.json"
CONFIGURATION, TOKENISERS = "moses.ini", ("tokeniser.source.json", "tokeniser.target.json")
LEXICON, INDUCED, FEATURES, EXAMPLES = "lexicon.tsv", "induced.tsv", "features.json", "examples.tsv.gz"
CORRECTIONS = "corrections.jsonl"


def own_files(folder: Path) -> list[Path]:
    """Those that make up a model or a saved aligner, as opposed to any that a user has put beside them."""
    names = [MANIFEST, ALIGNER_MANIFEST, CONFIGURATION, CORRECTIONS]
    for manifest in names[:2]:
        with suppress(AdikaError, OSError, KeyError, TypeError):
            names += read_json(folder / manifest)["files"]
    return [*(folder / name for name in names), *folder.glob("*.index/*/*")]
