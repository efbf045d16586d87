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
from brierboard.reading.layout import LayoutError
from brierboard.reading.saved import is_plan, is_saved, read_plan, reopen
from brierboard.reading.source_file import SourceFile
from brierboard.text import listed
from brierboard.ui import edits, given
from brierboard.ui.carry_over import CELL_ANSWERS, Arrival, Carried
from brierboard.ui.places import Example

_PASTED = "pasted.txt"


@dataclass(frozen=True, eq=False)
class Work:
    """Files, and the choices made for them."""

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
    """The present work, how far it got, and the last work that gave a result."""

    def __init__(self, work: Work | None = None) -> None:
        self.work = work or Work()
        self.view: dict[str, Any] = {}  # what pages show, which changes no number
        self.notice: Notice | None = None
        self.uploads = 0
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
            choices = self.choices.changed(**changes)
        except InputError as error:
            self.refuse(str(error))
            return
        # A training or calibration file that lost its role would be scored with the others.
        unused = edits.side_names(self.choices) - edits.side_names(choices)
        files = tuple(file for file in self.work.files if file.name not in unused)
        notice = None
        if files != self.work.files:
            notice = Notice(f"Removed {listed(sorted(unused))}.", {"Undo": self.work})
        self.set(replace(self.work, files=files, choices=choices), notice)

    def open_example(self, example: Example) -> None:
        files, plan = example.open()
        self._replace_with(Work(tuple(files), plan, example))

    def clear(self) -> None:
        self._replace_with(Work())

    def keep_newest(self) -> None:
        self._replace_with(Work(self.work.files[-1:]))

    def train_on_newest(self) -> None:
        *others, newest = self.work.files
        if self.shown.work.files == tuple(others):
            self.set(self.shown.work)
        else:
            self.remove(newest.name)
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
        before = self.work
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
            except LayoutError:  # kept, so that its sheet or header line can be picked
                tables.append(file)
            except InputError as error:
                refusals.append(str(error))
        if tables and role:
            self._add_beside(tables[0], role)
        elif tables or plan:
            self._add_tables(tables, plan)
        if refusals:
            self._refuse_uploads(refusals, before)
        self.uploads += 1
        _release_memory()

    def paste(self, text: str) -> None:
        """Take pasted cells as one more file, under a name of their own."""
        pasted = SourceFile(_PASTED, text.encode(errors="replace"))
        self.add(edits.distinctly_named([*self.work.files, pasted])[-1:])

    def forget_results(self) -> None:
        """Keep only the files and choices. The rest is worked out again on the next visit."""
        if not (self._attempt and self.lock.acquire(blocking=False)):
            return
        try:
            self.work = replace(self.work, files=tuple(map(_without_tables, self.work.files)))
            self._pipeline = Pipeline()
            self._attempt = self._last_good = None
            self.notice = None
        finally:
            self.lock.release()
        _release_memory()

    def _refuse_uploads(self, refusals: list[str], before: Work) -> None:
        """Undo is offered only for the files that were taken along with these, never for an earlier action."""
        if self.notice and self.work is not before:
            self.notice = Notice("\n".join([*refusals, self.notice.text]), self.notice.offers, refused=True)
        else:
            self.refuse("\n".join(refusals))

    def _add_beside(self, file: SourceFile, role: str) -> None:
        """Take a training or calibration file, in place of any earlier one."""
        earlier = getattr(self.choices, role)
        kept = tuple(each for each in self.work.files if each.name != earlier)
        if any(each.name == file.name for each in kept):
            file = replace(file, name=f"{SIDE_FILES[role]}-{file.name}")
        with_it: dict[str, dict[str, Any]] = {
            "train": {"train_rate": None},
            "calibration": {"recalibrate": self.choices.recalibrate or "platt"},
        }
        sources = [source for source in self.choices.sources if source.file != earlier]
        choices = self.choices.changed(**{role: file.name}, **with_it[role], sources=sources)
        self.set(Work((*kept, file), choices), _shared_answers(file, role, self.work))

    def _add_tables(self, new: list[SourceFile], plan: Plan | None) -> None:
        old = self.work
        new = edits.distinctly_named(new)
        names = {file.name for file in new}
        if plan and not new:
            # A training or calibration file keeps its role, or it would be scored with the others.
            roles = {role: getattr(plan, role) or getattr(old.choices, role) for role in SIDE_FILES}
            self.set(replace(old, choices=plan.changed(**roles)), Notice("The plan is loaded.", {"Undo": old}))
        elif not old.files:
            self._replace_with(Work(tuple(new), plan or old.choices))
        elif old.example:
            self._replace_with(Work(tuple(new), plan or Plan()))
        elif any(file.name in names for file in old.files):
            self._replace_namesakes(new, plan)
        else:
            self._join_or_replace(new, plan)

    def _replace_namesakes(self, new: list[SourceFile], plan: Plan | None) -> None:
        old = self.work
        names = {file.name for file in new}
        kept = [file for file in old.files if file.name not in names]
        carried = Carried(plan) if plan else self._arrival(new).carried(kept)
        copies = edits.distinctly_named([*old.files, *new])[len(old.files) :]
        both, _ = self._joined(self._arrival(copies), plan)
        replaced = listed([file.name for file in old.files if file.name in names])
        self._take_place((*kept, *new), carried, f"Replaced {replaced} with the new upload.", both)

    def _join_or_replace(self, new: list[SourceFile], plan: Plan | None) -> None:
        """Files that can't be joined with the old ones, but are complete in themselves, take their place."""
        old = self.work
        arrival = self._arrival(new)
        joined, carried = self._joined(arrival, plan)
        tried = self._try(joined)
        offers = {"Undo": old}
        if tried.error:
            same_columns = edits.same_columns(arrival.reading, arrival.alone)  # as next month's file has
            complete = edits.stands_alone(arrival.alone)
            files, for_alone = tuple(new), Carried(plan or Plan())
            if same_columns:
                side = [file for file in old.files if file.name in edits.side_names(old.choices)]
                files = (*new, *side)
                for_alone = Carried(plan) if plan else arrival.carried(side)
            if tried.cannot_join and (same_columns or complete) and not _is_second_paste(new, old):
                text = f"{Work(tuple(new)).title} can't be joined with {old.title}, so it has taken its place."
                self._take_place(files, for_alone, text, joined)
                return
            if same_columns or complete:
                offers["Use it on its own"] = Work(files, for_alone.choices)
        self.set(joined, Notice(f"Added {Work(tuple(new)).title}.{_about_withdrawn(carried)}", offers))
        self._attempt = tried

    def _arrival(self, new: Sequence[SourceFile]) -> Arrival:
        attempt = self.attempt
        return Arrival(
            new=new, old=self.work.files, choices=self.choices, reading=attempt.reading, entries=attempt.entries
        )

    def _joined(self, arrival: Arrival, plan: Plan | None) -> tuple[Work, Carried]:
        """The work with the new files beside all the old ones."""
        files = (*self.work.files, *arrival.new)
        if plan:
            return Work(files, plan), Carried(plan)
        carried = arrival.carried(self.work.files)
        return Work(files, carried.choices.changed(only=None)), carried

    def _take_place(self, files: tuple[SourceFile, ...], carried: Carried, text: str, both: Work) -> None:
        offers = {"Undo": self.work, "Keep both": both}
        if carried.withdrawn:
            offers["Use the same answers"] = Work(files, self.choices)
        self.set(Work(files, carried.choices), Notice(text + _about_withdrawn(carried), offers))

    def _replace_with(self, work: Work) -> None:
        old = self.work
        self.set(work, Notice(f"Closed {old.title}.", {"Undo": old}) if old.files and not old.example else None)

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


