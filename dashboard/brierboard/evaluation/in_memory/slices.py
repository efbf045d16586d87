"""Splitting the scored records by a column."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.dataset.faults import refuse_faults
from brierboard.dataset.labels import Labels
from brierboard.dataset.status import Status
from brierboard.evaluation.sums import SegmentSums, Slice
from brierboard.ledger.model import Ledger
from brierboard.reading.numbers import parse_numbers
from brierboard.work import in_parallel, memo

BLANK = "(blank)"
UNREADABLE = "(unreadable)"


@memo(16)
def scored_labels(ledger: Ledger, by: str) -> Labels:
    """A label for each scored record. The last two names are for blanks, and for cells that were skipped."""
    labels = ledger.records.labels(by, "by", exact=by == ledger.plan.group)
    refuse_faults(labels.faults, ledger.status == Status.SCORED, skip_invalid=ledger.plan.skip_invalid)
    codes = np.where(labels.codes < 0, len(labels.names), labels.codes)
    for fault in labels.faults:
        codes[fault.records] = len(labels.names) + 1
    names = pa.concat_arrays([labels.names, pa.array([BLANK, UNREADABLE])])
    return Labels(ledger.of_scored(codes), names, ordered=labels.ordered)


def in_slice(ledger: Ledger, part: Slice) -> np.ndarray:
    """Which of the scored records have this label."""
    labels = scored_labels(ledger, part.by)
    return labels.codes == pc.index(labels.names, part.label).as_py()


def segment_sums(ledger: Ledger, by: str) -> SegmentSums:
    labels = scored_labels(ledger, by)
    counts = np.bincount(labels.codes, minlength=len(labels.names))
    order, ordered = _order(labels)
    order = order[counts[order] > 0]

    def total(values: np.ndarray | None) -> np.ndarray:
        return np.bincount(labels.codes, values, len(counts))[order]

    def sums(names: list[str], of: Callable[[str], np.ndarray]) -> dict[str, np.ndarray]:
        return dict(zip(names, in_parallel(lambda name: total(ledger.sample.weighted(of(name))), names), strict=True))

    reference = ledger.reference
    outcomes = ledger.records.outcomes
    reference_has_score = reference in ledger.forecasts or (reference and outcomes.kind != "own")
    names = list(dict.fromkeys([*ledger.forecasts, str(reference)])) if reference_has_score else ledger.forecasts
    loss = sums(names, lambda name: ledger.scored(name).loss)
    reference_loss = {}
    if reference in loss:
        reference_loss = dict.fromkeys(ledger.forecasts, loss[str(reference)])
    elif reference:
        reference_loss = sums(ledger.forecasts, lambda name: ledger.scored(reference, name).loss)
    return SegmentSums(
        names=labels.names.take(order).to_pylist(),
        ordered=ordered,
        records=counts[order],
        yes=None if outcomes.is_yes is None else total(ledger.of_scored(outcomes.is_yes)).astype(int),
        weight=total(ledger.sample.w),
        error=sums(names, lambda name: ledger.scored(name).squared_error) if outcomes.kind == "classes" else loss,
        loss=loss,
        reference_loss=reference_loss,
    )


def _order(labels: Labels) -> tuple[np.ndarray, bool]:
    """Periods and ranges in their own order, numbers by size, and text by the alphabet. Blanks come last.

    The second value says whether that order means something.
    """
    if labels.ordered:
        return np.arange(len(labels.names)), True
    named = labels.names[:-2]
    numbers = parse_numbers(named)
    by_size = len(named) > 0 and not numbers.unreadable.any()
    order = np.argsort(numbers.values, kind="stable") if by_size else pc.sort_indices(pc.utf8_lower(named)).to_numpy()
    return np.append(order.astype(int), [len(named), len(named) + 1]), by_size
