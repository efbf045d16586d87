"""Scores by horizon, and the running advantage."""

from pytest import approx

from brierboard.evaluation.slicing import over_time
from support import results_of


def test_the_running_advantage_is_a_cumulative_sum(write):
    results = results_of(write("day,outcome,p\n2025-01-03,0,0.6\n2025-01-01,1,0.9\n2025-01-01,0,0.2\n"))
    moments, total = over_time.advantage(results, "p", "Always 50%", "day")
    assert list(moments.astype("datetime64[D]").astype(str)) == ["2025-01-01", "2025-01-03"]
    assert total == approx([0.24 + 0.21, 0.24 + 0.21 - 0.11])


def test_records_with_no_date_are_left_out_of_the_trend_and_counted(write):
    results = results_of(write("day,outcome,p\n2025-01-03,0,0.6\n,1,0.1\n2025-01-01,1,0.9\n,1,0.2\n"))
    assert over_time.advantage(results, "p", "Always 50%", "day")[1] == approx([0.24, 0.24 - 0.11])
    assert over_time.undated(results, "day") == 2
