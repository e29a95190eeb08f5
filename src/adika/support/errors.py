"""Failures that the user can mend. The command line prints them without a traceback."""

from pathlib import Path


class AdikaError(Exception):
    """A fault in the input or the settings."""


class FileError(AdikaError):
    """A fault at a known line of a file, counted from 1."""

    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{file_name(path)}, line {line}: {cause}")


def file_name(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def require_same_length(*files: tuple[Path, int]) -> None:
    """Refuse line-aligned files, given as (path, number of lines), whose lengths differ."""
    short, count = min(files, key=lambda file: file[1])
    long, most = max(files, key=lambda file: file[1])
    if count != most:
        raise FileError(
            long, count + 1, f"no matching line in {file_name(short)}, which has {count} lines to its {most}"
        )
