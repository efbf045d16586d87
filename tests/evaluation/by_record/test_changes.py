"""What a new forecast fixed and broke, against a data frame's own counts."""

import pytest
from pytest import approx

from brierboard import InputError
from brierboard.evaluation.by_record.changes import Changes, changed_records, changes, changes_by_segment, find_release
from brierboard.evaluation.sums import Narrowing
from support import CASES, analysis_of, simulated


def test_counts_segments_and_the_worst_records(rng):
    frame = simulated(rng)
    analysis = analysis_of(frame, threshold=0.4, weight="weight")
    release = find_release(analysis, "a")
    old, new = ((frame[name] >= 0.4) == frame.outcome for name in "ab")
    fixed = new & ~old
    broken = old & ~new
    assert changes(analysis, release) == Changes(
        fixed=fixed.sum(), broken=broken.sum(), both_right=(old & new).sum(), both_wrong=(~old & ~new).sum()
    )
    table = changes_by_segment(analysis, release, ("kind", "site"))
    labels = frame.kind + " | " + frame.site
    assert dict(zip(table.names, table.fixed, strict=True)) == fixed.groupby(labels).sum().to_dict()
    assert dict(zip(table.names, table.broken, strict=True)) == broken.groupby(labels).sum().to_dict()
    rise = (frame.b - frame.outcome) ** 2 - (frame.a - frame.outcome) ** 2
    assert changed_records(analysis, release, Narrowing(), 5).rise == approx(rise[broken].nlargest(5).values)
    assert changed_records(analysis, release, Narrowing(), 5, fixed=True).rise == approx(
        rise[fixed].nsmallest(5).values
    )


def test_a_copy_changes_nothing(rng):
    analysis = analysis_of(simulated(rng).assign(b=lambda frame: frame.a))
    assert len(changed_records(analysis, find_release(analysis, "a"), Narrowing(), 5).rise) == 0


def test_a_forecast_is_not_set_against_itself():
    with pytest.raises(InputError, match="against itself"):
        find_release(analysis_of(CASES / "release.csv", candidate="new"), "new")
