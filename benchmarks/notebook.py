"""`compare` against scikit-learn on the same arrays, and `apply` against `score` of the same file. Linux only."""

import statistics
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

import files
from brierboard import compare
from processes import BRIERBOARD, MILLION, measure, print_ratios, run, score

ROUNDS = 5
METRICS = {"brier": brier_score_loss, "log_loss": log_loss, "auc": roc_auc_score}


def with_scikit_learn(y: np.ndarray, forecasts: dict[str, np.ndarray]) -> pd.DataFrame:
    return pd.DataFrame({key: {name: metric(y, p) for name, p in forecasts.items()} for key, metric in METRICS.items()})


def with_compare(y: np.ndarray, forecasts: dict[str, np.ndarray]) -> pd.DataFrame:
    return compare(y, forecasts).scores.set_index("name").loc[list(forecasts), list(METRICS)]


def seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def arrays() -> None:
    table = pd.read_csv(files.wide(MILLION))
    given = table.outcome.to_numpy(), {name: p.to_numpy() for name, p in table.filter(like="model_").items()}
    assert np.allclose(with_compare(*given), with_scikit_learn(*given), rtol=0, atol=1e-9)
    turns = [(seconds(with_compare, *given), seconds(with_scikit_learn, *given)) for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*turns, strict=True))
    print(f"compare: {ours:.2f} s, scikit-learn: {theirs:.2f} s, scikit-learn / compare: {theirs / ours:.2f}")


def applying() -> None:
    mapping, large = files.FOLDER / "mapping.json", files.wide(MILLION)
    run(score(files.wide(10_000), "--recalibrate", "platt", "--mapping", str(mapping)))
    every = [*BRIERBOARD, "apply", mapping, large, "-o", files.FOLDER / "applied.csv"]
    runs = measure({"score": score(large), "apply one": [*every, "--name", "model_0"], "apply five": every}, ROUNDS)
    print_ratios(runs, ("apply one", "score"), ("apply five", "score"))


if __name__ == "__main__":
    arrays()
    applying()
