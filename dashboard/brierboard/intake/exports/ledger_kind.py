"""What a ledger of version 2 says about its kind of outcome, so that reading it needs no choices."""

import numpy as np

from brierboard.common.text import quoted_list
from brierboard.errors import InputError
from brierboard.intake.schema.binding import ColumnRoles
from brierboard.intake.schema.class_headers import ClassName
from brierboard.intake.schema.presets import LEDGER
from brierboard.reading.table import Coded, Column
from brierboard.reading.values.formulas import unguard

_KINDS = ("classes", "ordered-classes", "own")


def ledger_kind(source: ColumnRoles) -> str | None:
    """None for a ledger of version 1, and for any other file."""
    column = source.table.find("outcome_kind") if source.preset is LEDGER else None
    if column is None:
        return None
    kinds = column.coded.values.to_pylist()
    if len(kinds) != 1 or kinds[0] not in _KINDS:
        raise InputError(
            f'{source.table.name} is a ledger whose "outcome_kind" is {quoted_list(kinds)}, and this Brierboard reads '
            f"one of {quoted_list(_KINDS, last='or')}. If a newer Brierboard wrote it, upgrade."
        )
    return str(kinds[0])


def shared_classes(source: ColumnRoles, column: Column) -> tuple[ClassName, ...]:
    """The classes, if the rows run through all of them in one order for each record. Otherwise none."""
    classes = Coded.of(unguard(column))
    width = len(classes.values)
    if width < 2 or column.rows % width or (classes.codes.reshape(-1, width) != np.arange(width)).any():
        return ()
    for key in source.get("id"):
        ids = key.coded.codes.reshape(-1, width)
        if (ids != ids[:, :1]).any():
            return ()
    return tuple(ClassName(name, name) for name in classes.values.to_pylist())
