"""`adika stage`, by which rules call the library. It is private to the workflow."""

import argparse
import inspect
import json
import pkgutil
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import get_origin

import click


@click.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("job")
@click.argument("flags", nargs=-1, type=click.UNPROCESSED)
def stage(job: str, flags: Sequence[str]) -> None:
    """Call the stage that the JSON in JOB names. Its files and threads come as flags, so they are no settings."""
    from adika.support.checkpoint import Checkpoint
    from adika.text.tokeniser import Tokeniser

    request = json.loads(job)
    function = pkgutil.resolve_name(f"adika.{request['stage']}")
    parser = argparse.ArgumentParser(f"adika stage {request['stage']}", allow_abbrev=False)
    parser.add_argument("--checkpoint", type=Path)
    parameters = inspect.signature(function).parameters
    for name, parameter in parameters.items():
        if name not in (*request["settings"], "checkpoint"):
            many = get_origin(parameter.annotation) is Sequence
            kind = int if parameter.annotation is int else Path
            parser.add_argument(f"--{name.replace('_', '-')}", type=kind, nargs="*" if many else None, required=True)
    given = vars(parser.parse_args(flags))
    if (folder := given.pop("checkpoint")) and "checkpoint" in parameters:
        values = (value for own in given.values() for value in (own if isinstance(own, list) else [own]))
        given["checkpoint"] = Checkpoint.of(folder, job, [value for value in values if isinstance(value, Path)])
    for name in given.keys() & {"tokeniser", "tokenisers"}:
        own = given[name]
        given[name] = list(map(Tokeniser.load, own)) if isinstance(own, list) else Tokeniser.load(own)
    function(**request["settings"], **given)
    if folder:
        shutil.rmtree(folder, ignore_errors=True)
