"""Evaluations and their steps in SQLite, with each input file once, under its SHA-256. It knows nothing of plans."""

import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator, MutableMapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from brierboard.reading.source_file import SourceFile

VERSION = 1
LOCAL = "local"  # the owner who is the person at this machine
TABLES = """
CREATE TABLE IF NOT EXISTS evaluations (
    id TEXT PRIMARY KEY, owner TEXT NOT NULL, name TEXT, title TEXT NOT NULL, headline TEXT NOT NULL DEFAULT '',
    changed REAL NOT NULL, position INTEGER NOT NULL, revision INTEGER NOT NULL, copy_of TEXT
);
CREATE INDEX IF NOT EXISTS by_owner ON evaluations (owner, changed);
CREATE INDEX IF NOT EXISTS by_original ON evaluations (copy_of);
CREATE TABLE IF NOT EXISTS steps (evaluation TEXT, position INTEGER, work TEXT, PRIMARY KEY (evaluation, position));
CREATE TABLE IF NOT EXISTS files (evaluation TEXT, sha256 TEXT, size INTEGER, PRIMARY KEY (evaluation, sha256));
CREATE TABLE IF NOT EXISTS local_browsers (owner TEXT PRIMARY KEY);
"""
_NOBODY = ""  # owns a shared link's snapshot, whose id is the link's token
_ENTRY = "id, coalesce(name, title), headline, changed"


class Conflict(Exception):
    """The evaluation changed, or was deleted, after the step that a change was made to."""


@dataclass(frozen=True)
class Entry:
    """An evaluation, as Recent lists it."""

    id: str
    name: str
    headline: str
    changed: float


@dataclass(frozen=True)
class Snapshot:
    """An evaluation's present step."""

    work: str
    revision: int  # rises with every change, Undo included
    can_undo: bool
    can_redo: bool


def new_id() -> str:
    return secrets.token_hex(16)


