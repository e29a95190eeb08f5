"""Translated files that wait in memory to be fetched."""

from secrets import token_urlsafe
from threading import Lock
from time import monotonic
from typing import NamedTuple

MINUTES, _MOST_FILES, _MOST_BYTES = 30, 100, 200_000_000


class Waiting(NamedTuple):
    name: str
    media: str
    content: bytes


class Pickup:
    """The oldest make room for the new."""

    def __init__(self) -> None:
        self._files: dict[str, tuple[float, Waiting]] = {}
        self._lock = Lock()

    def _clear(self) -> None:
        for token, (since, _) in list(self._files.items()):
            size = sum(len(own.content) for _, own in self._files.values())
            full = len(self._files) > _MOST_FILES or (size > _MOST_BYTES and len(self._files) > 1)
            if full or monotonic() - since > 60 * MINUTES:
                del self._files[token]

    def put(self, file: Waiting) -> str:
        """Returns a token that cannot be guessed."""
        with self._lock:
            self._files[token := token_urlsafe()] = monotonic(), file
            self._clear()
        return token

    def get(self, token: str) -> Waiting | None:
        with self._lock:
            self._clear()
            return self._files[token][1] if token in self._files else None
