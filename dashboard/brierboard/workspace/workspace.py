"""One visitor's files and choices: the only state there is. Widgets read from it and write to it."""

import gc
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from brierboard.errors import Answer, Doubt, InputError
from brierboard.loading.likeliest import answered
from brierboard.loading.pipeline import Pipeline
from brierboard.loading.tables import tables_of
from brierboard.plan import Plan
from brierboard.reading.saved import is_plan, is_saved, read_plan, reopen
from brierboard.reading.source_file import SourceFile
from brierboard.text import listed
from brierboard.workspace import adding, edits
from brierboard.workspace.attempt import Attempt, Notice, Work, try_work
from brierboard.workspace.places import Example
from brierboard.workspace.proposal import Proposal, propose

__all__ = ["Attempt", "Notice", "Work", "Workspace"]


class Workspace:
    """The present work, how far it got, and the last work that gave a result."""

    def __init__(self, work: Work | None = None) -> None:
        self.work = work or Work()
        self.view: dict[str, Any] = {}  # what pages show, which changes no number
        self.notice: Notice | None = None
        self.uploads = 0  # how many so far; each gives the upload widgets a new key, which empties them
        self.as_given: set[tuple[str, str]] = set()  # the name and SHA-256 of each file that the visitor has on disk
        self.lock = threading.RLock()  # two tabs may share a workspace
        self._pipeline = Pipeline()
        self._attempt: Attempt | None = None
        self._last_good: Attempt | None = None

    @property
    def choices(self) -> Plan:
        return self.work.choices

    @property
    def attempt(self) -> Attempt:
        """How far the present work gets. It is worked out once for each change."""
        with self.lock:
            if self._attempt is None or self._attempt.work is not self.work:
                if not self.work.files:
                    self._pipeline = Pipeline()  # frees the last files' results
                self._attempt = try_work(self.work, self._pipeline)
            if self._attempt.has_results or not self.work.files:
                self._last_good = self._attempt
            return self._attempt

    @property
    def proposal(self) -> Proposal:
        """Our best reading of the present work, which the column sheet shows."""
        with self.lock:
            return propose(self.attempt, self._pipeline)

    @property
    def shown(self) -> Attempt:
        """The present work or, while that has an open question, the last that had none."""
        attempt = self.attempt
        if attempt.error and self._last_good and self._last_good.has_results:
            return self._last_good
        return attempt

    @property
    def is_behind(self) -> bool:
        """Whether the results on show are from before the visitor's last changes."""
        return self.shown is not self.attempt

    @property
    def size(self) -> int:
        """The bytes of every file that is held, including those kept for Undo."""
        works = [self.work]
        if notice := self.notice:
            works.extend(notice.offers.values())
        if last_good := self._last_good:
            works.append(last_good.work)
        return sum(file.size for file in {file for work in works for file in (*work.files, *work.waiting)})

    def set(self, work: Work, notice: Notice | None = None) -> None:
        """Make this the present work. What the pages showed is forgotten if no file stays."""
        if not set(work.files) & set(self.work.files):
            self.view.clear()
        self.work = work
        self.notice = notice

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
            notice = Notice(f"Removed {listed(sorted(unused))}.", {"Undo": self.work})
        self.set(replace(self.work, files=files, choices=choices), notice)

    def answer(self, doubt: Doubt, answer: Answer) -> None:
        """Put an answer in force. One about a file's cells stays with that file."""
        try:
            self.choose(**dict(answered(self.choices, doubt, answer)))
        except InputError as error:
            self.refuse(error.text)

    def edit(self, change: Callable[..., Work], *arguments: Any, **changes: Any) -> None:
        """Make one of the changes in `sheet_edits`. One that can't be made is refused."""
        try:
            self.set(change(self.proposal, *arguments, **changes))
        except InputError as error:
            self.refuse(error.text)

    def correct(self, table: bytes | None, said: str | None = None) -> None:
        """Make this CSV table the corrections, or do without any. What can't be scored is refused."""
        before = self.work
        work = adding.with_corrections(before, table)
        with self.lock:
            attempt = try_work(work, self._pipeline)
        if attempt.error and table:
            self.refuse(attempt.error.text)
        else:
            self._take(adding.Step(work, Notice(said, {"Undo": before}) if said else None, attempt))

    def open_example(self, example: Example) -> None:
        files, plan = example.open()
        self._replace_with(Work(tuple(files), plan, example))

    def clear(self) -> None:
        self._replace_with(Work())

    def refuse(self, text: str) -> None:
        self.notice = Notice(text, refused=True)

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
        self.set(work, Notice(f"Removed {name}.", {"Undo": self.work}))

    def add(self, uploads: Sequence[SourceFile], role: str | None = None) -> None:
        """Take tables, a plan or a saved evaluation. What can't be read is refused, and changes nothing."""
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
            self._take(adding.add_side_file(self.work, tables[0], role))
        elif tables:
            self._take(adding.add_tables(self.attempt, tables, plan, self._pipeline))
        elif plan:
            self._take(adding.load_plan(self.work, plan))
        if refusals:
            self._refuse_uploads(refusals, before)
        self.uploads += 1
        _release_memory()

    def paste(self, text: str) -> None:
        """Take pasted cells as one more file, under a name of their own."""
        pasted = SourceFile("pasted.txt", text.encode(errors="replace"))
        self.add(edits.distinctly_named([*self.work.files, pasted])[-1:])

    def forget_results(self) -> None:
        """Keep only the files and choices. The rest is worked out again on the next visit."""
        if not (self._attempt and self.lock.acquire(blocking=False)):
            return
        try:
            self.work = replace(self.work, files=tuple(map(_without_tables, self.work.files)))
            self._pipeline = Pipeline()
            self._attempt = None
            self._last_good = None
            self.notice = None
        finally:
            self.lock.release()
        _release_memory()

    def _refuse_uploads(self, refusals: list[str], before: Work) -> None:
        """Say why some uploads were refused. Undo is offered only for files that were taken along with them."""
        if self.notice and self.work is not before:
            self.notice = Notice("\n".join([*refusals, self.notice.text]), self.notice.offers, refused=True)
        else:
            self.refuse("\n".join(refusals))

    def _replace_with(self, work: Work) -> None:
        self._take(adding.start_afresh(self.work, work))

    def _take(self, step: adding.Step) -> None:
        self.set(step.work, step.notice)
        if step.attempt:
            self._attempt = step.attempt


def _without_tables(file: SourceFile) -> SourceFile:
    """A copy of the file, which remembers none of its tables. A data frame is its own table, so it stays."""
    return replace(file) if type(file) is SourceFile else file


def _release_memory() -> None:
    """Free the files that were dropped. Cached results refer back to their owners, so it takes a full collection."""
    gc.collect()
    pa.default_memory_pool().release_unused()