class Store:
    """Each change is one transaction, and its files are written first, so a crash leaves the step before."""

    def __init__(self, database: sqlite3.Connection, files: MutableMapping[str, bytes], quota: int) -> None:
        self.database = database
        self.files = files
        self.quota = quota
        self._lock = threading.RLock()

    def _rows(self, query: str, *values: object) -> list[tuple]:
        with self._lock:
            return self.database.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """It also keeps out any other server that uses the folder."""
        with self._lock, self.database:
            self.database.execute("BEGIN IMMEDIATE")
            yield

    def revision(self, id: str, owner: str) -> int | None:
        """None unless this owner has such an evaluation."""
        found = self._rows("SELECT revision FROM evaluations WHERE id = ? AND owner = ?", id, owner)
        return found[0][0] if found else None

    def snapshot(self, id: str, owner: str) -> Snapshot | None:
        found = self._rows(
            "SELECT work, revision, position > 0, position < (SELECT max(position) FROM steps WHERE evaluation = id) "
            "FROM evaluations LEFT JOIN (SELECT evaluation AS of, position AS at, work FROM steps) "
            "ON of = id AND at = position WHERE id = ? AND owner = ?",
            id,
            owner,
        )
        return Snapshot(*found[0]) if found else None

    def add_step(
        self, id: str, owner: str, after: int | None, *, work: str, title: str, files: Sequence[SourceFile]
    ) -> None:
        """Put a step after the revision `after`, in place of any that were undone. With None, it is the first."""
        self._keep(files)  # the slow part, during which others may carry on
        with self._transaction():
            if self.revision(id, owner) != after:
                raise Conflict
            self._keep(files)  # a deletion may have come between
            self._rows("INSERT OR IGNORE INTO evaluations VALUES (?, ?, NULL, '', '', 0, -1, 0, NULL)", id, owner)
            [(position,)] = self._rows("SELECT position + 1 FROM evaluations WHERE id = ?", id)
            self._rows("DELETE FROM steps WHERE evaluation = ? AND position >= ?", id, position)
            self._rows("INSERT INTO steps VALUES (?, ?, ?)", id, position, work)
            self._rows("UPDATE evaluations SET title = coalesce(nullif(?, ''), title) WHERE id = ?", title, id)
            self._move(id, 1)
            for file in files:
                self._rows("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", id, file.sha256, file.size)

    def _keep(self, files: Sequence[SourceFile]) -> None:
        for file in files:
            if file.sha256 not in self.files:
                self.files[file.sha256] = file.read()

    def move(self, id: str, by: int) -> None:
        """Undo or redo, if there is a step to go to."""
        with self._transaction():
            self._move(id, by)

    def _move(self, id: str, by: int) -> None:
        self._rows(
            "UPDATE evaluations SET position = position + ?1, revision = revision + 1, changed = ?2 WHERE id = ?3 "
            "AND position + ?1 IN (SELECT position FROM steps WHERE evaluation = ?3)",
            by,
            time.time(),
            id,
        )

    def earlier_steps(self, id: str) -> list[str]:
        """Up to the present one, the latest first."""
        present = "SELECT position FROM evaluations WHERE id = ?1"
        query = f"SELECT work FROM steps WHERE evaluation = ?1 AND position <= ({present}) ORDER BY position DESC"
        return [work for (work,) in self._rows(query, id)]

    def recent(self, owner: str, most: int) -> list[Entry]:
        query = f"SELECT {_ENTRY} FROM evaluations WHERE owner = ? ORDER BY changed DESC LIMIT ?"
        return [Entry(*row) for row in self._rows(query, owner, most)]

    def entry(self, id: str, owner: str) -> Entry | None:
        found = self._rows(f"SELECT {_ENTRY} FROM evaluations WHERE id = ? AND owner = ?", id, owner)
        return Entry(*found[0]) if found else None

    def rename(self, id: str, owner: str, name: str | None) -> None:
        """With no name, it goes by its files."""
        self._rows("UPDATE evaluations SET name = ? WHERE id = ? AND owner = ?", name, id, owner)

    def set_headline(self, id: str, headline: str) -> None:
        self._rows("UPDATE evaluations SET headline = ?1 WHERE id = ?2 AND headline != ?1", headline, id)

    def copy(self, id: str, owner: str, new_owner: str) -> str | None:
        """A new evaluation that has only the present step, and its id."""
        new = new_id()
        with self._transaction():
            if (present := self.snapshot(id, owner)) is None:
                return None
            self._rows(
                "INSERT INTO evaluations SELECT ?, ?, name, title, headline, ?, 0, 1, ? FROM evaluations WHERE id = ?",
                *(new, new_owner, time.time(), id if new_owner == _NOBODY else None, id),
            )
            self._rows("INSERT INTO steps VALUES (?, 0, ?)", new, present.work)
            in_step = "SELECT ?, sha256, size FROM files WHERE evaluation = ? AND instr(?, sha256)"
            self._rows(f"INSERT INTO files {in_step}", new, id, present.work)
        return new

    def share(self, id: str, owner: str) -> None:
        self.copy(id, owner, _NOBODY)

    def links(self, id: str) -> list[Entry]:
        query = f"SELECT {_ENTRY} FROM evaluations WHERE copy_of = ? ORDER BY changed"
        return [Entry(*row) for row in self._rows(query, id)]

    def accept(self, link: str, owner: str) -> str | None:
        """The id of this owner's own copy of what was shared, unless the link was withdrawn."""
        return self.copy(link, _NOBODY, owner)

    def withdraw(self, link: str) -> None:
        self.delete(link, _NOBODY)

    def delete(self, id: str, owner: str) -> None:
        """Remove an evaluation, its links, and then the files that nothing else uses."""
        used = []
        with self._transaction():
            for gone in [] if self.revision(id, owner) is None else [id, *(link.id for link in self.links(id))]:
                used += self._rows("SELECT sha256 FROM files WHERE evaluation = ?", gone)
                self._rows("DELETE FROM files WHERE evaluation = ?", gone)
                self._rows("DELETE FROM steps WHERE evaluation = ?", gone)
                self._rows("DELETE FROM evaluations WHERE id = ?", gone)
        with self._transaction():
            for (sha256,) in set(used) - set(self._rows("SELECT sha256 FROM files")):
                if sha256 in self.files:
                    del self.files[sha256]

    def has_room(self, files: Sequence[SourceFile]) -> bool:
        sizes = dict(self._rows("SELECT DISTINCT sha256, size FROM files"))
        new = {file.sha256: file.size for file in files if file.sha256 not in sizes}
        return not new or sum(sizes.values()) + sum(new.values()) <= self.quota

    def is_local(self, browser: str) -> bool:
        return bool(self._rows("SELECT 1 FROM local_browsers WHERE owner = ?", browser))

    def make_local(self, browser: str, before: str | None) -> None:
        """Know a browser as the person at this machine, who takes over what it owned `before`."""
        with self._transaction():
            self._rows("INSERT OR IGNORE INTO local_browsers VALUES (?)", browser)
            self._rows("UPDATE evaluations SET owner = ? WHERE owner = ?", LOCAL, before)
