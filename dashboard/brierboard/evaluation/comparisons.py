"""Which pairs are compared, and how fragile the lead is."""

from dataclasses import dataclass

import numpy as np

from brierboard.common.caching import in_parallel, memo
from brierboard.evaluation.analysis import paired, ranked_forecasts, ranking
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.results import Results
from brierboard.scoring.pair_sums import fewest_to_swap
from brierboard.scoring.paired import Paired


@dataclass(frozen=True)
class Comparison:
    """Two forecasts and the verdict on them. `a` has the lower score."""

    a: str
    b: str
    tries: int  # the number of comparisons that this one was picked from
    result: Paired


@dataclass(frozen=True, eq=False)
class Fragility:
    """The fewest groups, or records, without which the top two forecasts would swap."""

    leader: str
    rival: str
    removed: int
    positions: np.ndarray  # of their records, among the scored ones


def head_to_head(results: Results, one: str, other: str, tries: int = 1) -> Comparison:
    """Any two, the better first."""
    ranked = ranking(results)
    if one in ranked and other in ranked:
        a, b = sorted((one, other), key=ranked.index)
    else:  # a baseline beside a forecast that has its own outcomes
        a, b = (one, other) if paired(results, one, other, tries).difference <= 0 else (other, one)
    return Comparison(a, b, tries, paired(results, a, b, tries))


@memo()
def comparisons(results: Results) -> list[Comparison]:
    """The leader with each other forecast, then each forecast with the reference."""
    forecasts = ranked_forecasts(results)
    reference = results.lineup.reference
    possible = len(forecasts) * (len(forecasts) - 1) // 2
    tries = {frozenset([forecasts[0], other]): possible for other in forecasts[1:]}
    tries |= {frozenset([name, reference]): 1 for name in forecasts if reference and name != reference}

    def compare(pair: frozenset[str]) -> Comparison:
        return head_to_head(results, min(pair), max(pair), tries[pair])

    return in_parallel(compare, tries, length=results.counts.scored)


def between(results: Results, one: str, other: str) -> Comparison:
    """The listed comparison of two, if there is one, so that a pair has one verdict on a page."""
    listed = (each for each in comparisons(results) if {each.a, each.b} == {one, other})
    return next(listed, None) or head_to_head(results, one, other)


@memo()
def fragility(results: LedgerResults) -> Fragility | None:
    """What the lead rests on. None with one forecast, or where no removal would put the second ahead."""
    forecasts = ranked_forecasts(results)
    if len(forecasts) < 2:
        return None
    ledger = results.ledger
    leader, rival = forecasts[:2]
    removed = fewest_to_swap(ledger.scored(leader), ledger.scored(rival), ledger.sample)
    if removed is None:
        return None
    groups = ledger.sample.group
    positions = np.sort(removed) if groups is None else np.flatnonzero(np.isin(groups, removed))
    return Fragility(leader, rival, len(removed), positions)
