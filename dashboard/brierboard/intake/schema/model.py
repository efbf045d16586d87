"""The Schema: all that has to be known to read the tables. It is plain data, and nothing in it means "guess"."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from brierboard.dataset.outcomes import Outcome
from brierboard.intake.schema.class_headers import ClassName
from brierboard.plan import Plan

OutcomeForm = Literal["yes-or-no", "amount", "right-or-wrong", "classes"]
Subject = Literal["yes", "no", "predicted", "option", "classes"]


@dataclass(frozen=True)
class Words:
    """The cell values that the user gave a meaning."""

    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    void: tuple[str, ...] = ()
    others: str | None = None
    na: tuple[str, ...] = ()
    competing: tuple[str, ...] | None = None  # a kind of NO; None without a follow-up

    @classmethod
    def of(cls, plan: Plan, na: tuple[str, ...] = ()) -> "Words":
        return cls(plan.yes, plan.no, plan.void, plan.others, na, plan.competing or (() if plan.follow_up else None))


@dataclass(frozen=True, kw_only=True)
class ForecastSchema:
    """One column of forecasts, or one set with a column for each class."""

    header: str  # the column's name, or the set's stem
    name: str  # in a long file, what follows each forecaster's name
    columns: tuple[str, ...]
    scales: tuple[str, ...]  # one for each part of a stack, or else just one
    of: Subject  # what it is the probability of

    @property
    def scale(self) -> str:
        return self.scales[0]


@dataclass(frozen=True, kw_only=True)
class FileSchema:
    """One table: where it lies in its file, what each column is, and how its cells are read."""

    name: str
    sheet: str | None = None
    header_line: int | None = None
    parts: tuple[str, ...] = ()  # the files that were stacked to make it
    is_used: bool = True
    preset: str | None = None  # a key of `PRESETS`
    roles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    reserved: frozenset[str] = frozenset()  # columns that a rule uses, or that the user ruled out
    clocks: Mapping[str, str] = field(default_factory=dict)  # for a column of dates, that of their times of day
    forecasts: tuple[ForecastSchema, ...] = ()
    new_names: Mapping[str, str] = field(default_factory=dict)
    words: Words = Words()
    meanings: Mapping[str, Outcome] = field(default_factory=dict)  # of the folded values in a YES-or-NO outcome
    date_order: str | None = None
    normalise: bool = False


@dataclass(frozen=True, kw_only=True)
class Schema:
    """The files, how they relate, and what kind of thing happened."""

    files: tuple[FileSchema, ...]
    match_rows: bool = False  # otherwise they are joined by id
    form: OutcomeForm = "yes-or-no"
    own_outcomes: bool = False
    yes_above: float | None = None
    classes: tuple[ClassName, ...] = ()  # in order; none where option rows bring their own
    ordered: bool = False
    yes_classes: tuple[str, ...] = ()  # for a view of some classes against the rest
    top_choice: bool = False
