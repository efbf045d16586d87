"""Scores by the values of a column, by period, or by range."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.errors import refuse
from brierboard.evaluation.analysis import errors, ranked_forecasts
from brierboard.intake.record_columns import RANGES, Labels, RecordColumn
from brierboard.ledger.model import Ledger
from brierboard.ledger.status import Status
from brierboard.reading.numbers import parse_numbers
from brierboard.scoring.tally import ratio
from brierboard.work import in_parallel, memo

BLANK, UNREADABLE = "(blank)", "(unreadable)"
_MOST_NUMBERS = 15  # a column with more distinct ones is split into ranges
_FEW_LABELS = 6  # so few are categories even where they seldom repeat
_MOST_CATEGORIES = 200


@dataclass(frozen=True)
class Slice:
    """The records with one label."""

    by: str
    label: str


@dataclass(frozen=True, eq=False)
class Segments:
    """Only segments with a scored record. A score is NaN where it is undefined."""

    by: str
    names: list[str]
    ordered: bool
    records: np.ndarray
    yes: np.ndarray
    reference_brier: np.ndarray
    brier: dict[str, np.ndarray]
    skill: dict[str, np.ndarray]


@memo(16)
def scored_labels(ledger: Ledger, by: str) -> Labels:
    """A label for each scored record, blanks included."""
    labels = ledger.entries.labels(by, "by", exact=by == ledger.plan.group)
    faults = [fault for fault in labels.faults if not (fault.skippable and ledger.plan.skip_invalid)]
    refuse(filter(None, (fault.question(ledger.status == Status.SCORED) for fault in faults)))
    codes = np.where(labels.codes < 0, len(labels.names), labels.codes)
    for fault in labels.faults:
        codes[fault.records] = len(labels.names) + 1
    names = pa.concat_arrays([labels.names, pa.array([BLANK, UNREADABLE])])
    return Labels(ledger.of_scored(codes), names, ordered=labels.ordered)


def slice_positions(ledger: Ledger, part: Slice) -> np.ndarray:
    labels = scored_labels(ledger, part.by)
    return np.flatnonzero(labels.codes == pc.index(labels.names, part.label).as_py())


@memo(8)
def segments(ledger: Ledger, by: str) -> Segments:
    labels, sample = scored_labels(ledger, by), ledger.sample
    counts = np.bincount(labels.codes, minlength=len(labels.names))
    order, ordered = _order(labels)
    order = order[counts[order] > 0]

    def total(values: np.ndarray | None) -> np.ndarray:
        return np.bincount(labels.codes, values, len(counts))[order]

    weight = total(sample.w)
    forecasts = ranked_forecasts(ledger)
    names = list(dict.fromkeys([*forecasts, *filter(None, [ledger.reference])])) if forecasts else []
    totals = in_parallel(lambda name: total(sample.weighted(errors(ledger, name))), names)
    brier = {name: ratio(each, weight) for name, each in zip(names, totals, strict=True)}
    reference = brier.get(ledger.reference or "", np.full(len(order), np.nan))
    return Segments(
        by,
        labels.names.take(order).to_pylist(),
        ordered,
        counts[order],
        total(sample.y).astype(int),
        reference,
        {name: brier[name] for name in forecasts},
        {name: 1 - ratio(brier[name], reference) for name in forecasts},
    )


def natural_split(column: RecordColumn) -> str | None:
    """How one would slice by this column: by value, period or range. None for free text."""
    first = column.first
    if first.is_dates:
        return f"{column.name}:{natural_period(column.moments.values)}" if not column.moments.doubts else None
    if first.is_numeric:
        return column.name if first.few_values and len(first.few_values) <= _MOST_NUMBERS else f"{column.name}:{RANGES}"
    few = len(pc.unique(first.sample)) <= _MOST_CATEGORIES and len(first.coded.values) <= _MOST_CATEGORIES
    return column.name if few and 2 * len(first.coded.values) <= max(len(first.cells), 2 * _FEW_LABELS) else None


def natural_period(moments: np.ndarray) -> str:
    """The shortest period that gives two dozen windows at most, each with enough records to compare."""
    dated = moments[~np.isnat(moments)]
    days = (dated.max() - dated.min()) / np.timedelta64(1, "D") if len(dated) else 0
    lengths = {"day": 1, "week": 7, "month": 30, "quarter": 91}
    windows = min(24, max(4, len(dated) // 25))
    return next((period for period, length in lengths.items() if days <= length * windows), "year")


def _order(labels: Labels) -> tuple[np.ndarray, bool]:
    """Periods and ranges in their own order, numbers by size, and text by the alphabet. Blanks come last."""
    named = labels.names[:-2]
    if labels.ordered:
        return np.arange(len(labels.names)), True
    numbers = parse_numbers(named)
    by_size = len(named) > 0 and not numbers.unreadable.any()
    order = np.argsort(numbers.values, kind="stable") if by_size else pc.sort_indices(pc.utf8_lower(named)).to_numpy()
    return np.append(order.astype(int), [len(named), len(named) + 1]), by_size
