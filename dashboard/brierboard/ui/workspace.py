"""One visitor's files and choices: the only state there is. Widgets read from it and write to it."""

import gc
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from brierboard.errors import InputError, JoinError
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.pipeline import SIDE_FILES, Pipeline, Reading, tables_of
from brierboard.intake.entries import Entries
from brierboard.intake.guess_keys import JoinQuestion
from brierboard.plan import Plan
from brierboard.reading.saved import is_plan, is_saved, read_plan, reopen
from brierboard.reading.source_file import SourceFile
from brierboard.reading.workbook import SheetError
from brierboard.text import listed
from brierboard.ui import edits
from brierboard.ui.places import Example


@dataclass(frozen=True, eq=False)
class Work:
    files: tuple[SourceFile, ...] = ()
    choices: Plan = field(default_factory=Plan)
    example: Example | None = None

    @property
    def title(self) -> str:
        return listed([file.name for file in self.files], 3)


@dataclass(eq=False)
class Attempt:
    """How far some work got."""

    work: Work
    reading: Reading | None = None
    entries: Entries | None = None
    analysis: Analysis | None = None
    error: InputError | None = None

    @property
    def cannot_join(self) -> bool:
        questions = self.error.questions if self.error else ()
        return isinstance(self.error, JoinError) or any(isinstance(each, JoinQuestion) for each in questions)


@dataclass(frozen=True, eq=False)
class Notice:
    """What the last action did, and the other things that the visitor may have meant."""

    text: str
    offers: dict[str, Work] = field(default_factory=dict)
    refused: bool = False


