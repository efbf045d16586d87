"""What a report or a summary may hold of the user's cells.

A value is handed on unasked only if many records share it, and it is no id. An ignored column is never handed on.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from brierboard.common.text import find_name, fold_value, quoted, unique_names
from brierboard.dataset.conditions import OPERATOR_WORDS, Condition, parse_condition, write_condition
from brierboard.dataset.labels import RANGES, split_period
from brierboard.dataset.records import Records
from brierboard.errors import Doubt, InputError
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.in_memory.slices import scored_labels, shown_order
from brierboard.evaluation.overview import DataSummary
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.segments import Segments
from brierboard.evaluation.summed import SummedResults, unnamed
from brierboard.evaluation.sums import SegmentSums, Split, split_columns
from brierboard.plan import Plan
from brierboard.reading.vocabulary import may_name_someone, says_id
from brierboard.scoring.arrays import run_starts

S = TypeVar("S", Segments, SegmentSums)

FEWEST_SHARING = 20  # a value that fewer records have could point to one of them
LEFT_OUT = "(left out)"
_RANGE = re.compile(r"([-+.e\d]+) to ([-+.e\d]+)")


@dataclass(frozen=True, eq=False, kw_only=True)
class Disclosure:
    """The rule for one evaluation. Its methods give each part in the form that may be handed on."""

    plan: Plan
    data: DataSummary
    scored: int  # records or, where those are moments, questions
    records: Records | None  # all, or an engine's first; a saved summary has none
    with_records: bool

    @classmethod
    def of(cls, results: Results, *, with_records: bool) -> "Disclosure":
        counts = results.counts
        first = results.first_records() if isinstance(results, SummedResults) else None
        return cls(
            plan=results.plan,
            data=results.data,
            scored=counts.scored if counts.questions is None else counts.questions,
            records=results.ledger.records if isinstance(results, LedgerResults) else first,
            with_records=with_records,
        )

    @property
    def shows_ids(self) -> bool:
        return self.with_records and not any(map(self.is_ignored, self.data.id_columns))

    def is_ignored(self, column: str) -> bool:
        return find_name(column, self.plan.ignore) is not None

    def hides(self, column: str) -> bool:
        """Whether a column's values stay out, however many records share one. A date is no name."""
        if self.is_ignored(column):
            return True
        if self.with_records:
            return False
        found = self.records.find(column) if self.records else None
        is_key = find_name(
            column, [*self.data.id_columns, self.plan.group or ""]
        ) is not None or self.data.guessed_group == quoted(column)
        return (is_key or says_id(column) or may_name_someone(column)) and not (found and found.contents.is_dates)

    def offers(self, by: Split) -> bool:
        """Whether a split may be handed on though nobody named it."""
        return not any(self.hides(split_period(spec)[0]) for spec in split_columns(by))

    def check_named(self, by: Split) -> None:
        for spec in split_columns(by):
            if self.is_ignored(spec) or self.is_ignored(split_period(spec)[0]):
                raise InputError(
                    f"A report or a summary never holds an ignored column, so it can't be split by "
                    f"{quoted(spec)}. Drop one of the two.",
                    choices=["ignore", "by"],
                )

    def narrowed(self, results: Results) -> Results:
        """The same results, which know nothing of the user's hidden columns."""
        if not isinstance(results, LedgerResults) or not any(map(self.hides, results.ledger.records.own)):
            return results
        dataset = results.ledger.dataset
        records = replace(dataset.records, own=tuple(name for name in dataset.records.own if not self.hides(name)))
        return replace(results, ledger=replace(results.ledger, dataset=replace(dataset, records=records)))

    def shown_plan(self, plan: Plan) -> Plan:
        """A filter that lost its value is put in words, so that a run with it is refused."""
        plan = plan.changed(confirmed_labels=None)
        if not self.withheld_filters:
            return plan
        where, rows = ([self._shown_filter(text) for text in texts] for texts in (plan.where, plan.rows))
        return plan.changed(where=where, rows=rows)

    def shown_data(self) -> DataSummary:
        """Where the outcome may have any number of values, only those that the user named as YES or void."""
        if self.with_records or not (self.plan.others or self.data.classes):
            return self.data
        named = {"", *map(fold_value, (*self.plan.yes, *self.plan.void))}
        meanings = {value: meaning for value, meaning in self.data.meanings.items() if fold_value(value) in named}
        return replace(self.data, meanings=meanings)

    def shown_finding(self, finding: Doubt) -> Doubt:
        summary = finding.text
        for text, condition in self.withheld_filters.items():
            for form in (text, write_condition(condition.column, condition.operator, condition.value)):
                summary = summary.replace(quoted(form), quoted(self._shown_filter(text)))
            summary = summary.replace(quoted(condition.value), LEFT_OUT)
        return replace(finding, text=summary, examples=finding.examples if self.shows_ids else "", answers=())

    def shown_segments(self, results: Results, by: Split, table: S) -> S:
        """A value that few records have loses its name, and a range its exact ends, which are records' cells."""
        if self.with_records:
            return table
        sizes = segment_sizes(results, by)
        columns = list(zip(*table.parts, strict=True)) if table.parts else [table.names]
        labels = [_shown_labels(column, sizes, spec) for column, spec in zip(columns, split_columns(by), strict=True)]
        if not table.parts:
            return replace(table, names=labels[0])
        parts = list(zip(labels[0], labels[1], strict=True))
        return replace(table, names=unique_names([" | ".join(part) for part in parts]), parts=parts)

    @cached_property
    def withheld_filters(self) -> dict[str, Condition]:
        """The filters whose value stays out. Those of a saved summary may have lost theirs already."""
        texts = [text for text in (*self.plan.where, *self.plan.rows) if not text.endswith(LEFT_OUT)]
        is_column = self.records.find if self.records else lambda name: False
        conditions = {text: parse_condition(text, texts, is_column) for text in texts}
        return {text: each for text, each in conditions.items() if not self._shows(each, list(conditions.values()))}

    def _shown_filter(self, text: str) -> str:
        if (condition := self.withheld_filters.get(text)) is None:
            return text
        return f"{condition.column} {OPERATOR_WORDS[condition.operator]} {LEFT_OUT}"

    def _shows(self, condition: Condition, among: Sequence[Condition]) -> bool:
        if condition.value and self.hides(condition.column):
            return False
        if self.with_records or not condition.value:
            return True
        is_alone = sum(find_name(each.column, [condition.column]) is not None for each in among) == 1
        is_bound = condition.is_ordering and not re.search("[=~]", condition.value)  # or the sign was in the header
        holds_for_all_scored = is_bound or (condition.operator == "=" and is_alone)
        if holds_for_all_scored and self.scored >= FEWEST_SHARING:
            return True
        return not condition.is_ordering and self._sharing(condition) >= FEWEST_SHARING

    def _sharing(self, condition: Condition) -> int:
        """How many records are known to have a filter's value."""
        if self.records is None or (column := self.records.find(condition.column)) is None:
            return 0
        has_it, _ = column.passes([replace(condition, operator=condition.operator.removeprefix("!"))])
        return self.records.count_questions(np.flatnonzero(has_it))


