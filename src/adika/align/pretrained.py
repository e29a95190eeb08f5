"""The workflow's stage that downloads an aligner's encoder."""

from pathlib import Path

from adika.neural.loading import load_encoder
from adika.support.files import share, staged
from adika.support.progress import note


def fetch_encoder(name: str, out: Path) -> None:
    """Give a hub model a folder of its own, with the files that loading it fetches."""
    *_, revision, files = load_encoder(name, lambda _: 1, None)
    with staged(out) as folder:
        folder.mkdir()
        for path in files:
            share(path.resolve(), folder / path.name)
    note(f"fetched {name} at revision {revision}")
