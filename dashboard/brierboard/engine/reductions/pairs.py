"""The sums for several comparisons in one scan. Each follows its namesake in `scoring.pair_sums`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw

from brierboard.engine.expressions import as_number, count, square
from brierboard.engine.reductions.scored import WEIGHT, ScoredRows, WeightTotals, Y, shift_of_mean
from brierboard.engine.source import Frame
from brierboard.scoring.pair_sums import ENOUGH_GROUPS, Estimate, PairSums
from brierboard.scoring.scored import Events

_NEARLY_ALL = 0.999  # of a total: what one group leaves of it then can't be found by subtracting


@dataclass(frozen=True, eq=False)
class ForecastExpr:
    """A forecast or baseline on the scored rows, and its Σ w·squared error, which its tally tells."""

    p: nw.Expr
    error: float


def pair_sums(
    rows: ScoredRows, weights: WeightTotals, forecasts: Mapping[str, ForecastExpr], pairs: Sequence[tuple[str, str]]
) -> dict[tuple[str, str], PairSums]:
    names = list(dict.fromkeys(name for pair in pairs for name in pair))
    loss = {name: f"loss{at}" for at, name in enumerate(names)}
    by_record = {loss[name]: rows.weighted(square(forecasts[name].p - Y)) for name in names}
    sums = {f"most_{column}": nw.col(column).max() for column in loss.values()}
    rests = {f"rest_{loss[name]}": _rest(loss[name], forecasts[name].error) for name in names}
    quotients = {}
    shifts = {}
    for at, (a, b) in enumerate(pairs):
        by_record |= _of_records(rows, weights, forecasts[a].p, forecasts[b].p, at)
        gap = nw.col(loss[a]) - nw.col(loss[b])
        difference = (forecasts[a].error - forecasts[b].error) / weights.weight
        sums[f"gap{at}"] = gap.sum()
        quotients[f"ratio{at}"] = nw.col(f"rest_{loss[a]}") / nw.col(f"rest_{loss[b]}")
        shifts[f"ratio{at}"] = nw.col(f"ratio{at}").log()
        shifts[f"shifts{at}"] = shift_of_mean(gap, difference, weights.weight)
        sums[f"floor{at}"] = nw.col(f"floor{at}").sum()
        sums[f"surprises{at}"] = count(nw.col(f"surprises{at}") > 0.0)
        sums[f"differs{at}"] = nw.col(f"differs{at}").max()
        if rows.group is not None:
            sums[f"group_floor{at}"] = square(nw.col(f"spread{at}")).sum()
    groups = rows.by_group(rows.frame(), by_record)
    # Step by step, since an engine works out a part afresh wherever an expression uses it.
    steps = groups.with_columns(**rests).with_columns(**quotients).with_columns(**shifts)
    sums |= {key: square(nw.col(key)).sum() for key in shifts}
    found = rows.source.sums(steps, "Comparing the forecasts", sums)

    def of_pair(at: int, a: str, b: str) -> PairSums:
        surprises = int(found[f"surprises{at}"])
        totals = {loss[a]: forecasts[a].error, loss[b]: forecasts[b].error}
        group_floor = found.get(f"group_floor{at}", found[f"floor{at}"])
        return PairSums(
            difference=found[f"gap{at}"] / weights.weight,
            variance=weights.jackknife(found[f"shifts{at}"]) if weights.has_spread else None,
            floor=found[f"floor{at}"],
            group_floor=group_floor if surprises < ENOUGH_GROUPS else None,
            log_ratio=_log_ratio(rows, weights, groups, totals, found, shifts=found[f"ratio{at}"]),
            identical=not found[f"differs{at}"],
            groups=weights.groups,
            effective_groups=weights.effective_groups,
            events=Events(yes=weights.groups_with_yes, no=weights.groups_with_no),
            surprises=surprises,
        )

    return {pair: of_pair(at, *pair) for at, pair in enumerate(pairs)}


def observed_error(rows: ScoredRows, weights: WeightTotals, p: nw.Expr, mean: float) -> float | None:
    """The standard error of ln(observed / expected), leaving one group out."""
    groups = rows.group_sums({"observed": Y, "expected": p})
    totals = {"observed": weights.yes_weight, "expected": mean * weights.weight}
    sums = {f"most_{column}": nw.col(column).max() for column in totals}
    sums["ratio"] = _log_shifts(*(_rest(column, total) for column, total in totals.items()))
    found = rows.source.sums(groups, "Measuring the calibration", sums)
    estimate = _log_ratio(rows, weights, groups, totals, found, shifts=found["ratio"])
    return estimate.error if estimate else None


def _of_records(rows: ScoredRows, weights: WeightTotals, a: nw.Expr, b: nw.Expr, at: int) -> dict[str, nw.Expr]:
    both = a + b
    weight = 1.0 / weights.weight if rows.weight is None else WEIGHT / weights.weight
    floor = both * (2.0 - both) * square((a - b) * weight)
    columns = {
        f"floor{at}": floor,
        f"surprises{at}": rows.weighted(_surprise(a) + _surprise(b)),
        f"differs{at}": rows.weighted((a - b).abs()),
    }
    return columns if rows.group is None else columns | {f"spread{at}": floor.sqrt()}


def _surprise(p: nw.Expr) -> nw.Expr:
    """1 where what happened was given an even chance, or less."""
    return as_number((p - 0.5) * (Y - 0.5) <= 0.0)


def _rest(column: str, total: float) -> nw.Expr:
    """The share of a total that remains without each group."""
    return 1.0 - nw.col(column) / (total or 1.0)


def _log_shifts(rest_a: nw.Expr, rest_b: nw.Expr) -> nw.Expr:
    return square((rest_a / rest_b).log()).sum()


def _log_ratio(
    rows: ScoredRows,
    weights: WeightTotals,
    groups: Frame,
    totals: Mapping[str, float],
    found: Mapping[str, Any],
    *,
    shifts: float,
) -> Estimate | None:
    """ln of the first total over the second. It takes two more scans where one group holds nearly all of either."""
    first, second = totals.values()
    if not first or not second:
        return None
    if any(found[f"most_{column}"] > _NEARLY_ALL * total for column, total in totals.items()):
        is_main = {column: nw.col(column) > _NEARLY_ALL * total for column, total in totals.items()}
        others = {column: (nw.col(column) * as_number(~is_main[column])).sum() for column in totals}
        remaining = rows.source.sums(groups, "Comparing the forecasts", others)
        if not all(remaining.values()):
            return None
        rests = [
            nw.when(is_main[column]).then(remaining[column] / total).otherwise(_rest(column, total))
            for column, total in totals.items()
        ]
        shifts = rows.source.sums(groups, "Comparing the forecasts", {"ratio": _log_shifts(*rests)})["ratio"]
    error = math.sqrt(weights.jackknife(shifts))
    return Estimate(math.log(first) - math.log(second), error) if math.isfinite(error) else None
