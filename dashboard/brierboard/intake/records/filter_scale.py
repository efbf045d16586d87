"""Putting a filter's number and a column's numbers on one scale, where either may be a percent."""

from dataclasses import dataclass

import numpy as np

from brierboard.dataset.conditions import ScaleDoubt
from brierboard.reading.values.numbers import Numbers


@dataclass(frozen=True, eq=False)
class OnOneScale:
    """A column's values, ready to compare with a filter's number as it was typed."""

    values: np.ndarray
    doubt: ScaleDoubt | None = None


def on_one_scale(cells: Numbers, limit: float, *, signed: bool, in_percent: bool | None) -> OnOneScale:
    """`signed` says that the filter's number has a % sign.

    `in_percent` is True or False where a forecast's scale or the header settles it for the cells with no sign.
    """
    present = np.abs(cells.values[~np.isnan(cells.values)])
    passes_one = bool((present > 1).any())
    if cells.percent.any():
        is_fraction = ~cells.percent & (np.abs(cells.values) <= 1) & (not in_percent)
        return _in_percent(np.where(is_fraction, _as_percents(cells.values), cells.values), limit, signed)
    if in_percent and not passes_one and limit > 1:
        reading = "its header says percent but no value is above 1, so 0.5 was taken for 50%, as spreadsheets store it"
        return OnOneScale(_as_percents(cells.values), ScaleDoubt(reading))
    if in_percent:
        return _in_percent(cells.values, limit, signed)
    if not signed:
        return OnOneScale(cells.values)
    if in_percent is False or not passes_one:
        return OnOneScale(_as_percents(cells.values))
    # Nothing marks the column's scale. Take the reading that is nearer its values, by ratio, and say so.
    whole = f"{limit:g}"
    fraction = f"{limit / 100:g}"
    if np.median(present) > abs(limit) / 10:
        return OnOneScale(cells.values, ScaleDoubt(f"it has no % signs, and {whole}% was taken for {whole}", fraction))
    reading = f"it has values above 1, and {whole}% was taken for {fraction}"
    return OnOneScale(_as_percents(cells.values), ScaleDoubt(reading, whole))


def _in_percent(percents: np.ndarray, limit: float, signed: bool) -> OnOneScale:
    """50 and 50% mean the same here, so 0.5 is half a percent."""
    if signed or not 0 < limit < 1 or not (percents > 1).any():
        return OnOneScale(percents)
    reading = f"it is in percent, so {limit:g} was taken for {limit:g}%"
    return OnOneScale(percents, ScaleDoubt(reading, f"{limit * 100:.12g}%"))


def _as_percents(fractions: np.ndarray) -> np.ndarray:
    return (fractions * 100).round(12)
