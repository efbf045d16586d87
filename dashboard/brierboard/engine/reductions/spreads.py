"""What the intervals of one forecast's own figures need, where records have weights or groups."""

import itertools
from collections.abc import Mapping

import narwhals as nw
import numpy as np

from brierboard.engine.expressions import as_number, scaled_to_whole, square
from brierboard.engine.reductions.pairs import ForecastExpr
from brierboard.engine.reductions.scored import WEIGHT, ScoredRows, WeightTotals, Y, shift_of_mean
from brierboard.engine.reductions.tallies import Tallied
from brierboard.scoring.calibration.curves import Model
from brierboard.scoring.calibration.logistic import EDGE

_MEASURING = "Measuring the uncertainty"
_EDGE_DECIMALS = 12  # as in `scoring.bins.place`


def brier_variances(
    rows: ScoredRows, weights: WeightTotals, forecasts: Mapping[str, ForecastExpr]
) -> dict[str, float | None]:
    """Of all these at once, as `Sample.variance` has it."""
    if not weights.has_spread:
        return dict.fromkeys(forecasts)
    groups = rows.group_sums({f"loss{at}": square(each.p - Y) for at, each in enumerate(forecasts.values())})
    sums = {
        f"loss{at}": square(shift_of_mean(nw.col(f"loss{at}"), each.error / weights.weight, weights.weight)).sum()
        for at, each in enumerate(forecasts.values())
    }
    found = rows.source.sums(groups, _MEASURING, sums)
    return {name: weights.jackknife(found[f"loss{at}"]) for at, name in enumerate(forecasts)}


def auc_variance(rows: ScoredRows, weights: WeightTotals, tallied: Tallied) -> float:
    """As `scoring.own_intervals.auc_variance`. The engine joins each row to its cell's place in the tally."""
    if len(tallied.tally.p) == 1:
        return 0.0
    auc = tallied.tally.auc or 0.0
    frame = rows.frame().with_columns(cell=tallied.cell)
    cells = frame.select("cell", yes=WEIGHT * Y, no=WEIGHT * (1.0 - Y)).group_by("cell").agg(nw.col("yes", "no").sum())

    def share_below(side: str, weight: float) -> nw.Expr:
        return (nw.col(side).cum_sum().over(order_by="cell") - nw.col(side) / 2.0) / weight

    places = cells.select(
        at=nw.col("cell"),
        of_yes=share_below("no", weights.no_weight) - auc,
        of_no=1.0 - auc - share_below("yes", weights.yes_weight),
    )
    pulls = {"yes": nw.col("of_yes") * Y / weights.yes_weight, "no": nw.col("of_no") * (1.0 - Y) / weights.no_weight}
    groups = rows.group_sums(pulls, frame.join(places, left_on="cell", right_on="at"))
    yes = nw.col("yes")
    no = nw.col("no")
    found = rows.source.sums(
        groups, _MEASURING, {"a": square(yes).sum(), "b": square(no).sum(), "ab": (yes * no).sum()}
    )

    def corrected(key: str, groups: int) -> float:
        return float(groups / (groups - 1) * found[key])

    own = corrected("a", weights.groups_with_yes) + corrected("b", weights.groups_with_no)
    return max(0.0, own + 2 * corrected("ab", weights.groups))


