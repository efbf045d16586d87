"""Seeded synthetic files for the benchmarks, made once and kept in the system's temporary folder."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from scipy.special import expit, softmax

FOLDER = Path(tempfile.gettempdir()) / "brierboard-benchmarks"


def wide(records: int, forecasts: int = 5, seed: int = 0) -> Path:
    """Text ids, a segment, the outcome, and forecasts with six decimals."""

    def table() -> pa.Table:
        rng = np.random.default_rng(seed)
        signal = rng.normal(-1, 1.3, records)
        columns = {
            "id": _names("case-", rng.permutation(records)),
            "segment": _names("region ", rng.integers(0, 12, records)),
            "outcome": (rng.random(records) < expit(signal)).astype(np.int8),
        }
        for number in range(forecasts):
            p = expit(signal + rng.normal(0, 0.3 + 0.5 * number / forecasts, records))
            columns[f"model_{number}"] = p.clip(1e-5, 1 - 1e-5).round(6)
        return pa.table(columns)

    return _made(f"wide-{records}-{forecasts}-{seed}.csv", table)


def cohort(records: int) -> Path:
    """The wide file, with weights, and follow-up times of which hardly any tie."""

    def table() -> pa.Table:
        rng = np.random.default_rng(1)
        with_times = pyarrow.csv.read_csv(wide(records)).append_column("years", [rng.uniform(0, 10, records).round(6)])
        return with_times.append_column("weight", [rng.uniform(0.5, 2, records).round(6)])

    return _made(f"cohort-{records}.csv", table)


def european(path: Path) -> Path:
    """A copy with semicolons and decimal commas."""
    copy = path.with_name(f"european-{path.name}")
    if not copy.exists():
        copy.write_bytes(path.read_bytes().replace(b",", b";").replace(b".", b","))
    return copy


def snapshots(rows: int) -> Path:
    """Ten prices for each contract, in no order."""

    def table() -> pa.Table:
        rng, contracts = np.random.default_rng(0), rows // 10
        signal, day = rng.normal(-2, 1.3, contracts), 86_400
        deadline = np.datetime64("2022-01-01T00:00:00") + rng.integers(0, 1_000 * day, contracts)
        of_row = rng.permutation(rows)
        contract, lead = of_row // 10, (of_row % 10) * day + rng.integers(1, day, rows)
        by_contract = {
            "id": _names("contract-", np.arange(contracts)),
            "category": _names("topic ", rng.integers(0, 20, contracts)),
            "deadline": deadline,
            "resolved_at": deadline + rng.integers(-day, day, contracts),
            "outcome": (rng.random(contracts) < expit(signal)).astype(np.int8),
        }
        price = expit(signal[contract] + rng.normal(0, 0.5, rows)).clip(1e-4, 1 - 1e-4).round(4)
        whole = pa.table(by_contract).take(contract)
        return whole.append_column("time", [deadline[contract] - lead]).append_column("price", [price])

    return _made(f"snapshots-{rows}.csv", table)


def classes(records: int, count: int, models: int) -> Path:
    """The true class as a number from 0, and each model's probability for each class, to six decimals."""

    def table() -> pa.Table:
        rng = np.random.default_rng(0)
        truth = rng.integers(0, count, records)
        columns = {"outcome": truth}
        for model in range(models):
            logits = rng.normal(0, 1 + model / 5, (records, count))
            logits[np.arange(records), truth] += np.log(count)
            p = softmax(logits, axis=1).round(6).clip(1e-6)
            columns |= {f"model{model}_{number}": p[:, number] for number in range(count)}
        return pa.table(columns)

    return _made(f"numbered-classes-{records}-{count}-{models}.csv", table)


def tournament(people: int, questions: int, forecasts: int) -> Path:
    """A long table in which each person answers a few of the questions."""

    def table() -> pa.Table:
        rng = np.random.default_rng(0)
        person, question = np.divmod(rng.choice(people * questions, forecasts, replace=False), questions)
        signal = rng.normal(0, 1.5, questions)
        outcome = (rng.random(questions) < expit(signal)).astype(np.int8)
        noise = rng.uniform(0.3, 1.5, people)[person] * rng.normal(size=forecasts)
        columns = {"id": _names("q", question), "forecaster": _names("person-", person), "outcome": outcome[question]}
        return pa.table(columns | {"probability": expit(signal[question] + noise).clip(0.01, 0.99).round(2)})

    return _made(f"tournament-{people}-{questions}-{forecasts}.csv", table)


def lives(questions: int, days: int) -> Path:
    """Questions that stay open for `days`, each forecast ten times by each of five forecasts."""

    def table() -> pa.Table:
        rng = np.random.default_rng(0)
        question = np.repeat(np.arange(questions), 10)
        opened = np.datetime64("2022-01-01") + rng.integers(0, 1_000, questions)[question]
        signal = rng.normal(-1, 1.3, questions)
        columns = {
            "id": _names("q", question),
            "forecast_time": opened + np.tile(np.arange(10) * days // 10, questions),
            "deadline": opened + days,
            "outcome": (rng.random(questions) < expit(signal)).astype(np.int8)[question],
        }
        for number in range(5):
            p = expit(signal[question] + rng.normal(0, 0.3 + 0.1 * number, len(question)))
            columns[f"model_{number}"] = p.clip(1e-5, 1 - 1e-5).round(6)
        return pa.table(columns)

    return _made(f"lives-{questions}-{days}.csv", table)


def _names(prefix: str, numbers: np.ndarray) -> pa.Array:
    return pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")


def _made(name: str, table: Callable[[], pa.Table]) -> Path:
    FOLDER.mkdir(exist_ok=True)
    if not (path := FOLDER / name).exists():
        pyarrow.csv.write_csv(
            table(), FOLDER / "draft", pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
        )
        (FOLDER / "draft").replace(path)
    return path
