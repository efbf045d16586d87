"""No id, and no cell that few records share, is in the bytes of a report or a summary unless it was asked for.

Each canary is spelled `zq`, then its column, then a number.
"""

import html
import io
import json
import re
import shlex
import zipfile

import numpy as np
import pandas as pd
import pytest

from brierboard import InputError, Plan, evaluate, summarise
from brierboard.evaluation.sharing.disclosure import Disclosure
from brierboard.loading.command import report_of
from brierboard.loading.pipeline import Pipeline
from contests import as_files, sparse_contest
from support import results_of, run

COUNT = 240
FILTERS = ["id != zqid7", "name != zqname9", "town != zqtown1", "name != zqtypo1", "region != west", "salary > 0"]


def patients():
    """`new` fails in the north, except among the best paid. So `old` leads, and `new` has weak spots."""
    rng = np.random.default_rng(0)
    number = np.arange(COUNT)
    outcome = rng.integers(0, 2, COUNT)
    salary = 100_003.37 + 3_571 * number
    is_weak = (number % 3 == 0) & (number < 0.75 * COUNT)
    return pd.DataFrame(
        {
            "id": [f"zqid{n}" for n in number],
            "outcome": outcome,
            "old": np.abs(outcome - rng.uniform(0.3, 0.6, COUNT)).round(3),
            "new": np.abs(outcome - np.where(is_weak, 0.99, 0.05)).round(3),
            "notes": [f"zqnotes{n} was seen, and had a good deal to say about it" for n in number],
            "ward": [f"zqward{n % 3}" for n in number],
            "name": [f"zqname{n}" for n in number],
            "region": np.array(["north", "south", "west"])[number % 3],
            "town": np.where(number % 40 == 1, [f"zqtown{n}" for n in number], "Bigton"),
            "customer": [f"zqclient{n % 4}" for n in number],
            "customer_id": [f"zqcustomer{n % 3}" for n in number],
            "salary": salary,
            "born": pd.Timestamp("1931-03-17") + pd.to_timedelta(number * 97, "D"),
        }
    )


def canaries(text):
    """The columns whose cells are in it. Every salary ends in .37, and the earliest birth is on 17 March 1931."""
    found = set(re.findall(r"zq([a-z]+)", text, re.IGNORECASE))
    found |= {"salary"} if re.search(r"\b\d{6}\.37\b", text) else set()
    return found | ({"born"} if re.search("1931-03-17|Mar[a-z]* 17, 1931|17 Mar[a-z]* 1931", text) else set())


def unpacked(path):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as archive:
        return "".join(archive.read(name).decode("latin-1") for name in archive.namelist())