def segment_sizes(results: Results, by: Split) -> np.ndarray:
    """How many records each segment has or, where those are moments, how many questions."""
    if not isinstance(results, LedgerResults) or (life := results.ledger.records.life) is None:
        return results.segment_sums(by).records
    labels = scored_labels(results.ledger, by)
    of_questions = labels.codes[run_starts(results.ledger.of_scored(life.question))]
    return np.bincount(of_questions, minlength=len(labels.names))[shown_order(labels)[0]]


def _shown_labels(labels: Sequence[str], sizes: np.ndarray, spec: str) -> list[str]:
    """One column's label for each segment. Where two columns are crossed, a label comes more than once."""
    sharing: Counter[str] = Counter()
    for label, size in zip(labels, sizes.tolist(), strict=True):
        sharing[label] += size
    rare = [label for label, size in sharing.items() if size < FEWEST_SHARING]
    shown = {label: _rounded_range(label) if split_period(spec)[1] == RANGES else label for label in sharing}
    shown |= {label: unnamed(number) for number, label in enumerate(rare, 1)}
    return [shown[label] for label in labels]


def _rounded_range(label: str) -> str:
    """With its ends rounded, by at most a twentieth of its width. So "18 to 34" stays as it is."""
    if (ends := _RANGE.fullmatch(label)) is None or (width := float(ends[2]) - float(ends[1])) <= 0:
        return label
    decimals = 1 - math.floor(math.log10(width))
    return " to ".join(f"{round(float(end), decimals):z.12g}" for end in ends.groups())