def _without_tables(file: SourceFile) -> SourceFile:
    """A copy of the file, which remembers none of its tables. A data frame is its own table, so it stays."""
    return replace(file) if type(file) is SourceFile else file


def _is_second_paste(new: Sequence[SourceFile], old: Work) -> bool:
    return new[0].name.startswith("pasted (") and any(file.name == _PASTED for file in old.files)


def _about_withdrawn(carried: Carried) -> str:
    if not carried.withdrawn:
        return ""
    answers = listed([f'"{label}"' for label in carried.withdrawn], 5)
    return f" What you said of the earlier data no longer applies: {answers}."


def _shared_answers(file: SourceFile, role: str, before: Work) -> Notice | None:
    """A training or calibration file is read like the scored files, and the visitor is told what that brings."""
    shared = before.choices.model_dump(include=set(CELL_ANSWERS) - {"event", "ignore"})
    in_percent = before.choices.percent or any(source.percent for source in before.choices.sources)
    if role == "calibration" and in_percent:
        shared["percent"] = True
    labels = [f'"{answer.label}"' for answer in given.removable(Plan(**shared))]
    if not labels:
        return None
    return Notice(f"{file.name} is read like the scored files, with {listed(labels)}.", {"Undo": before})


def _release_memory() -> None:
    """Cached results refer back to their owners, so only a full collection frees the files that were dropped."""
    gc.collect()
    pa.default_memory_pool().release_unused()
