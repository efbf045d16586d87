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


def test_a_ledgers_crowd_is_no_contestant(tmp_path):
    run(f"score easy-and-hard.csv --combine mean --ledger {tmp_path / 'ledger.csv'}", CASES)
    from_ledger = brierboard.standings(tmp_path / "ledger.csv").standings
    from_files = brierboard.standings(CASES / "easy-and-hard.csv").standings
    pd.testing.assert_frame_equal(from_ledger, from_files)


def test_a_ledger_of_moments_says_that_it_counts_them(tmp_path):
    run(f"score updates.csv --every 1d --ledger {tmp_path / 'ledger.csv'}", CASES)
    assert "ledger-of-moments" in [
        each["code"] for each in brierboard.standings(tmp_path / "ledger.csv").to_dict()["findings"]
    ]


def test_mistakes_where_no_record_is_shared_are_no_all_clear():
    assert "No record is scored" in run("mistakes two-leagues.csv", CASES).stdout
    refused = run("mistakes two-leagues.csv --candidate ana --against ben", CASES)
    assert refused.exit_code == 2
    assert "--only ana --only ben" in refused.stderr


def test_among_equals_no_leader_is_named_anywhere(tmp_path):
    found = brierboard.standings(CASES / "equal-field.csv")
    assert found.differ is False
    assert found.verdict.startswith("Nothing shows these 15 forecasters to differ")
    run(f"report equal-field.csv -o {tmp_path / 'report.html'}", CASES)
    for text in (run("standings equal-field.csv", CASES).stdout, (tmp_path / "report.html").read_text("utf-8")):
        assert found.verdict in text
        assert "The leader" not in text
