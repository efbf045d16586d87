"""What looks wrong, and what to do about it. A new finding takes a check, a place in CHECKS and a title in `codes`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import get_args

from brierboard.codes import FINDINGS
from brierboard.common.caching import in_parallel, memo
from brierboard.common.text import quoted_list
from brierboard.dataset.outcomes import OutcomeKind
from brierboard.errors import Doubt, as_finding
from brierboard.evaluation.findings import (
    corrections,
    coverage,
    events,
    filters,
    forecasts,
    grouping,
    references,
    timing,
    training,
)
from brierboard.evaluation.in_memory.results import has_records
from brierboard.evaluation.results import Results

_MOST_LISTED_APART = 3


@dataclass(frozen=True)
class Check:
    """A function that takes the results and yields findings, and when to run it."""

    run: Callable[..., Iterable[Doubt]]
    each_forecast: bool = False  # it takes a `forecasts.Subject` too
    needs_records: bool = False  # it goes record by record, so it can't run on results that hold only sums
    needs_scores: bool = True  # not where the forecasts share no record
    may_ask: bool = False  # it can yield a question, so it runs before any score is shown
    kinds: tuple[OutcomeKind, ...] = get_args(OutcomeKind)


CHECKS = (
    Check(filters.doubtful_filters, needs_records=True, needs_scores=False, may_ask=True),
    Check(corrections.corrected_outcomes, needs_records=True, needs_scores=False),
    Check(coverage.uneven_coverage, needs_scores=False),
    Check(coverage.participation, needs_records=True),
    Check(events.scarce_outcome),
    Check(events.rate_shift, kinds=("binary",)),
    Check(events.own_outcomes, kinds=("own",)),
    Check(references.no_reference),
    Check(references.unfair_reference),
    Check(references.thin_history, needs_records=True),
    Check(forecasts.doubtful_ranking, each_forecast=True, kinds=("binary", "own"), may_ask=True),
    Check(forecasts.always_right, each_forecast=True, kinds=("classes",)),
    Check(forecasts.chosen_class_confidence, each_forecast=True, kinds=("binary",), may_ask=True),
    Check(forecasts.certainties, each_forecast=True),
    Check(forecasts.worse_than_constant, each_forecast=True),
    Check(forecasts.dominant_record, each_forecast=True, needs_records=True),
    Check(forecasts.getting_worse, each_forecast=True, needs_records=True),
    Check(training.train_overlap, needs_records=True),
    Check(training.before_cutoff, needs_records=True),
    Check(training.later_outcomes, needs_records=True),
    Check(timing.times_without_id, needs_records=True),
    Check(timing.uneven_timing, needs_records=True, may_ask=True),
    Check(timing.repeated_forecasts, needs_records=True, needs_scores=False),
    Check(timing.about_the_rules, needs_records=True, needs_scores=False, may_ask=True),
    Check(timing.early_resolution, needs_records=True),
    Check(grouping.unsettled_group),
    Check(grouping.guessed_group, needs_records=True),
)


@memo()
def findings(results: Results) -> list[Doubt]:
    """Warnings first, and each level in the order of FINDINGS."""
    found = list(results.notes)
    for check in CHECKS:
        found += _run(results, check)
    return merge_findings(found)


def questions(results: Results) -> list[Doubt]:
    """The doubts that must be answered or accepted before these results are shown."""
    found = [*results.notes, *(doubt for check in CHECKS if check.may_ask for doubt in _run(results, check))]
    return [doubt for doubt in found if doubt.severity == "question"]


def merge_findings(found: Iterable[Doubt]) -> list[Doubt]:
    """In order, with what applies to many forecasts said once."""
    order = list(FINDINGS)

    def rank(finding: Doubt) -> tuple[bool, int]:
        return finding.severity != "warning", order.index(finding.code)

    merged = []
    for _, group in groupby(sorted(map(as_finding, found), key=rank), key=rank):
        alike = list(group)
        each = [finding for finding in alike if finding.forecast]
        if len({finding.forecast for finding in each}) > _MOST_LISTED_APART:
            alike = [_for_all(each), *(finding for finding in alike if not finding.forecast)]
        merged += alike
    return merged


def _for_all(alike: list[Doubt]) -> Doubt:
    first = alike[0]
    names = tuple(dict.fromkeys(str(finding.forecast) for finding in alike))
    summary = f"This applies to {len(names):,} forecasts: {quoted_list(names)}. For example, {first.text}"
    return replace(first, text=summary, forecast=None, forecasts=names)


@memo()
def _run(results: Results, check: Check) -> list[Doubt]:
    if (check.needs_records and not has_records(results)) or (check.needs_scores and not results.counts.scored):
        return []
    if results.data.kind not in check.kinds:
        return []
    if not check.each_forecast:
        return list(check.run(results))
    by_forecast = in_parallel(lambda each: list(check.run(results, each)), forecasts.subjects(results))
    return [finding for own in by_forecast for finding in own]
