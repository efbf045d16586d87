"""From the files' tables to a Reading: stacking, choosing rows, and then detecting the schema."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from brierboard.dataset.conditions import Condition
from brierboard.dataset.dataset import Dataset
from brierboard.intake.build.assemble import build
from brierboard.intake.build.class_views import viewed
from brierboard.intake.cells.lists import members_of, with_list_columns
from brierboard.intake.checks.remarks import remarks
from brierboard.intake.detect.steps import Detection, detect
from brierboard.intake.exports.fatebook import without_tags
from brierboard.intake.exports.harness import with_harness_forecasts
from brierboard.intake.records.row_filter import row_conditions, with_rows
from brierboard.intake.records.stacking import stacked
from brierboard.intake.schema.hints import expand
from brierboard.intake.schema.model import Schema
from brierboard.intake.schema.stored import complete_plan
from brierboard.plan.model import Plan
from brierboard.reading.table import Table


@dataclass(frozen=True, eq=False)
class Reading:
    """What we made of the files, before any record is read."""

    detection: Detection
    beside: dict[str, tuple[Table, ...]]  # the training and calibration tables

    @property
    def tables(self) -> tuple[Table, ...]:
        return self.detection.tables

    @property
    def schema(self) -> Schema:
        return self.detection.schema

    def complete(self, choices: Plan) -> Plan:
        """The choices with all that was guessed written down."""
        return complete_plan(choices, self.schema, self.tables, self.detection.hints)

    def dataset(self) -> Dataset:
        """Build the records, with every doubt about reading them as a note."""
        built = build(self.tables, self.schema)
        found = remarks(built, self.schema, {hints.file: hints for hints in self.detection.hints})
        notes = (*self.detection.doubts, *found, *built.dataset.notes)
        return viewed(replace(built.dataset, notes=notes), self.schema)


def read(tables: Sequence[Table], beside: Mapping[str, Sequence[Table]], choices: Plan) -> Reading:
    """`beside` are the training and calibration tables, by role."""
    tables = stacked(_unpacked(tables, choices), choices)
    choices = choices.changed(forecast=[member for name in choices.forecast for member in members_of(name, tables)])
    conditions = row_conditions(tables, choices)
    side = {
        role: shaped(_unpacked(own, choices), conditions, choices.changed(sources=None)) for role, own in beside.items()
    }
    others = [table for own in side.values() for table in own]
    return Reading(detect(shaped(tables, conditions, choices), choices, others), side)


def _unpacked(tables: Sequence[Table], plan: Plan) -> list[Table]:
    """The tables, with the probabilities that lie inside their cells as columns."""
    return [with_list_columns(with_harness_forecasts(table, plan), plan) for table in tables]


def shaped(tables: Sequence[Table], conditions: Sequence[Condition], plan: Plan) -> tuple[Table, ...]:
    """Each table with just the rows that the plan asks for."""
    hinted = zip(tables, expand(tables, plan), strict=True)
    return tuple(without_tags(with_rows(table, hints, conditions), hints) for table, hints in hinted)
