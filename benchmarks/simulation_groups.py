"""With no group named, how often do two equally good forecasts get a winner, and what does guessing cost in power?

python benchmarks/simulation_groups.py [RUNS]
"""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import expit, softmax

from brierboard import evaluate

Columns = dict[str, Any]


def equal_pair(rng: np.random.Generator, count: int, noise: float = 0.7) -> Columns:
    logit = rng.normal(0, 1.2, count)
    said = {name: logit + rng.normal(0, noise, count) for name in "ab"}
    return {"outcome": (rng.random(count) < expit(logit)).astype(int), **said}


def repeated(columns: Columns, times: int) -> Columns:
    return {name: np.repeat(values, times) for name, values in columns.items()}


def finished(columns: Columns, rng: np.random.Generator, jitter: float = 0) -> Columns:
    """With probabilities in place of logits."""
    count = len(columns["outcome"])
    return columns | {name: expit(columns[name] + rng.normal(0, jitter, count)).round(3) for name in "ab"}


def exact_copies(rng: np.random.Generator) -> Columns:
    return finished(repeated(equal_pair(rng, 40), 12), rng)


def near_copies(rng: np.random.Generator) -> Columns:
    return finished(repeated(equal_pair(rng, 40) | {"storm": np.arange(40)}, 12), rng, 0.2)


def a_row_a_day(rng: np.random.Generator) -> Columns:
    rows = repeated(equal_pair(rng, 40) | {"ticker": [f"T{at}" for at in range(40)]}, 20)
    rows["day"] = np.tile(np.datetime64("2025-01-01") + np.arange(20), 40)
    rows |= {name: rows[name] + rng.normal(0, 0.15, (40, 20)).cumsum(axis=1).ravel() for name in "ab"}
    return finished(rows, rng)


def cross_validation(rng: np.random.Generator) -> Columns:
    rows = repeated(equal_pair(rng, 100) | {"rowIndex": np.arange(100)}, 5)
    return finished(rows | {"repeat": np.tile(np.arange(5), 100)}, rng, 0.3)


def cross_validation_of_classes(rng: np.random.Generator) -> Columns:
    logits = rng.normal(0, 1.2, (100, 3))
    truth = np.array(list("xyz"))[(logits + rng.gumbel(size=(100, 3))).argmax(axis=1)]
    rows = repeated({"rowIndex": np.arange(100), "truth": truth}, 5)
    for name in "ab":
        said = np.repeat(logits + rng.normal(0, 0.7, (100, 3)), 5, axis=0) + rng.normal(0, 0.3, (500, 3))
        rows |= {f"{name}_{each}": column for each, column in zip("xyz", softmax(said, axis=1).T, strict=True)}
    return rows


def question_groups(rng: np.random.Generator) -> Columns:
    """As on Metaculus: the questions of one post share a forecaster's error, and most of their luck."""
    posts = repeated(equal_pair(rng, 30) | {"Post ID": np.arange(30)}, 8)
    posts["outcome"] = np.where(rng.random(240) < 0.2, 1 - posts["outcome"], posts["outcome"])
    return finished(posts, rng, 0.3)


def good_months(rng: np.random.Generator) -> Columns:
    logit = rng.normal(0, 1.2, 18 * 60)
    rows: Columns = {"outcome": (rng.random(len(logit)) < expit(logit)).astype(int)}
    months = np.repeat(np.datetime64("2024-01") + np.arange(18), 60)
    rows["date"] = months.astype("datetime64[D]") + rng.integers(0, 28, len(logit))
    rows |= {name: logit + rng.normal(0, np.repeat(rng.choice([0.2, 2], 18), 60)) for name in "ab"}
    return finished(rows, rng)


def independent(rng: np.random.Generator) -> Columns:
    """Here "a" is really better. Regions have their own base rates, and there are dates and counts beside them."""
    region = rng.integers(0, 12, 600)
    logit = rng.normal(0, 1, 600) + np.linspace(-1.5, 1.5, 12)[region]
    rows: Columns = {"outcome": (rng.random(600) < expit(logit)).astype(int)}
    rows |= {"a": logit + rng.normal(0, 0.4, 600), "b": logit + rng.normal(0, 0.8, 600)}
    rows |= {"region": [f"R{at}" for at in region], "plan": rng.choice(["free", "pro"], 600)}
    rows |= {"age": rng.integers(18, 80, 600), "date": np.datetime64("2025-01-01") + rng.integers(0, 365, 600)}
    return finished(rows, rng)


SETTINGS: list[Callable[[np.random.Generator], Columns]] = [
    exact_copies, near_copies, a_row_a_day, cross_validation, cross_validation_of_classes, question_groups,
    good_months, independent,
]  # fmt: skip


def winners(setting: Callable[[np.random.Generator], Columns], runs: int) -> tuple[float, float]:
    """The share of runs with a winner: with the group guessed, and with it turned off."""
    with_guess, without = [], []
    for seed in range(runs):
        table = pa.table(setting(np.random.default_rng(seed)))
        guessed = evaluate(table)
        with_guess.append(guessed.comparisons.verdict[0] == "better")
        if seed < runs // 10 or setting is independent:  # the gap is wide enough for a tenth of the runs to show
            without.append(evaluate(table, group="").comparisons.verdict[0] == "better")
    return np.mean(with_guess), np.mean(without)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 1_000
    print(f"| Setting, {runs} runs | A winner, group guessed | Group turned off |\n|---|---|---|")
    with ProcessPoolExecutor(2) as pool:
        for setting, shares in zip(SETTINGS, pool.map(winners, SETTINGS, [runs] * len(SETTINGS)), strict=True):
            print(f"| {setting.__name__.replace('_', ' ')} | {shares[0]:.1%} | {shares[1]:.1%} |")