def reported(result, path, **options):
    result.report(path, **options)
    return html.unescape(path.read_text("utf-8"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("patients")
    patients().to_csv(folder / "a.csv", index=False)
    patients().assign(weight=[*[1] * (COUNT - 2), 500, 1]).to_parquet(folder / "a.parquet")
    return folder


@pytest.mark.slow
def test_a_report(folder):
    renamed = Plan(sources=[{"file": "a.csv", "names": {"new": "newer"}}])  # so that the plan is printed too
    rows = ["name != zqname11", "name!=zqtypo2"]
    result = evaluate(folder / "a.csv", plan=renamed, where=FILTERS, rows=rows, ignore=["ward", "notes"])
    page = reported(result, folder / "report.html", by="town")
    assert canaries(page) == set()
    kept = ["region != west", "salary > 0", "id is not (left out)", "[[sources]]", "Bigton", "(unnamed 1)"]
    kept += ["region: north", "salary: ", "False alarm", "A filter matches nothing", "Through time"]
    assert [part for part in kept if part not in page] == []
    whole = canaries(reported(result, folder / "report.html", records=True))
    assert whole >= {"id", "name", "town", "typo"}
    assert whole.isdisjoint({"ward", "notes"})


def test_the_command_leaves_records_out_and_its_filters_must_be_written_again(folder):
    assert run("report a.csv --ignore ward --where 'id != zqid7' -o report.html", folder).exit_code == 0
    page = html.unescape((folder / "report.html").read_text("utf-8"))
    assert canaries(page) == set()
    assert "by region" in page
    again = run(shlex.split(re.search("<pre>brierboard (.*?)</pre>", page)[1]), folder)
    assert again.exit_code == 2
    assert "has no comparison" in again.stderr


def test_a_summary(folder):
    where = shlex.join(
        word for text in [*FILTERS[:4], "region = north", "region = south"] for word in ("--where", text)
    )
    typed = f"score a.parquet --engine duckdb --weight weight --ignore ward --ignore notes {where} --by town"
    assert run(f"{typed} --by salary:range --save plain.brierboard", folder).exit_code == 0
    assert run(f"{typed} --records --save whole.brierboard", folder).exit_code == 0
    assert canaries(unpacked(folder / "plain.brierboard")) == set()
    assert canaries(unpacked(folder / "whole.brierboard")) == {
        "client",
        "id",
        "name",
        "town",
        "typo",
        "customer",
        "salary",
        "born",
    }
    plain, whole = (evaluate(folder / f"{name}.brierboard") for name in ("plain", "whole"))
    assert "one-record-dominates" in set(plain.findings.code)
    figures = ["forecast", "probability", "outcome", "squared_error", "share"]
    pd.testing.assert_frame_equal(plain.mistakes(None)[figures], whole.mistakes(None)[figures])
    assert set(plain.mistakes(None).source) == {""}
    assert plain.segments("region").segment.unique().tolist() == ["north", "south"]
    assert canaries(reported(whole, folder / "report.html", by="town")) == set()


@pytest.mark.slow
def test_an_engine_in_python(folder):
    with summarise(folder / "a.parquet", ignore=["ward", "notes"], where="ward != zqward1") as summary:
        summary.save(folder / "plain.brierboard")
        assert canaries(reported(summary, folder / "report.html", records=True)).isdisjoint({"ward", "notes"})
        with pytest.raises(InputError, match="never holds an ignored column"):
            summary.save(folder / "plain.brierboard", by="ward", records=True)
    assert canaries(unpacked(folder / "plain.brierboard")) == set()
    with zipfile.ZipFile(folder / "plain.brierboard") as archive:
        worst = json.loads(archive.read("sums.json"))["worst"]
    assert {row[0] for row in worst["new"]} == set(range(160))  # and not the rows' own numbers


@pytest.mark.parametrize(
    ("filters", "withheld"),
    [
        (["region = north", "region = south", "town = Bigton", "born >= 1940", "notes ~ seen"], []),
        (["region != north", "name !="], []),
        (["town = Bigton", "town = zqtown1"], ["town = zqtown1"]),
        (["customer_id = zqcustomer1"], ["customer_id = zqcustomer1"]),
        (["notes ~ zqnotes17"], ["notes ~ zqnotes17"]),
        (["born >= 1931-03-17", "born <= 1931-03-17"], ["born >= 1931-03-17", "born <= 1931-03-17"]),
    ],
)
def test_which_filters_could_name_a_record(folder, filters, withheld):
    results = results_of(folder / "a.csv", where=filters)
    assert list(Disclosure.of(results, with_records=False).withheld_filters) == withheld
    assert not Disclosure.of(results, with_records=True).withheld_filters


@pytest.mark.slow
def test_a_questions_many_moments_do_not_make_its_cells_common(write, tmp_path):
    rows = [f"zqid{n},zqtitle{n},2025-01-01,2025-03-01,{n % 2},0.{n + 1},0.5\n" for n in range(4)]
    path = write("id,title,time,deadline,outcome,p,q\n" + "".join(rows))
    result = evaluate(path, every="1d", where="title != zqtitle0")
    assert canaries(reported(result, tmp_path / "report.html", by="title")) == set()


@pytest.mark.slow
def test_a_records_own_classes_are_its_cells(write, tmp_path):
    rows = "".join(f"q{n},none,{n % 2},0.3\nq{n},zqoption{n},{1 - n % 2},0.7\n" for n in range(8))
    renamed = Plan(sources=[{"file": "file.csv", "names": {"p": "mine"}}])
    result = evaluate(write(f"id,option,outcome,p\n{rows}"), plan=renamed, option="option", yes="none")
    assert canaries(reported(result, tmp_path / "report.html")) == set()


@pytest.mark.slow
def test_outcomes_that_are_free_text(write, tmp_path):
    path = write("outcome,p\nrefund,0.9\n" + "".join(f"zqoutcome{n},0.2\n" for n in range(5)))
    page = reported(evaluate(path, yes="refund", others="no"), tmp_path / "report.html")
    assert canaries(page) == set()
    assert "Any other value is NO." in page
    with summarise(path, yes="refund", others="no") as summary:
        summary.save(tmp_path / "a.brierboard")
    assert canaries(unpacked(tmp_path / "a.brierboard")) == set()


@pytest.mark.parametrize("people", [8, pytest.param(501, marks=pytest.mark.slow)])
def test_standings(people):
    header, rows = sparse_contest(people).split("\n", 1)
    files = as_files(f"{header},text\n" + re.sub(r"q(\d+)(.*)", r"zqid\1\2,Will zqtext\1 happen?", rows))
    where = ["id != zqid3"]
    assert canaries(report_of(Pipeline(), files, Plan(where=where))) == set()
    assert canaries(report_of(Pipeline(), files, Plan(where=where, ignore="text"), with_records=True)) == {"id"}


def test_an_engine_counts_a_filters_value_in_its_first_rows(folder):
    with summarise(folder / "a.parquet", where=["region != west", "name != zqname9"]) as summary:
        summary.save(folder / "plain.brierboard")
    assert evaluate(folder / "plain.brierboard").plan.where == ("region != west", "name is not (left out)")


def test_an_ignored_column_is_no_split(folder):
    result = run("report a.csv --ignore ward --by ward --records -o report.html", folder)
    assert result.exit_code == 2
    assert "never holds an ignored column" in result.stderr
