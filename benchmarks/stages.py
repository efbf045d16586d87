"""Stages within one process, at a million records: reading, bands and the weak-spot search."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import pyarrow.csv

import files
from brierboard.common.caching import in_parallel
from brierboard.evaluation import reliability
from brierboard.evaluation.sharing import as_json
from brierboard.evaluation.slicing.weak_spots import weak_spots
from brierboard.loading.inputs import gather
from brierboard.loading.pipeline import Pipeline
from brierboard.reading.open_file import read_tables
from brierboard.reading.source_file import SourceFile


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def read(path: Path) -> None:
    """To the same point as read_csv: the cells split, and every numeric column as numbers."""
    [table] = read_tables(SourceFile.open(path, path.name))
    assert len(in_parallel(lambda column: column.numbers, [c for c in table.columns.values() if c.is_numeric])) == 6


def understand(path: Path) -> None:
    """Further: the roles guessed, the ids checked, and every value validated."""
    given, plan = gather([path], None, {})
    pipeline = Pipeline()
    pipeline.dataset(pipeline.read(given, plan), plan)


def one_round(clean: Path, european: Path) -> dict[str, float]:
    analyses = []

    def score() -> None:
        analyses.append(Pipeline().run(*gather([clean], None, {})))
        as_json.score_data(analyses[0])

    return {
        "read_csv": seconds(lambda: pyarrow.csv.read_csv(clean)),
        "read clean": seconds(lambda: read(clean)),
        "read semicolons": seconds(lambda: read(european)),
        "read and check clean": seconds(lambda: understand(clean)),
        "read and check semicolons": seconds(lambda: understand(european)),
        "read and score": seconds(score),
        "five bands": seconds(lambda: [reliability.band(analyses[0].results, f"model_{n}") for n in range(5)]),
        "weak spots": seconds(lambda: weak_spots(analyses[0].results, "model_4", "model_0")),
    }


def main() -> None:
    clean = files.wide(1_000_000)
    rounds = [one_round(clean, files.european(clean)) for _ in range(7)]
    median = {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}
    for name, taken in median.items():
        against = "read and score" if name in ("five bands", "weak spots") else "read_csv"
        print(f"{name}: {taken:.2f} s, {taken / median[against]:.2f} times {against}")


if __name__ == "__main__":
    main()
