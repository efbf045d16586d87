"""Each record's outcome, and how a predicted label turns a confidence into a probability."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from brierboard.dataset.faults import Fault
from brierboard.dataset.outcomes import Outcome, Outcomes, OwnOutcomes
from brierboard.errors import Answer, InputError
from brierboard.intake.build.class_outcomes import read_class_outcomes
from brierboard.intake.build.option_rows import ClassLayout, lay_out
from brierboard.intake.build.own_outcomes import OWN, record_codes
from brierboard.intake.cells.faults import bad_cells
from brierboard.intake.cells.outcomes import folded_values, interpret, spelling, stated_meanings, stray_answers
from brierboard.intake.cells.probabilities import numbers_of
from brierboard.intake.detect.draft import has_classes
from brierboard.intake.records.join import Holder, Holding, Join, Link, per_record
from brierboard.plan import Plan
from brierboard.reading.table import Column
from brierboard.text import quoted, quoted_list


@dataclass(frozen=True, eq=False)
class RecordOutcomes:
    """The outcomes, and what each row's predicted label stands for."""

    outcomes: Outcomes
    predicted: Mapping[Link, np.ndarray] = field(default_factory=dict)
    own: Mapping[Column, np.ndarray] = field(default_factory=dict)  # by forecast column: each row's own outcome
    layout: ClassLayout | None = None


def read_outcomes(joined: Join, plan: Plan) -> RecordOutcomes:
    """Each record's outcome, from all the files that have one."""
    if has_classes([link.draft for link in joined.links]):
        layout = lay_out(joined, joined.links[0].draft.classes)
        return RecordOutcomes(read_class_outcomes(joined, layout, plan), layout=layout)
    truths = joined.in_role("outcome")
    labels = joined.in_role("predicted")
    if plan.yes_above is not None:
        return _from_amounts(joined, truths, plan.yes_above, plan)
    true_classes = _classes(truths, plan)
    label_classes = _classes(labels, plan)
    for link, column in labels:
        _require_shared_labels(link, column, true_classes, plan)
    if labels and (plan.own_outcomes or _has_many_classes(true_classes, label_classes, plan)):
        return _was_it_right(joined, truths, labels, plan)

    holdings: list[Holding] = []
    faults: list[Fault] = []
    meanings: dict[str, Outcome] = {}
    spelled: dict[str, Outcome] = {}
    for link, column in truths:
        unseen = label_classes if len(true_classes) < 2 else set()
        if link.draft.preset and link.draft.preset.yes_or_no:
            unseen = {"yes", "no"}  # even where only one has come up, beside other kinds of question
        own = interpret(link.table, column, plan, unseen)
        by_row = _by_row(column, own)
        holdings.append((link, column, by_row))
        faults += _strays(link, column, by_row, own, plan)
        meanings |= own
        spelled |= {spelling(column, value): meaning for value, meaning in list(own.items())[:50]}
    yes = [value for value, meaning in spelled.items() if meaning == Outcome.YES] or list(plan.yes)
    yes_words = quoted_list(yes, 3, "or") if yes else "YES"
    _, first_column = truths[0]
    event = f"{quoted(first_column.name)} is {yes_words}"
    if plan.own_outcomes:
        event = event if len({column.name for _, column in truths}) == 1 else f"its own outcome is {yes_words}"
        return _as_own(joined, holdings, event, spelled, faults)
    codes, disputes = per_record(joined, holdings, Outcome.ABSENT, "outcome", *_own_answers(joined))
    predicted = {}
    for link, column in labels:
        predicted[link] = _by_row(column, meanings | stated_meanings(folded_values(column), plan))
    outcomes = Outcomes(
        codes=codes,
        event=event,
        meanings=spelled,
        faults=(*joined.faults, *faults, *disputes),
        from_labels=bool(labels),
    )
    return RecordOutcomes(outcomes, predicted)