def group_scatter(rows: ScoredRows, weights: WeightTotals, p: nw.Expr, model: Model) -> np.ndarray:
    """As `scoring.calibration_curves.group_scatter`."""
    inside = p.clip(EDGE, 1 - EDGE)
    x = nw.col("x")
    terms = [nw.lit(1.0)] if model.slope_is_one else [nw.lit(1.0), x, *(_bend(model, x, k) for k in model.knots[:-2])]
    names = [f"term{at}" for at in range(len(terms))]
    frame = rows.frame().with_columns(x=(inside / (1.0 - inside)).log())
    frame = frame.with_columns(**dict(zip(names, terms, strict=True)))
    log_odds = x if model.slope_is_one else nw.lit(0.0)
    for name, coefficient in zip(names, model.coefficients, strict=True):
        log_odds = log_odds + nw.col(name) * float(coefficient)
    frame = frame.with_columns(residual=Y - 1.0 / (1.0 + (0.0 - log_odds).clip(upper_bound=700.0).exp()))
    groups = rows.group_sums({name: nw.col("residual") * nw.col(name) for name in names}, frame)
    products = {a + b: (nw.col(a) * nw.col(b)).sum() for a, b in itertools.combinations_with_replacement(names, 2)}
    found = rows.source.sums(groups, _MEASURING, products)
    correction = weights.groups / (weights.groups - 1) * (weights.with_weight - 1) / (weights.with_weight - len(names))
    return correction * np.array([[found[min(a, b) + max(a, b)] for a in names] for b in names])


def _bend(model: Model, x: nw.Expr, knot: float) -> nw.Expr:
    before_last, last = model.knots[-2:]
    ramps = [(x - start).clip(lower_bound=0.0) for start in (knot, before_last, last)]
    cubes = [square(ramp) * ramp for ramp in ramps]
    correction = (cubes[1] * (last - knot) - cubes[2] * (before_last - knot)) / (last - before_last)
    return (cubes[0] - correction) / (last - model.knots[0]) ** 2


@np.errstate(invalid="ignore", divide="ignore", over="ignore")
def bin_sizes(rows: ScoredRows, weights: WeightTotals, p: nw.Expr, edges: np.ndarray) -> np.ndarray:
    """As `scoring.bins.effective_sizes`."""
    inner = np.rint(edges[1:-1] * 10.0**_EDGE_DECIMALS).tolist()
    frame = rows.frame().with_columns(whole=scaled_to_whole(p, _EDGE_DECIMALS), w=WEIGHT / weights.heaviest)
    frame = frame.with_columns(bin=_place(nw.col("whole"), inner, 0))
    cells = rows.by_group(frame, {"yes": WEIGHT * Y, "squares": square(WEIGHT)}, ["bin"])
    totals = cells.group_by("bin").agg(
        weight=WEIGHT.sum(), all_yes=nw.col("yes").sum(), squares=nw.col("squares").sum()
    )
    if rows.group is not None:
        rate = nw.col("all_yes") / nw.col("weight")
        joined = cells.join(totals.rename({"squares": "all_squares"}), on="bin").filter(WEIGHT > 0.0)
        shifts = joined.with_columns(shifts=square(shift_of_mean(nw.col("yes"), rate, nw.col("weight"))))
        totals = (
            shifts.with_columns(alike=square(WEIGHT), one=as_number(WEIGHT > 0.0))
            .group_by("bin")
            .agg(
                nw.col("shifts", "alike", "squares").sum(),
                nw.col("weight", "all_yes").max(),
                groups=nw.col("one").sum(),
            )
        )
    table = rows.source.collect(totals, _MEASURING)

    def by_bin(column: str) -> np.ndarray:
        return np.bincount(table["bin"].to_numpy(), table[column].to_numpy(), len(edges) - 1)

    weight = by_bin("weight")
    if_independent = np.where(weight > 0, weight**2 / by_bin("squares"), np.inf)
    if rows.group is None:
        return if_independent
    groups = by_bin("groups")
    happened = by_bin("all_yes") / weight
    variance = (groups - 1) / groups * by_bin("shifts")
    if_alike = np.where(weight > 0, weight**2 / by_bin("alike"), np.inf)
    measured = (groups > 1) & (variance > 1e-24)
    return np.where(measured, np.clip(happened * (1 - happened) / variance, if_alike, if_independent), if_alike)


def _place(values: nw.Expr, edges: list[float], first: int) -> nw.Expr:
    """`first`, and one more for each edge below the value, by halving."""
    if not edges:
        return nw.lit(first)
    middle = len(edges) // 2
    above = _place(values, edges[middle + 1 :], first + middle + 1)
    return nw.when(values > edges[middle]).then(above).otherwise(_place(values, edges[:middle], first))
