"""The engines as the input grows: DuckDB's time and memory, and what Spark sends back to its driver. Linux only.

`python benchmarks/engine.py [duckdb|spark] [--scale 0.1]`. At full size it needs 10 GB of temporary disk.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pyarrow as pa
import pyarrow.parquet
from scipy.special import expit

import processes
from processes import MILLION

FORECASTS = 5


def write(path: Path, rows: int, decimals: int) -> None:
    """Synthetic records: an id, a segment, the outcome and five forecasts. They are made a million at a time."""
    rng = np.random.default_rng(0)

    def block(start: int) -> pa.Table:
        count = min(MILLION, rows - start)
        signal = rng.normal(-1, 1.3, count)
        columns = {
            "id": start + rng.permutation(count),
            "segment": pa.array([f"region {number}" for number in range(12)]).take(rng.integers(0, 12, count)),
            "outcome": (rng.random(count) < expit(signal)).astype(np.int8),
        }
        for number in range(FORECASTS):
            p = expit(signal + rng.normal(0, 0.3 + 0.1 * number, count))
            columns[f"model_{number}"] = p.round(decimals).clip(10.0**-decimals, 1 - 10.0**-decimals)
        return pa.table(columns)

    first = block(0)
    with pyarrow.parquet.ParquetWriter(path, first.schema, use_dictionary=["segment"]) as writer:
        for start in range(0, rows, MILLION):
            writer.write_table(block(start) if start else first, row_group_size=MILLION // 4)


def make(folder: Path, rows: int, decimals: int) -> Path:
    """In a process of its own, since a child's peak memory starts from its parent's."""
    path = folder / f"{rows}.parquet"
    subprocess.run([sys.executable, __file__, "--write", path, str(rows), str(decimals)], check=True)
    return path


def score(title: str, path: Path, *flags: str) -> processes.Run:
    run = processes.run(processes.score(path, *flags))
    print(f"{title}: {run.seconds:.1f} s, {run.cpu_seconds:.1f} s of CPU, {run.megabytes:,.0f} MB", flush=True)
    return run


def on_duckdb(folder: Path, rows: int, decimals: int) -> None:
    small = make(folder, rows, decimals)
    in_memory = score(f"in memory, {rows:,} rows", small)
    short = score(f"DuckDB, {rows:,} rows", small, "--engine", "duckdb")
    for ours, theirs in zip(json.loads(short.printed)["scores"], json.loads(in_memory.printed)["scores"], strict=True):
        assert math.isclose(ours["brier"], theirs["brier"], abs_tol=1e-9)
        assert math.isclose(ours["auc"], theirs["auc"], abs_tol=1e-9 if decimals <= 6 else 1e-6)
    long = score(f"DuckDB, {10 * rows:,} rows", make(folder, 10 * rows, decimals), "--engine", "duckdb")
    for key in ("seconds", "cpu_seconds"):
        print(
            f"By {key}: ten times the rows take {getattr(long, key) / getattr(short, key):.1f} times as long, and "
            f"each record {getattr(long, key) / 10 / getattr(in_memory, key):.2f} of its time in memory."
        )


def on_spark(folder: Path, rows: int) -> None:
    """With four decimals, so that both sizes fill the tallies, as billions of rows would at six."""
    import psutil
    import pyspark
    from pyspark.sql import SparkSession

    from brierboard import Plan
    from brierboard.engine.analysis import analyse
    from brierboard.engine.source import Source
    from brierboard.evaluation.sharing import as_json

    os.environ.setdefault("SPARK_HOME", pyspark.__path__[0])
    os.environ.setdefault("SPARK_SCALA_VERSION", "2.13")
    returned: list[int] = []  # bytes, for each query
    collect = Source.collect

    def measured(*arguments: Any) -> pa.Table:
        table = collect(*arguments)
        returned.append(table.nbytes)
        return table

    settings = {
        "spark.sql.shuffle.partitions": "4",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    settings |= {"spark.local.dir": str(folder), "spark.driver.host": "127.0.0.1"}
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    with SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate() as session:
        session.sparkContext.setLogLevel("ERROR")
        for size in (rows, 4 * rows):
            frame = session.read.parquet(str(make(folder, size, 4)))
            start = time.perf_counter()
            returned.clear()
            with mock.patch.object(Source, "collect", measured), analyse(frame, Plan()) as analysis:
                scored = as_json.score_data(analysis)["records"]["scored"]
            print(
                f"Spark, {scored:,} rows: {time.perf_counter() - start:.1f} s, {len(returned)} queries, "
                f"{sum(returned):,} bytes back at the driver",
                flush=True,
            )
        children = psutil.Process().children(recursive=True)
        executors = [each for each in children if any("ExecutorBackend" in word for word in each.cmdline())]
        assert len(executors) == 2
        for each in executors:
            print(f"Executor process {each.pid}: {each.cpu_times().user:.0f} s of CPU")


def main() -> None:
    if sys.argv[1:2] == ["--write"]:
        write(Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", nargs="?", choices=["duckdb", "spark"], default="duckdb")
    parser.add_argument("--scale", type=float, default=1.0, help="of the full size")
    parser.add_argument("--decimals", type=int, default=6, help="of the forecasts, for DuckDB; 15 rounds the tallies")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="brierboard-engine-") as folder:
        if given.engine == "duckdb":
            on_duckdb(Path(folder), round(10 * MILLION * given.scale), given.decimals)
        else:
            on_spark(Path(folder), round(MILLION * given.scale))


if __name__ == "__main__":
    main()
