"""The same reductions on a real, local Spark session."""

import os
import shutil
from dataclasses import asdict

import pandas as pd
import pyarrow as pa
import pytest

from both_ways import (
    assert_read_alike,
    assert_same,
    assert_spellings_are_one,
    awkward,
    everything,
    random_cells,
    with_odd_cells,
    without_places,
    write_parts,
)
from brierboard import InputError, Plan, summarise
from brierboard.engine.analysis import analyse
from brierboard.engine.spark import SparkTable, start_session
from brierboard.evaluation.intervals import calibration
from brierboard.evaluation.reliability import bins
from brierboard.evaluation.sharing import as_json
from support import CASES, analysis_of, briers

HAS_JAVA = bool(shutil.which("java") or os.environ.get("JAVA_HOME"))
needs_java = pytest.mark.skipif(not HAS_JAVA and not os.environ.get("CI"), reason="Spark needs Java, which is absent")
# PySpark leaves its own sockets and its Java process for the garbage collector.
pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"),
]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    settings = {
        "spark.master": "local[1]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",  # a quick start matters most
        "spark.local.dir": str(tmp_path_factory.mktemp("spark")),
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.session.timeZone": "Asia/Tokyo",  # which must move no date
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        with start_session(settings) as session:
            yield session


def briefly(analysis, by):
    """With one forecast's calibration, since each query takes Spark about a second to plan."""
    results = analysis.results
    own = {"figures": asdict(calibration(results, "a")), "bins": bins(results, "a", 4, "width").rate_low.tolist()}
    return everything(analysis, by, calibration=False) | as_json.strict(own)


@needs_java
def test_spark_says_what_memory_says(spark, tmp_path):
    path = tmp_path / "records.parquet"
    awkward(1, 300).rename(columns={"b": "b.`2`"}).to_parquet(path, coerce_timestamps="us")
    choices = {"forecast": ["a", "b.`2`"], "weight": "weight", "group": "site", "reference": "b.`2`"}
    choices |= {"where": ["seen >= 2024-11-20", "kind != it's"], "candidate": "a", "min_skill": 0}
    by = ("kind", "seen:month")
    with analyse(spark.read.parquet(str(path)), Plan(**choices)) as analysis:
        said = briefly(analysis, by)
    wanted = briefly(analysis_of(path, **choices), by)
    assert_same(without_places(said), without_places(wanted))


@needs_java
def test_bad_cells_on_spark(spark):
    cells = "('a', 1, '0.8'), ('b', 0, '0.2'), ('c', 1, '0.8'), ('d', 0, 'oops'), ('e', 1, '1.5'), ('f', 1, 'NaN')"
    frame = spark.sql(f"select * from values {cells} as t(id, outcome, p)")
    with pytest.raises(InputError, match=r'(?s)column "p": "oops" is not a probability.*2 such cells.*"NaN"'):
        summarise(frame, forecast="p")
    summary = summarise(frame, forecast="p", skip_invalid=True)
    assert (briers(summary), summary.records["excluded"]) == (pytest.approx({"p": 0.04}), {"invalid": 3})


def test_missing_java(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    with pytest.raises(InputError, match="Spark needs Java"):
        summarise(CASES / "two-classifiers.csv", engine="spark")


@needs_java
def test_spark_reads_partitioned_files(spark, tmp_path):
    for region, p in (("north", 0.9), ("south", 0.7)):
        (tmp_path / "log[1]" / f"region={region}").mkdir(parents=True)
        pd.DataFrame({"outcome": [1], "p": [p]}).to_parquet(tmp_path / "log[1]" / f"region={region}" / "part.parquet")
    summary = summarise(tmp_path / "log[1]", engine="spark", where="region = south")
    assert briers(summary) == pytest.approx({"p": 0.09})


@needs_java
def test_a_folder_of_odd_cells_on_spark(spark, tmp_path):
    """Spark has its own order of files, so which spelling names a city is left open."""
    folder, whole = write_parts(with_odd_cells(1), tmp_path, "parquet")
    where = ["day <= 2025-02-01", "city != new york", "site != 50% + É"]
    choices = {"forecast": ["a", "b"], "skip_invalid": True, "na": ["ÜNBEKANNT"], "where": where, "group": ""}

    def figures(analysis):
        splits = {by: analysis.results.segment_sums(by) for by in ("site", "city", "day:day")}
        return {
            "statuses": dict(analysis.results.counts.by_status),
            "brier": analysis.results.tally("b").brier,
            "sites": splits["site"].names,
            "records": [each.records.tolist() for each in splits.values()],
        }

    with analyse(folder, Plan(**choices), engine="spark") as analysis:
        assert_same(figures(analysis), figures(analysis_of(whole, **choices)))


@needs_java
def test_random_cells_on_spark(spark):
    assert_read_alike(SparkTable(spark.createDataFrame(random_cells(0))))


@needs_java
def test_unused_columns_of_any_type(spark):
    unused = "interval 1 year as term, make_interval(0, 1, 0, 2) as gap, array(interval 1 month) as terms, null as note"
    unused += ", interval 2 hours as wait, map('a', 1) as tags, parse_json('[1]') as extra"
    frame = spark.sql(f"select *, {unused} from values (1, 0.8), (0, 0.6) as t(outcome, p)")
    summary = summarise(frame)
    assert briers(summary) == pytest.approx({"p": (0.04 + 0.36) / 2})
    assert len(summary.mistakes()) == 1
    with pytest.raises(InputError, match='"term": an engine works only with'):
        summary.segments("term")


@needs_java
def test_files_that_spark_would_misread(spark, tmp_path):
    for name, kind in (("a", "float32"), ("b", "float64"), ("_c", "float64")):
        pd.DataFrame({"outcome": [1], "p": [0.7]}).astype({"p": kind}).to_parquet(tmp_path / f"{name}.parquet")
    with pytest.raises(InputError, match="type differs among these files"):
        summarise(tmp_path, engine="spark")
    with pytest.raises(InputError, match="passes over"):
        summarise([tmp_path / "b.parquet", tmp_path / "_c.parquet"], engine="spark")


@needs_java
def test_accents_stored_in_two_ways(spark):
    assert_spellings_are_one(lambda table: spark.createDataFrame(pa.Table.from_pandas(table)))
    many = spark.range(201).selectExpr("concat('e\u0301', id) as id", "id % 2 as outcome", "0.3 as p")
    with pytest.raises(InputError, match=r'"id": over 200 different cells.*NFC'):
        summarise(many)
