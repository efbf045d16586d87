"""What a new forecast fixed and broke, beside the one that it would replace."""

from dataclasses import dataclass

import numpy as np

from brierboard.common.caching import memo
from brierboard.common.text import find_name, quoted
from brierboard.errors import Answer, InputError
from brierboard.evaluation.in_memory.results import LedgerAnalysis
from brierboard.evaluation.in_memory.slices import scored_labels, shown_order
from brierboard.evaluation.in_memory.wrong_calls import allowed_records, calls_at
from brierboard.evaluation.mistakes import Mistakes, check_top, merged
from brierboard.evaluation.sums import Narrowing, Split
from brierboard.ledger.baselines import unknown_name
from brierboard.ledger.compared import head_to_head_choices
from brierboard.scoring.arrays import largest

_MOST_ANSWERS = 8


@dataclass(frozen=True)
class Release:
    """A new forecast, and the old one that it is set against."""

    new: str
    old: str


@dataclass(frozen=True, kw_only=True)
class Changes:
    """How many records each got right, at the threshold. Each field is a key of `changes` in the JSON."""

    fixed: int
    broken: int
    both_right: int
    both_wrong: int


@dataclass(frozen=True, eq=False, kw_only=True)
class ChangesBySegment:
    """The fixed and the broken records in each segment."""

    by: Split
    names: list[str]
    records: np.ndarray
    fixed: np.ndarray
    broken: np.ndarray


@dataclass(frozen=True, eq=False)
class ChangedRecords:
    """The new forecast's calls on the records that it broke, or fixed, with the largest change in error first."""

    calls: Mistakes
    old_probability: np.ndarray
    rise: np.ndarray  # in squared error; below 0 for a fixed record


def find_release(analysis: LedgerAnalysis, against: str) -> Release:
    """The plan's candidate against this forecast. With two forecasts, the other one is the candidate."""
    forecasts = analysis.results.lineup.forecasts
    if (old := find_name(against, forecasts)) is None:
        raise InputError(unknown_name(against, "against", forecasts).text, choices=["against"])
    others = [name for name in forecasts if name != old]
    wanted = analysis.plan.candidate
    if wanted is None and len(others) != 1:
        answers = [Answer(f"It is {quoted(name)}", {"candidate": name}) for name in others[:_MOST_ANSWERS]]
        raise InputError(
            f"Which forecast is the new one, to set against {quoted(old)}?", *answers, choices=["candidate"]
        )
    if (new := others[0] if wanted is None else find_name(wanted, forecasts)) is None:
        raise unknown_name(str(wanted), "candidate", forecasts)
    if new == old:
        raise InputError(f"{quoted(new)} can't be set against itself. Name another forecast.", choices=["against"])
    if not analysis.results.counts.scored:
        choices = head_to_head_choices(analysis.results.ledger.dataset, analysis.plan, [new, old])
        pair = [Answer("Compare just these two", choices)] if len(forecasts) > 2 else []
        raise InputError(
            f"No scored record is shared by every forecast, so {quoted(new)} can't be set against {quoted(old)}.", *pair
        )
    return Release(new, old)


@memo(8)
def changes(analysis: LedgerAnalysis, release: Release) -> Changes:
    new_is_wrong, old_is_wrong = _wrong(analysis, release)
    both_right, fixed, broken, both_wrong = np.bincount(2 * new_is_wrong + old_is_wrong, minlength=4).tolist()
    return Changes(fixed=fixed, broken=broken, both_right=both_right, both_wrong=both_wrong)


@memo(8)
def changes_by_segment(analysis: LedgerAnalysis, release: Release, by: Split) -> ChangesBySegment:
    labels = scored_labels(analysis.results.ledger, by)
    order, _ = shown_order(labels)
    new_is_wrong, old_is_wrong = _wrong(analysis, release)

    def count(codes: np.ndarray) -> np.ndarray:
        return np.bincount(codes, minlength=len(labels.names))[order]

    return ChangesBySegment(
        by=by,
        names=labels.names.take(order).to_pylist(),
        records=count(labels.codes),
        fixed=count(labels.codes[old_is_wrong & ~new_is_wrong]),
        broken=count(labels.codes[new_is_wrong & ~old_is_wrong]),
    )


@memo(8)
def changed_records(
    analysis: LedgerAnalysis, release: Release, narrowing: Narrowing, top: int | None, *, fixed: bool = False
) -> ChangedRecords:
    """What the new forecast broke or, with `fixed`, what it fixed."""
    check_top(top)
    ledger = analysis.results.ledger
    new_is_wrong, old_is_wrong = _wrong(analysis, release)
    changed = old_is_wrong & ~new_is_wrong if fixed else new_is_wrong & ~old_is_wrong
    positions = np.flatnonzero(changed & allowed_records(ledger, analysis.plan.threshold, narrowing))
    new, old = (ledger.scored(name).subset(positions) for name in (release.new, release.old))
    rise = new.squared_error - old.squared_error
    chosen = largest((-rise if fixed else rise).round(15), top)
    calls = calls_at(ledger, release.new, positions[chosen], total=len(positions))
    listed = merged(analysis.results, {release.new: calls}, np.arange(len(chosen)))
    return ChangedRecords(listed, old.given[chosen], rise[chosen])


def _wrong(analysis: LedgerAnalysis, release: Release) -> tuple[np.ndarray, np.ndarray]:
    ledger = analysis.results.ledger
    threshold = analysis.plan.threshold
    return ledger.scored(release.new).is_wrong(threshold), ledger.scored(release.old).is_wrong(threshold)
