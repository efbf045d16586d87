"""Checking what the user said, and what a ledger says of itself, against the tables."""

from collections.abc import Iterator
from dataclasses import replace

from brierboard.common.text import listed, quoted, quoted_list
from brierboard.dataset.columns import no_such_column
from brierboard.errors import Answer, Doubt, InputError
from brierboard.intake.detect.classes.class_sets import given_classes
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.intake.exports.ledger_kind import ledger_kind, shared_classes
from brierboard.intake.schema import presets
from brierboard.intake.schema.class_headers import by_name
from brierboard.intake.schema.class_words import usual_order
from brierboard.intake.schema.hints import column_names
from brierboard.plan.roles import COLUMN_ROLES


def check_names(proposal: Proposal) -> Proposal:
    """Refuse each column that the plan names and the tables lack."""
    tables = [draft.table for draft in proposal.drafts]
    columns = list(dict.fromkeys(name for table in tables for name in table.columns))
    absent = []
    for role in COLUMN_ROLES:
        names = column_names(getattr(proposal.plan, role))
        for name in names:
            if not any(table.find(name.removeprefix(f"{table.name}:")) for table in tables):
                rest = [other for other in names if other != name]
                absent.append(no_such_column(name, role, [table.name for table in tables], columns, rest or None))
    return proposal.asking(absent).asking_each(_absent_from_source)


def _absent_from_source(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
    table = draft.table
    for role in COLUMN_ROLES:
        given = getattr(draft.hints, role)
        for name in column_names(given):
            if not table.find(name):
                text = (
                    f"The plan takes {quoted(name)} for the {role} column, but {table.name} has only "
                    f"{quoted_list(list(table.columns), 20)}. Rename the column, or change the plan."
                )
                sources = proposal.plan.sources
                kept = [
                    each.model_copy(update={role: None}) if getattr(each, role) == given else each for each in sources
                ]
                yield Doubt(
                    "no-such-column",
                    "error",
                    text,
                    (Answer("Guess it instead", {"sources": kept}, {}),),
                    file=table.name,
                )


def check_clashes(proposal: Proposal) -> Proposal:
    """Refuse a column that was given two roles."""
    for draft in proposal.drafts:
        for role in ("id", "outcome", "model", "predicted", "option"):
            for other in {"forecast", "outcome"} - {role}:
                for name in set(draft.names(role)) & set(draft.names(other)):
                    raise InputError(
                        f"{draft.table.name}: {quoted(name)} can't be both the {role} and the {other} column."
                    )
    return proposal


def read_ledger(proposal: Proposal) -> Proposal:
    """A ledger stands alone, and says what kind of outcome it has, and what its classes are."""
    draft = next((draft for draft in proposal.drafts if draft.preset is presets.LEDGER), None)
    if draft is None:
        return proposal
    name = draft.table.name
    if len(proposal.drafts) > 1:
        text = f"{name} is a ledger: a whole evaluation, with rules of its own. Open it without other files."
        return proposal.asking([Doubt("cannot-join", "error", text, file=name)])
    kind = ledger_kind(draft)
    if kind is None or kind == "own":
        return replace(proposal, plan=proposal.plan.changed(own_outcomes=True)) if kind else proposal
    if (column := draft.table.find("class")) is None:
        raise InputError(f'{name} is a ledger of classes, but has lost its column "class". Export it again.')
    classes = tuple(given_classes(proposal)) or shared_classes(draft, column)
    if kind == "ordered-classes" and not classes:
        raise InputError(
            f"{name} is a ledger of ordered classes, but its rows were moved or removed, so the order is "
            "lost. Export it again, or name the classes from first to last.",
            choices=["classes"],
        )
    plan = proposal.plan.changed(
        classes=[each.typed for each in classes], ordered=kind != "classes" or proposal.plan.ordered
    )
    return replace(proposal, plan=plan, drafts=(draft.given(option=[column]),), classes=classes)


def check_class_choices(proposal: Proposal) -> Proposal:
    """Refuse choices that need classes where there are none, or that need each other."""
    plan = proposal.plan
    if not (proposal.classes or proposal.columns("option")):
        for choice, what in (("top_choice", "A top choice"), ("ordered", "An order"), ("normalise", "Normalising")):
            if getattr(plan, choice):
                raise InputError(
                    f"{what} needs forecasts of several classes, and these are of YES and NO. If they are classes, "
                    "name them, or the column that does.",
                    Answer("Do without it", {choice: None}),
                    choices=["classes", "option"],
                )
    elif plan.top_choice and plan.yes:
        raise InputError(
            "Choose one view of the classes: some against the rest, or the top choice.",
            Answer("Score confidence in the top class", {"yes": None}),
            Answer(f"Score {quoted_list(plan.yes)} against the rest", {"top_choice": None}),
        )
    elif plan.ordered and not plan.classes:
        names = [each.value for each in proposal.classes]
        order = usual_order(names) or by_name(names)
        answers = [Answer(f"The order is {listed(order, 12)}", {"classes": order})] if order else []
        answers.append(Answer("They have no order", {"ordered": None}))
        text = "An order is never guessed. Name the classes from first to last."
        return proposal.asking([Doubt("class-order", "question", text, tuple(answers), choices=("classes",))])
    return proposal
