"""All the files, parsed and joined once."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from brierboard.errors import Finding, InputError, refuse
from brierboard.intake.draft import no_such_column
from brierboard.intake.faults import Fault
from brierboard.intake.join import Join, join
from brierboard.intake.late_guard import guard_questions
from brierboard.intake.merged_people import forecaster_questions
from brierboard.intake.record_columns import RANGES, Labels, Moments, RecordColumn, split_period
from brierboard.intake.record_outcomes import RecordOutcomes, read_outcomes
from brierboard.intake.remarks import remarks
from brierboard.intake.series import Series, read_series
from brierboard.intake.understand import Understanding
from brierboard.plan import Plan
from brierboard.text import fold
from brierboard.work import memo


@dataclass(frozen=True, eq=False)
class Entries:
    joined: Join
    outcomes: RecordOutcomes
    forecasts: Mapping[str, Series]
    faults: tuple[Fault, ...]  # those that matter whichever forecasts are compared
    notes: tuple[Finding, ...]
    date_order: str | None

    @property
    def count(self) -> int:
        return self.joined.count

    @memo()
    def _column(self, folded: str) -> RecordColumn | None:
        holders = [(link, column) for link in self.joined.links if (column := link.table.find(folded))]
        return RecordColumn(self.joined, tuple(holders), self.date_order) if holders else None

    def find(self, name: str) -> RecordColumn | None:
        exact = any(name in link.table.columns for link in self.joined.links)
        return self._column(name if exact else fold(name))

    def column(self, name: str, choice: str, without: object = None) -> RecordColumn:
        """`choice` is the plan's field that names the column, and `without` its value with that name dropped."""
        if (column := self.find(name)) is None:
            question = no_such_column(name, [link.table for link in self.joined.links], choice, without)
            raise InputError(question.text, *(question.answers if choice in Plan.model_fields else ()))
        return column

    def labels(self, spec: str, choice: str, *, exact: bool = False) -> Labels:
        """The labels that `COLUMN`, `COLUMN:month` or `COLUMN:range` gives."""
        name, period = (spec, None) if self.find(spec) else split_period(spec)
        column = self.column(name, choice)
        if period is None:
            return column.labels(exact)
        if period == RANGES:
            return column.ranges
        refuse(column.moments.doubts)
        return column.periods(period)

    def role_names(self, *roles: str) -> set[str]:
        return {column.name for link in self.joined.links for role in roles for column in link.draft.get(role)}

    @memo()
    def moments(self, role: str) -> Moments | None:
        """Each record's `deadline` or `resolved` time."""
        holders = tuple((link, column) for link in self.joined.links for column in link.draft.get(role))
        return RecordColumn(self.joined, holders, self.date_order).moments if holders else None

    @property
    def steady_columns(self) -> list[RecordColumn]:
        """Those of the user's columns that have one value a record, as filters and segments need."""
        return [column for column in self.own_columns if not column.varies]

    @cached_property
    def own_columns(self) -> list[RecordColumn]:
        """The user's columns that are neither a forecast nor the outcome nor the whole id."""
        names: dict[str, str] = {}
        for link in self.joined.links:
            draft = link.draft
            used = [c for role in ("outcome", "forecast", "model") for c in draft.get(role)]
            used += draft.get("id") if len(draft.get("id")) == 1 else []
            used += filter(None, map(draft.table.find, draft.preset.machinery)) if draft.preset else []
            for column in link.table.columns.values():
                if column.named and column not in used and len(column.sample):
                    names.setdefault(fold(column.name), column.name)
        return [self.column(name, "where") for name in names.values()]


def read_entries(understanding: Understanding, plan: Plan) -> Entries:
    refuse(understanding.questions)
    joined = join(understanding.used)
    outcomes = read_outcomes(joined, plan)
    forecasts, faults = read_series(joined, outcomes, plan)
    refuse([*forecaster_questions(joined, forecasts, plan), *guard_questions(joined, plan)])
    notes = (*understanding.notes, *remarks(joined, outcomes, forecasts, plan))
    return Entries(joined, outcomes, forecasts, (*joined.faults, *outcomes.faults, *faults), notes, plan.date_order)
