"""All of a server's evaluations: on disk or, where that fails, in memory; and the results of the latest few."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cachetools import LRUCache

from brierboard.errors import InputError
from brierboard.loading.pipeline import Pipeline
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.workspace import disk
from brierboard.workspace.attempt import Attempt, Work
from brierboard.workspace.places import examples
from brierboard.workspace.store import LOCAL, Entry, Snapshot, Store, new_id

WITH_RESULTS = 12
_NOT_KEPT = "Your work is not being kept: {}. It lasts until the server stops, so use Save evaluation."
KEEPING_NOTHING = "Nothing is kept on disk. Your work lasts until the server stops."
DISK_FAULTS = (OSError, sqlite3.Error)


@dataclass(eq=False)
class Opened:
    """One evaluation in memory, which all its tabs share. It is only a cache of the store."""

    id: str = field(default_factory=new_id)
    store: Store | None = None  # none until its first file
    step: Snapshot | None = None
    work: Work = field(default_factory=Work)
    view: dict[str, Any] = field(default_factory=dict)  # what pages show, which changes no number
    as_given: set[tuple[str, str]] = field(default_factory=set)  # the names and SHA-256s that the visitor has on disk
    lock: threading.RLock = field(default_factory=threading.RLock)
    pipeline: Pipeline = field(default_factory=Pipeline)
    attempt: Attempt | None = None
    last_good: Attempt | None = None

    def catch_up(self, owner: str) -> bool:
        """Take on the store's present step, which another server may have changed. False if it was deleted."""
        if self.store is None or (self.step and self.step.revision == self.store.revision(self.id, owner)):
            return True
        if (step := self.store.snapshot(self.id, owner)) is None:
            return False
        self.work = _read_work(step.work, self.store.files, self.work)
        self.step = step
        return True

    def earlier_choices(self) -> Iterator[Plan]:
        """Those of each step so far, the latest first."""
        steps = self.store.earlier_steps(self.id) if self.store else []
        return (Plan.from_toml(json.loads(step)["plan"]) for step in steps)


class Library:
    """With no folder, nothing is written."""

    def __init__(self, folder: Path | None = None) -> None:
        self.memory = disk.in_memory()
        self.disk: Store | None = None
        self.warning: str | None = KEEPING_NOTHING  # what every visitor should know about their work
        self._fault = self.warning
        self._opened: LRUCache[str, Opened] = LRUCache(WITH_RESULTS)
        self._lock = threading.Lock()
        try:
            if folder:
                self.disk, self.warning = disk.on_disk(folder)
        except disk.NewerStore:
            self.warning = _NOT_KEPT.format("a newer Brierboard wrote the store, which is left as it is")
        except DISK_FAULTS as error:
            self.warning = _not_kept(error)

    @property
    def stores(self) -> list[Store]:
        """Memory comes first: an evaluation goes on there once it can't be written."""
        return [self.memory, *filter(None, [self.disk])]

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """For a use of the disk that the page can do without."""
        try:
            yield
        except DISK_FAULTS as error:
            self._fault = _not_kept(error)
            if disk.is_damage(error):
                self.warning = self._fault

    def warning_for(self, opened: Opened) -> str | None:
        return self._fault if self.disk and opened.store is self.memory else self.warning

    def holder(self, id: str, owner: str) -> Store | None:
        for store in self.stores:
            with self.surviving():
                if store.revision(id, owner) is not None:
                    return store
        return None

    def open(self, id: str, owner: str) -> Opened | None:
        """None unless it is this owner's."""
        if (store := self.holder(id, owner)) is None:
            return None
        with self._lock:
            return self._opened.setdefault(id, Opened(id, store))

    def write(self, opened: Opened, owner: str, work: Work) -> None:
        """Make this the evaluation's next step."""
        step: dict[str, Any] = {"work": _written(work), "title": work.title, "files": (*work.files, *work.waiting)}
        after = opened.step.revision if opened.step else None
        if self.disk and opened.store is not self.memory:
            with self.surviving():
                self.disk.add_step(opened.id, owner, after, **step)
                return self._took(opened, self.disk, work, after)
            after = None
        self.memory.add_step(opened.id, owner, after, **step)
        return self._took(opened, self.memory, work, after)

    def _took(self, opened: Opened, store: Store, work: Work, after: int | None) -> None:
        revision = (after or 0) + 1
        opened.store, opened.work, opened.step = store, work, Snapshot("", revision, revision > 1, can_redo=False)
        with self._lock:
            self._opened[opened.id] = opened

    def recent(self, owner: str, most: int) -> list[Entry]:
        found: dict[str, Entry] = {}
        for store in reversed(self.stores):
            with self.surviving():
                found |= {entry.id: entry for entry in store.recent(owner, most)}
        return sorted(found.values(), key=lambda entry: -entry.changed)[:most]

    def delete(self, id: str, owner: str) -> None:
        for store in self.stores:
            if store.revision(id, owner) is not None:
                store.delete(id, owner)
                with self._lock:
                    self._opened.pop(id, None)

    def owner_of(self, browser: str) -> str:
        for store in self.stores:
            with self.surviving():
                if store.is_local(browser):
                    return LOCAL
        return browser

    def make_local(self, browser: str, before: str | None) -> None:
        for store in self.stores:
            with self.surviving():
                store.make_local(browser, before)


def _not_kept(error: Exception) -> str:
    if disk.is_damage(error):
        return _NOT_KEPT.format("the store is damaged, and will be set aside and mended at the next start")
    return _NOT_KEPT.format("Brierboard's folder can't be written to, as on a full or read-only disk")


def _written(work: Work) -> str:
    """A step, as version 1 of the store has it."""
    return json.dumps(
        {
            "files": [(file.name, file.sha256) for file in work.files],
            "waiting": [(file.name, file.sha256) for file in work.waiting],
            "plan": work.choices.to_toml(),
            "picks": dict(work.picks),
            "example": work.example and work.example.folder,
        }
    )


def _read_work(text: str, stored: Mapping[str, bytes], held: Work) -> Work:
    """Files that are `held` already are used again, with all that was worked out from them."""
    at_hand = {file.sha256: file for file in (*held.files, *held.waiting)}

    def file(name: str, sha256: str) -> SourceFile:
        if known := at_hand.get(sha256):
            return known if known.name == name else replace(known, name=name)
        if (data := stored.get(sha256)) is None:
            raise InputError(
                f"The kept copy of {name} is missing, or was damaged and is set aside. Drop that file here again, "
                "and this evaluation will open as it was."
            )
        return SourceFile(name, data)

    try:
        step = json.loads(text)
        files, waiting = (tuple(file(*each) for each in step[key]) for key in ("files", "waiting"))
        example = next((each for each in examples() if each.folder == step["example"]), None)
        return Work(files, Plan.from_toml(step["plan"]), example, step["picks"], waiting)
    except (json.JSONDecodeError, KeyError, TypeError):
        raise InputError(
            "This evaluation's last step is damaged, so it can't be opened. It is left as it is."
        ) from None
