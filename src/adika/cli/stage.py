"""`adika stage`, by which rules call the library. It is private to the workflow."""

import argparse
import inspect
import json
import pkgutil
from collections.abc import Sequence
from pathlib import Path

import click

from adika.workflow.stages import STAGES


@click.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("job")
@click.argument("flags", nargs=-1, type=click.UNPROCESSED)
def stage(job: str, flags: Sequence[str]) -> None:
    """Call the stage that the JSON in JOB names. Its files and threads come as flags, so they are no settings."""
    request = json.loads(job)
    function = pkgutil.resolve_name(STAGES[request["stage"]])
    parser = argparse.ArgumentParser(f"adika stage {request['stage']}", allow_abbrev=False)
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in request["settings"]:
            many = parameter.annotation == Sequence[Path]
            kind = Path if many else parameter.annotation
            parser.add_argument(f"--{name.replace('_', '-')}", type=kind, nargs="*" if many else None, required=True)
    function(**request["settings"], **vars(parser.parse_args(flags)))
