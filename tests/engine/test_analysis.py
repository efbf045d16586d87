"""DuckDB says what the in-memory path says, which has oracles of its own."""

import shlex
import tomllib

import duckdb
import numpy as np
import pytest

from both_ways import (
    ODD_CHOICES,
    assert_read_alike,
    assert_same,
    awkward,
    everything,
    random_cells,
    with_odd_cells,
    without_places,
    write_parts,
)
from brierboard import InputError, Plan
from brierboard.cli.commands import COMMANDS
from brierboard.engine.analysis import analyse
from brierboard.engine.duck import Relation
from brierboard.evaluation.sharing import as_json
from brierboard.evaluation.slicing.segments import as_split
from support import CASES, analysis_of, simulated

CRITERIA = {"candidate": "a", "min_skill": 0.01, "beats": "b", "not_worse_than": "20%", "margin": 0.01, "min_events": 9}
CHOICES = [
    ({}, None),
    ({"weight": "weight", "reference": "hindsight"}, "kind"),
    ({"group": "site", "reference": "b", "threshold": 0.3}, "age:range"),
    (
        {"weight": "weight", "group": "site", "train_rate": 0.2, "only": ["a", "b"], **CRITERIA},
        ("kind", "seen:quarter"),
    ),
    ({"group": "seen:week", "constant": ["10%"], "reference": "10%", "only": ["a", "b"]}, "seen:month"),
    ({"where": ["kind = x", "kind = Y", "age >= 30", "seen <= 2025-04-01", "site != s3", "kind != q"]}, "site"),
    ({"where": ["a > 0.2"], "cost_miss": 5, "cost_false_alarm": 1, "capacity": "20%"}, "age"),
]


@pytest.mark.parametrize(
    ("seed", "suffix"), [*((seed, "parquet") for seed in range(len(CHOICES))), (4, "csv"), (5, "csv")]
)
@pytest.mark.slow
def test_random_tables(tmp_path, seed, suffix):
    choices, by = CHOICES[seed]
    choices = {"forecast": ["a", "b", "c"], "group": "", **choices}
    path = tmp_path / f"records.{suffix}"
    getattr(awkward(seed + 100 * len(suffix)), f"to_{suffix}")(path, index=False)
    with analyse(path, Plan(**choices)) as analysis:
        assert_same(everything(analysis, by), everything(analysis_of(path, **choices), by))


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["parquet", "csv"])
@pytest.mark.parametrize("seed", range(len(ODD_CHOICES)))
def test_random_folders_of_odd_cells(tmp_path, seed, suffix):
    choices, by = ODD_CHOICES[seed]
    choices = {"forecast": ["a", "b"], "skip_invalid": True, "group": "", **choices}
    folder, whole = write_parts(with_odd_cells(seed + 100 * len(suffix)), tmp_path, suffix, float32=True)
    with analyse(folder, Plan(**choices)) as analysis:
        said = everything(analysis, by, calibration=False)
    wanted = everything(analysis_of(whole, **choices), by, calibration=False)
    assert_same(without_places(said), without_places(wanted))


def test_random_cells():
    assert_read_alike(Relation(duckdb.connect().from_arrow(random_cells(0))))


@pytest.mark.parametrize("choices", [{"group": ""}, {"weight": "weight", "group": "site"}])
def test_calibration_by_segment(tmp_path, choices):
    path = tmp_path / "records.parquet"
    simulated(np.random.default_rng(1)).drop(columns="b").to_parquet(path)
    wanted = as_json.reliability_data(analysis_of(path, **choices), 5, "width", "kind")
    with analyse(path, Plan(**choices)) as analysis:
        assert_same(as_json.strict(as_json.reliability_data(analysis, 5, "width", "kind")), as_json.strict(wanted))


def test_a_relation_with_percents_and_short_floats():
    table = simulated(np.random.default_rng(2)).drop(columns="id")
    table = table.assign(a=table.a.astype("float32"), b=(table.b * 100).round(1), outcome=table.outcome.astype(bool))
    choices = {"forecast": ["a", "b"], "percent_column": "b", "threshold": 0.7, "group": ""}
    with analyse(duckdb.connect().from_df(table), Plan(**choices)) as analysis:
        assert_same(everything(analysis), everything(analysis_of(table, **choices)))


def test_one_record_with_nearly_all_the_error():
    table = simulated(np.random.default_rng(3), 60)[["id", "outcome", "b"]]
    table["a"] = (table.outcome - 1e-7).abs().mask(table.index == 7, 0.5)
    with analyse(duckdb.connect().from_df(table), Plan(reference="b", group="")) as analysis:
        said = everything(analysis, calibration=False)
    assert_same(said, everything(analysis_of(table, reference="b", group=""), calibration=False))
    assert "one-record-dominates" in {finding["code"] for finding in said["score"]["findings"]}


def one_file_cases():
    """The file, the choices and the split of each case that scores one CSV file."""
    found = {}
    for case in tomllib.loads((CASES / "cases.toml").read_text("utf-8"))["case"]:
        verb, *words = shlex.split(case["run"])
        files = [word for word in words if word.endswith((".csv", ".xlsx", ".toml", ".json", ".zip"))]
        if "refused" not in case and len(files) == 1 and (CASES / files[0]).exists():
            values = COMMANDS[verb].make_context(verb, list(words)).params
            given = {key: value for key, value in values.items() if key in Plan.model_fields}
            choices = {key: value for key, value in given.items() if value not in (None, ()) and value is not False}
            each = (CASES / files[0], {"group": "", **choices}, as_split(values.get("by")), verb == "reliability")
            found[repr(each)] = each
    return list(found.values())


def test_the_cases_are_scored_alike_or_refused():
    alike = 0
    for path, choices, by, calibration in one_file_cases():
        try:
            with analyse(path, Plan(**choices)) as analysis:
                said = everything(analysis, by, calibration=calibration)
        except InputError:
            continue
        assert_same(said, everything(analysis_of(path, **choices), by, calibration=calibration), path.name)
        alike += 1
    assert alike >= 55
