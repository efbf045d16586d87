"""The report."""

import hashlib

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
