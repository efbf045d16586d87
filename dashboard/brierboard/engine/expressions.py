"""Small expressions that the reductions share. No flag here is ever null."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_, or_
from typing import Any

import narwhals as nw

_FEW_VALUES = 8  # are quicker to compare one by one than to look up


def any_of(flags: Iterable[nw.Expr]) -> nw.Expr:
    flags = list(flags)
    return reduce(or_, flags) if flags else nw.lit(False)


def all_of(flags: Iterable[nw.Expr]) -> nw.Expr:
    flags = list(flags)
    return reduce(and_, flags) if flags else nw.lit(True)


def holds(condition: nw.Expr) -> nw.Expr:
    """False where a null leaves it open."""
    return condition.fill_null(False)


def is_one_of(cells: nw.Expr, values: Sequence[Any]) -> nw.Expr:
    """None stands for null. To both engines, NaN equals NaN."""
    given = [value for value in values if value is not None]
    tests = [cells.is_in(given)] if len(given) > _FEW_VALUES else [cells == nw.lit(value) for value in given]
    found = holds(any_of(tests))
    return found | cells.is_null() if None in values else found


def as_number(flag: nw.Expr) -> nw.Expr:
    return flag.cast(nw.Float64)


def count(flag: nw.Expr) -> nw.Expr:
    """How many rows are flagged, as a float, which is exact far beyond any table's size."""
    return as_number(flag).sum()


def square(values: nw.Expr) -> nw.Expr:
    return values * values


def scaled_to_whole(values: nw.Expr, decimals: int) -> nw.Expr:
    """The nearest whole number of 10^-decimals. Spark's own rounding goes through text, and is many times slower."""
    return (values * 10.0**decimals + 0.5).floor().cast(nw.Float64)
