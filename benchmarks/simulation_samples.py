"""Do follow-up and prevalence give the population's figures? Seeded, and through the whole library.

python benchmarks/simulation_samples.py
"""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

from brierboard.evaluation.comparisons import comparisons
from brierboard.evaluation.intervals import calibration, score_intervals
from brierboard.loading.inputs import gather
from brierboard.loading.pipeline import Pipeline
from simulation import held_cell, holds, print_head, table_row

RUNS = 600
POPULATION = 4_000_000
RECORDS = 1_000
COMMON = -1.0  # the middle log odds of an event of about 30%
RARE = -4.37  # and of 2%

Draw = Callable[[pd.DataFrame, np.random.Generator], tuple[pd.DataFrame, dict[str, object]]]


def population(middle: float, rng: np.random.Generator) -> pd.DataFrame:
    """Two equally good forecasts of an event by time 1, each with its own noise."""
    log_odds = rng.normal(middle, 1, POPULATION)
    time = rng.exponential(-1 / np.log(expit(-log_odds)))
    forecasts = {name: expit(log_odds + rng.normal(0, 0.4, POPULATION)) for name in "ab"}
    return pd.DataFrame({"time": time, "outcome": (time <= 1).astype(int), **forecasts})


def followed(hazard: float, people: pd.DataFrame, rng: np.random.Generator) -> tuple[pd.DataFrame, dict[str, object]]:
    """People leave at this hazard, whatever their risk. Times are rounded up to a hundredth, so that many tie."""
    sample = people.iloc[rng.integers(0, POPULATION, RECORDS)]
    event, leaves = (np.ceil(100 * time) / 100 for time in (sample.time, rng.exponential(1 / hazard, RECORDS)))
    seen = sample.assign(time=np.minimum(event, leaves), outcome=(event <= leaves).astype(int))
    return seen, {"follow_up": "time", "within": 1}


class ByOutcome:
    """A sample with so many NO for each YES."""

    def __init__(self, controls: int) -> None:
        self.cases = RECORDS // (1 + controls)
        self.sides: list[np.ndarray] = []

    def __call__(self, people: pd.DataFrame, rng: np.random.Generator) -> tuple[pd.DataFrame, dict[str, object]]:
        self.sides = self.sides or [np.flatnonzero(people.outcome == side) for side in (1, 0)]
        yes, no = self.sides
        rows = np.append(rng.choice(yes, self.cases), rng.choice(no, RECORDS - self.cases))
        return people.iloc[rows].drop(columns="time"), {"prevalence": len(yes) / POPULATION}


SETTINGS: dict[str, tuple[float, Draw]] = {
    **{f"Leaving at a hazard of {hazard}": (COMMON, partial(followed, hazard)) for hazard in (0.125, 0.45, 1.2)},
    **{f"1:{controls} of a 2% event": (RARE, ByOutcome(controls)) for controls in (1, 4)},
}


def one_run(frame: pd.DataFrame, choices: dict[str, object], brier: float, observed: float) -> list[float]:
    roles = {"outcome": "outcome", "forecast": ["a", "b"]}
    results = Pipeline().run(*gather([frame.reset_index(drop=True)], None, roles | choices)).results
    own, _ = score_intervals(results, "a")
    ratio = calibration(results, "a").observed_expected
    return [
        results.counts.censored / RECORDS,
        own.value / brier - 1,
        ratio.value / observed - 1,
        holds(own.interval, brier),
        holds(ratio.interval, observed),
        comparisons(results)[0].result.verdict == "better",
    ]


def row(numbered: tuple[int, str]) -> str:
    seed, title = numbered
    rng = np.random.default_rng(seed)
    middle, draw = SETTINGS[title]
    people = population(middle, rng)
    truth = ((people.a - people.outcome) ** 2).mean(), people.outcome.mean() / people.a.mean()
    runs = np.array([one_run(*draw(people, rng), *truth) for _ in range(RUNS)], float).T
    errors = [f"{100 * each.mean():z.1f}" for each in runs[:3]]
    return table_row([title, *errors, held_cell(runs[3]), held_cell(runs[4])], [runs[5].mean()])


def main() -> None:
    print_head("Sample", "Censored", "Brier, off by", "O/E, off by", "Brier held", "O/E held", "False winner")
    with ProcessPoolExecutor() as pool:
        print(*pool.map(row, enumerate(SETTINGS)), sep="\n")


if __name__ == "__main__":
    main()
