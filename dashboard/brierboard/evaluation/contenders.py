"""Reading the standings: who is too close to the leader to call, and whether they say more than a common ranking."""

import math

from brierboard.dataset.status import Status
from brierboard.evaluation.results import Results
from brierboard.evaluation.standings import Standing, Standings

_LEAST_SHARED = 0.75  # of the answered records; a few gaps in a few models' columns make no tournament


def close_to_leader(found: Standings) -> list[Standing]:
    """The others whose gap to the leader is within that gap's own likely range."""
    leader, *others = found.ranked
    return [row for row in others if _may_be_level(leader, row)]


def _may_be_level(one: Standing, other: Standing) -> bool:
    if one.adjusted is None or one.high is None or other.adjusted is None or other.high is None:
        return True
    return abs(one.adjusted - other.adjusted) <= math.hypot(one.high - one.adjusted, other.high - other.adjusted)


def standings_come_first(found: Standings, results: Results) -> bool:
    """Whether everyone is side by side, on so few of the records that the standings are the better answer."""
    if results.plan.only or not found.ranked:
        return False
    if results.data.kind == "own" and results.counts.scored:  # accuracy beside calibration is the answer there
        return False
    shared = results.counts.scored - results.counts.filled
    return shared < _LEAST_SHARED * found.counts[Status.SCORED]
