"""The Brier score of plain sequences, with strict checks."""

import numbers
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

from brierboard.scoring.tally import Tally


def brier(outcomes: ArrayLike, probabilities: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The weighted mean of (p - y)², from 0 (perfect) to 1 (Brier, 1950, halved).

    Raises ValueError for empty or unequal inputs, an outcome other than 0 or 1, a probability outside 0 to 1,
    NaN, infinity, text and booleans, and for weights that are negative or all zero.
    """
    y = _as_numbers("outcomes", outcomes)
    p = _as_numbers("probabilities", probabilities)
    w = None if weights is None else _as_numbers("weights", weights)
    for name, values in (("probabilities", p), ("weights", w)):
        if values is not None and len(values) != len(y):
            raise ValueError(f"There are {len(y)} outcomes but {len(values)} {name}. Give one of each a record.")
    _require("outcomes", y, (y == 0) | (y == 1), "0 or 1")
    _require("probabilities", p, (p >= 0) & (p <= 1), "a probability (0 to 1)")
    if w is not None:
        _require("weights", w, np.isfinite(w) & (w >= 0), "a finite number, 0 or more")
        if not w.any():
            raise ValueError("All weights are zero. At least one record must count.")
        w = w / w.max()
    return Tally.of(p, y == 1, w).brier


def skill(score: float | None, reference: float | None) -> float | None:
    """1 - score / reference. Undefined where the reference is missing or perfect."""
    return 1 - score / reference if score is not None and reference else None


def _as_numbers(name: str, given: ArrayLike) -> np.ndarray:
    if np.ma.is_masked(given):
        raise ValueError(f"{name} has masked values. Leave those records out of every input.")
    # A plain list goes through objects, because NumPy would turn the True in [0.5, True] into 1.0.
    values = np.asarray(given) if hasattr(given, "dtype") else np.array(given, dtype=object)
    if values.ndim != 1 or not len(values):
        raise ValueError(f"{name} must be a flat sequence with at least one number.")
    if values.dtype.kind not in "iuf":
        for position, value in enumerate(values):
            if isinstance(value, bool | np.timedelta64) or not isinstance(value, numbers.Real | Decimal):
                raise ValueError(f"{name}[{position}] is {value!r}, not a number. Convert it first.")
    try:
        return values.astype(np.float64)
    except OverflowError:
        raise ValueError(f"{name} holds a number that is too large.") from None


def _require(name: str, values: np.ndarray, valid: np.ndarray, wanted: str) -> None:
    if not valid.all():
        position = int(np.argmin(valid))
        raise ValueError(f"{name}[{position}] is {values[position]}, not {wanted}.")