def _own_answers(joined: Join) -> list[Answer]:
    """The offer of own outcomes, where different forecasts have rows of their own to disagree on."""
    drafts = [link.draft for link in joined.links if link.draft.get("forecast")]
    could_differ = len(drafts) > 1 or any(draft.get("model") for draft in drafts)
    return [OWN] if could_differ and all(draft.get("outcome") or draft.get("predicted") for draft in drafts) else []


def _as_own(
    joined: Join, holdings: Sequence[Holding], event: str, meanings: Mapping[str, Outcome], faults: Sequence[Fault]
) -> RecordOutcomes:
    """Each forecast takes the outcomes on its own rows: from its file's one outcome column, or from its partner."""
    own: dict[Column, np.ndarray] = {}
    for link in joined.links:
        forecasts = link.draft.get("forecast")
        found = [by_row.astype(np.int8) for holder, _, by_row in holdings if holder is link]
        if forecasts and len(found) not in (1, len(forecasts)):
            raise InputError(
                f"{link.table.name} has no outcome column for each of its forecasts, which own outcomes need"
                ". Add one beside the forecasts.",
                Answer("The forecasts share their outcomes", {"own_outcomes": None}),
                choices=["own_outcomes"],
            )
        own |= zip(forecasts, itertools.cycle(found), strict=False)
    codes = record_codes(joined, holdings)
    outcomes = OwnOutcomes(codes=codes, event=event, meanings=meanings, faults=(*joined.faults, *faults))
    return RecordOutcomes(outcomes, own=own)


def _from_amounts(joined: Join, truths: Sequence[Holder], limit: float, plan: Plan) -> RecordOutcomes:
    """The outcomes where YES is an amount over a limit."""
    if plan.yes or plan.no or joined.in_role("predicted"):
        raise InputError(
            "With an amount as the outcome, no value is YES or NO by name, and no label is predicted.",
            Answer("Go by the amount", {"yes": None, "no": None, "predicted": ""}),
            choices=["yes_above"],
        )
    holdings: list[Holding] = []
    faults: list[Fault] = []
    for link, column in truths:
        numbers = numbers_of(column, plan.na)
        by_row = np.where(np.isnan(numbers.values), Outcome.UNRESOLVED, numbers.values > limit).astype(np.int8)
        if numbers.unreadable.any() or plan.void:
            stated = _by_row(column, stated_meanings(folded_values(column), plan))
            by_row = np.where(numbers.unreadable | (stated == Outcome.VOID), stated, by_row)
        holdings.append((link, column, by_row))
        bad_rows, bad_records = link.pairs(np.flatnonzero(by_row == Outcome.UNREADABLE))
        faults += bad_cells(link.table, column, bad_rows, bad_records, "is not an amount")
    event = f"{quoted(truths[0][1].name)} is over {limit:.15g}"
    if plan.own_outcomes:
        return _as_own(joined, holdings, event, {}, faults)
    codes, disputes = per_record(joined, holdings, Outcome.ABSENT, "outcome", *_own_answers(joined))
    return RecordOutcomes(Outcomes(codes=codes, event=event, meanings={}, faults=(*joined.faults, *faults, *disputes)))


def _classes(columns: Sequence[Holder], plan: Plan) -> set[str]:
    """The folded values of these columns that are neither void nor unresolved."""
    values = {value for _, column in columns for value in folded_values(column)}
    stated = stated_meanings(values, plan)
    return {value for value in values if stated.get(value, Outcome.YES) <= Outcome.YES}


def _has_many_classes(true_classes: set[str], label_classes: set[str], plan: Plan) -> bool:
    """Whether there are over two classes. A third label beside two clear outcomes is only a bad cell."""
    if len(true_classes) > 2 and plan.yes:
        raise InputError(
            f"The outcomes have {len(true_classes)} classes ({quoted_list(sorted(true_classes))}), so confidence in a "
            f"predicted label does not tell the probability of {quoted_list(plan.yes, last='or')}. "
            "Use that class's own probability column, or score whether the prediction was right.",
            Answer("Score whether the prediction was right", dict.fromkeys(["yes", "no", "others"])),
        )
    is_pair = bool(plan.yes or plan.no) or true_classes in ({"0", "1"}, {"yes", "no"}, {"true", "false"})
    return len(true_classes) > 2 or (len(true_classes | label_classes) > 2 and not is_pair)


