"""Acceptance criteria. Too little evidence, an undefined figure, missing forecasts and a leak never pass."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from brierboard.codes import FINDINGS, LEAKS
from brierboard.common.baseline_names import TRAINING
from brierboard.common.caching import memo
from brierboard.common.text import find_name, quoted
from brierboard.dataset.binary_views import view_answers
from brierboard.dataset.status import Status
from brierboard.errors import Answer, Doubt, InputError, refuse
from brierboard.evaluation.analysis import Analysis, paired
from brierboard.evaluation.findings import findings
from brierboard.evaluation.in_memory.results import LedgerResults, require_records
from brierboard.evaluation.overview import Lineup
from brierboard.evaluation.results import Results
from brierboard.evaluation.scores import scores
from brierboard.evaluation.slicing.drift import drift, drift_axis, undated
from brierboard.ledger.baselines import unknown_name
from brierboard.ledger.timing import require_times
from brierboard.plan import CRITERIA, Plan
from brierboard.scoring.paired import Paired

_FIGURES = {
    "max_brier": "brier", "min_skill": "skill", "min_precision": "precision", "min_recall": "recall",
    "max_flagged": "flagged",
}  # fmt: skip
_UNCOVERED = (Status.INVALID, Status.LATE, Status.NO_FORECAST)
_MOST_UNDATED = 0.02  # with more, a decline could hide among the records that have no time
_ROUNDING = 1e-12  # a figure that is exactly on its limit passes


@dataclass(frozen=True)
class Criterion:
    """One condition, with the candidate's figure and whether it is met."""

    name: str  # the flag, without its dashes
    limit: float
    value: float | None  # for a comparison: the upper end of the interval of candidate - rival
    passed: bool
    rival: str | None = None
    comparison: Paired | None = None
    undated: int = 0  # scored records that a criterion about time could not place
    leaks: tuple[Doubt, ...] = ()


@dataclass(frozen=True)
class Check:
    """A candidate against all the plan's criteria."""

    candidate: str
    criteria: list[Criterion]
    results: Results  # of the candidate, its rivals and the reference alone
    accepted: tuple[str, ...]

    @property
    def ways_through(self) -> list[Answer]:
        """For each kind of leak, the answer of someone who has looked into it."""
        codes = dict.fromkeys(leak.code for criterion in self.criteria for leak in criterion.leaks)
        return [Answer(f"I have looked: {FINDINGS[code]}", {"accept": [*self.accepted, code]}) for code in codes]

    @property
    def passed(self) -> bool:
        return all(criterion.passed for criterion in self.criteria)


def has_criteria(plan: Plan) -> bool:
    return any(getattr(plan, field) != Plan.model_fields[field].default for field in CRITERIA)


@memo()
def check(analysis: Analysis) -> Check:
    """Raises where the criteria are incomplete."""
    plan = analysis.plan
    _require_complete(plan, analysis.results.lineup)
    _require_figures(plan, analysis.results)
    candidate = _candidate(plan, analysis.results.lineup)
    analysis = _without_bystanders(analysis, candidate)
    results = analysis.results
    score = scores(analysis).get(candidate)
    figures = {field: getattr(score, figure, None) for field, figure in _FIGURES.items()}
    figures["min_events"] = _events(results, candidate)
    criteria = [
        _limit(field, getattr(plan, field), figures[field])
        for field in CRITERIA
        if field in figures and getattr(plan, field) is not None
    ]
    for field in ("beats", "not_worse_than"):
        criteria += [_comparison(analysis, candidate, field, rival) for rival in getattr(plan, field)]
    if plan.not_getting_worse:
        criteria.append(_steadiness(require_records(results), candidate))
    coverage = _limit(
        "min_coverage", 1 if plan.min_coverage is None else plan.min_coverage, _coverage(results, candidate)
    )
    if plan.min_coverage is not None or not coverage.passed:
        criteria.append(coverage)
    if leaks := tuple(_leaks(analysis)):
        criteria.append(Criterion("no-leak", 0, len(leaks), False, leaks=leaks))
    return Check(candidate, criteria, results, plan.accept)


def gate_choices(choices: Plan) -> Plan:
    """The choices under which no forecast is even compared unless the check needs it."""
    return choices.changed(only=[choices.candidate]) if choices.candidate else choices


def _without_bystanders(analysis: Analysis, candidate: str) -> Analysis:
    """A forecast that the criteria don't name must not choose the records."""
    lineup = analysis.results.lineup
    named = {candidate, *_rivals(analysis)}
    named |= {lineup.recalibrated[name] for name in named if name in lineup.recalibrated}
    if named.issuperset(name for name in lineup.forecasts if name not in lineup.recalibrated):
        return analysis
    return replace(analysis, results=analysis.results.among(candidate))


def _rivals(analysis: Analysis) -> set[str]:
    """The forecasts and baselines that the candidate is measured against."""
    lineup = analysis.results.lineup
    named = map(lineup.find, (*analysis.plan.beats, *analysis.plan.not_worse_than))
    return {name for name in (lineup.reference, *named) if name}


def _coverage(results: Results, candidate: str) -> float | None:
    """The share that was scored, of the records that could have been. A stand-in is not the candidate's answer."""
    counts = results.counts
    possible = counts.scored + sum(counts.by_status.get(status, 0) for status in _UNCOVERED)
    filled = 0
    if counts.filled:
        ledger = require_records(results).ledger
        filled = np.isin(ledger.filled_for(candidate), ledger.scored_records).sum()
    return (counts.scored - int(filled)) / possible if possible else None


