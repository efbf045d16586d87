"""The report."""

import hashlib

import numpy as np
import pandas as pd

from brierboard import evaluate
from support import DATA

TICKETS = DATA / "tickets"


def test_the_report_holds_everything_and_can_leave_the_records_out(tmp_path):
    result = evaluate(TICKETS / "tickets.csv", plan=TICKETS / "plan.toml")
    worst = result.mistakes(1).id[0]
    for with_records in (True, False):
        result.report(tmp_path / "report.html", records=with_records)
        page = (tmp_path / "report.html").read_text("utf-8")
        sections = [
            "Findings",
            "Leaderboard",
            "Reliability",
            "confident mistakes",
            "Segments",
            "Acceptance",
            "Rules and counts",
        ]
        digest = hashlib.sha256((TICKETS / "tickets.csv").read_bytes()).hexdigest()
        assert [
            part for part in [result.verdict, digest, "brierboard report tickets.csv", *sections] if part not in page
        ] == []
        assert (worst in page, "Good morning" in page) == (with_records, with_records)


def test_a_report_for_sharing_names_no_record_in_its_findings(write, tmp_path):
    rows = "".join(f"patient{number},{int(number == 0)},0.01,name{number % 3}\n" for number in range(30))
    result = evaluate(write(f"id,outcome,p,who\n{rows}"), train=write("id,outcome\npatient1,1\nq,0\n", "train.csv"))
    assert "patient" in " ".join(result.findings.message)
    result.report(tmp_path / "report.html", records=False)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "patient" not in page
    assert "name1" not in page


def test_the_report_has_the_closer_looks_of_the_pages(tmp_path):
    result = evaluate(
        DATA / "contracts" / "prices.csv",
        DATA / "contracts" / "contracts.csv",
        plan=DATA / "contracts" / "plan.toml",
        cost_miss=5,
        cost_false_alarm=1,
    )
    result.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    titles = ["Weak spots", "Through time", "As the deadline nears", "Costs and capacity"]
    assert [title for title in titles if f"<h2>{title}</h2>" not in page] == []


def test_its_weak_spots_are_where_the_runner_up_loses_to_the_leader(tmp_path):
    outcome = np.arange(400) % 2
    region = np.repeat(["north", "south"], 200)
    errors = {"good": 0.2, "patchy": np.where(region == "north", 0.7, 0.2)}
    frame = pd.DataFrame({name: np.abs(outcome - error) for name, error in errors.items()})
    evaluate(frame.assign(outcome=outcome, region=region)).report(tmp_path / "report.html")
    section = (tmp_path / "report.html").read_text("utf-8").partition("<h2>Weak spots</h2>")[2].partition("<h2>")[0]
    assert "patchy clearly loses to good" in section
    assert ("north" in section, "south" in section) == (True, False)


def test_no_chart_is_taller_than_a_printed_page(chromium, tmp_path):
    outcome = np.arange(800) % 2
    said = {f"boosted_trees_depth{depth}_calibrated": np.abs(outcome - depth / 30) for depth in range(1, 8)}
    frame = pd.DataFrame({"outcome": outcome, "site": [f"s{row // 20}" for row in range(800)], **said})
    evaluate(frame, forecast=list(said)).report(tmp_path / "report.html", by="site")
    page = chromium.new_page()
    page.emulate_media(media="print")
    page.goto((tmp_path / "report.html").as_uri())
    a4 = (297 - 2 * 16) / 25.4 * 96
    assert max(figure.bounding_box()["height"] for figure in page.locator("figure").all()) < a4
    assert "12 of 40 segments are drawn" in page.content()
