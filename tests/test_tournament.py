"""Standings from Python and from the command line."""

import csv
import json

import pandas as pd
import pytest

import brierboard
from support import CASES, run


def test_python_gives_what_the_command_prints():
    found = brierboard.standings(CASES / "easy-and-hard.csv", min_records=2)
    assert found.to_dict() == json.loads(run("standings easy-and-hard.csv --min-records 2 --json", CASES).stdout)
    assert list(found.standings["name"])[-1] == "lucky"
    assert found.standings["rank"].isna().sum() == 1


def test_where_all_answer_everything_difficulty_changes_nothing():
    frame = pd.DataFrame({"outcome": [1, 0, 1], "a": [0.9, 0.2, 0.6], "b": [0.5, 0.5, 0.5], "c": [0.7, 0.4, 0.7]})
    table = brierboard.standings(frame).standings.set_index("name")
    assert table["unshrunk"].to_dict() == pytest.approx({"a": 0.21 / 3, "c": 0.34 / 3, "b": 0.25})


def test_the_table_holds_everyone_whatever_is_printed(tmp_path):
    printed = run(f"standings easy-and-hard.csv --top 2 --table {tmp_path / 'all.csv'}", CASES).stdout
    assert "The first 2 of 6" in printed
    assert "picker" not in printed
    assert len(list(csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()))) == 6
