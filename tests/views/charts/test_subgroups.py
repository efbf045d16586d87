import numpy as np
import pytest

from brierboard.views.charts.decisions import across_thresholds
from brierboard.views.charts.export import as_picture
from brierboard.views.charts.subgroups import by_subgroup
from support import analysis_of, results_of, simulated


@pytest.mark.slow
def test_one_picture_has_a_panel_for_each_subgroup():
    frame = simulated(np.random.default_rng(0))
    figure = by_subgroup(results_of(frame), "a", "kind")
    picture = as_picture(figure, "svg").decode()
    assert len(figure.panels) == 3
    assert all(f"{count} scored" in picture for count in frame.kind.value_counts())


def test_the_decision_curve_takes_a_range_and_tells_all_from_none():
    frame = simulated(np.random.default_rng(0))
    figure = across_thresholds(analysis_of(frame), "Net benefit", ["a"], top=0.4, low=0.2)
    rows = figure.numbers.table.to_pandas()
    rate = frame.outcome.mean()
    assert (rows.Threshold.min(), rows.Threshold.max()) == (0.2, 0.4)
    assert rows[rows.Name == "Flag all"]["Net benefit"].iloc[0] == pytest.approx(rate - (1 - rate) / 4)
    assert figure.legend["Flag all"].colour != figure.legend["Flag none"].colour
