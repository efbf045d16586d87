"""Splitting the scored records by a column, or by two at once."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.caching import in_parallel, memo
from brierboard.common.text import unique_names
from brierboard.dataset.conditions import BLANK
from brierboard.dataset.faults import refuse_faults
from brierboard.dataset.status import Status
from brierboard.evaluation.sums import SegmentFigures, SegmentSums, Slice, Split, split_columns
from brierboard.ledger.model import Ledger
from brierboard.reading.values.numbers import parse_numbers
from brierboard.scoring.arrays import ratio
from brierboard.scoring.classes import Classes
from brierboard.scoring.groups import SegmentedSample
from brierboard.scoring.scored import Scored

UNREADABLE = "(unreadable)"


@dataclass(frozen=True, eq=False)
class ScoredLabels:
    """A label for each scored record: its position in `names`."""

    codes: np.ndarray
    names: pa.Array
    order: np.ndarray  # in which to show the names
    ordered: bool  # whether that order means something, as it does for periods and numbers
    parts: list[tuple[str, str]] | None = None  # for two columns: each name's two labels


@memo(16)
def scored_labels(ledger: Ledger, by: Split) -> ScoredLabels:
    if isinstance(by, str):
        return _of_one_column(ledger, by)
    return _crossed(*(scored_labels(ledger, each) for each in split_columns(by)))


def shown_order(labels: ScoredLabels) -> tuple[np.ndarray, bool]:
    """The labels that some scored record has, in the order to show them, and whether that order means something."""
    counts = np.bincount(labels.codes, minlength=len(labels.names))
    return labels.order[counts[labels.order] > 0], labels.ordered


def in_slice(ledger: Ledger, part: Slice) -> np.ndarray:
    """Which of the scored records have this label."""
    labels = scored_labels(ledger, part.by)
    return labels.codes == pc.index(labels.names, part.label).as_py()


def ledger_within(ledger: Ledger, part: Slice) -> Ledger:
    """The ledger with every other record filtered out. The slice keeps its censored records."""
    is_inside = np.zeros(len(ledger.status), bool)
    is_inside[ledger.scored_records[in_slice(ledger, part)]] = True
    status = np.where(is_inside, ledger.status, np.int8(Status.FILTERED))
    if Status.CENSORED in ledger.counts:
        censored = _of_censored(ledger)
        status[censored.scored_records[in_slice(censored, part)]] = Status.CENSORED
    return replace(ledger, status=status, eligible=is_inside, weight=weighted_for(ledger, part.by).weight, cohort=None)


def weighted_for(ledger: Ledger, by: Split) -> Ledger:
    """The ledger to score these segments with. Where people left some sooner, each has its own censoring weights."""
    weight = _own_censoring_weights(ledger, by)
    return ledger if weight is None else replace(ledger, weight=weight)


@memo(8)
def _own_censoring_weights(ledger: Ledger, by: Split) -> np.ndarray | None:
    cohort = ledger.cohort
    if cohort is None or ledger.weight is None:
        return None
    status = np.full(len(ledger.status), Status.FILTERED, np.int8)
    status[cohort.records] = Status.SCORED
    segment = scored_labels(replace(ledger, status=status), by).codes
    if not cohort.leaves_unevenly(segment):
        return None
    weight = ledger.weight.copy()
    weight[cohort.records] *= np.nan_to_num(ratio(cohort.weights_within(segment), cohort.weights))
    return weight


@memo(1)
def _of_censored(ledger: Ledger) -> Ledger:
    """The censored records in place of the scored ones, to be given their labels."""
    return replace(ledger, status=np.where(ledger.status == Status.CENSORED, Status.SCORED, Status.FILTERED))


def _of_one_column(ledger: Ledger, by: str) -> ScoredLabels:
    """Periods and ranges go in their own order, numbers by size, and text by the alphabet. Blanks come last."""
    labels = ledger.records.labels(by, "by", exact=by == ledger.plan.group)
    refuse_faults(labels.faults, ledger.status == Status.SCORED, skip_invalid=ledger.plan.skip_invalid)
    count = len(labels.names)
    codes = np.where(labels.codes < 0, count, labels.codes)
    for fault in labels.faults:
        codes[fault.records] = count + 1
    order, ordered = (np.arange(count), True) if labels.ordered else label_order(labels.names)
    names = pa.concat_arrays([labels.names, pa.array([unused(each, labels.names) for each in (BLANK, UNREADABLE)])])
    return ScoredLabels(ledger.of_scored(codes), names, np.append(order, [count, count + 1]).astype(int), ordered)


def unused(label: str, names: pa.Array) -> str:
    """A pivot table writes "(blank)" in its cells, and that must stay apart from the cells that are."""
    while pc.index(names, label).as_py() >= 0:
        label = f"({label})"
    return label


def label_order(names: pa.Array) -> tuple[np.ndarray, bool]:
    """By size if all are numbers, which the second value tells, and otherwise by the alphabet."""
    numbers = parse_numbers(names)
    if len(names) and not numbers.unreadable.any():
        return np.argsort(numbers.values, kind="stable"), True
    return pc.sort_indices(pc.utf8_lower(names)).to_numpy(), False


def _crossed(first: ScoredLabels, second: ScoredLabels) -> ScoredLabels:
    """The pairs of labels that occur, in the first's order and then the second's."""
    width = len(second.names)
    places = np.argsort(first.order)[first.codes] * width + np.argsort(second.order)[second.codes]
    pairs, codes = np.unique(places, return_inverse=True)
    rows = first.names.take(first.order[pairs // width]).to_pylist()
    columns = second.names.take(second.order[pairs % width]).to_pylist()
    parts = list(zip(rows, columns, strict=True))
    names = pa.array(unique_names([" | ".join(part) for part in parts]), pa.string())
    return ScoredLabels(codes, names, np.arange(len(pairs)), ordered=False, parts=parts)


def segment_sums(ledger: Ledger, by: Split) -> SegmentSums:
    labels = scored_labels(ledger, by)
    ledger = weighted_for(ledger, by)
    order, ordered = shown_order(labels)
    position = np.zeros(len(labels.names), np.intp)  # the type that bincount takes without a copy
    position[order] = np.arange(len(order))
    segments = SegmentedSample(ledger.sample, position[labels.codes], len(order))
    reference = ledger.reference
    names = list(ledger.forecasts)
    shares_outcomes = ledger.records.outcomes.kind != "own"
    if reference and reference not in names and shares_outcomes:
        names.append(reference)
    events = _scarcest(ledger.scored(names[0]), segments) if shares_outcomes else None
    figures = in_parallel(lambda name: _figures(ledger, segments, name, events), names)
    is_yes = ledger.records.outcomes.is_yes
    return SegmentSums(
        names=labels.names.take(order).to_pylist(),
        parts=labels.parts,
        ordered=ordered,
        records=np.bincount(segments.segment, minlength=len(order)),
        yes=None if is_yes is None else np.bincount(segments.segment[ledger.of_scored(is_yes)], minlength=len(order)),
        weight=segments.weight,
        effective_groups=segments.effective_groups,
        figures=dict(zip(names, figures, strict=True)),
    )


def _figures(ledger: Ledger, segments: SegmentedSample, name: str, events: np.ndarray | None) -> SegmentFigures:
    """`events` are those that all the forecasts share, unless each has its own outcomes."""
    forecast = ledger.scored(name)
    errors = segments.cell_sums(forecast.squared_error)
    losses = segments.cell_sums(forecast.loss) if isinstance(forecast, Classes) and forecast.ordered else errors
    figures = SegmentFigures(
        error=segments.totals(errors),
        loss=segments.totals(losses),
        variance=segments.variance(errors),
        events=_scarcest(forecast, segments) if events is None else events,
    )
    if ledger.reference is None:
        return figures
    of_reference = segments.cell_sums(ledger.both(ledger.reference, name)[0].loss)
    log_ratio_error = segments.log_ratio_error(losses, of_reference)
    return replace(figures, reference_loss=segments.totals(of_reference), log_ratio_error=log_ratio_error)


def _scarcest(forecast: Scored, segments: SegmentedSample) -> np.ndarray:
    """How many groups in each segment hold its rarer outcome or, with classes, any but its commonest class."""
    if not isinstance(forecast, Classes):
        y = forecast.binary().y
        return np.minimum(segments.groups_holding(y), segments.groups_holding(~y))
    width = forecast.label.max(initial=0) + 1
    pairs, pair = np.unique(segments.segment.astype(np.int64) * width + forecast.label, return_inverse=True)
    commonest = np.zeros(segments.count, np.int64)
    by_weight = pairs[np.lexsort((-pairs, np.bincount(pair, segments.sample.w)))]
    commonest[by_weight // width] = by_weight % width  # the last one written stays
    return segments.groups_holding(forecast.label != commonest[segments.segment])
