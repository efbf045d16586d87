"""What an upload does to the work: it joins the files that are there or, where its place is not plain, waits."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from brierboard.common.caching import memo
from brierboard.common.text import listed
from brierboard.errors import InputError
from brierboard.loading.pipeline import Pipeline, Reading
from brierboard.loading.tables import SIDE_FILES
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.reading.table import Table
from brierboard.workspace import edits
from brierboard.workspace.attempt import Attempt, Notice, Work, try_work
from brierboard.workspace.proposal import propose

_NEW = "A new evaluation"
_CORRECTIONS = "corrections.csv"
_ABOUT_PLACE = {"cannot-join", "possible-parts", "rows-disagree", "unlike-parts"}
_VOUCHED_FOR = ("accept", "skip_invalid", "match_rows")  # said after a look at some files, and of no others


@dataclass(frozen=True, eq=False)
class Step:
    """The work that an action leads to, and what to say about it."""

    work: Work
    notice: Notice | None = None
    attempt: Attempt | None = None  # where the work has been tried already
    is_new: bool = False  # it starts another evaluation


def load_plan(old: Work, plan: Plan) -> Step:
    """Put a plan in place of the choices."""
    # A training or calibration file keeps its role, or it would be scored with the others.
    roles = {role: getattr(plan, role) or getattr(old.choices, role) for role in SIDE_FILES}
    return Step(replace(old, choices=plan.changed(**roles)), Notice("The plan is loaded."))


def add_side_file(old: Work, file: SourceFile, role: str, *, has_classes: bool = False) -> Step:
    """Take a training, calibration or corrections file, in place of any earlier one."""
    earlier = getattr(old.choices, role)
    kept = tuple(each for each in old.files if each.name != earlier)
    if any(each.name == file.name for each in kept):
        file = replace(file, name=f"{SIDE_FILES[role]}-{file.name}")
    changes: dict[str, Any] = {role: file.name}
    if role == "train":
        changes["train_rate"] = None
    elif role == "calibration":
        changes["recalibrate"] = old.choices.recalibrate or ("temperature" if has_classes else "platt")
    sources = [source for source in old.choices.sources if source.file != earlier]
    choices = old.choices.changed(**changes, sources=sources)
    work = replace(old, files=(*kept, file), choices=choices)
    if role == "corrections":
        return Step(work, Notice(f"The corrections in {file.name} are in use, in place of any others."))
    text = f"{file.name} is the {SIDE_FILES[role]} file. Its cells are read as those of the scored files are."
    return Step(replace(work, example=None), Notice(text))


def with_corrections(old: Work, table: bytes | None) -> Work:
    """The work with this CSV table in place of its corrections file, or with none."""
    earlier = old.choices.corrections
    files = [file for file in old.files if file.name != earlier]
    if table:
        files = list(edits.distinctly_named([*files, SourceFile(_CORRECTIONS, table)]))
    sources = [source for source in old.choices.sources if source.file != earlier]
    choices = old.choices.changed(corrections=files[-1].name if table else None, sources=sources)
    return replace(old, files=tuple(files), choices=choices)


def add_tables(present: Attempt, new: Sequence[SourceFile], plan: Plan | None, pipeline: Pipeline) -> Step:
    """Take files to score, and any plan that came with them."""
    old = present.work
    if not old.files:
        return Step(Work(tuple(edits.distinctly_named(new)), plan or old.choices))
    if old.example or old.is_summary or (plan and present.has_results):
        return Step(Work(tuple(edits.distinctly_named(new)), plan or Plan()), is_new=True)
    arrival = _Arrival(present, (*old.waiting, *new))
    if plan or arrival.is_awaited:
        work = replace(old, files=arrival.beside(leaving=arrival.namesakes), waiting=())
        return load_plan(work, plan) if plan else Step(work)
    if arrival.namesakes and {file.sha256 for file in new} <= {file.sha256 for file in old.files}:
        return Step(old, Notice(f"You have added {Work(tuple(new)).title} already."))
    asking = replace(old, waiting=arrival.new)
    offers = {"It belongs elsewhere": asking}
    if arrival.continues_stack:
        return Step(arrival.joined(stack=True), Notice(f"Added {arrival.title} as more records.", offers))
    if not arrival.namesakes and (joined := arrival.plainly_joined(pipeline)):
        return Step(joined.work, Notice(f"Added {arrival.title}.", offers), joined)
    return Step(Work(arrival.new), is_new=True) if arrival.is_unrelated else Step(asking)


@memo(1)
def places(present: Attempt) -> dict[str, tuple[str, Step]]:
    """Where the waiting files may belong: by each place's label, what it means and the step that it is."""
    arrival = _Arrival(present, present.work.waiting)
    old = replace(present.work, waiting=())
    rival = arrival.joined(stack=old.choices.stack)
    rival = replace(rival, choices=rival.choices.changed(accept=["possible-parts"]))  # which this answers
    found = {"Another forecast": ("To compare with those that are here.", rival)}
    if arrival.shares_most_columns:
        found["More records"] = ("Such as another fold or season.", arrival.joined(stack=True))
    if replaced := arrival.namesakes or {table.archive or table.name for table in arrival.twins if not table.parts}:
        work = arrival.joined(stack=old.choices.stack, leaving=replaced)
        found["A replacement"] = (f"For {listed(sorted(replaced), 2)}. Your rules stay.", work)
    found[_NEW] = (
        "The present one stays under Recent.",
        Work(arrival.beside(leaving=[each.name for each in old.files])),
    )
    is_like_forecasts = _holders(present.reading, "forecast") & {table.name for table in arrival.twins}
    if len(arrival.new) == 1 and not (is_like_forecasts or _holders(arrival.alone, "forecast")):
        found["Earlier outcomes"] = ("For the training rate.", add_side_file(old, arrival.new[0], "train").work)
        found["Corrections"] = (
            "To the outcomes that are here.",
            add_side_file(old, arrival.new[0], "corrections").work,
        )
    return {
        label: (meaning, Step(work, Notice(f"Took {arrival.title} as {label.lower()}."), is_new=label == _NEW))
        for label, (meaning, work) in found.items()
    }


