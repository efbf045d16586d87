"""One tab's way into its owner's evaluations. Widgets read from it, and every change goes through it to the store."""

import builtins
import gc
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from itertools import pairwise
from typing import Any

import pyarrow as pa

from brierboard.common.text import listed
from brierboard.errors import Answer, Doubt, InputError
from brierboard.evaluation.by_record.correction_list import Correction, as_file, listed_corrections
from brierboard.loading.likeliest import answered
from brierboard.loading.tables import tables_of
from brierboard.plan import Plan
from brierboard.reading.formats.saved import is_plan, is_saved, read_plan, reopen
from brierboard.reading.source_file import SourceFile
from brierboard.workspace import adding, edits
from brierboard.workspace.attempt import Attempt, Notice, Work, try_work
from brierboard.workspace.library import DISK_FAULTS, Library, Opened
from brierboard.workspace.places import Example
from brierboard.workspace.proposal import Proposal, propose
from brierboard.workspace.store import LOCAL, Conflict, Entry, Snapshot, Store

_NOT_YOURS = "There is no evaluation of yours at this address. It was deleted, or belongs to another browser."


def _change(method: Callable[..., None]) -> Callable[..., None]:
    """Apply a change to the latest step, and again if another server got in first."""

    @wraps(method)
    def apply(space: "Workspace", /, *arguments: Any, **keywords: Any) -> None:
        with space.lock:
            if space._is_changing:
                return method(space, *arguments, **keywords)
            while True:
                space.catch_up()
                with space._opened.lock, suppress(Conflict):
                    space._is_changing = True
                    try:
                        return method(space, *arguments, **keywords)
                    except DISK_FAULTS:
                        return space.refuse("That was not done: Brierboard's folder can't be written to.")
                    finally:
                        space._is_changing = False

    return apply


