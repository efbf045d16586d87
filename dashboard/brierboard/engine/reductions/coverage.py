"""Each forecast on its own records, where the forecasts cover different ones."""

import narwhals as nw

from brierboard.engine.expressions import all_of, as_number, count, square
from brierboard.engine.reductions.scored import WEIGHT, ScoredRows, Y
from brierboard.engine.row_counts import RowRules
from brierboard.evaluation.overview import Lineup
from brierboard.evaluation.sums import Coverage
from brierboard.scoring.brier import skill


def coverage(rows: ScoredRows, rules: RowRules, lineup: Lineup) -> list[Coverage]:
    """As `evaluation.in_memory.coverage`, in one scan of the `rows` that would be scored if all covered them."""
    names = list(rules.forecasts)
    flags = {f"has{at}": each.present for at, each in enumerate(rules.forecasts.values())}
    flags |= {f"bad{at}": ~all_of(~f.rows for f in each.faults) for at, each in enumerate(rules.forecasts.values())}
    has = {name: nw.col(f"has{at}") for at, name in enumerate(names)}
    reference = lineup.reference
    sums: dict[str, nw.Expr] = {}
    for at, name in enumerate(names):
        others_have = all_of(flag for other, flag in has.items() if other != name)
        own = {
            "records": nw.lit(1.0),
            "yes": Y,
            "weight": WEIGHT,
            "yes_weight": WEIGHT * Y,
            "no_weight": WEIGHT * (1 - Y),
        }
        own["error"] = WEIGHT * square(rows.p(name) - Y)
        if reference in has:
            own["reference"] = WEIGHT * square(rows.p(str(reference)) - Y)
            own["unmatched"] = as_number(~has[str(reference)])
        sums |= {f"{key}{at}": nw.when(has[name]).then(each).sum() for key, each in own.items()}
        sums[f"costs{at}"] = count(others_have & ~has[name] & ~nw.col(f"bad{at}"))
    found = rows.source.sums(rows.frame(flags), "Scoring each forecast on its own records", sums)

    def of_forecast(at: int, name: str) -> Coverage:
        weight = found[f"weight{at}"]
        brier = found[f"error{at}"] / weight if weight else None
        reference_brier = None
        if weight and reference in lineup.baselines:
            yes = found[f"yes_weight{at}"]
            constant = yes / weight
            if not lineup.reference_is_hindsight:
                constant = lineup.baselines[str(reference)].constant
            reference_brier = (yes * (1 - constant) ** 2 + found[f"no_weight{at}"] * constant**2) / weight
        elif weight and reference and not found[f"unmatched{at}"]:
            reference_brier = found[f"reference{at}"] / weight
        return Coverage(
            name=name,
            records=int(found[f"records{at}"]),
            yes=int(found[f"yes{at}"]),
            brier=brier,
            reference_brier=reference_brier,
            skill=skill(brier, reference_brier),
            costs=int(found[f"costs{at}"]),
        )

    return [of_forecast(at, name) for at, name in enumerate(names)]
