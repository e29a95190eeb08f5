"""`adika stage`, by which rules call the library. It is private to the workflow."""

import inspect
import json
import pkgutil
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_origin

import click


@click.command(hidden=True)
@click.argument("job")
@click.argument("files")
@click.argument("threads", type=int)
def stage(job: str, files: str, threads: int) -> None:
    """Call the stage that the JSON in JOB names. Its FILES, also JSON, and its THREADS are no settings."""
    from adika.support.checkpoint import Checkpoint
    from adika.text.tokeniser import Tokeniser

    request, named = json.loads(job), json.loads(files)
    function = pkgutil.resolve_name(f"adika.{request['stage']}")
    parameters, folder = inspect.signature(function).parameters, named.pop("checkpoint", None)
    paths = {
        name: list(map(Path, [own] if isinstance(own, str) else own))
        for name, own in named.items()
        if name in parameters
    }
    given: dict[str, Any] = {"threads": threads} if "threads" in parameters else {}
    for name, own in paths.items():
        given[name] = own if get_origin(parameters[name].annotation) is Sequence else own[0]
    if folder and "checkpoint" in parameters:
        given["checkpoint"] = Checkpoint.of(Path(folder), job, (path for own in paths.values() for path in own))
    for name in given.keys() & {"tokeniser", "tokenisers"}:
        own = given[name]
        given[name] = list(map(Tokeniser.load, own)) if isinstance(own, list) else Tokeniser.load(own)
    function(**request["settings"], **given)
    if folder:
        shutil.rmtree(folder, ignore_errors=True)
