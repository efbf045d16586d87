"""Acceptance criteria. Too little evidence, an undefined figure and overlap with the training set never pass."""

from dataclasses import dataclass, replace

import numpy as np

from brierboard.dataset.binary_views import view_answers
from brierboard.errors import Answer, InputError
from brierboard.evaluation.analysis import Analysis, paired
from brierboard.evaluation.drift import drift, undated
from brierboard.evaluation.findings.training import overlap
from brierboard.evaluation.in_memory.results import ledger_of
from brierboard.evaluation.overview import Lineup
from brierboard.evaluation.results import Results
from brierboard.evaluation.scores import scores
from brierboard.ledger.baselines import unknown_name
from brierboard.ledger.timing import require_times
from brierboard.plan import CRITERIA, Plan
from brierboard.scoring.paired import Paired
from brierboard.text import find_name, flag_name, listed, quoted
from brierboard.work import memo

_FIGURES = {
    "max_brier": "brier", "min_skill": "skill", "min_precision": "precision", "min_recall": "recall",
    "max_flagged": "flagged",
}  # fmt: skip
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


@dataclass(frozen=True)
class Check:
    """A candidate against all the plan's criteria."""

    candidate: str
    criteria: list[Criterion]

    @property
    def passed(self) -> bool:
        return all(criterion.passed for criterion in self.criteria)


def has_criteria(plan: Plan) -> bool:
    return any(getattr(plan, field) != Plan.model_fields[field].default for field in CRITERIA)


@memo()
def check(analysis: Analysis) -> Check:
    """Raises where the criteria are incomplete."""
    plan = analysis.plan
    results = analysis.results
    _require_complete(plan, results.lineup)
    _require_figures(plan, results)
    candidate = _candidate(plan, results.lineup)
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
        criteria.append(_steadiness(results, candidate))
    if shared := len(overlap(results)):
        criteria.append(Criterion("train-overlap", 0, shared, False))
    return Check(candidate, criteria)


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
    if results.counts.questions is not None:
        ledger = ledger_of(results)
        is_event = ledger.sample.weighted(ledger.scored(candidate).binary().y) > 0
        return ledger.records.count_questions(ledger.scored_records[is_event])
    if results.setting.kind != "own" or not results.counts.scored:
        return results.counts.yes_with_weight
    ledger = ledger_of(results)
    return int(np.count_nonzero(ledger.sample.weighted(ledger.scored(candidate).binary().y)))


def _require_figures(plan: Plan, results: Results) -> None:
    """Raise for a criterion that classes have no figure for."""
    setting = results.setting
    for field in ("min_events", "min_precision", "min_recall", "max_flagged"):
        if setting.kind == "classes" and getattr(plan, field) is not None:
            raise InputError(
                f"That criterion ({flag_name(field)}) needs a YES or NO outcome, and these records have classes. "
                "Check one class against the rest (--yes), or drop it.",
                *view_answers(setting.classes if setting.shares_classes else ()),
                Answer("Drop this criterion", {field: None}, typed=""),
            )


def _steadiness(results: Results, candidate: str) -> Criterion:
    """The figure is the rise in excess error. With too few records to tell, it is undefined, and fails."""
    records = ledger_of(results).records
    if not records.role_names("time", "resolved", "deadline"):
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
            f"{quoted(candidate)} can't be compared with itself ({flag_name(field)}). Name another forecast.",
            Answer("Drop this criterion", {field: None}, typed=""),
        )
    name = field.replace("_", "-")
    limit = 0.0 if field == "beats" else analysis.plan.margin or 0.0
    if not results.counts.scored:
        return Criterion(name, limit, None, False, rival)
    result = paired(results, candidate, rival, 1)
    high = result.interval[1] if result.interval else None
    if field == "beats":
        passed = result.verdict == "better" and result.difference < 0
    else:
        passed = result.verdict != "too-little-evidence" and high is not None and high <= limit
    return Criterion(name, limit, high, passed, rival=rival, comparison=result)


def _candidate(plan: Plan, lineup: Lineup) -> str:
    if plan.candidate:
        if (name := find_name(plan.candidate, lineup.forecasts)) is None:
            raise unknown_name(plan.candidate, "candidate", lineup.forecasts)
        return name
    if len(lineup.forecasts) > 1:
        answers = [Answer(f"It is {quoted(name)}", {"candidate": name}) for name in lineup.forecasts[:8]]
        raise InputError("Which forecast do the criteria apply to (--candidate)?", *answers)
    return lineup.forecasts[0]


def _require_complete(plan: Plan, lineup: Lineup) -> None:
    if not has_criteria(plan):
        flags = listed([flag_name(field) for field in CRITERIA], len(CRITERIA), "or")
        raise InputError(f"There is no criterion to check. Give at least one: {flags}.")
    if plan.min_skill is not None and lineup.reference is None:
        raise InputError(
            "A lowest skill (--min-skill) needs a reference to measure skill against. Choose one (--reference).",
            Answer("Drop this criterion", {"min_skill": None}, typed=""),
        )
    if plan.not_worse_than and plan.margin is None:
        raise InputError(
            '"Not worse than" (--not-worse-than) needs a margin (--margin): how far behind, in Brier score, is still '
            "acceptable. Finding no difference is no proof that there is none."
        )
