"""When a training file's outcomes became known."""

import numpy as np
import pytest

from brierboard.cli.doubts import with_flags
from support import results_of

SCORED = "id,time,p,done,outcome\na,2025-03-01,0.8,2025-03-10,yes\nb,2025-03-02,0.3,2025-03-11,no\n"


@pytest.fixture
def training(write):
    def read(header, first, second):
        content = f"id,outcome,{header}\nt0,no,{first}\nt1,pending,{first}\nt2,yes,{second}\n"
        return results_of(write(SCORED), resolved="done", train=write(content, "train.csv")).ledger.training

    return read


@pytest.mark.parametrize("header", ["done", "Resolution date (UTC)", "market_settled_time", "deadline", "time"])
def test_a_bare_date_is_the_end_of_its_day(training, header):
    known_at = training(header, "2025-01-01", "2025-01-02 15:00").known_at
    assert known_at.dtype == "datetime64[us]"
    assert list(known_at) == [np.datetime64("2025-01-01T23:59:59.999999"), np.datetime64("2025-01-02T15:00")]


def test_the_resolution_time_comes_before_the_deadline_and_a_blank_is_no_time(training):
    known_at = training("deadline,resolved_at", "2025-06-01,2025-01-01 09:00", "2025-06-01,").known_at
    assert known_at.astype(str).tolist() == ["2025-01-01T09:00:00.000000", "NaT"]


def test_a_flag_is_no_time(training):
    found = training("resolved", "1", "1")
    assert (found.known_at, found.time_questions) == (None, ())


@pytest.mark.parametrize(
    ("cells", "part"),
    [
        (("resolved_at", "2025-01-01", "last spring"), 'line 4, column "resolved_at"'),
        (("resolved_at", "01/02/2025", "03/04/2025"), "--date-order dmy"),
        (("resolved_at,settled_at", "2025-01-01,2025-02-01", "2025-01-01,2025-02-01"), 'Head it "done"'),
    ],
)
def test_dates_in_doubt_are_kept_as_questions_and_refuse_nothing(training, cells, part):
    found = training(*cells)
    assert found.rate == 0.5
    assert part in with_flags(found.time_questions[0])