def _require_shared_labels(link: Link, column: Column, true_classes: set[str], plan: Plan) -> None:
    labels = _classes([(link, column)], plan)
    if labels and true_classes and labels.isdisjoint(true_classes) and len(labels | true_classes) > 2:
        raise InputError(
            f"{link.table.name}: the predicted labels in {quoted(column.name)} "
            f"({quoted_list([spelling(column, label) for label in sorted(labels)[:7]])}) share no value with the "
            f"outcomes ({quoted_list(sorted(true_classes))}). Write both with the same names."
        )


def _by_row(column: Column, meanings: Mapping[str, int], kind: type = np.int8) -> np.ndarray:
    """The meaning of each row's value."""
    by_code = [meanings.get(value, Outcome.UNREADABLE) for value in folded_values(column)]
    return np.array(by_code, kind)[column.coded.codes]


def _strays(link: Link, column: Column, by_row: np.ndarray, meanings: Mapping[str, Outcome], plan: Plan) -> list[Fault]:
    """A fault for the rows whose outcome is unreadable."""

    def answers(rows: np.ndarray) -> list[Answer]:
        values = folded_values(column)
        strays = dict.fromkeys(values[code] for code in np.unique(column.coded.codes[rows]))
        return stray_answers(column, list(strays), meanings, plan)

    rows = np.flatnonzero(by_row == Outcome.UNREADABLE)
    return bad_cells(link.table, column, *link.pairs(rows), "is no outcome value that we know", answers=answers)


def _was_it_right(joined: Join, truths: Sequence[Holder], labels: Sequence[Holder], plan: Plan) -> RecordOutcomes:
    """The outcomes where there are many classes: YES is that the predicted label was the true one."""
    values = sorted({value for _, column in (*truths, *labels) for value in folded_values(column)})
    unscored = {value: meaning for value, meaning in stated_meanings(values, plan).items() if meaning > Outcome.YES}
    # Classes are numbered after the Outcome codes, so a number below len(Outcome) is no class.
    numbered: dict[str, int] = {value: len(Outcome) + at for at, value in enumerate(values)} | unscored
    holdings = [(link, column, _by_row(column, numbered, np.int32)) for link, column in truths]
    truth, faults = per_record(joined, holdings, Outcome.ABSENT, "outcome")
    by_column = {column: _by_row(column, numbered, np.int32) for _, column in labels}
    labelled = {link: by_column[column] for link, column in labels}
    if unlabelled := [link for link in joined.links if link.draft.get("forecast") and link not in labelled]:
        raise InputError(f"{unlabelled[0].table.name} has no predicted label, but another file has. Score them apart.")
    rightness = []
    for link, column in labels:
        right = by_column[column] == truth[link.records]
        rightness.append((link, column, np.where(by_column[column] < len(Outcome), Outcome.UNRESOLVED, right)))
    if plan.own_outcomes:
        for link, _, by_row in rightness:
            np.copyto(by_row, truth[link.records], where=truth[link.records] < len(Outcome))
        return _as_own(joined, rightness, "the prediction was right", {}, faults)
    what = "answer to whether the prediction was right (with many classes, score each classifier on its own)"
    right, disputes = per_record(joined, rightness, Outcome.UNRESOLVED, what, OWN, blank=Outcome.UNRESOLVED)
    codes = np.where(truth < len(Outcome), truth, right).astype(np.int8)
    predicted = {
        link: np.where(each < len(Outcome), Outcome.UNRESOLVED, Outcome.YES) for link, each in labelled.items()
    }
    outcomes = Outcomes(
        codes=codes,
        event="the prediction was right",
        meanings={},
        faults=(*joined.faults, *faults, *disputes),
        from_labels=True,
        top_label=True,
    )
    return RecordOutcomes(outcomes, predicted)
