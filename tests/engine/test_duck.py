"""Files, names and the machine's own troubles, on DuckDB."""

import gc
import re
import signal
import sys
import tempfile

import duckdb
import numpy as np
import pandas as pd
import pytest

from both_ways import assert_spellings_are_one
from brierboard import InputError, Plan, evaluate, summarise
from brierboard.common import limits, progress
from brierboard.engine import duck, source
from brierboard.engine.analysis import analyse
from brierboard.engine.reductions import tallies
from support import CASES, briers, codes, refusal, run, run_json, score_of, simulated

TWO = CASES / "two-classifiers.csv"


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_the_commands(tmp_path):
    assert run_json("score two-classifiers.csv --engine duckdb")["scores"][0]["brier"] == pytest.approx(0.1325)
    assert "two-classifiers.csv:3" in run("mistakes two-classifiers.csv --engine duckdb").stdout
    assert "bins" in run("reliability two-classifiers.csv --engine duckdb").stdout
    assert run("check two-classifiers.csv --engine duckdb --candidate bold --max-brier 0.2").exit_code == 1
    assert run(["report", TWO, "--engine", "duckdb", "-o", tmp_path / "a.html"]).exit_code == 0
    assert "brierboard report two-classifiers.csv --engine duckdb" in (tmp_path / "a.html").read_text("utf-8")
    assert "also an input" in run(["score", TWO, "--engine", "duckdb", "--save", TWO]).stderr


def test_each_scan_is_reported():
    told = []
    with progress.listening(lambda step: told.append(step.doing)):
        run("score two-classifiers.csv --engine duckdb")
    assert {"Checking every cell", "Tallying the probabilities", "Comparing the forecasts"} <= set(told)


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_number_beside_a_non_breaking_space_is_read(tmp_path, kind):
    frame = pd.DataFrame({"outcome": [1, 0], "p": ["0.9\xa0", "0.2"]})
    getattr(frame, f"to_{kind}")(tmp_path / f"spaced.{kind}", index=False)
    assert briers(summarise(tmp_path / f"spaced.{kind}")) == pytest.approx({"p": (0.01 + 0.04) / 2})


def test_folders_globs_and_partitions(tmp_path):
    """One part has only whole numbers, and its columns in another order."""
    parts = {"north": {"p": [1, 0], "outcome": [1, 1]}, "south": {"outcome": [0, 1], "p": [0.2, 0.6]}}
    for region, columns in parts.items():
        (tmp_path / "log[1]" / f"region={region}").mkdir(parents=True)
        pd.DataFrame(columns).to_parquet(tmp_path / "log[1]" / f"region={region}" / "part.parquet")
    (tmp_path / "log[1]" / "_SUCCESS").touch()
    for given in (tmp_path / "log[1]", tmp_path / "**" / "*.parquet"):
        summary = summarise(given, forecast="p")
        assert briers(summary) == pytest.approx({"p": (0 + 1 + 0.04 + 0.16) / 4})
    assert summary.segments("region").brier.tolist() == pytest.approx([0.5, 0.1])
    assert summary.mistakes().source.tolist() == ["region=north/part.parquet:2"]
    with pytest.raises(InputError, match="no Parquet or CSV file"):
        summarise(tmp_path / "*.csv")


def test_csv_parts_and_their_lines(tmp_path):
    (tmp_path / "a.csv").write_text("outcome,p\n1,0.9\n0,0.1\n")
    (tmp_path / "b.csv").write_text("p,outcome\n0.3,0\n0.2,1\n")
    assert summarise(tmp_path).mistakes().id.tolist() == ["b.csv line 3"]
    (tmp_path / "b.csv").write_text("p,outcome\n0.3,0\n\n0.2,1\n")
    assert summarise(tmp_path).mistakes().id.tolist() == ["b.csv row 2"]


