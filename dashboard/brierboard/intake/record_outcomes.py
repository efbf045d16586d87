"""Each record's outcome, and how a predicted label turns a confidence into a probability."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from brierboard.dataset.faults import Fault
from brierboard.dataset.outcomes import Outcome, Outcomes
from brierboard.errors import Answer, InputError
from brierboard.intake.faults import bad_cells
from brierboard.intake.join import Holder, Holding, Join, Link, per_record
from brierboard.intake.outcomes import folded_values, interpret, spelling, stated_meanings, stray_answers
from brierboard.plan import Plan
from brierboard.reading.table import Column
from brierboard.text import quoted, quoted_list


@dataclass(frozen=True, eq=False)
class RecordOutcomes:
    """The outcomes, and what each row's predicted label stands for."""

    outcomes: Outcomes
    predicted: Mapping[Link, np.ndarray]


def read_outcomes(joined: Join, plan: Plan) -> RecordOutcomes:
    """Each record's outcome, from all the files that have one."""
    truths = joined.in_role("outcome")
    labels = joined.in_role("predicted")
    true_classes = _classes(truths, plan)
    label_classes = _classes(labels, plan)
    for link, column in labels:
        _require_shared_labels(link, column, true_classes, plan)
    if labels and _has_many_classes(true_classes, label_classes, plan):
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
    codes, disputes = per_record(joined, holdings, Outcome.ABSENT, "outcome")
    yes = [value for value, meaning in spelled.items() if meaning == Outcome.YES] or list(plan.yes)
    yes_words = quoted_list(yes, 3, "or") if yes else "YES"
    _, first_column = truths[0]
    event = f"{quoted(first_column.name)} is {yes_words}"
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
            Answer(
                "Score whether the prediction was right", dict.fromkeys(["yes", "no", "others"]), typed="drop --yes"
            ),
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
    labelled = {link: _by_row(column, numbered, np.int32) for link, column in labels}
    if unlabelled := [link for link in joined.links if link.draft.get("forecast") and link not in labelled]:
        raise InputError(f"{unlabelled[0].table.name} has no predicted label, but another file has. Score them apart.")
    rightness = []
    for link, column in labels:
        right = labelled[link] == truth[link.records]
        rightness.append((link, column, np.where(labelled[link] < len(Outcome), Outcome.UNRESOLVED, right)))
    what = "answer to whether the prediction was right (with many classes, score each classifier on its own)"
    right, disputes = per_record(joined, rightness, Outcome.UNRESOLVED, what, blank=Outcome.UNRESOLVED)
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
