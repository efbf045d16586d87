"""Opening the store: in its folder, or in memory. Whatever is damaged is set aside, and never overwritten."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Iterator, MutableMapping
from contextlib import closing, suppress
from pathlib import Path

import platformdirs

from brierboard.common.output import write_file
from brierboard.errors import InputError
from brierboard.workspace.store import TABLES, VERSION, Store, new_id

_DATABASE = "store.sqlite"
_MEMORY_QUOTA = 4 * 10**9
_QUOTA_GB = 20


def home() -> Path:
    return Path(os.environ.get("BRIERBOARD_HOME") or platformdirs.user_data_dir("brierboard")).expanduser().absolute()


class FolderOfFiles(MutableMapping[str, bytes]):
    """Files by their SHA-256. One that no longer matches its name is set aside when it is read."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __getitem__(self, sha256: str) -> bytes:
        if sha256 not in self:
            raise KeyError(sha256)
        data = (self._folder / sha256).read_bytes()
        if hashlib.sha256(data).hexdigest() != sha256:
            _set_aside(self._folder / sha256)
            raise KeyError(sha256)
        return data

    def __contains__(self, sha256: object) -> bool:
        return isinstance(sha256, str) and sha256.isalnum() and (self._folder / sha256).is_file()

    def __setitem__(self, sha256: str, data: bytes) -> None:
        try:
            write_file(self._folder / sha256, [data])
        except InputError as error:
            raise OSError("a file can't be written") from error

    def __delitem__(self, sha256: str) -> None:
        (self._folder / sha256).unlink(missing_ok=True)

    def __iter__(self) -> Iterator[str]:
        return (path.name for path in self._folder.iterdir())

    def __len__(self) -> int:
        return len(list(iter(self)))


class NewerStore(Exception):
    """A later release wrote this store."""


def in_memory() -> Store:
    database = _connect(":memory:")
    database.executescript(TABLES)
    return Store(database, {}, _MEMORY_QUOTA)


def on_disk(folder: Path) -> tuple[Store, str | None]:
    """The store, and what to tell its users if it had to be mended."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    if not any(folder.iterdir()):  # a folder with other things in it is not ours to close
        folder.chmod(0o700)
    path = folder / _DATABASE
    damaged = _set_aside(path) if _is_damaged(path) else None
    (folder / "files").mkdir(0o700, exist_ok=True)
    if not path.exists():
        path.touch(0o600)
    database = _connect(path)
    database.execute("PRAGMA secure_delete = ON")
    if not database.execute("PRAGMA user_version").fetchone()[0]:
        database.executescript(f"BEGIN IMMEDIATE; {TABLES} PRAGMA user_version = {VERSION}; COMMIT;")
    store = Store(database, FolderOfFiles(folder / "files"), _quota())
    if not damaged:
        return store, None
    _salvage(damaged, database)
    return store, (
        f"The list of evaluations was damaged, and is set aside as {damaged.name} in Brierboard's folder. "
        "Those that could still be read are under Recent, and no file was deleted."
    )


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)


def _quota() -> int:
    given = os.environ.get("BRIERBOARD_QUOTA_GB", _QUOTA_GB)
    try:
        return int(float(given) * 10**9)
    except (ValueError, OverflowError):
        raise InputError(f'BRIERBOARD_QUOTA_GB is "{given}", which is no number. Correct it, or unset it.') from None


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _is_damaged(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        with closing(_connect(path)) as database:
            if database.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                raise NewerStore
            return bool(database.execute("PRAGMA quick_check").fetchall() != [("ok",)])
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return True
        raise


def _set_aside(path: Path) -> Path:
    return path.rename(path.with_name(f"{path.name}.damaged-{time.strftime('%Y-%m-%d')}-{new_id()[:6]}"))


def _salvage(damaged: Path, database: sqlite3.Connection) -> None:
    """Copy each table's rows, from both ends as far as they can be read."""
    with closing(sqlite3.connect(f"{damaged.as_uri()}?immutable=1", uri=True)) as old, database:
        database.execute("BEGIN IMMEDIATE")
        for table in ("evaluations", "steps", "files", "local_browsers"):
            for order in ("ASC", "DESC"):
                with suppress(sqlite3.DatabaseError):
                    for row in old.execute(f"SELECT * FROM {table} ORDER BY rowid {order}"):
                        database.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
