"""What the desk keeps with a model, in SQLite: documents, their rows, what was confirmed, and terms."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from secrets import token_hex
from typing import Any, NamedTuple

from adika.store.folder import Folder
from adika.support.errors import AdikaError

_VERSION = 1
# A row's `text` is a person's, and is null while the draft stands. A draft that is not `fresh` is to be made again.
_TABLES = """
    documents (id TEXT PRIMARY KEY, name TEXT, kind TEXT, changed REAL);
    files (document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE, content BLOB);
    rows (
        document TEXT REFERENCES documents ON DELETE CASCADE, number INTEGER, piece INTEGER, start INTEGER,
        source TEXT, signs TEXT, text TEXT, fresh INTEGER DEFAULT 0, draft TEXT, details TEXT,
        PRIMARY KEY (document, number)
    );
    confirmations (
        document TEXT REFERENCES documents ON DELETE CASCADE, number INTEGER, turn INTEGER,
        text TEXT, untouched INTEGER, correction INTEGER,
        PRIMARY KEY (document, number, turn)
    );
    terms (source TEXT PRIMARY KEY, target TEXT)
"""
_LATEST = "FROM confirmations AS own WHERE (own.document, own.number) = ({}) ORDER BY turn DESC LIMIT 1"
_LEARNED = f"(SELECT own.text {_LATEST.format('rows.document, rows.number')})"


class MissingError(AdikaError):
    """It was never there, or has been deleted."""


class Row(NamedTuple):
    number: int  # from 0
    piece: int
    start: int
    source: str
    signs: str
    text: str | None
    fresh: bool
    draft: str | None
    details: str | None  # of the draft, as JSON
    learned: str | None  # the text of its latest confirmation

    @property
    def confirmed(self) -> bool:
        return self.text is not None and self.text == self.learned


class Confirmation(NamedTuple):
    text: str
    untouched: bool  # it was the draft
    correction: int | None  # its number among the model's, unless the model had the pair from elsewhere


class Drawer:
    """One transaction. Get it from `opened`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._run = connection, connection.execute

    def documents(self) -> list[dict[str, Any]]:
        """The latest first."""
        counts = f"count(*) AS rows, count(nullif(text = {_LEARNED}, 0)) AS confirmed"
        found = self._run(
            f"SELECT id, name, changed, {counts} FROM documents JOIN rows ON id = document GROUP BY id ORDER BY 3 DESC"
        )
        return [dict(zip((own[0] for own in found.description), row, strict=True)) for row in found]

    def add(self, name: str, kind: str, content: bytes, rows: Iterable[tuple[int, int, str, str]]) -> str:
        self._run("INSERT INTO documents VALUES (?, ?, ?, ?)", (document := token_hex(8), name, kind, time.time()))
        self._run("INSERT INTO files VALUES (?, ?)", (document, content))
        self._connection.executemany(
            "INSERT INTO rows (document, number, piece, start, source, signs) VALUES (?, ?, ?, ?, ?, ?)",
            ((document, number, *row) for number, row in enumerate(rows)),
        )
        return document

    def delete(self, document: str) -> None:
        self._run("DELETE FROM documents WHERE id = ?", (document,))

    def about(self, document: str) -> tuple[str, str]:
        """Its name and its format."""
        if not (found := self._run("SELECT name, kind FROM documents WHERE id = ?", (document,)).fetchone()):
            raise MissingError("this document is not here; it may have been deleted")
        return found

    def content(self, document: str) -> bytes:
        return self._run("SELECT content FROM files WHERE document = ?", (document,)).fetchone()[0]

    def rows(self, document: str, first: int = 0, count: int = -1) -> list[Row]:
        columns = f"{', '.join(Row._fields[:-1])}, {_LEARNED}"
        query = f"SELECT {columns} FROM rows WHERE document = ? AND number >= ? ORDER BY number LIMIT ?"
        return [Row(*own) for own in self._run(query, (document, first, count))]

    def row(self, document: str, number: int) -> Row:
        self.about(document)
        if not (0 <= number < 1 << 31 and (found := self.rows(document, number, 1))):
            raise MissingError("this document has no such row")
        return found[0]

    def set_text(self, document: str, number: int, text: str | None) -> None:
        self._run("UPDATE rows SET text = ? WHERE (document, number) = (?, ?)", (text, document, number))
        self._run("UPDATE documents SET changed = ? WHERE id = ?", (time.time(), document))

    def set_draft(self, document: str, number: int, draft: str, details: str) -> None:
        query = "UPDATE rows SET fresh = 1, draft = ?, details = ? WHERE (document, number) = (?, ?)"
        self._run(query, (draft, details, document, number))

    def outdate(self, document: str, first: int) -> None:
        self._run("UPDATE rows SET fresh = 0 WHERE document = ? AND number >= ? AND fresh", (document, first))

    def confirm(self, document: str, number: int, own: Confirmation) -> None:
        turn = "SELECT count(*) FROM confirmations WHERE (document, number) = (?1, ?2)"
        self._run(f"INSERT INTO confirmations VALUES (?1, ?2, ({turn}), ?3, ?4, ?5)", (document, number, *own))

    def unconfirm(self, document: str, number: int) -> Confirmation | None:
        """Remove the row's latest."""
        place = document, number
        if found := self._run(f"SELECT rowid, text, untouched, correction {_LATEST.format('?, ?')}", place).fetchone():
            self._run("DELETE FROM confirmations WHERE rowid = ?", found[:1])
        return found and Confirmation(*found[1:])

    def relies_on(self, correction: int | None) -> bool:
        return bool(self._run("SELECT 1 FROM confirmations WHERE correction = ?", (correction,)).fetchone())

    def terms(self) -> list[tuple[str, str]]:
        return self._run("SELECT source, target FROM terms ORDER BY source COLLATE NOCASE").fetchall()

    def set_term(self, source: str, target: str | None) -> None:
        """None removes it."""
        self._run("DELETE FROM terms WHERE source = ?", (source,))
        if target is not None:
            self._run("INSERT INTO terms VALUES (?, ?)", (source, target))
        self._run("UPDATE rows SET fresh = 0 WHERE fresh")


def _connected(path: Path, writing: bool) -> sqlite3.Connection:
    """Reading makes no file."""
    if writing:
        path.parent.mkdir(parents=True, exist_ok=True)
    there = writing or (path.exists() and path.stat().st_size)
    return sqlite3.connect(path if there else ":memory:", timeout=30, isolation_level=None)


@contextmanager
def opened(model: Folder, writing: bool = False) -> Iterator[Drawer]:
    """All that the block changes is on the disk when it ends, or else none of it is."""
    path = model.kept("desk.sqlite")
    try:
        with closing(_connected(path, writing)) as connection, connection:
            connection.executescript(
                f"PRAGMA foreign_keys = 1; PRAGMA secure_delete = 1; BEGIN {'IMMEDIATE' * writing}"
            )
            if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > _VERSION:
                raise AdikaError(f"{path} was written by a later adika; upgrade to open it")
            if not version:
                for table in _TABLES.split(";"):
                    connection.execute(f"CREATE TABLE {table}")
                connection.execute(f"PRAGMA user_version = {_VERSION}")
            yield Drawer(connection)
    except (sqlite3.DatabaseError, OSError) as error:
        cause = "cannot be written, so nothing was saved" if writing else "cannot be read"
        raise AdikaError(f"{path} {cause} ({error})") from None
