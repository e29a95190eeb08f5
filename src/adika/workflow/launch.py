"""Starting the workflow that comes with the package, in any folder."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs
import portalocker
import yaml

from adika.neural.hub import download
from adika.support.config import Settings, require_single_keys
from adika.support.errors import AdikaError, FileError
from adika.support.files import read_lines
from adika.support.resources import resource_path
from adika.support.threads import usable_cores

if TYPE_CHECKING:
    from adika.data.check.survey import Survey
    from adika.workflow.pairs import Plan

CONFIG = "config.yaml"
# The variable by which `adika run` asks its Snakemake for few words.
BRIEF = "ADIKA_BRIEF"


def default_config() -> str:
    for path in filter(os.path.isfile, (CONFIG, f"config/{CONFIG}")):
        return path
    sys.exit(f"Error: this folder has no {CONFIG}; `adika init` writes one")


def read_config(path: Path | None) -> Settings:
    path = path or Path(default_config())
    try:
        require_single_keys(path, text := "\n".join(read_lines(path)))
        config = yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        raise FileError(
            path, error.problem_mark.line + 1 if error.problem_mark else 1, f"not YAML ({error.problem})"
        ) from None
    except yaml.YAMLError as error:
        raise AdikaError(f"{path} is not YAML ({error})") from None
    if not isinstance(config, dict):
        raise FileError(path, 1, "expected keys and their values")
    return config


def refuse_repeated_keys(paths: Sequence[str | Path]) -> None:
    """For the config files that Snakemake reads. It has its own word on one that is not YAML."""
    try:
        for path in map(Path, paths):
            with suppress(yaml.YAMLError):
                require_single_keys(path, "\n".join(read_lines(path)))
    except AdikaError as error:
        sys.exit(f"Error: {error}")


def read_plan(config: Settings) -> "Plan":
    """For the Snakefile, where an error would come with a traceback."""
    from adika.workflow.pairs import Plan

    try:
        return Plan(config)
    except AdikaError as error:
        sys.exit(f"Error: {error}")


def download_models(plan: "Plan") -> None:
    """Before any job starts, so a missing one costs no training, and a cluster's nodes need no network."""
    try:
        for model in dict.fromkeys(model for own in plan.experiments for _, model in own.pretrained()):
            download(model)
    except AdikaError as error:
        sys.exit(f"Error: {error}")


def snakemake_command(arguments: Sequence[str]) -> list[str]:
    """A profile may be named, where it comes with the package. On a cluster, this machine's cores are no limit."""
    arguments = [part for own in arguments for part in (own.split("=", 1) if own.startswith("--profile=") else [own])]
    for place, argument in enumerate(arguments[1:], 1):
        own = resource_path("workflow/profiles") / argument
        if arguments[place - 1] == "--profile" and own.is_dir() and not Path(argument).exists():
            if " " in sys.executable:
                cause = f"Snakemake cannot start a cluster's jobs with {sys.executable}"
                raise AdikaError(f"{cause}; install adika at a path with no blank")
            arguments[place] = str(own)
    try:
        tempfile.TemporaryFile(dir=platformdirs.user_cache_path(ensure_exists=True)).close()
    except OSError:
        # Snakemake cannot start without a cache folder, and numba would compile anew for each job.
        os.environ["XDG_CACHE_HOME"] = str(Path(".snakemake/cache").absolute())
    chosen = any(own.startswith(("--profile", "--executor", "--cores", "--jobs", "-c", "-j")) for own in arguments)
    cores = [] if chosen else ["--cores", str(usable_cores())]
    return [sys.executable, "-m", "snakemake", *cores, "--snakefile", str(resource_path("Snakefile")), *arguments]


def clear_dead_locks() -> None:
    """Remove the locks of a Snakemake that was killed. Each live run holds a share of a lock that dies with it."""
    # Where the file system has no such locks, Snakemake's own --unlock is still needed.
    with suppress(OSError, portalocker.LockException):
        Path(".snakemake").mkdir(exist_ok=True)
        held = open(os.open(".snakemake/alive", os.O_RDWR | os.O_CREAT, 0o666), closefd=False)  # noqa: SIM115
        with suppress(portalocker.AlreadyLocked):
            portalocker.lock(held, portalocker.LOCK_EX | portalocker.LOCK_NB)
            for lock in Path(".snakemake/locks").glob("*.lock"):
                lock.unlink()
        portalocker.lock(held, portalocker.LOCK_SH)


def check_config(config: Settings) -> "Survey":
    """First has the workflow download whatever text is not here yet, and pairs any documents."""
    from adika.data.check.survey import Survey, survey
    from adika.workflow.experiment import rest_of
    from adika.workflow.pairs import Plan

    plan = Plan(config)
    inputs = dict.fromkeys(path for own in plan.experiments for path in own.origins(own.text_parts))
    if missing := [path for path in inputs if not Path(path).exists()]:
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            print(json.dumps(config), file=file, flush=True)
            command = snakemake_command([*missing, "--quiet", "all", "--configfile", file.name])
            if subprocess.run(command, stdout=sys.__stderr__).returncode:
                raise AdikaError("the text could not be downloaded")
    for place, (_, settings) in plan.documents().items():
        if not (Path(place).exists() and Path(rest_of(place)).exists()):
            from adika.apps.collation import pair_documents

            pair_documents(**settings, out=Path(place), rest=Path(rest_of(place)), threads=usable_cores())
    if not plan.directions:
        return survey(**plan.experiments[0].check_settings())
    joined = Survey([], [])
    for name, experiment in plan.directions.items():
        try:
            found = survey(**experiment.check_settings())
        except AdikaError as error:
            raise AdikaError(f"{name}: {error}") from None
        joined.facts.extend(f"{name}: {line}" for line in found.facts)
        joined.warnings.extend(f"{name}: {line}" for line in found.warnings)
    return joined
