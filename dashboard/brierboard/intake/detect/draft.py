"""A schema in the making. Each step of detection takes a Proposal, and returns a new one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from brierboard.common.text import fold
from brierboard.dataset.outcomes import Outcome
from brierboard.errors import Answer, Doubt
from brierboard.intake.cells.clocks import clock_pairs
from brierboard.intake.cells.probabilities import headed_as_percent, scaled_values
from brierboard.intake.cells.scales import PLAIN
from brierboard.intake.cells.value_ranges import ValueRanges
from brierboard.intake.schema import presets
from brierboard.intake.schema.binding import ColumnRoles, with_clocks
from brierboard.intake.schema.class_headers import ClassName, ClassSet
from brierboard.intake.schema.hints import for_part, given_roles, named_scales
from brierboard.intake.schema.model import OutcomeForm, Words
from brierboard.plan import Plan, Source
from brierboard.reading.table import Column, Table
from brierboard.reading.vocabulary import says_percent


@dataclass(frozen=True, eq=False, kw_only=True)
class Draft(ColumnRoles):
    """One table, with what is known so far about its columns. A role that is absent is still to be guessed."""

    hints: Source
    part_hints: Mapping[str, Source]  # for a stack
    words: Words
    clocks: Mapping[str, str]
    submitted: tuple[Column, ...] = ()  # probabilities under the name of another file's outcome
    class_sets: tuple[ClassSet, ...] = ()  # the forecast columns, where each is of one class
    other_classes: tuple[Column, ...] = ()  # those that add up to 1 with the column of YES
    meanings: Mapping[str, Outcome] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table, hints: Source, plan: Plan) -> "Draft":
        clocks = clock_pairs(table)
        table = with_clocks(table, clocks)
        reserved = map(table.find, [*plan.ignore, plan.weight, plan.follow_up, table.part_column])
        return cls(
            table=table,
            roles=given_roles(table, hints),
            reserved=frozenset(column.name for column in reserved if column),
            preset=presets.recognise(table),
            hints=hints,
            part_hints={part.name: for_part(part, hints, plan) for part in table.parts},
            words=Words.of(plan, hints.na),
            clocks=clocks,
        )

    def given(self, **roles: Iterable[Column]) -> "Draft":
        return replace(self, roles={**self.roles, **{role: list(columns) for role, columns in roles.items()}})

    def is_open(self, role: str) -> bool:
        return role not in self.roles

    @property
    def na(self) -> tuple[str, ...]:
        return self.hints.na

    def stated_scales(self, column: Column, stem: str = "", part: Table | None = None) -> list[str]:
        """What the user said of a forecast's scale, and whether it is of NO. `stem` is that of its set of classes."""
        hints = self.part_hints[part.name] if part else self.hints
        files = [self.table.name, *([part.name] if part else [])]
        for_file = {None: [], True: ["percent"], False: ["probability"]}[hints.percent]
        return for_file + named_scales(hints, files, [column.name, *filter(None, [stem])])

    def stated_scale(self, column: Column, stem: str = "", part: Table | None = None) -> str | None:
        return next((kind for kind in reversed(self.stated_scales(column, stem, part)) if kind != "of-no"), None)

    def scale(self, column: Column, each: ClassSet | None = None, part: Table | None = None) -> str:
        """The stated scale, or else percent if the header has a %. In a set of classes only the stem can have it."""
        piece = (part.find(column.name) if part else None) or column
        in_percent = says_percent(each.stem) or says_percent(piece.unit) if each else headed_as_percent(piece)
        return self.stated_scale(column, each.stem if each else "", part) or PLAIN[in_percent]

    def values(self, column: Column) -> np.ndarray:
        """The column's numbers, on the scale that it would be read on as a forecast."""
        return scaled_values(column, self.scale(column), self.na)

    def ranges(self, column: Column) -> ValueRanges:
        return ValueRanges.of(column, self.scale(column), self.na)

    def question(self, code: str, text: str, answers: Iterable[Answer], *columns: Column) -> Doubt:
        """A question about these columns of this table."""
        names = tuple(column.name for column in columns)
        return Doubt(code, "question", text, tuple(answers), file=self.table.name, columns=names)


@dataclass(frozen=True, eq=False, kw_only=True)
class Proposal:
    """The drafts of the tables that are used, and the doubts of the latest step."""

    plan: Plan
    drafts: tuple[Draft, ...]
    beside: tuple[Table, ...] = ()  # training and calibration tables
    form: OutcomeForm = "yes-or-no"
    classes: tuple[ClassName, ...] = ()
    yes_classes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    def columns(self, role: str) -> list[Column]:
        return [column for draft in self.drafts for column in draft.get(role)]

    def names(self, role: str) -> list[str]:
        return distinct_names(self.columns(role))

    def each(self, change: Callable[[Draft], Draft]) -> "Proposal":
        return replace(self, drafts=tuple(map(change, self.drafts)))

    def with_draft(self, new: Draft) -> "Proposal":
        return self.each(lambda draft: new if draft.table is new.table else draft)

    def asking(self, doubts: Iterable[Doubt]) -> "Proposal":
        return replace(self, doubts=(*self.doubts, *doubts))

    def asking_each(self, ask: Callable[[Draft, "Proposal"], Iterable[Doubt]]) -> "Proposal":
        return self.asking(doubt for draft in self.drafts for doubt in ask(draft, self))


def distinct_names(columns: Sequence[Column]) -> list[str]:
    return list({fold(column.name): column.name for column in columns}.values())
