"""Thresholds, their costs and their workload."""

from dataclasses import dataclass
from decimal import ROUND_FLOOR, ROUND_HALF_EVEN, Context
from typing import Literal

import numpy as np

from brierboard.common.caching import memo
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.in_memory.results import LedgerAnalysis
from brierboard.evaluation.reliability import is_rare, round_limit
from brierboard.evaluation.results import Results
from brierboard.plan import Plan
from brierboard.scoring.arrays import defined, run_starts
from brierboard.scoring.tally import Tally
from brierboard.scoring.thresholds import Confusion, capacity_threshold, cheapest_threshold, confusion, cost_threshold

Rule = Literal["chosen", "costs", "capacity", "hindsight"]
FLAG_ALL = "Flag all"
FLAG_NONE = "Flag none"
# For each cell of the confusion table: was the record flagged, and did it happen?
CELLS = {"hits": (True, True), "false_alarms": (True, False), "misses": (False, True), "rejections": (False, False)}


@dataclass(frozen=True, kw_only=True)
class Decision:
    """One forecast at one threshold. The four cells count records; the ratios and the cost are weighted."""

    name: str
    rule: Rule
    threshold: float  # infinite where nothing is flagged
    rounded_threshold: float  # to show or to type: it flags the same records
    hits: int
    false_alarms: int
    misses: int
    rejections: int
    precision: float | None
    recall: float | None
    flagged: float
    cost: float | None


def costs(plan: Plan) -> tuple[float, float] | None:
    """The cost of a miss and that of a false alarm, if the plan has them."""
    return (plan.cost_miss, plan.cost_false_alarm) if plan.cost_miss and plan.cost_false_alarm else None


def has_costs_or_capacity(plan: Plan) -> bool:
    return bool(costs(plan) or plan.capacity)


def implied_threshold(plan: Plan) -> float | None:
    """Where the costs say that a calibrated forecast should start to flag."""
    return cost_threshold(*pair) if (pair := costs(plan)) else None


@memo()
def decisions(analysis: Analysis) -> list[Decision]:
    """Each forecast at the chosen threshold, and at those that the costs and the capacity imply.

    Classes have no threshold: take a binary view of them first.
    """
    found: list[Decision] = []
    if analysis.results.data.kind == "classes":
        return found
    for name in ranked_forecasts(analysis.results):
        tally = analysis.results.tally(name)
        thresholds = _thresholds(tally, analysis.plan)
        found += [_decide(name, rule, tally, threshold, analysis.plan) for rule, threshold in thresholds.items()]
    return found


def chosen_decisions(analysis: Analysis) -> list[Decision]:
    return [each for each in decisions(analysis) if each.rule == "chosen"]


def has_blankets(results: Results) -> bool:
    """Whether flagging all records, or none, has one cost for all the forecasts."""
    lineup = results.lineup
    return results.data.kind == "binary" or len(lineup.forecasts) - len(lineup.recalibrated) == 1


def blanket_decisions(analysis: Analysis) -> list[Decision]:
    """Flagging every record, and flagging none. Nothing, where that differs from one forecast to the next."""
    if not has_blankets(analysis.results):
        return []
    tally = _any_tally(analysis.results)
    return [_decide(name, "chosen", tally, at, analysis.plan) for name, at in ((FLAG_ALL, 0), (FLAG_NONE, np.inf))]


def _thresholds(tally: Tally, plan: Plan) -> dict[Rule, float]:
    thresholds: dict[Rule, float] = {"chosen": plan.threshold}
    if pair := costs(plan):
        thresholds["costs"] = cost_threshold(*pair)
        thresholds["hindsight"] = cheapest_threshold(tally, *pair)
    if plan.capacity:
        thresholds["capacity"] = capacity_threshold(tally, plan.capacity)
    return thresholds


