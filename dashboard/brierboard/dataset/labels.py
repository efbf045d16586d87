"""Sorting records into named sets: by value, by period or by range."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from brierboard.dataset.faults import Fault
from brierboard.reading.values.dates import DAY
from brierboard.scoring.arrays import run_starts

PERIODS = ("day", "week", "month", "quarter", "year")
RANGES = "range"
_RANGE_COUNT = 5


@dataclass(frozen=True, eq=False)
class Labels:
    """A label for each record: its position in `names`, or -1 for a blank."""

    codes: np.ndarray
    names: pa.Array
    faults: Sequence[Fault] = ()
    ordered: bool = False  # periods and ranges have an order of their own

    def filled_from(self, other: "Labels") -> "Labels":
        """With the other's label wherever this has a blank."""
        codes = np.where(self.codes < 0, len(self.names) + other.codes, self.codes)
        return Labels(codes, pa.concat_arrays([self.names, other.names]), self.faults)


def split_period(spec: str) -> tuple[str, str | None]:
    """The column and the period in `date:month`, or the column and None."""
    match = re.fullmatch(rf"(.*):\s*({'|'.join([*PERIODS, RANGES])})\s*", spec, re.IGNORECASE)
    return (match[1], match[2].lower()) if match else (spec, None)


def period_labels(moments: np.ndarray, period: str, faults: Sequence[Fault] = ()) -> Labels:
    """The period that each moment falls in. The calendar is worked out once a day, not once a record."""
    dated = ~np.isnat(moments)
    days = moments[dated].view(np.int64) // DAY.astype(np.int64)
    first = days.min(initial=0)
    present = np.flatnonzero(np.bincount(days - first))
    starts, of_day = np.unique(_period_starts((present + first).astype("datetime64[D]"), period), return_inverse=True)
    names = [f"{text[:4]}-Q{int(text[5:]) // 3 + 1}" if period == "quarter" else text for text in starts.astype(str)]
    lookup = np.zeros(present.max(initial=0) + 1, np.int32)
    lookup[present] = of_day
    codes = np.full(len(moments), -1, np.int32)
    codes[dated] = lookup[days - first]
    return Labels(codes, pa.array(names, pa.string()), faults, ordered=True)


def _period_starts(dates: np.ndarray, period: str) -> np.ndarray:
    if period == "day":
        return dates
    if period == "week":
        return dates - (dates.view(np.int64) + 3) % 7  # Monday; day 0 was a Thursday
    if period == "year":
        return dates.astype("datetime64[Y]")
    months = dates.astype("datetime64[M]")
    return months - months.view(np.int64) % 3 if period == "quarter" else months


def range_labels(values: np.ndarray, faults: Sequence[Fault] = (), counts: np.ndarray | None = None) -> Labels:
    """Up to five runs of numbers, with about as many records each. With `counts`, the values are distinct and rise."""
    ordered = np.sort(values[~np.isnan(values)])
    if not len(ordered):
        return Labels(np.full(len(values), -1), pa.array([], pa.string()), faults)
    records = len(ordered) if counts is None else int(counts.sum())
    ends = (records - 1) * np.arange(1, _RANGE_COUNT + 1) // _RANGE_COUNT
    highs = ordered[ends if counts is None else np.searchsorted(np.cumsum(counts), ends, side="right")]
    highs = highs[run_starts(highs)]
    lows = ordered[np.append(0, np.searchsorted(ordered, highs[:-1], side="right"))]
    names = [f"{a:.12g}" if a == b else f"{a:.12g} to {b:.12g}" for a, b in zip(lows, highs, strict=True)]
    codes = np.where(np.isnan(values), -1, sum(values > high for high in highs[:-1]))
    return Labels(codes, pa.array(names), faults, ordered=True)
