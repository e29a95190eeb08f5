"""Refusing a command's outputs before any work, where writing them would lose something."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from adika.cli.options import FOLDER, MODEL, NEW_FILE
from adika.support.errors import AdikaError
from adika.support.output import STANDARD, require_writable


def _paths(context: click.Context) -> Iterator[tuple[click.Path, Path]]:
    for parameter in context.command.params:
        if isinstance(parameter.type, click.Path):
            given = context.params[parameter.name or ""]
            yield from ((parameter.type, own) for own in (given if isinstance(given, tuple) else [given]) if own)


def inputs() -> list[Path]:
    """The files that the running command reads."""
    from adika.store.manifest import own_files

    given = [(kind, path) for kind, path in _paths(click.get_current_context()) if kind.exists]
    return [own for kind, path in given for own in (own_files(path) if kind in (FOLDER, MODEL) else [path])]


class Writing(click.Command):
    """A command with a parameter of the type NEW_FILE."""

    def invoke(self, ctx: click.Context) -> Any:
        outputs, read = [path for kind, path in _paths(ctx) if kind is NEW_FILE], inputs()
        reserved = {os.path.realpath(own) for own in read if own != STANDARD and not own.exists()}
        for path in outputs:
            require_writable(path, read)
            if (real := os.path.realpath(path)) in reserved and not Path(real).is_char_device():
                raise AdikaError(f"{path} is already meant for something else; write to another file")
            reserved.add(real)
        return super().invoke(ctx)