def _leaks(analysis: Analysis) -> Iterator[Doubt]:
    """The signs of a leak that bear on this check, and that nobody accepted."""
    baselines = analysis.results.lineup.baselines
    harmless = set(analysis.plan.accept)
    if not any(baselines[name].name == TRAINING for name in _rivals(analysis) if name in baselines):
        harmless.add("training-after-forecast")
    for finding in findings(analysis.results):
        if finding.code in LEAKS and finding.code not in harmless and finding.severity == "warning":
            yield finding


def with_usable_criteria(analysis: Analysis) -> Analysis:
    """The analysis, less its criteria if they can't be checked, as when the candidate is no longer compared."""
    try:
        if has_criteria(analysis.plan):
            check(analysis)
    except InputError:
        return replace(analysis, plan=analysis.plan.changed(**dict.fromkeys([*CRITERIA, "candidate", "margin"])))
    return analysis


def _events(results: Results, candidate: str) -> int | None:
    """How many records of positive weight were YES. A question's moments count as one."""
    has_moments = results.counts.questions is not None
    if not has_moments and not (results.data.has_own_outcomes and results.counts.scored):
        return results.counts.yes_with_weight
    ledger = require_records(results).ledger
    is_event = ledger.sample.weighted(ledger.scored(candidate).binary().y) > 0
    return ledger.records.count_questions(ledger.scored_records[is_event]) if has_moments else int(is_event.sum())


def _require_figures(plan: Plan, results: Results) -> None:
    """Raise for a criterion that classes have no figure for."""
    data = results.data
    for field in ("min_events", "min_precision", "min_recall", "max_flagged"):
        if data.kind == "classes" and getattr(plan, field) is not None:
            raise InputError(
                "That criterion needs a YES or NO outcome, and these records have classes. "
                "Check one class against the rest, or drop it.",
                *view_answers(data.classes if data.shares_classes else ()),
                Answer("Drop this criterion", {field: None}),
                choices=[field, "yes"],
            )


def _steadiness(results: LedgerResults, candidate: str) -> Criterion:
    """The figure is the rise in excess error. With too few records to tell, it is undefined, and fails."""
    records = results.ledger.records
    if drift_axis(results) is None:
        require_times(records, "Telling whether a forecast is getting worse", {"not_getting_worse": None}, "time")
    if not (scored := results.counts.scored):
        return Criterion("not-getting-worse", 0, None, False)
    change = drift(results, candidate)
    left_out = undated(results, candidate)
    if change is None or left_out > _MOST_UNDATED * scored:
        return Criterion("not-getting-worse", 0, None, False, undated=left_out)
    return Criterion("not-getting-worse", change.limit, change.rise, not change.is_getting_worse, undated=left_out)


def _limit(field: str, limit: float, value: float | None) -> Criterion:
    slack = _ROUNDING * abs(limit)
    passed = value is not None and (value <= limit + slack if field.startswith("max") else value >= limit - slack)
    return Criterion(field.replace("_", "-"), limit, value, passed)


def _comparison(analysis: Analysis, candidate: str, field: str, wanted: str) -> Criterion:
    results = analysis.results
    lineup = results.lineup
    if (rival := lineup.find(wanted)) is None:
        raise unknown_name(wanted, field, lineup.forecasts)
    if rival == candidate:
        raise InputError(
            f"{quoted(candidate)} can't be compared with itself. Name another forecast.",
            Answer("Drop this criterion", {field: None}),
            choices=[field],
        )
    name = field.replace("_", "-")
    limit = 0.0 if field == "beats" else analysis.plan.margin or 0.0
    if not results.counts.scored:
        return Criterion(name, limit, None, False, rival)
    result = paired(results, candidate, rival, 1)
    high = result.trusted_interval[1] if result.trusted_interval else None
    if field == "beats":
        passed = result.verdict == "better" and result.difference < 0
    else:
        passed = high is not None and high <= limit
    return Criterion(name, limit, high, passed, rival=rival, comparison=result)


def _candidate(plan: Plan, lineup: Lineup) -> str:
    if plan.candidate:
        if (name := find_name(plan.candidate, lineup.forecasts)) is None:
            raise unknown_name(plan.candidate, "candidate", lineup.forecasts)
        return name
    if len(lineup.forecasts) > 1:
        answers = [Answer(f"It is {quoted(name)}", {"candidate": name}) for name in lineup.forecasts[:8]]
        refuse([Doubt("which-candidate", "question", "Which forecast do the criteria apply to?", tuple(answers))])
    return lineup.forecasts[0]


def _require_complete(plan: Plan, lineup: Lineup) -> None:
    if not has_criteria(plan):
        raise InputError("There is no criterion to check. Give at least one.", choices=CRITERIA)
    if plan.min_skill is not None and lineup.reference is None:
        raise InputError(
            "A lowest skill needs a reference to measure skill against. Choose one.",
            Answer("Drop this criterion", {"min_skill": None}),
            choices=["min_skill", "reference"],
        )
    if plan.not_worse_than and plan.margin is None:
        raise InputError(
            '"Not worse than" needs a margin: how far behind, in Brier score, is still '
            "acceptable. Finding no difference is no proof that there is none.",
            choices=["not_worse_than", "margin"],
        )
