"""From tables and the user's choices to a Schema, and to the doubts that stand in its way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from brierboard.errors import Doubt, InputError, open_doubts
from brierboard.intake.detect import (
    follow_up,
    forecasts,
    given,
    keys,
    meanings,
    outcome,
    pairs,
    parts,
    predicted,
    repeats,
    scales,
    submissions,
    time_columns,
    unused,
)
from brierboard.intake.detect.classes import class_sets, options, outcome_sets, sums
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.intake.detect.finish import schema_of
from brierboard.intake.schema.binding import BoundFile, bind
from brierboard.intake.schema.class_headers import ClassName
from brierboard.intake.schema.hints import expand
from brierboard.intake.schema.model import Schema
from brierboard.plan import Plan, Source
from brierboard.plan.roles import COLUMN_ROLES
from brierboard.reading.table import Table

Step = Callable[[Proposal], Proposal]

# A step sees what the earlier ones settled, and its doubts wait for theirs.
STEPS: tuple[Step, ...] = (
    given.check_names,
    given.read_ledger,
    options.ask_about_hub,
    submissions.tell_submissions_apart,
    given.check_clashes,
    outcome_sets.detect_outcome_sets,
    outcome.detect_outcome,
    keys.detect_ids,
    time_columns.detect_times,
    repeats.ask_about_repeats,
    class_sets.detect_classes,
    forecasts.detect_forecasts,
    sums.detect_sums,
    parts.check_stacks,
    submissions.ask_for_solution,
    forecasts.check_forecasts,
    keys.detect_forecasters,
    options.ask_about_options,
    parts.ask_how_files_relate,
    pairs.detect_pairs,
    predicted.ask_about_confidence,
    scales.ask_about_scales,
    given.check_class_choices,
    follow_up.ask_about_follow_up,
    meanings.detect_form,
    scales.ask_about_direction,
    unused.note_unused,
)
_OUTCOME_STEPS: tuple[Step, ...] = (
    given.check_clashes, outcome.detect_outcome, keys.detect_ids, parts.ask_how_files_relate, meanings.detect_form,
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Detection:
    """The best reading of some tables. While a doubt is open, the schema is only there to be shown."""

    tables: tuple[Table, ...]
    hints: tuple[Source, ...]  # beside the tables
    schema: Schema
    doubts_by_step: tuple[tuple[Doubt, ...], ...]

    @property
    def doubts(self) -> list[Doubt]:
        return [doubt for doubts in self.doubts_by_step for doubt in doubts]

    @cached_property
    def files(self) -> list[BoundFile]:
        return bind(self.tables, self.schema)

    def open_doubts(self, accepted: Sequence[str]) -> list[Doubt]:
        """Those of the first step that has any. The later ones may only follow from them."""
        return next(filter(None, (open_doubts(doubts, accepted) for doubts in self.doubts_by_step)), [])


def detect(tables: Sequence[Table], plan: Plan, beside: Sequence[Table] = ()) -> Detection:
    """`beside` are training and calibration tables, which may show that a column is an id."""
    return _run(STEPS, tables, plan, beside=tuple(beside))


def detect_outcomes(tables: Sequence[Table], plan: Plan, classes: tuple[ClassName, ...]) -> Detection:
    """For tables that are read for their outcomes alone, which have these classes, if any."""
    return _run((_without_forecasts, *_OUTCOME_STEPS), tables, plan, classes=classes)


def _without_forecasts(proposal: Proposal) -> Proposal:
    others = [role for role in COLUMN_ROLES if role not in ("outcome", "id", "option")]
    return proposal.each(lambda draft: draft.given(**dict.fromkeys(others, ())))


def _run(
    steps: Sequence[Step],
    tables: Sequence[Table],
    plan: Plan,
    beside: tuple[Table, ...] = (),
    classes: tuple[ClassName, ...] = (),
) -> Detection:
    hints = expand(tables, plan)
    drafts = tuple(Draft.of(table, own, plan) for table, own in zip(tables, hints, strict=True) if not own.skip)
    if not drafts:
        raise InputError("There is no file to score. Add one.")
    skipped = [f"{own.file} holds no forecasts or outcomes, and was not used." for own in hints if own.skip]
    notes = tuple(Doubt("unused-file", "note", text) for text in skipped)
    proposal = Proposal(plan=plan, drafts=drafts, beside=beside, classes=classes)
    doubts = [notes]
    for step in steps:
        try:
            proposal = step(replace(proposal, doubts=()))
            doubts.append(proposal.doubts)
        except InputError as error:
            doubts.append(error.doubts)
    return Detection(tuple(tables), tuple(hints), schema_of(proposal, tables), tuple(doubts))
