"""From the files' tables to what each column is: stacking, choosing rows, and then understanding."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from brierboard.errors import Doubt, InputError
from brierboard.intake.detect.parts import stack_offer, with_offer, with_part_checks
from brierboard.intake.detect.steps import Understanding, understand
from brierboard.intake.records.row_filter import row_conditions, with_rows
from brierboard.intake.records.stacking import for_stacks, part_layouts, stacked
from brierboard.plan import Plan
from brierboard.reading.table import Table


@dataclass(frozen=True, eq=False)
class Reading:
    """What we made of the files, before any record is read."""

    understanding: Understanding
    beside: dict[str, tuple[Table, ...]]  # the training and calibration tables
    offer: Doubt | None = None  # where the files look like parts of one table

    @property
    def tables(self) -> list[Table]:
        return [draft.table for draft in self.understanding.drafts]

    def complete(self, choices: Plan) -> Plan:
        """The choices with all that was guessed written down."""
        plan = self.understanding.complete(choices)
        layouts = part_layouts(choices, self.tables)
        return plan.changed(sources=[*plan.sources, *layouts]) if layouts else plan

    @contextmanager
    def offering_to_stack(self) -> Iterator[None]:
        """Put the offer, if there is one, before whatever stops the files from being scored."""
        try:
            yield
        except InputError as error:
            if self.offer:
                error.doubts = with_offer(error.doubts, self.offer)
            raise


def read(tables: Sequence[Table], beside: Mapping[str, Sequence[Table]], choices: Plan) -> Reading:
    """`beside` are the training and calibration tables, by role."""
    tables = stacked(tables, choices)
    plan = for_stacks(choices, tables)
    conditions = row_conditions(tables, plan)
    tables = with_rows(tables, conditions, plan)
    side = {role: tuple(with_rows(own, conditions, plan.changed(sources=None))) for role, own in beside.items()}
    others = [table for own in side.values() for table in own]
    understanding = with_part_checks(understand(tables, plan, others), plan)
    offer = stack_offer(understanding.used, plan)
    # Joined, each file's column would be a forecast of its own.
    if offer and any(
        d.table.name == offer.file and d.get("forecast") and not d.get("model") for d in understanding.used
    ):
        understanding = replace(understanding, notes=(*understanding.notes, replace(offer, severity="note")))
    return Reading(understanding, side, offer)
