"""The Segments page, without a browser."""

import pytest

from brierboard.loading.inputs import gather
from brierboard.ui.shell.frame import page_file
from headless import open_app, text_of, tour
from support import real


def test_a_column_that_varies_within_a_record_is_no_default_split():
    choices = {"id": "race", "time": "date"}
    assert "has more than one" not in tour(*gather([real("predictit_vs_538_2018.csv")], None, choices))["segments"]


@pytest.fixture
def ten_teams(write):
    rows = [
        f"q{record},{record % 2},2026-03-20,2026-03-{day},team_{team},0.{team}{day}"
        for record in range(40)
        for team in range(10)
        for day in (10, 18)
    ]
    return write("\n".join(["id,outcome,deadline,time,model,p", *rows]))


def test_a_recalibration_is_left_off_the_horizon_chart_with_its_reason(ten_teams):
    app, space = open_app(*gather([ten_teams], None, {"recalibrate": "isotonic", "calibration_share": 0.5}))
    space.view.update({"segments_tab": "By horizon", "drawn": list(space.shown.analysis.results.lineup.forecasts[-1:])})
    assert "A recalibration is fitted at one horizon" in text_of(app.switch_page(str(page_file("segments"))).run())


def test_with_many_forecasts_the_charts_over_time_draw_the_visitors_pick_or_say_what_they_leave_out(ten_teams):
    app, space = open_app(*gather([ten_teams], None, {}))
    space.view.update({"segments_tab": "By horizon", "drawn": ["team_0", "team_1"]})
    legend = text_of(app.switch_page(str(page_file("segments"))).run()).split("Score against horizon")[1]
    assert [team for team in range(10) if f"team_{team}" in legend] == [0, 1]
    assert "8 of the 10 forecasts" in text_of(app.switch_page(str(page_file("mistakes"))).run())


def test_the_list_opens_a_cell_of_the_heat_map(write):
    path = write("outcome,p,site,size\n1,0.9,b,big\n0,0.6,a,small\n1,0.5,a,big\n0,0.5,a,big\n")
    app, _ = open_app(*gather([path], None, {}))
    app.switch_page(str(page_file("segments"))).run().selectbox("and_by").select("size").run()
    assert "site | size: a | big: 2 records, 1 YES" in text_of(app.selectbox("segment").select("a | big").run())


def test_a_decline_is_marked_on_the_trend_and_fails_its_criterion(write):
    # Nine in ten are YES, as promised, until April, when one in ten is.
    rows = [
        f"2025-0{month}-{1 + at % 28:02},{int((at % 10 > 0) == (month < 4))},0.9"
        for month in range(1, 5)
        for at in range(100)
    ]
    path = write("\n".join(["made,outcome,p", *rows]))
    app, space = open_app(*gather([path], None, {"time": "made"}))
    assert "start of the shaded stretch, p has been getting" in text_of(
        app.switch_page(str(page_file("segments"))).run()
    )
    space.view["decisions_tab"] = "Acceptance"
    app.switch_page(str(page_file("decisions"))).run()
    assert "Failed: p misses 1 of 1" in text_of(app.checkbox("not_getting_worse").check().run())