@dataclass(frozen=True, eq=False)
class _Arrival:
    """New files, and the work that they arrive in."""

    present: Attempt
    new: tuple[SourceFile, ...]

    @property
    def title(self) -> str:
        return Work(self.new).title

    @property
    def namesakes(self) -> set[str]:
        return {file.name for file in self.new} & {file.name for file in self.present.work.files}

    @property
    def tables(self) -> tuple[Table, ...]:
        return self.present.reading.tables if self.present.reading else ()

    @cached_property
    def alone(self) -> Reading | None:
        """The new files as they are read with no choice made, if they can be."""
        return _read(self.beside()[-len(self.new) :])

    @property
    def new_tables(self) -> tuple[Table, ...]:
        return self.alone.tables if self.alone else ()

    @property
    def twins(self) -> list[Table]:
        """The present tables that have the columns of a new one."""
        return [old for old in self.tables if edits.twins(old, self.new_tables, self.present.work.choices)]

    @property
    def shares_most_columns(self) -> bool:
        pairs = [(new, old) for new in self.new_tables for old in self.tables]
        return any(2 * sum(bool(old.find(name)) for name in new.columns) > len(new.columns) for new, old in pairs)

    @property
    def is_unrelated(self) -> bool:
        """Whether the new files are an evaluation by themselves, and have little in common with the present one."""
        is_whole = all(_holders(self.alone, role) for role in ("outcome", "forecast"))
        return is_whole and self.present.has_results and not (self.namesakes or self.shares_most_columns)

    @property
    def is_awaited(self) -> bool:
        """Whether a plan came before its files, and still names some that aren't here."""
        work = self.present.work
        tables = {table.name for table in self.tables}
        here = {each.name for each in work.files} | {part.name for table in self.tables for part in table.parts}
        unmatched = len({source.file for source in work.choices.sources} - here - tables)
        unplanned = len(tables - {source.file for source in work.choices.sources})
        lacks_column = not self.namesakes and any(doubt.code == "no-such-column" for doubt in self.present.doubts)
        return (
            unmatched > unplanned or lacks_column or {file.name for file in self.new} <= edits.side_names(work.choices)
        )

    @property
    def continues_stack(self) -> bool:
        """A file with a part's name may be its correction, unless the parts have shared that name before."""
        work = self.present.work
        stacks = [table for table in self.tables if table.parts]
        second_names = {
            edits.distinctly_named([file, file])[1].name for file in self.new if file.name in self.namesakes
        }
        fits = self.new_tables and all(edits.twins(table, stacks, work.choices) for table in self.new_tables)
        return bool(fits) and second_names <= {file.name for file in work.files}

    def beside(self, leaving: Collection[str] = ()) -> tuple[SourceFile, ...]:
        staying = [file for file in self.present.work.files if file.name not in leaving]
        return tuple(edits.distinctly_named([*staying, *self.new]))

    def joined(self, *, stack: bool, leaving: Collection[str] = ()) -> Work:
        """The work with the new files, in place of any that are `leaving`."""
        work = self.present.work
        coming = _read(self.beside(leaving)[-len(self.new) :]) if leaving else self.alone
        choices = edits.rearranged(self.present, stack=stack, leaving=leaving, coming=coming)
        choices = choices.changed(**dict.fromkeys(_VOUCHED_FOR), stack=stack)
        work = replace(work, files=self.beside(leaving), choices=choices, waiting=())
        has_ids = self.present.dataset is None or self.present.dataset.records.keys is not None
        # Corrections are of the earlier records, which only a newer copy with ids is sure to have.
        if leaving and not (self.namesakes and has_ids):
            return with_corrections(replace(work, choices=choices.changed(confirmed_labels=None)), None)
        return work

    def plainly_joined(self, pipeline: Pipeline) -> Attempt | None:
        """The attempt with the new files beside the old, unless they may be meant for something else."""
        before = propose(self.present, pipeline)
        joined = try_work(self.joined(stack=self.present.work.choices.stack), pipeline)
        is_whole = all(_holders(before.attempt.reading, role) for role in ("outcome", "forecast"))
        doubts = self.alone.detection.doubts if self.alone else ()
        may_have_outcomes = any((each.code, each.severity) == ("which-outcome", "question") for each in doubts)
        if not (is_whole and (self.twins or may_have_outcomes or _holders(self.alone, "outcome"))):
            return joined
        after = propose(joined, pipeline)
        new_codes = {doubt.code for doubt, _ in after.questions} - {doubt.code for doubt, _ in before.questions}
        keeps_outcomes = self.twins or _holders(self.alone, "outcome") <= _holders(after.attempt.reading, "outcome")
        return joined if keeps_outcomes and _ABOUT_PLACE.isdisjoint(new_codes) else None


def _read(files: Sequence[SourceFile]) -> Reading | None:
    try:
        return Pipeline().read(files, Plan())
    except InputError:
        return None


def _holders(reading: Reading | None, role: str) -> set[str]:
    """The names of the tables that have a column in this role."""
    return {file.name for file in reading.schema.files if file.roles.get(role)} if reading else set()
