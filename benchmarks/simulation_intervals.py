"""How often do a forecast's own 95% intervals hold the truth? Seeded, and through the whole library.

python benchmarks/simulation_intervals.py
"""

import itertools

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr, ndtri

from brierboard.evaluation.intervals import Estimated, calibration, runs_narrow, score_intervals, smooth
from brierboard.evaluation.results import Results
from brierboard.evaluation.segments import segments, subgroups
from brierboard.loading.inputs import gather
from brierboard.loading.pipeline import Pipeline
from simulation import Design, print_head, table_row

BATCHES = 25
RUNS_IN_A_BATCH = 40  # as the segments of one file, which is quicker than a file for each
MIDDLE_LOG_ODDS = {"30%": -1.0, "5%": -3.4}
DESIGNS = [(1_000, None, False), (1_000, None, True), (1_000, 200, False), (1_000, 20, False)]


def true_figures(middle: float) -> dict[str, float]:
    """Of a calibrated forecast whose log odds are normal around `middle`, by summing over a fine grid."""
    p = expit(middle + ndtri((np.arange(100_000) + 0.5) / 100_000))
    no_below = np.cumsum(1 - p) - (1 - p) / 2
    brier = np.mean(p * (1 - p))
    rate = p.mean()
    auc = p @ no_below / (p.sum() * (1 - p).sum())
    return {"rate": rate, "brier": brier, "auc": auc, "skill": 1 - brier / (rate * (1 - rate))}


def draw(design: Design, middle: float, run: int, rng: np.random.Generator) -> pd.DataFrame:
    """A group's records share half the variance of their log odds, and most of their luck."""
    shared = rng.normal(size=design.units)[design.unit]
    p = expit(middle + (shared + rng.normal(size=design.records)) / np.sqrt(2))
    columns = {"run": run, "p": p, "outcome": (ndtr(design.latent(rng)) < p).astype(int)}
    return pd.DataFrame(columns | {"unit": design.unit, "size": rng.lognormal(0, 1, design.records)})


def holds(figure: Estimated, truth: float) -> float:
    return np.nan if figure.interval is None else float(not figure.rules_out(truth))


def one_run(results: Results, truth: dict[str, float]) -> list[float]:
    brier, auc = score_intervals(results, "p")
    fitted = calibration(results, "p")
    curve = smooth(results, "p")
    return [
        holds(brier, truth["brier"]),
        holds(auc, truth["auc"]),
        holds(fitted.slope, 1),
        holds(fitted.intercept, 0),
        holds(fitted.observed_expected, 1),
        np.nan if curve is None else np.mean((curve.low <= curve.p) & (curve.p <= curve.high)),
        runs_narrow(results),
    ]


def one_batch(design: Design, middle: float, truth: dict[str, float], rng: np.random.Generator) -> np.ndarray:
    frame = pd.concat([draw(design, middle, run, rng) for run in range(RUNS_IN_A_BATCH)], ignore_index=True)
    choices = {
        "forecast": ["p", "flat"],
        "reference": "flat",
        "weight": "size" if design.weighted else None,
        "group": "unit" if design.groups else None,
    }
    results = Pipeline().run(*gather([frame.assign(flat=truth["rate"])], None, choices)).results
    table = segments(results, "run")
    by_segment = [
        np.where(np.isnan(low), np.nan, (low <= truth[figure]) & (truth[figure] <= high))
        for figure, (low, high) in (("brier", table.brier_interval["p"]), ("skill", table.skill_interval["p"]))
    ]
    own = np.array([one_run(each, truth) for each in subgroups(results, "run").values()])
    return np.column_stack([own[:, :-1], *by_segment, own[:, -1]])


def main() -> None:
    figures = ("Brier", "AUC", "Slope", "Intercept", "O/E", "Band", "Segment Brier", "Segment skill")
    print_head("YES rate", "Records", "Weights", *figures, "Warned")
    for seed, (event, shape) in enumerate(itertools.product(MIDDLE_LOG_ODDS, DESIGNS)):
        rng = np.random.default_rng(seed)
        design = Design(*shape)
        truth = true_figures(MIDDLE_LOG_ODDS[event])
        runs = np.vstack([one_batch(design, MIDDLE_LOG_ODDS[event], truth, rng) for _ in range(BATCHES)])
        rates = [np.nanmean(column) if np.mean(~np.isnan(column)) >= 0.1 else np.nan for column in runs.T]
        print(table_row([event, *design.cells()], rates), flush=True)


if __name__ == "__main__":
    main()
