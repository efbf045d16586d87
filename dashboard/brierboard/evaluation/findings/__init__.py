"""What looks wrong, and what to do about it. A new finding takes a check, a place in CHECKS and a title."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import get_args

from brierboard.dataset.outcomes import OutcomeKind
from brierboard.errors import Finding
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
from brierboard.text import quoted_list
from brierboard.work import in_parallel, memo

_MOST_SAID_APART = 3

# Most serious first: what makes the scores mean something else, then what limits them, then what reading did.
TITLES = {
    "train-overlap": "Scored records are in the training file",
    "before-train-cutoff": "Forecasts date from the training period",
    "training-after-forecast": "The training rate uses later outcomes",
    "inverted": "YES and NO may be swapped",
    "off-by-one": "The outcomes may be off by one",
    "mixed-scales": "Percents may be mixed with probabilities",
    "possible-scale": "These may not be probabilities",
    "missing-option": "An option's row may be missing",
    "chosen-class-confidence": "This may be confidence in the chosen class",
    "too-good": "Perhaps too good to be true",
    "no-signal": "No signal",
    "filter-on-result": "A filter uses the result",
    "filter-scale": "A filter may be on another scale",
    "corrected-outcomes": "Some outcomes were corrected",
    "no-id": "Repeated forecasts may count as separate records",
    "possible-parts": "These files may be parts of one table",
    "no-common-records": "No record has every forecast",
    "participation": "The ranking measures participation",
    "one-class": "Only one outcome occurs",
    "same-day": "Forecasts may have seen the outcome",
    "undated-resolution": "Some outcomes have no date",
    "early-resolution": "Early resolutions may skew the sample",
    "uneven-timing": "Some forecasts were made later than others",
    "hard-labels": "Labels, not probabilities",
    "worse-than-constant": "Worse than a constant",
    "getting-worse": "Getting worse",
    "undefined-skill": "Skill is undefined",
    "easy-reference": "The reference is easy to beat",
    "hindsight-reference": "The reference uses the answers",
    "rate-shift": "The YES rate has shifted since training",
    "few-events": "Few events",
    "serial-dependence": "Records close in time move together",
    "one-record-dominates": "One record dominates",
    "uneven-coverage": "Forecasts cover different records",
    "thin-history": "History is thin",
    "possible-group": "Records may share an event",
    "possible-forecaster": "Several forecasters may be merged",
    "idle-filter": "A filter matches nothing",
    "own-outcomes": "Each forecast has its own outcomes",
    "overround": "The odds hold a margin",
    "no-reference": "No reference, so no skill",
    "ledger-of-moments": "Moments are counted as questions",
    "updates": "Only one forecast of each record counts",
    "certain-and-wrong": "Certain, and wrong",
    "predicted-label": "Confidence in a predicted label",
    "ignored-column": "A column was not used",
    "empty-forecast": "An empty column was left out",
    "skipped-lines": "Some lines were left out",
    "repeated-records": "Repeated rows count once",
    "rounded": "Rounding noise",
    "rounded-tally": "Probabilities were tallied to a few decimals",
}


@dataclass(frozen=True)
class Check:
    """A function that takes the results and yields findings, and when to run it."""

    run: Callable[..., Iterable[Finding]]
    each_forecast: bool = False  # it takes a `forecasts.Subject` too
    needs_records: bool = False  # it calls `ledger_of`, so it can't run on results that hold only sums
    needs_scores: bool = True  # not where the forecasts share no record
    kinds: tuple[OutcomeKind, ...] = get_args(OutcomeKind)


CHECKS = (
    Check(filters.doubtful_filters, needs_records=True, needs_scores=False),
    Check(corrections.corrected_outcomes, needs_records=True, needs_scores=False),
    Check(coverage.uneven_coverage, needs_scores=False),
    Check(coverage.participation, needs_records=True),
    Check(events.scarce_outcome),
    Check(events.rate_shift, kinds=("binary",)),
    Check(events.own_outcomes, kinds=("own",)),
    Check(references.no_reference),
    Check(references.unfair_reference),
    Check(references.thin_history, needs_records=True),
    Check(forecasts.doubtful_ranking, each_forecast=True, kinds=("binary", "own")),
    Check(forecasts.always_right, each_forecast=True, kinds=("classes",)),
    Check(forecasts.chosen_class_confidence, each_forecast=True, kinds=("binary",)),
    Check(forecasts.certainties, each_forecast=True),
    Check(forecasts.worse_than_constant, each_forecast=True),
    Check(forecasts.dominant_record, each_forecast=True, needs_records=True),
    Check(forecasts.getting_worse, each_forecast=True, needs_records=True),
    Check(training.train_overlap, needs_records=True),
    Check(training.before_cutoff, needs_records=True),
    Check(training.later_outcomes, needs_records=True),
    Check(timing.times_without_id, needs_records=True),
    Check(timing.uneven_timing, needs_records=True),
    Check(timing.repeated_forecasts, needs_records=True, needs_scores=False),
    Check(timing.same_day, needs_records=True),
    Check(timing.undated_resolution, needs_records=True),
    Check(timing.early_resolution, needs_records=True),
    Check(grouping.serial_dependence, needs_records=True),
    Check(grouping.shared_event, needs_records=True),
)


@memo()
def findings(results: Results) -> list[Finding]:
    """Warnings first, and each level in the order of TITLES."""
    found = list(results.notes)
    for check in CHECKS:
        found += _run(check, results)
    return said_once(found)


def said_once(found: Iterable[Finding]) -> list[Finding]:
    """In order, with what applies to many forecasts said once."""
    order = list(TITLES)

    def rank(finding: Finding) -> tuple[bool, int]:
        return finding.level != "warning", order.index(finding.code)

    said = []
    for _, group in groupby(sorted(found, key=rank), key=rank):
        alike = list(group)
        each = [finding for finding in alike if finding.forecast]
        if len({finding.forecast for finding in each}) > _MOST_SAID_APART:
            alike = [_for_all(each), *(finding for finding in alike if not finding.forecast)]
        said += alike
    return said


def _for_all(alike: list[Finding]) -> Finding:
    first = alike[0]
    names = tuple(dict.fromkeys(str(finding.forecast) for finding in alike))
    summary = f"This applies to {len(names):,} forecasts: {quoted_list(names)}. For example, {first.summary}"
    return replace(first, summary=summary, forecast=None, about=names)


def _run(check: Check, results: Results) -> list[Finding]:
    if (check.needs_records and not has_records(results)) or (check.needs_scores and not results.counts.scored):
        return []
    if results.setting.kind not in check.kinds:
        return []
    if not check.each_forecast:
        return list(check.run(results))
    by_forecast = in_parallel(lambda each: list(check.run(results, each)), forecasts.subjects(results))
    return [finding for own in by_forecast for finding in own]
