"""What leaves the page is what is on it: downloads, the copied command, and choices that are not in force."""

import csv
import re
import shlex
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from brierboard.plan import Plan
from brierboard.reading.formats.saved import reopen
from brierboard.reading.source_file import SourceFile
from browser import ROOT

# The squared errors are 0.01, 0.04, 0.49 and 0.64: a Brier score of 0.295, and of 0.025 in the north.
TABLE = (
    "id,outcome,p,region,age\napple,1,0.9,north,21\nbeech,0,0.2,north,35\ncedar,1,0.3,south,47\nelm,0,0.8,south,52\n"
)


@pytest.fixture
def visitor(visitor, write):
    visitor.upload(write(TABLE, "my trees.csv"))
    return visitor


def open_acceptance(visitor):
    visitor.go("Decisions")
    visitor.click("Acceptance", role="tab")


def saved_plan(visitor, folder, **click):
    return reopen(SourceFile("saved", visitor.hand_on("Save evaluation", folder, **click).read_bytes()))[1]


def copied_command(visitor):
    return visitor.main.locator("code", has_text="brierboard ").inner_text()


def run(command, folder):
    words = [sys.executable, "-m", *shlex.split(command)]
    variables = {"PYTHONPATH": str(ROOT / "dashboard")}
    return subprocess.run(words, cwd=folder, env=variables, capture_output=True, text=True, check=False)


def test_a_criterion_typed_without_enter_is_in_the_file(visitor, tmp_path):
    open_acceptance(visitor)
    visitor.type("Brier score at most", "0.3")
    visitor.sees("Passed: p")
    visitor.start_typing("Brier score at most", "0.2")
    report = visitor.hand_on(re.compile("Report$"), tmp_path).read_text()
    visitor.sees("Failed: p")
    assert "Failed: p" in report
    assert "Passed: p" not in report
    for limit, delay in ((0.4, 0), (0.1, 700)):
        visitor.start_typing("Brier score at most", str(limit))
        assert saved_plan(visitor, tmp_path, delay=delay).max_brier == limit


@pytest.mark.parametrize("delay", [0, 700])
def test_a_search_typed_without_enter_narrows_the_file_though_it_moves_the_button(visitor, tmp_path, delay):
    visitor.go("Mistakes")
    visitor.click("Filter")
    visitor.start_typing("Search", "cedar")
    [row] = csv.DictReader(visitor.download("These mistakes", tmp_path, delay=delay).read_text().splitlines())
    assert "cedar" in row.values()


def test_a_file_comes_once_for_each_click_and_its_absence_is_explained(visitor, tmp_path):
    names = []
    visitor.page.on("download", lambda download: names.append(download.suggested_filename))
    visitor.go("Ledger")
    for _ in range(2):
        assert Plan.from_toml(visitor.download(re.compile("Plan$"), tmp_path).read_text()).threshold == 0.5
    visitor.go("Mistakes")
    visitor.click("Filter")
    visitor.start_typing("Search", "no such tree")
    visitor.click("These mistakes")
    visitor.sees("Nothing was downloaded")
    assert names == ["plan.toml", "plan.toml"]


def test_the_command_follows_a_change_made_after_a_plan_was_loaded(visitor, write, tmp_path):
    visitor.upload(write(Plan(where=["region = south"]).to_toml(), "plan.toml"))
    visitor.go("Ledger")
    visitor.click("region = south")
    visitor.select("Filter on", "region")
    visitor.select("Keep these values", "north")
    command = copied_command(visitor)
    assert command.startswith("brierboard score 'my trees.csv'")
    assert "0.0250" in run(command, tmp_path).stdout


def test_the_command_for_a_renamed_file_runs_on_its_download_and_never_on_an_older_one(visitor, write, tmp_path):
    visitor.upload(write("id,p_q,p_r\napple,1,0.3\nbeech,0,0.3\ncedar,0.6,0.3\nelm,0.5,0.3\n", "other/my trees.csv"))
    visitor.click("Another forecast")
    open_acceptance(visitor)
    visitor.select("Candidate", "p_q")
    visitor.type("Brier score at most", "0.2")
    folder = tmp_path / "downloads"
    visitor.download("The file that it needs", folder)
    assert run(copied_command(visitor), folder).returncode == 0  # p_q scores (0.16 + 0.25) / 4 = 0.1025
    visitor.type("Brier score at most", "0.1")
    assert run(copied_command(visitor), folder).returncode == 2
    visitor.start_typing("Brier score at most", "0.09")
    visitor.download("The file that it needs", folder)
    assert run(copied_command(visitor), folder).returncode == 1


def test_a_cost_is_never_filled_in_under_the_cursor(visitor, tmp_path):
    visitor.go("Decisions")
    visitor.start_typing("Cost of a miss", "5")
    visitor.click("Cost of a false alarm", role="textbox")
    visitor.sees("should flag from 16.7%")  # 1 / (1 + 5)
    visitor.page.keyboard.type("20")
    plan = saved_plan(visitor, tmp_path)
    assert (plan.cost_miss, plan.cost_false_alarm) == (5, 20)
    visitor.type("Cost of a miss", "")
    expect(visitor.page.get_by_role("textbox", name="Cost of a false alarm")).to_have_value("20")
    visitor.type("Cost of a false alarm", "")
    expect(visitor.main).not_to_contain_text("should flag from")


@pytest.mark.parametrize("value", ["9999", "old"])
def test_a_filter_that_fails_or_leaves_nothing_says_so_wherever_the_page_is(visitor, write, value):
    rows = "".join(f"t{n},{n % 2},0.5,{200 + n}\n" for n in range(400))
    visitor.upload(write(f"id,outcome,p,age\n{rows}", "my trees.csv"))
    visitor.go("Compare")
    visitor.select("Filter on", "age")
    visitor.main.get_by_role("heading", name="Findings").scroll_into_view_if_needed()
    visitor.type("Value", value)
    sidebar = visitor.page.get_by_test_id("stSidebar")
    expect(sidebar).to_contain_text("Not applied")
    expect(visitor.main.get_by_text('Not applied: "age >=')).to_be_in_viewport()
    visitor.click("Take it back")
    expect(visitor.page.get_by_text("Not applied")).to_have_count(0)


def test_a_charts_numbers_come_from_its_menu_which_stays_open(visitor, tmp_path):
    visitor.go("Compare")
    with visitor.running():
        visitor.page.locator(".st-key-menu_leaderboard").get_by_role("button").first.click()
    rows = csv.DictReader(visitor.download("CSV", tmp_path).read_text("utf-8-sig").splitlines())
    assert {row["Forecast"]: float(row["Brier score"]) for row in rows}["p"] == pytest.approx(0.295)
    assert visitor.download("Caption", tmp_path).read_text("utf-8").startswith("Brier scores.")