class Workspace:
    def __init__(self, work: Work | None = None) -> None:
        self.work = work or Work()
        self.view: dict[str, Any] = {}  # what pages show, which changes no number
        self.notice: Notice | None = None
        self.uploads = 0
        self.lock = threading.RLock()  # two tabs may share a workspace
        self._pipeline = Pipeline()
        self._attempt: Attempt | None = None
        self._last_good: Attempt | None = None

    @property
    def choices(self) -> Plan:
        return self.work.choices

    @property
    def attempt(self) -> Attempt:
        with self.lock:
            if self._attempt is None or self._attempt.work is not self.work:
                self._attempt = self._try(self.work)
            if self._attempt.analysis or not self.work.files:
                self._last_good = self._attempt
            return self._attempt

    @property
    def shown(self) -> Attempt:
        """The present work or, while that has an open question, the last that had none."""
        attempt = self.attempt
        return self._last_good if attempt.error and self._last_good and self._last_good.analysis else attempt

    @property
    def size(self) -> int:
        works = [self.work, *(self.notice.offers.values() if self.notice else ())]
        works += [self._last_good.work] if self._last_good else []
        return sum(file.size for file in {file for work in works for file in work.files})

    def set(self, work: Work, notice: Notice | None = None) -> None:
        if not set(work.files) & set(self.work.files):
            self.view.clear()
        self.work, self.notice = work, notice

    def choose(self, **changes: Any) -> None:
        """A value that the plan can't take is refused, and the old one stays."""
        try:
            self.set(replace(self.work, choices=self.choices.changed(**changes)))
        except InputError as error:
            self.refuse(str(error))

    def open_example(self, example: Example) -> None:
        files, plan = example.open()
        self._replace_with(Work(tuple(files), plan, example))

    def clear(self) -> None:
        self._replace_with(Work())

    def keep_newest(self) -> None:
        self._replace_with(Work(self.work.files[-1:]))

    def train_on_newest(self) -> None:
        newest = self.work.files[-1]
        self.set(
            self.shown.work
            if self.shown.work.files == self.work.files[:-1]
            else replace(self.work, files=self.work.files[:-1])
        )
        self._add_beside(newest, "train")

    def refuse(self, text: str) -> None:
        self.notice = Notice(text, refused=True)

    def remove(self, name: str) -> None:
        files = tuple(file for file in self.work.files if file.name != name)
        choices = (
            edits.without_file(self.choices, self.attempt.reading, self.attempt.entries, name) if files else Plan()
        )
        self.set(Work(files, choices), Notice(f"Removed {name}.", {"Undo": self.work}))

    def add(self, uploads: Sequence[SourceFile], role: str | None = None) -> None:
        """Take tables, a plan or a saved evaluation. What can't be read is refused, and changes nothing."""
        tables, plan, refusals = [], None, []
        for file in uploads:
            try:
                if is_saved(file):
                    inner, saved_plan = reopen(file)
                    self._replace_with(Work(tuple(inner), saved_plan))
                elif is_plan(file):
                    plan = read_plan(file)
                else:
                    tables_of(file, None)
                    tables.append(file)
            except SheetError:
                tables.append(file)
            except InputError as error:
                refusals.append(str(error))
        if tables and role:
            self._add_beside(tables[0], role)
        elif tables or plan:
            self._add_tables(tables, plan)
        if refusals:
            self.notice = Notice("\n".join(refusals), self.notice.offers if self.notice else {}, refused=True)
        self.uploads += 1
        _release_memory()

    def forget_results(self) -> None:
        """Keep only the files and choices. The rest is worked out again on the next visit."""
        if self._attempt and self.lock.acquire(blocking=False):
            self.work = replace(self.work, files=tuple(replace(file) for file in self.work.files))
            self._pipeline, self._attempt, self._last_good, self.notice = Pipeline(), None, None, None
            self.lock.release()
            _release_memory()

    def _add_beside(self, file: SourceFile, role: str) -> None:
        kept = tuple(each for each in self.work.files if each.name != getattr(self.choices, role))
        if any(each.name == file.name for each in kept):
            file = replace(file, name=f"{SIDE_FILES[role]}-{file.name}")
        with_it: dict[str, dict[str, Any]] = {
            "train": {"train_rate": None},
            "calibration": {"recalibrate": self.choices.recalibrate or "platt"},
        }
        self.set(Work((*kept, file), self.choices.changed(**{role: file.name}, **with_it[role])))

    def _add_tables(self, new: list[SourceFile], plan: Plan | None) -> None:
        old, names = self.work, {file.name for file in new}
        new = edits.distinctly_named(new)
        if not new:
            self.set(replace(old, choices=plan or old.choices), Notice("The plan is loaded.", {"Undo": old}))
        elif not old.files or old.example:
            self._replace_with(Work(tuple(new), plan or (Plan() if old.files else old.choices)))
        elif replaced := [file.name for file in old.files if file.name in names]:
            files = (*(file for file in old.files if file.name not in names), *new)
            both = Work(tuple(edits.distinctly_named([*old.files, *new])), self._choices_for_more(plan))
            notice = Notice(f"Replaced {listed(replaced)} with the new upload.", {"Undo": old, "Keep both": both})
            self.set(Work(files, plan or old.choices), notice)
        else:
            self._join_or_replace(Work((*old.files, *new), self._choices_for_more(plan)), new, plan)

    def _choices_for_more(self, plan: Plan | None) -> Plan:
        by_file = edits.roles_by_file(self.choices, self.attempt.reading)
        return plan or edits.with_names_kept(by_file, self.attempt.entries).changed(only=None)

    def _join_or_replace(self, joined: Work, new: list[SourceFile], plan: Plan | None) -> None:
        old, before = self.work, self.attempt.reading
        tried = self._try(joined)
        own_reading = self._read_alone(new) if tried.error else None
        same_columns = edits.same_columns(before, own_reading)  # as next month's file has
        beside = tuple(f for f in old.files if same_columns and f.name in (old.choices.train, old.choices.calibration))
        alone = Work((*new, *beside), plan or (old.choices if same_columns else Plan()))
        if tried.cannot_join and (same_columns or edits.stands_alone(own_reading)):
            text = f"{alone.title} can't be joined with {old.title}, so it has taken its place."
            self.set(alone, Notice(text + " Your choices are kept." * same_columns, {"Undo": old, "Keep both": joined}))
        else:
            offers = {"Undo": old} | ({"Use it on its own": alone} if edits.stands_alone(own_reading) else {})
            self.set(joined, Notice(f"Added {listed([file.name for file in new], 3)}.", offers))
            self._attempt = tried

    def _replace_with(self, work: Work) -> None:
        old = self.work
        self.set(work, Notice(f"Closed {old.title}.", {"Undo": old}) if old.files and not old.example else None)

    @staticmethod
    def _read_alone(files: list[SourceFile]) -> Reading | None:
        try:
            return Pipeline().read(files, Plan())
        except InputError:
            return None

    def _try(self, work: Work) -> Attempt:
        attempt = Attempt(work)
        if not work.files:
            self._pipeline = Pipeline()
            return attempt
        try:
            attempt.reading = self._pipeline.read(work.files, work.choices)
            attempt.entries = self._pipeline.entries(attempt.reading, work.choices)
            attempt.analysis = self._pipeline.run(work.files, work.choices)
        except InputError as error:
            attempt.error = error.with_traceback(None)
        return attempt


def _release_memory() -> None:
    """Cached results refer back to their owners, so only a full collection frees the files that were dropped."""
    gc.collect()
    pa.default_memory_pool().release_unused()