def test_names_and_values_stay_text(tmp_path, monkeypatch):
    name = 'p"; select 1 -- a.b'
    kind = "it's `odd`"
    value = "x' or '1'='1"
    table = pd.DataFrame({"outcome": [1, 0, 1, 0], name: [0.9, 0.1, 0.5, 0.5], kind: [value, value, "x", "1"]})
    table.assign(file_row_number=9).to_parquet(tmp_path / "a.parquet")
    queries = []
    collect = source.Source.collect

    def noting(table, frame, doing):
        queries.append(frame.to_native().sql_query())
        return collect(table, frame, doing)

    monkeypatch.setattr(source.Source, "collect", noting)
    summary = summarise(tmp_path / "a.parquet", forecast=name, where=f"{kind} = {value}", threshold=0.95)
    assert briers(summary) == pytest.approx({name: 0.01})
    assert summary.segments(kind).segment.tolist() == [value]
    assert summary.mistakes().source.tolist() == ["a.parquet:1"]
    assert queries
    assert not [query for query in queries if re.search("select 1|odd", query)]


def test_no_extension_comes_from_the_network():
    with analyse(TWO, Plan()) as analysis:
        wanted = "current_setting('autoinstall_known_extensions'), current_setting('autoload_known_extensions')"
        assert analysis.results.rows.frame().to_native().select(wanted).limit(1).fetchall() == [(False, False)]


def test_nothing_is_left_behind(temporary, write):
    summary = summarise(TWO)
    assert list(temporary.rglob("*.parquet"))
    del summary
    gc.collect()
    with summarise(TWO) as summary:
        pass
    with pytest.raises(InputError, match="closed"):
        summary.mistakes()
    with pytest.raises(InputError, match="not a probability"):
        summarise(write("outcome,p\n1,0.5\n0,0.2\n1,-3\n"), forecast="p")
    assert list(temporary.iterdir()) == []


@pytest.mark.slow
def test_a_full_temporary_disk(temporary, tmp_path, monkeypatch):
    """DuckDB has to spill these ids, and is allowed no room to."""
    path = tmp_path / "ids.parquet"
    duckdb.connect().sql("select 'r' || range as id, range % 2 as outcome, 0.5 as p from range(3000000)").to_parquet(
        str(path)
    )
    usual = duck.settings
    tight = {"memory_limit": "64MB", "max_temp_directory_size": "1KB", "threads": 1}
    monkeypatch.setattr(duck, "settings", lambda spill: usual(spill) | tight)
    with pytest.raises(InputError, match=r"disk for temporary files is full.*TMPDIR"):
        summarise(path)
    assert list(temporary.iterdir()) == []


def test_a_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    result = run("score two-classifiers.csv --engine duckdb")
    assert result.exit_code == 2
    assert 'pip install "brierboard[duckdb]"' in result.stderr


def test_a_file_over_the_limits_names_the_extras(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 2)
    assert re.search(r"brierboard\[duckdb\].*brierboard\[spark\]", refusal(TWO))


@pytest.mark.parametrize("choices", [{"group": ""}, {"weight": "weight", "group": "site"}])
def test_many_distinct_probabilities_are_rounded(monkeypatch, choices):
    monkeypatch.setattr(tallies, "MOST_DISTINCT", 200)
    table = simulated(np.random.default_rng(4), decimals=14)
    table.loc[:3, ["outcome", "a"]] = [[1, 1e-9], [0, 1 - 1e-9], [1, 0.5 - 1e-9], [0, 0.5]]
    table = table.assign(b=table.b.round(2), c=(table.b.round(1) + 1) / 3)
    summary = summarise(duckdb.connect().from_df(table), **choices)
    whole = evaluate(table, **choices)
    assert summary.findings.query("code == 'rounded-tally'").forecast.tolist() == ["a"]
    assert "certain-and-wrong" not in codes(summary)
    exact = ["brier", "log_loss", "skill", "accuracy", "recall"]
    pd.testing.assert_frame_equal(summary.scores[exact], whole.scores[exact], rtol=1e-8)
    pd.testing.assert_frame_equal(summary.comparisons, whole.comparisons, rtol=1e-9)
    assert summary.reliability().records.tolist() == whole.reliability().records.tolist()
    for name in "abc":
        assert score_of(summary, name).auc_low == pytest.approx(score_of(whole, name).auc_low, abs=1e-4, nan_ok=True)


def test_a_request_to_stop_leaves_nothing_behind(temporary):
    with progress.listening(lambda _: signal.raise_signal(signal.SIGTERM)):
        assert run("score two-classifiers.csv --engine duckdb").exit_code == 130
    assert list(temporary.iterdir()) == []


def test_accents_stored_in_two_ways(write):
    assert_spellings_are_one(lambda table: write(table.to_csv(index=False)))
    assert_spellings_are_one(duckdb.from_df)
