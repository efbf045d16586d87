"""How often do a forecast's own 95% intervals hold the truth? Seeded, and through the whole library.

python benchmarks/simulation_intervals.py
"""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr, ndtri

from brierboard.evaluation.intervals import calibration, score_intervals, smooth
from brierboard.evaluation.reliability import bins
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.segments import segments, subgroups
from brierboard.loading.inputs import gather
from brierboard.loading.pipeline import Pipeline
from simulation import Design, bins_held, held_cell, holds, print_head, table_row

BATCHES = 25
RUNS_IN_A_BATCH = 40  # as the segments of one file, which is quicker than a file for each
MIDDLE_LOG_ODDS = {"30%": -1.0, "5%": -3.4}


@dataclass(frozen=True)
class Study(Design):
    """A calibrated forecast. `shared` is the part of the variance of its log odds that a group has in common."""

    event: str
    shared: float = 0.5

    def cells(self) -> list[str]:
        records, weights = super().cells()
        return [self.event, f"{records}, one p each" if self.shared == 1 else records, weights]


STUDIES = [
    *(Study(1_000, groups, False, "30%") for groups in (None, 200, 50, 30, 20)),
    Study(1_000, 50, False, "30%", shared=1),
    Study(1_000, None, True, "30%"),
    Study(50, None, False, "30%"),
    *(Study(1_000, groups, False, "5%") for groups in (None, 200, 125, 20)),
    Study(1_000, None, True, "5%"),
    Study(250, None, False, "5%"),
]


def true_figures(middle: float) -> dict[str, float]:
    """Of a calibrated forecast whose log odds are normal around `middle`, by summing over a fine grid."""
    p = expit(middle + ndtri((np.arange(100_000) + 0.5) / 100_000))
    no_below = np.cumsum(1 - p) - (1 - p) / 2
    brier = np.mean(p * (1 - p))
    rate = p.mean()
    auc = p @ no_below / (p.sum() * (1 - p).sum())
    return {"rate": rate, "brier": brier, "auc": auc, "skill": 1 - brier / (rate * (1 - rate))}


def draw(design: Study, run: int, rng: np.random.Generator) -> pd.DataFrame:
    """A group's records share some of their log odds, and most of their luck."""
    shared = np.sqrt(design.shared) * rng.normal(size=design.units)[design.unit]
    p = expit(MIDDLE_LOG_ODDS[design.event] + shared + np.sqrt(1 - design.shared) * rng.normal(size=design.records))
    columns = {"run": run, "p": p, "outcome": (ndtr(design.latent(rng)) < p).astype(int)}
    return pd.DataFrame(columns | {"unit": design.unit, "size": rng.lognormal(0, 1, design.records)})


def one_run(results: Results, truth: dict[str, float]) -> list[float]:
    brier, auc = score_intervals(results, "p")
    fitted = calibration(results, "p")
    curve = smooth(results, "p")
    return [
        holds(brier.interval, truth["brier"]),
        holds(auc.interval, truth["auc"]),
        holds(fitted.slope.interval, 1),
        holds(fitted.intercept.interval, 0),
        holds(fitted.observed_expected.interval, 1),
        np.nan if curve is None else np.mean((curve.low <= curve.p) & (curve.p <= curve.high)),
        bins_held(bins(results, "p", 10, "width")),
    ]


def one_batch(design: Study, truth: dict[str, float], rng: np.random.Generator) -> np.ndarray:
    frame = pd.concat([draw(design, run, rng) for run in range(RUNS_IN_A_BATCH)], ignore_index=True)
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
    return np.column_stack([own, *by_segment])


def row(numbered: tuple[int, Study]) -> str:
    seed, study = numbered
    rng = np.random.default_rng(seed)
    truth = true_figures(MIDDLE_LOG_ODDS[study.event])
    runs = np.vstack([one_batch(study, truth, rng) for _ in range(BATCHES)])
    return table_row([*study.cells(), *map(held_cell, runs.T)], [])


def main() -> None:
    figures = ("Brier", "AUC", "Slope", "Intercept", "O/E", "Band", "Bins", "Segment Brier", "Segment skill")
    print_head("YES rate", "Records", "Weights", *figures)
    with ProcessPoolExecutor() as pool:
        print(*pool.map(row, enumerate(STUDIES)), sep="\n")


if __name__ == "__main__":
    main()