def _decide(name: str, rule: Rule, tally: Tally, threshold: float, plan: Plan) -> Decision:
    weighed = confusion(tally, np.array([threshold]))
    counted = confusion(tally, np.array([threshold]), weighted=False)
    return Decision(
        name=name,
        rule=rule,
        threshold=threshold,
        rounded_threshold=_rounded(tally, threshold),
        hits=int(counted.hits[0]),
        false_alarms=int(counted.false_alarms[0]),
        misses=int(counted.misses[0]),
        rejections=int(counted.rejections[0]),
        precision=defined(weighed.precision[0]),
        recall=defined(weighed.recall[0]),
        flagged=float(weighed.flagged[0]),
        cost=float(weighed.cost(*pair)[0]) if (pair := costs(plan)) else None,
    )


def _rounded(tally: Tally, threshold: float) -> float:
    """The threshold in as few digits, from six, as flag the very same records."""
    first_flagged = np.searchsorted(tally.p, threshold)
    for digits in range(6, 17):
        for rounding in (ROUND_HALF_EVEN, ROUND_FLOOR):
            short = float(Context(digits, rounding).create_decimal(repr(float(threshold))))
            if np.searchsorted(tally.p, short) == first_flagged:
                return short
    return threshold


def advised_decisions(analysis: Analysis) -> list[Decision]:
    """Each forecast at the threshold that the costs imply, or at that of the capacity where it is the higher."""
    advised: dict[str, Decision] = {}
    for each in sorted(decisions(analysis), key=lambda each: each.threshold):
        if each.rule in ("costs", "capacity"):
            advised[each.name] = each
    return [advised[name] for name in ranked_forecasts(analysis.results) if name in advised]


def in_cell(analysis: LedgerAnalysis, name: str, cell: str) -> np.ndarray:
    """The positions of the scored records in one of the `CELLS`."""
    flagged, happened = CELLS[cell]
    forecast = analysis.results.ledger.scored(name).binary()
    return np.flatnonzero(((forecast.p >= analysis.plan.threshold) == flagged) & (forecast.y == happened))


@memo(256)
def threshold_curve(results: Results, name: str, top: float, low: float = 0.0) -> Confusion:
    """A forecast, or flagging all or none, at a hundred thresholds from `low` to `top`."""
    grid = np.linspace(low, top, 101).round(12)
    if name in results.lineup.names:
        return confusion(results.tally(name), grid)
    tally = _any_tally(results)
    yes = np.full(len(grid), tally.yes_weight)
    no = np.full(len(grid), tally.no_weight)
    none = np.zeros(len(grid))
    if name == FLAG_ALL:
        return Confusion(grid, hits=yes, false_alarms=no, misses=none, rejections=none)
    return Confusion(grid, hits=none, false_alarms=none, misses=yes, rejections=no)


def best_ranges(results: Results, names: list[str], top: float) -> list[tuple[str, float, float]]:
    """Who has the lowest Murphy score over each run of thresholds. A tie goes to flagging all or none."""
    rivals = [FLAG_NONE, FLAG_ALL, *names] if has_blankets(results) else names
    curves = [threshold_curve(results, name, top) for name in rivals]
    grid = curves[0].threshold[1:-1]
    best = np.argmin([each.murphy[1:-1].round(14) for each in curves], axis=0)
    starts = run_starts(best)
    ends = np.append(starts[1:], len(best)) - 1
    return [
        (rivals[best[start]], float(grid[start]), float(grid[end])) for start, end in zip(starts, ends, strict=True)
    ]


def _any_tally(results: Results) -> Tally:
    """For the weight of YES and of NO, which every tally has unless each forecast has its own outcomes."""
    assert has_blankets(results)
    return results.tally(results.lineup.names[-1])


def threshold_range(results: Results) -> float:
    """The highest threshold worth drawing. For a rare event, all that matters happens near its rate."""
    return round_limit(5 * (results.counts.rate or 0.02)) if is_rare(results) else 1.0
