"""The report's sections on what changed and on corrections."""

import pytest

from brierboard.evaluation.by_record.changes import Release
from brierboard.evaluation.mistakes import pooled_calls
from brierboard.evaluation.releases import planned_release
from brierboard.views.report import report
from support import CASES, analysis_of

ROWS = "first,1,0.1,0.2,0.9\nsecond,1,0.3,0.9,0.9\nthird,0,0.1,0.95,0.1\nfourth,0,0.2,0.6,0.1\n"


@pytest.mark.parametrize(
    ("names", "choices", "release"),
    [
        ("a,b,c", {}, None),
        ("a,b,c", {"candidate": "a"}, None),
        ("a,b,c", {"candidate": "a", "beats": "c"}, Release("a", "c")),
        ("a,b,c", {"candidate": "b", "reference": "a"}, Release("b", "a")),
        ("a,b,c", {"only": ["a", "b"]}, Release("b", "a")),
        ("new,old,c", {"only": ["new", "old"]}, Release("new", "old")),
    ],
)
def test_which_forecasts_are_set_against_each_other(names, choices, release, write):
    assert planned_release(analysis_of(write(f"id,outcome,{names}\n{ROWS}"), **choices)) == release


def test_the_report_says_what_changed_and_can_leave_the_records_out(write):
    analysis = analysis_of(write(f"id,outcome,a,b,c\n{ROWS}"), only=["a", "b"])
    shared = report(analysis, with_records=False)
    assert "fixed 1 record that" in shared
    assert "and broke 2." in shared
    assert "fourth" not in shared


def test_the_report_has_the_scores_before_and_after_corrections():
    page = report(analysis_of(CASES / "two-classifiers.csv", corrections=CASES / "corrections.csv"))
    assert "0.2457" in page.split("<h2>Before and after the corrections</h2>")[1].split("</table>")[0]


def test_no_dot_on_the_chart_mixes_right_with_wrong(write):
    analysis = analysis_of(write("outcome,p\n1,0.499\n1,0.5\n1,0.504\n0,0.5\n0,0.1\n"))
    pools = pooled_calls(analysis, "p")
    assert pools.probability.tolist() == pytest.approx([0.499, 0.502, 0.1, 0.5])
    assert (pools.records.tolist(), pools.is_wrong.tolist()) == ([1, 2, 1, 1], [True, False, False, True])
