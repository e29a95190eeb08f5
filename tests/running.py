"""Running the workflow as a user does."""

import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]


def snakemake(folder, *arguments, cores=2, fails=False, **changes):
    config = folder / "config.yaml"
    config.write_text(
        yaml.safe_dump(yaml.safe_load((ROOT / "config/demo.yaml").read_text()) | changes, sort_keys=False)
    )
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *arguments,
        "-s",
        ROOT / "Snakefile",
        "--configfile",
        config,
        "--cores",
        str(cores),
    ]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert bool(done.returncode) == fails, done.stdout
    return done.stdout