class Workspace:
    """The open evaluation's present work, how far it got, and the last work that gave a result."""

    def __init__(self, work: Work | None = None, *, library: Library | None = None, owner: str = LOCAL) -> None:
        self.library = library or Library()
        self.owner = owner
        self.notice: Notice | None = None
        self.uploads = 0  # how many so far; each gives the upload widgets a new key, which empties them
        self.lock = threading.RLock()  # a click during a long run starts a second one
        self._opened = Opened()
        self._is_changing = False
        if work:
            self.set(work)

    @property
    def id(self) -> str | None:
        """The open evaluation's, once it has a file."""
        return self._opened.id if self._opened.store else None

    @property
    def step(self) -> Snapshot | None:
        return self._opened.step

    @property
    def work(self) -> Work:
        return self._opened.work

    @property
    def choices(self) -> Plan:
        return self.work.choices

    @property
    def view(self) -> dict[str, Any]:
        return self._opened.view

    @property
    def as_given(self) -> "builtins.set[tuple[str, str]]":
        return self._opened.as_given

    @property
    def warning(self) -> str | None:
        """Why the work is not being kept, or that the store had to be mended."""
        return self.library.warning_for(self._opened)

    @property
    def attempt(self) -> Attempt:
        """How far the present work gets. It is worked out once for each change."""
        opened = self._opened
        with opened.lock:
            if opened.attempt is None or opened.attempt.work is not opened.work:
                opened.attempt = try_work(opened.work, opened.pipeline)
            if opened.attempt.has_results or not opened.work.files:
                opened.last_good = opened.attempt
            return opened.attempt

    @property
    def proposal(self) -> Proposal:
        """Our best reading of the present work, which the column sheet shows."""
        with self._opened.lock:
            return propose(self.attempt, self._opened.pipeline)

    @property
    def shown(self) -> Attempt:
        """The present work or, while that has an open question, the last that had none."""
        attempt = self.attempt
        last_good = self._opened.last_good
        return last_good if attempt.error and last_good and last_good.has_results else attempt

    @property
    def is_behind(self) -> bool:
        """Whether the results on show are from before the visitor's last changes."""
        return self.shown is not self.attempt

    def catch_up(self) -> None:
        """Take on whatever other tabs and servers have done to the evaluation."""
        if self.id:
            self._open(self.id)

    def open(self, id: str) -> None:
        self.notice = None
        self._open(id)

    def _open(self, id: str) -> None:
        """One that can't be opened leaves an empty workspace, which says why."""
        opened = self.library.open(id, self.owner)
        self._opened = opened or Opened()
        try:
            with self._opened.lock:
                if not (opened and opened.catch_up(self.owner)):
                    raise InputError(_NOT_YOURS)
        except (InputError, *DISK_FAULTS) as error:
            self._opened = Opened()
            self.refuse(error.text if isinstance(error, InputError) else "This evaluation can't be read from the disk.")

    @_change
    def set(self, work: Work, notice: Notice | None = None) -> None:
        """Make this the next step. What the pages showed is forgotten if no file stays."""
        if self.work.files and not set(work.files) & set(self.work.files):
            self.view.clear()
        if not (self.id or work.files):
            self._opened.work = work  # a plan that waits for its files
        elif vars(replace(work)) != vars(replace(self.work)):
            self.library.write(self._opened, self.owner, work)
        self.notice = notice

    def offer(self, step: adding.Step | Work) -> Callable[[], None]:
        """A button's way to a step that was worked out for the present one, and so can't follow any later one."""
        seen = self.work

        def take(space: Workspace) -> None:
            if space.work is seen:
                space._take(step if isinstance(step, adding.Step) else adding.Step(step))
            else:
                space.refuse("The evaluation was changed in another tab, so that was not done. This is how it stands.")

        return lambda: _change(take)(self)

    @_change
    def move(self, by: int) -> None:
        """Undo, with -1, or redo."""
        if store := self._opened.store:
            store.move(self._opened.id, by)
            self.open(self._opened.id)

    @_change
    def update(self, changes: Callable[[Plan], dict[str, Any]]) -> None:
        """Change choices in a way that depends on the latest ones, as adding to a list does."""
        self.choose(**changes(self.choices))

    @_change
    def choose(self, **changes: Any) -> None:
        """Change some choices. A value that the plan can't take is refused, and the old one stays."""
        try:
            choices = self.choices.changed(**changes)
        except InputError as error:
            self.refuse(error.text)
            return
        # A side file that lost its role would be scored with the others.
        unused = edits.side_names(self.choices) - edits.side_names(choices)
        files = tuple(file for file in self.work.files if file.name not in unused)
        notice = None
        if files != self.work.files:
            notice = Notice(f"Removed {listed(sorted(unused))}.")
        self.set(replace(self.work, files=files, choices=choices), notice)

    @_change
    def answer(self, doubt: Doubt, answer: Answer) -> None:
        """Put an answer in force. One about a file's cells stays with that file."""
        try:
            self.choose(**dict(answered(self.choices, doubt, answer)))
        except InputError as error:
            self.refuse(error.text)

    @_change
    def edit(self, change: Callable[..., Work], *arguments: Any, **changes: Any) -> None:
        """Make one of the changes in `sheet_edits`. One that can't be made is refused."""
        try:
            self.set(change(self.proposal, *arguments, **changes))
        except InputError as error:
            self.refuse(error.text)

    @_change
    def correct(self, record: str, new: Correction | None, said: str | None = None) -> None:
        """Correct a record's outcome, or take its correction back. What can't be scored is refused."""
        if (analysis := self.attempt.analysis) is None:
            self.refuse("Settle the open question before you correct an outcome.")
            return
        made = [*(each for each in listed_corrections(analysis.results) if each.id != record), *filter(None, [new])]
        work = adding.with_corrections(self.work, as_file(made) if made else None)
        attempt = try_work(work, self._opened.pipeline)
        if attempt.error and made:
            self.refuse(attempt.error.text)
        else:
            self._take(adding.Step(work, Notice(said) if said else None, attempt))

    @_change
    def stop_recalibrating(self) -> None:
        """Choosing a method may have changed the view and the criteria. Those come back, unless changed since."""
        changes: dict[str, Any] = {}
        for after, before in pairwise(self._opened.earlier_choices()):
            if after.recalibrate and not before.recalibrate:
                changes = {key: old for key, old in before if getattr(self.choices, key) == getattr(after, key) != old}
                break
        self.choose(**changes | {"recalibrate": None, "calibration": None})

    @_change
    def open_example(self, example: Example) -> None:
        files, plan = example.open()
        self._replace_with(Work(tuple(files), plan, example))

    @_change
    def clear(self) -> None:
        self._replace_with(Work())

    def refuse(self, text: str) -> None:
        self.notice = Notice(text, refused=True)

    @_change
    def remove(self, name: str) -> None:
        """Drop a file, and the choices that were about it."""
        files = tuple(file for file in self.work.files if file.name != name)
        if name == self.choices.corrections:
            self.choose(corrections=None)
            return
        if [file.name for file in files] == [self.choices.corrections]:
            files = ()
        work = Work(tuple(edits.distinctly_named(self.work.waiting)))
        if files:
            work = replace(self.work, files=files, choices=edits.without_file(self.attempt, name), example=None)
        self.set(work, Notice(f"Removed {name}."))

    @_change
    def add(self, uploads: Sequence[SourceFile], role: str | None = None) -> None:
        """Take tables, a plan or a saved evaluation. What can't be read is refused, and changes nothing."""
        self.uploads += 1
        if self._has_room(uploads):
            self._add(uploads, role)

    def _add(self, uploads: Sequence[SourceFile], role: str | None) -> None:
        before = self.work
        tables = []
        plan = None
        refusals = []
        for file in uploads:
            try:
                if is_saved(file):
                    inner, saved_plan = reopen(file)
                    self._replace_with(Work(tuple(inner), saved_plan))
                elif is_plan(file):
                    plan = read_plan(file)
                else:
                    tables_of(file, None)  # raises if the file is no table
                    tables.append(file)
            except InputError as error:
                if error.has("which-table"):  # kept, so that its sheet or header line can be picked
                    tables.append(file)
                else:
                    refusals.append(error.text)
        if tables and role:
            analysis = self.shown.analysis
            has_classes = analysis is not None and analysis.results.data.kind == "classes"
            self._take(adding.add_side_file(self.work, tables[0], role, has_classes=has_classes))
        elif tables:
            self._take(adding.add_tables(self.attempt, tables, plan, self._opened.pipeline))
        elif plan:
            self._take(adding.load_plan(self.work, plan))
        if refusals:
            taken = [self.notice.text] if self.notice and self.work is not before else []
            self.refuse("\n".join([*refusals, *taken]))
        _release_memory()

    @_change
    def paste(self, text: str) -> None:
        """Take pasted cells as one more file, under a name of their own."""
        pasted = SourceFile("pasted.txt", text.encode(errors="replace"))
        self.add(edits.distinctly_named([*self.work.files, pasted])[-1:])

    def note_headline(self, headline: str) -> None:
        """For Recent."""
        if store := self._opened.store:
            with self.library.surviving():
                store.set_headline(self._opened.id, headline)

    @_change
    def rename(self, id: str, name: str) -> None:
        if store := self.library.holder(id, self.owner):
            store.rename(id, self.owner, name.strip() or None)

    @_change
    def copy(self, id: str) -> None:
        """Open a copy of an evaluation's present step."""
        store = self.library.holder(id, self.owner)
        if store and (entry := store.entry(id, self.owner)) and (new := store.copy(id, self.owner, self.owner)):
            store.rename(new, self.owner, f"Copy of {entry.name}")
            self.open(new)
            self.notice = self.notice or Notice(f"This is a copy of {entry.name}, with its files and rules.")

    @_change
    def delete(self, id: str) -> None:
        self.library.delete(id, self.owner)
        if id == self.id:
            self._opened = Opened()
        self.notice = Notice("The evaluation is deleted.")
        _release_memory()

    def links(self) -> list[Entry]:
        with self.library.surviving():
            return [link for store in self.library.stores for link in store.links(self._opened.id)]
        return []

    @_change
    def share(self) -> None:
        if store := self._opened.store:
            store.share(self._opened.id, self.owner)

    @_change
    def withdraw(self, link: str) -> None:
        for store in self.library.stores:
            if link in [each.id for each in store.links(self._opened.id)]:
                store.withdraw(link)

    @_change
    def accept(self, link: str) -> None:
        """Open a copy of one's own of what a link shares."""
        copies = (store.accept(link, self.owner) for store in self.library.stores)
        if new := next(filter(None, copies), None):
            self.open(new)
            self.notice = self.notice or Notice("This is your own copy. Your changes reach nobody else.")
        else:
            self.refuse("This link was withdrawn, or was never made.")

    def _has_room(self, files: Sequence[SourceFile]) -> bool:
        store: Store = self._opened.store or self.library.disk or self.library.memory
        with self.library.surviving():
            if not store.has_room(files):
                self.refuse(
                    f"There is no room for {Work(tuple(files)).title}: the kept files may take "
                    f"{store.quota / 1e9:g} GB "
                    "in all. Delete an evaluation under Recent, and add it again."
                )
                return False
        return True

    def _replace_with(self, work: Work) -> None:
        self._take(adding.Step(work, is_new=True))

    def _take(self, step: adding.Step) -> None:
        notice = step.notice
        if step.is_new and self.id:
            self.set(replace(self.work, waiting=()))
            if self.work.files and not self.work.example:
                notice = Notice(f"This is a new evaluation. That of {self.work.title} is under Recent.")
            self._opened = Opened(as_given=self.as_given)
        self.set(step.work, notice)
        if step.attempt:
            self._opened.attempt = step.attempt


def _release_memory() -> None:
    """Free the files that were dropped. Cached results refer back to their owners, so it takes a full collection."""
    gc.collect()
    pa.default_memory_pool().release_unused()
