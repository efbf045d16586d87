"""The command line's manners, the report, and the charts."""

import hashlib
import re
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from brierboard import InputError, evaluate
from brierboard.output import write_file
from brierboard.views.charts import catalogue, export, records
from support import CASES, DATA, ROOT, analysis_of, run, simulated

TICKETS = DATA / "tickets"


def test_score_imports_neither_altair_nor_streamlit():
    words = [sys.executable, "-X", "importtime", "-m", "brierboard", "score", CASES / "long.csv"]
    imported = subprocess.run(words, cwd=ROOT / "dashboard", capture_output=True, text=True, check=True).stderr
    assert "pyarrow" in imported
    assert [name for name in ("altair", "streamlit", "scipy.stats") if name in imported] == []


def test_users_text_is_no_markup_or_control_code_in_the_terminal(write, tmp_path):
    write("id,outcome,[red]a[/b] :smile:\n\x1b[2Jx,0,0.9\ny,1,0.8\n")
    printed = run("mistakes file.csv", tmp_path).stdout
    assert "[red]a[/b] :smile:" in printed
    assert "\ufffd[2Jx" in printed


def test_a_failed_write_leaves_the_old_file(write):
    def failing():
        yield b"half"
        raise OSError(28, "No space left on device")

    path = write("old")
    with pytest.raises(InputError, match="No space left"):
        write_file(path, failing())
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("command", "part"),
    [
        ("score file.csv --ledger file.csv", "also an input"),
        ("report file.csv -o no/where.html", "can't be written"),
        ("score absent.csv", "can't be opened"),
        ("score .", "can't be opened"),
        ("scroe file.csv", "No such command"),
        ("reliability file.csv --bins 0", "--bins"),
        ("mistakes file.csv --top 0", "--top"),
        ("score file.csv --by x", '"x"'),
    ],
)
def test_bad_commands_exit_with_2(command, part, write, tmp_path):
    path = write("outcome,p\n1,0.9\n0,0.2\n")
    result = run(command, tmp_path)
    assert (result.exit_code, result.stdout) == (2, "")
    assert part in result.stderr
    assert path.read_text().startswith("outcome,p")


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


@pytest.mark.parametrize("name", catalogue.CHARTS)
def test_every_chart_is_valid_and_draws_awkward_names(name):
    analysis = analysis_of(CASES / "long.csv")
    assert evaluate(CASES / "long.csv").chart(name).to_dict()["title"]["subtitle"] == [
        "2 records, 1 YES · no reference"
    ]
    assert "it's p[0]" in export.as_svg(catalogue.CHARTS[name](analysis), "basis")


def test_a_chart_downloads_as_png():
    assert export.as_png(catalogue.CHARTS["scores"](analysis_of(CASES / "long.csv")), "basis").startswith(b"\x89PNG")


def test_the_scatter_stays_small_and_keeps_the_worst_record_exact():
    frame = simulated(np.random.default_rng(0), 30_000, 6)
    drawn = records.record_by_record(analysis_of(frame).ledger, "a", "b").numbers.table.to_pandas()
    assert len(drawn) < 2_500
    assert drawn.a.max() == approx(((frame.a - frame.outcome) ** 2).max())


def test_an_evaluation_shows_its_leaderboard_in_a_notebook(write):
    shown = evaluate(write("outcome,<b>p</b>\n1,0.9\n0,0.2\n"))._repr_html_()
    assert "&lt;b&gt;p&lt;/b&gt;" in shown
    assert "<b>" not in shown
    assert "0.0250" in shown


def test_a_blank_in_the_users_numbers_stays_blank_among_the_mistakes(write, tmp_path):
    write("id,outcome,p,size\nr1,1,0.1,\nr2,0,0.8,1250\nr3,1,0.9,30\nr4,0,0.2,40\n")
    assert run("report file.csv -o report.html", tmp_path).exit_code == 0
    in_terminal = re.search(r"r1 .*", run("mistakes file.csv", tmp_path).stdout)[0]
    in_report = re.search(r">r1<.*?</tr>", (tmp_path / "report.html").read_text("utf-8"), re.DOTALL)[0]
    for row in (in_terminal, in_report):
        assert "Miss" in row
        assert "undefined" not in row


def test_help_lists_only_flags_as_options():
    text = run("score --help").stdout
    assert text.count("FILES...") == 1
    assert "--json" in text
    assert "--outcome" in text
