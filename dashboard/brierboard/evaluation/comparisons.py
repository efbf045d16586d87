"""Which pairs are compared, and how fragile the lead is."""

from dataclasses import dataclass

import numpy as np

from brierboard.evaluation.analysis import paired, ranked_forecasts, ranking
from brierboard.ledger.model import Ledger
from brierboard.scoring.paired import Paired, fewest_to_swap
from brierboard.work import in_parallel, memo


@dataclass(frozen=True)
class Comparison:
    """`a` has the lower Brier score."""

    a: str
    b: str
    tries: int
    result: Paired


@dataclass(frozen=True, eq=False)
class Fragility:
    leader: str
    rival: str
    removed: int  # groups, or records where there are no groups
    positions: np.ndarray


def head_to_head(ledger: Ledger, one: str, other: str, tries: int = 1) -> Comparison:
    a, b = sorted((one, other), key=ranking(ledger).index)
    return Comparison(a, b, tries, paired(ledger, a, b, tries))


@memo()
def comparisons(ledger: Ledger) -> list[Comparison]:
    """The leader with each other forecast, then each forecast with the reference."""
    forecasts, reference = ranked_forecasts(ledger), ledger.reference
    possible = len(forecasts) * (len(forecasts) - 1) // 2
    pairs = {frozenset([forecasts[0], other]): possible for other in forecasts[1:]}
    pairs |= {frozenset([name, reference]): 1 for name in forecasts if reference and name != reference}
    return in_parallel(lambda pair: head_to_head(ledger, min(pair), max(pair), pairs[pair]), pairs)


def between(ledger: Ledger, one: str, other: str) -> Comparison:
    """The listed comparison of two, if there is one, so that a pair has one verdict on a page."""
    listed = (each for each in comparisons(ledger) if {each.a, each.b} == {one, other})
    return next(listed, None) or head_to_head(ledger, one, other)


@memo()
def fragility(ledger: Ledger) -> Fragility | None:
    """None with one forecast, or where no removal would put the second ahead."""
    if len(forecasts := ranked_forecasts(ledger)) < 2:
        return None
    leader, rival = forecasts[:2]
    removed, groups = fewest_to_swap(ledger.p(leader), ledger.p(rival), ledger.sample), ledger.sample.group
    if removed is None:
        return None
    positions = np.sort(removed) if groups is None else np.flatnonzero(np.isin(groups, removed))
    return Fragility(leader, rival, len(removed), positions)
