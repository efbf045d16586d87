"""Intake's last step for classes: the view of YES and NO that the plan asks for, if any."""

from brierboard.dataset.binary_views import against_the_rest, top_choice
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.outcomes import ClassOutcomes, Outcomes
from brierboard.errors import Answer, Doubt, InputError
from brierboard.intake.cells.outcomes import PAIRS
from brierboard.plan import Plan
from brierboard.text import fold_value, quoted, quoted_list


def viewed(dataset: Dataset, plan: Plan, *, has_options: bool) -> Dataset:
    outcomes = dataset.records.outcomes
    if outcomes.kind != "classes":
        return dataset
    if plan.top_choice:
        return top_choice(dataset)
    yes = yes_classes(outcomes, plan, has_options=has_options)
    return against_the_rest(dataset, yes) if yes else dataset


def yes_classes(outcomes: Outcomes, plan: Plan, *, has_options: bool) -> tuple[str, ...]:
    """The classes that are YES. Two class columns are always YES and NO; of more, none is unless the plan says so."""
    if not isinstance(outcomes, ClassOutcomes):
        return ()
    if plan.yes:
        return plan.yes
    if plan.no:
        return tuple(name for name in outcomes.names if fold_value(name) not in set(map(fold_value, plan.no)))
    if len(outcomes.names) != 2 or has_options:
        return ()
    names = {fold_value(name): name for name in outcomes.names}
    for pair in PAIRS:
        if set(pair) == set(names):
            return (names[pair[0]],)
    raise InputError.of(
        Doubt(
            "which-yes",
            "question",
            f"There are two classes, {quoted_list(outcomes.names)}. Which means YES?",
            tuple(Answer(f"{quoted(name)} is YES", {"yes": [name]}) for name in outcomes.names),
        )
    )
