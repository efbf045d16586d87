"""Thresholds, their costs and their workload."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from brierboard.evaluation.analysis import Analysis, defined, ranked_forecasts, tally
from brierboard.ledger.model import Ledger
from brierboard.plan import Plan
from brierboard.scoring.tally import Tally, run_starts
from brierboard.scoring.thresholds import Confusion, capacity_threshold, cheapest_threshold, confusion, cost_threshold
from brierboard.work import memo

Rule = Literal["chosen", "costs", "capacity", "hindsight"]
FLAG_ALL, FLAG_NONE = "Flag all", "Flag none"
CELLS = {"hits": (True, True), "false_alarms": (True, False), "misses": (False, True), "rejections": (False, False)}


@dataclass(frozen=True)
class Decision:
    """One forecast at one threshold. The four cells count records; the ratios and the cost are weighted."""

    name: str
    rule: Rule
    threshold: float  # infinite where nothing is flagged
    hits: int
    false_alarms: int
    misses: int
    rejections: int
    precision: float | None
    recall: float | None
    flagged: float
    cost: float | None


def costs(plan: Plan) -> tuple[float, float] | None:
    """Of a miss, and of a false alarm."""
    return (plan.cost_miss, plan.cost_false_alarm) if plan.cost_miss and plan.cost_false_alarm else None


def has_costs_or_capacity(plan: Plan) -> bool:
    return bool(costs(plan) or plan.capacity)


def implied_threshold(plan: Plan) -> float | None:
    return cost_threshold(*pair) if (pair := costs(plan)) else None


@memo()
def decisions(analysis: Analysis) -> list[Decision]:
    plan, pair, found = analysis.plan, costs(analysis.plan), []
    for name in ranked_forecasts(analysis.ledger):
        own = tally(analysis.ledger, name)
        thresholds: dict[Rule, float] = {"chosen": plan.threshold}
        thresholds |= {"costs": cost_threshold(*pair), "hindsight": cheapest_threshold(own, *pair)} if pair else {}
        thresholds |= {"capacity": capacity_threshold(own, plan.capacity)} if plan.capacity else {}
        found += [_decide(name, rule, own, threshold, plan) for rule, threshold in thresholds.items()]
    return found


def chosen_decisions(analysis: Analysis) -> list[Decision]:
    return [each for each in decisions(analysis) if each.rule == "chosen"]


def blanket_decisions(analysis: Analysis) -> list[Decision]:
    own = _any_tally(analysis.ledger)
    return [_decide(name, "chosen", own, at, analysis.plan) for name, at in ((FLAG_ALL, 0), (FLAG_NONE, np.inf))]


def _decide(name: str, rule: Rule, own: Tally, threshold: float, plan: Plan) -> Decision:
    weighed, counted = (confusion(own, np.array([threshold]), weighted=each) for each in (True, False))
    hits, false_alarms, misses, rejections = (int(getattr(counted, cell)[0]) for cell in CELLS)
    cost = float(weighed.cost(*pair)[0]) if (pair := costs(plan)) else None
    ratios = defined(weighed.precision[0]), defined(weighed.recall[0]), float(weighed.flagged[0])
    return Decision(name, rule, threshold, hits, false_alarms, misses, rejections, *ratios, cost)


def in_cell(analysis: Analysis, name: str, cell: str) -> np.ndarray:
    flagged, happened = CELLS[cell]
    ledger = analysis.ledger
    return np.flatnonzero(((ledger.p(name) >= analysis.plan.threshold) == flagged) & (ledger.sample.y == happened))


@memo(256)
def threshold_curve(ledger: Ledger, name: str, top: float) -> Confusion:
    """A forecast, or flagging all or none, at a hundred thresholds from 0 to `top`."""
    grid = np.linspace(0, top, 101).round(12)
    if name in ledger.names:
        return confusion(tally(ledger, name), grid)
    own = _any_tally(ledger)
    yes, no, none = np.full(len(grid), own.yes_weight), np.full(len(grid), own.no_weight), np.zeros(len(grid))
    return Confusion(grid, yes, no, none, none) if name == FLAG_ALL else Confusion(grid, none, none, yes, no)


def best_ranges(ledger: Ledger, names: list[str], top: float) -> list[tuple[str, float, float]]:
    """Who has the lowest Murphy score over each run of thresholds. A tie goes to flagging all or none."""
    rivals = [FLAG_NONE, FLAG_ALL, *names]
    curves = [threshold_curve(ledger, name, top) for name in rivals]
    grid, best = curves[0].threshold[1:-1], np.argmin([each.murphy[1:-1].round(14) for each in curves], axis=0)
    starts = run_starts(best)
    ends = np.append(starts[1:], len(best)) - 1
    return [(rivals[best[a]], float(grid[a]), float(grid[b])) for a, b in zip(starts, ends, strict=True)]


def _any_tally(ledger: Ledger) -> Tally:
    return tally(ledger, next(iter(ledger.baselines)))
