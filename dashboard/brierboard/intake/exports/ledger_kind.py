"""What a ledger of version 2 says about its kind of outcome, so that reading it needs no choices."""

from collections.abc import Iterator, Sequence

import numpy as np

from brierboard.errors import Answer, Doubt, InputError, Placeholder
from brierboard.intake.detect.classes import given_classes
from brierboard.intake.detect.draft import Draft
from brierboard.intake.schema.class_headers import ClassName
from brierboard.intake.schema.presets import LEDGER
from brierboard.plan import Plan
from brierboard.reading.formulas import unguard
from brierboard.reading.table import Coded, Column
from brierboard.text import quoted_list

_CHOICES = {"classes": {}, "ordered-classes": {"ordered": True}, "own": {"own_outcomes": True}}


def with_ledger_kind(drafts: Sequence[Draft], plan: Plan) -> Plan:
    """The plan with the choices that a ledger's kind stands for."""
    kind = _kind(drafts[0])
    return plan.changed(**_CHOICES[kind]) if kind else plan


def is_ledger_of_classes(draft: Draft) -> bool:
    return _kind(draft) in ("classes", "ordered-classes")


def settle_ledger_classes(draft: Draft, plan: Plan) -> Iterator[Doubt]:
    """Give a ledger of classes its option column and, where all its records share them, its classes in order."""
    column = draft.table.find("class")
    if column is None:
        yield Doubt(
            "bad-ledger",
            "error",
            f'{draft.table.name} is a ledger of classes, but has lost its column "class". Export it again.',
        )
        return
    draft.roles["option"] = [column]
    draft.classes = tuple(given_classes([draft], plan)) or _shared_classes(draft, column)
    if _kind(draft) == "ordered-classes" and not draft.classes:
        yield Doubt(
            "bad-ledger",
            "error",
            f"{draft.table.name} is a ledger of ordered classes, but its rows were moved or removed, so the order is "
            "lost. Export it again, or name the classes from first to last.",
            (Answer("Name the classes", typed={"classes": Placeholder("VALUE, once for each")}),),
        )


def _kind(draft: Draft) -> str | None:
    """None for a ledger of version 1, and for any other file."""
    column = draft.table.find("outcome_kind") if draft.preset is LEDGER else None
    if column is None:
        return None
    kinds = column.coded.values.to_pylist()
    if len(kinds) != 1 or kinds[0] not in _CHOICES:
        raise InputError(
            f'{draft.table.name} is a ledger whose "outcome_kind" is {quoted_list(kinds)}, and this Brierboard reads '
            f"one of {quoted_list(list(_CHOICES), last='or')}. If a newer Brierboard wrote it, upgrade."
        )
    return str(kinds[0])


def _shared_classes(draft: Draft, column: Column) -> tuple[ClassName, ...]:
    """The classes, if the rows run through all of them in one order for each record. Otherwise none."""
    classes = Coded.of(unguard(column))
    width = len(classes.values)
    if width < 2 or column.rows % width or (classes.codes.reshape(-1, width) != np.arange(width)).any():
        return ()
    for key in draft.get("id"):
        ids = key.coded.codes.reshape(-1, width)
        if (ids != ids[:, :1]).any():
            return ()
    return tuple(ClassName(name, name) for name in classes.values.to_pylist())
