"""Every page and every tab, on ordinary and degenerate input, without a browser."""

import html

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from brierboard.evaluation.inputs import gather
from brierboard.ui.frame import PAGES, page_file
from brierboard.ui.places import examples
from brierboard.ui.store import STORE
from brierboard.ui.workspace import Work
from samples import DEGENERATE
from support import CASES, ROOT, real, simulated

TABS = {
    "upload": ("rule_tab", ["Time", "Training and history", "Missing values"]),
    "compare": ("compare_tab", ["Why", "Head to head", "At the threshold"]),
    "segments": ("segments_tab", ["Through time", "By horizon", "History"]),
    "decisions": ("decisions_tab", ["Recalibration", "Acceptance"]),
}
DRAWERS = ["outcome_form", "unmatched", "fragile", "bin_table", "other_thresholds", "checksums"]
DRAWERS += [f"step_{status}" for status in ("scored", "void", "unresolved", "no-forecast", "no-outcome", "calibration")]


def open_app(files, plan):
    token = STORE.create(Work(tuple(files), plan))
    app = AppTest.from_file(str(ROOT / "dashboard/app.py"), default_timeout=120)
    app.query_params["w"] = token
    return app.run(), STORE.get(token)


def text_of(app):
    assert [each.value for each in app.exception] == []
    return html.unescape(" ".join(each.proto.body for each in app.main.get("html")))


def tour(files, plan):
    """Each page's text, with every drawer open and every tab visited."""
    app, space = open_app(files, plan)
    space.view |= dict.fromkeys([*DRAWERS, *(f"roles_{file.name}" for file in files)], True) | {"cell": "misses"}
    texts = {}
    for page in PAGES:
        texts[page] = text_of(app.switch_page(str(page_file(page))).run())
        key, titles = TABS.get(page, ("", []))
        for title in titles:
            space.view[key] = title
            texts[page] += text_of(app.run())
        assert "<h1" in texts[page]
        assert not {"nan", "nan%", "inf"} & set(texts[page].lower().replace(".", " ").split())
    assert space.choices == plan
    return texts


EXPECTED = {
    "tickets": {
        "compare": "logistic is better than both other forecasts",
        "reliability": "naive_bayes needs recalibrating",
        "segments": "forest clearly loses to logistic",
        "decisions": "within capacity, logistic costs least",
    },
    "contracts": {"segments": "Score against horizon", "mistakes": "Forecast history", "ledger": "at least 1d before"},
    "two-classifiers": {
        "upload": "cautious 0.1325 and bold 0.2457",
        "mistakes": "bold said 99% for T2",
        "reliability": "Too little evidence to judge reliability",
    },
    "one-in-100": {"compare": "model and Always 1% give the same probabilities", "records": "99"},
}


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.folder)
def test_examples(example):
    texts = tour(*example.open())
    assert [part for page, part in EXPECTED[example.folder].items() if part not in texts[page]] == []


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_input(name, write):
    extra = {"one group": {"group": "g"}, "perfect": {"forecast": ["p", "q"]}, "zero weights": {"weight": "w"}}
    texts = tour(*gather([write(DEGENERATE[name][0])], None, {"reference": "q", **extra.get(name, {})}))
    assert ("same probabilities" if name == "identical" else "Too little evidence") in texts["compare"]


def test_many_forecasts_with_recalibration():
    rng = np.random.default_rng(0)
    frame = simulated(rng)
    frame = frame.assign(**{f"m{number}": (frame.a + rng.normal(0, 0.1, 400)).clip(0, 1) for number in range(20)})
    texts = tour(*gather([frame], None, {"recalibrate": "platt", "cost_miss": 2, "cost_false_alarm": 1}))
    assert "Only the best of the 44 forecasts are drawn" in texts["compare"]
    assert "Before and after" in texts["decisions"]


def test_no_common_records_and_unmatched_ids(write):
    assert "share no record" in tour(*gather([write("outcome,a,b\n1,0.9,\n0,,0.2\n")], None, {}))["compare"]
    joined = tour(*gather([CASES / name for name in ("v1.csv", "labels.csv", "v2.csv")], None, {}))
    assert "5 of 7 ids are in all 3 files" in joined["upload"]


def test_with_no_files_or_an_open_question_each_page_says_what_to_do():
    assert "nothing to show yet" in tour(*gather([], None, {}))["records"]
    assert "Which means YES?" in tour(*gather([CASES / "named-outcomes.csv"], None, {}))["ledger"]


def test_a_century_of_games():
    choices = {"outcome": "result1", "forecast": "elo_prob1", "void": "0.5", "time": "date", "resolved": "date"}
    texts = tour(*gather([real("538_nfl_elo_games.csv")], None, choices))
    assert "elo_prob1 has a Brier score of 0.2117" in texts["compare"]


def test_the_sidebar_applies_to_every_page():
    app, _ = open_app(*gather([CASES / "history.csv"], None, {}))
    app.selectbox("reference").select("Always 50%").run()
    app.selectbox("filter_column").select("category").run()
    app.multiselect("values_category").select("sport").run()
    text = text_of(app.switch_page(str(page_file("compare"))).run())
    assert "model 0.0650" in text
    assert "skill +0.740" in text
    assert "2 records, 0 YES" in text
    app.button("filter_0").click().run()
    assert "6 records, 3 YES" in text_of(app)


def test_a_guess_can_be_changed_on_the_upload_page():
    app, space = open_app(*gather([CASES / "two-classifiers.csv"], None, {}))
    space.view["roles_two-classifiers.csv"] = True
    app.run().multiselect("forecast_two-classifiers.csv").unselect("cautious").run()
    app.text_input("name_two-classifiers.csv_bold").set_value("brave").run()
    assert "brave has a Brier score of 0.2457" in text_of(app)


def test_the_filters_on_mistakes(write):
    rows = "a,1,0.1,0.2,red fox\nb,1,0.3,0.9,red hen\nc,0,0.95,0.1,blue fox\nd,0,0.2,0.6,blue hen\n"
    app, space = open_app(*gather([write(f"id,outcome,p,q,text\n{rows}")], None, {}))
    app.switch_page(str(page_file("mistakes")))

    def listed(**view):
        space.view.clear()
        space.view.update(view)
        rows = app.run().dataframe[0].value
        return " ".join(rows.Record + rows.Forecast)

    assert listed() == "cp ap aq bp dq"
    assert listed(wrong=["q"]) == "aq dq"
    assert listed(kind="False alarms") == "cp dq"
    assert listed(confidence=80.0) == "cp ap aq"
    assert listed(search="HEN") == "bp dq"
    assert listed(agreement="All were wrong") == "ap aq"
    assert listed(agreement="Only this one was", wrong=["p"]) == "cp bp"
    assert listed(mistake_column="text", mistake_values_text=["red hen"]) == "bp"


def test_a_column_that_varies_within_a_record_is_no_default_split():
    choices = {"id": "race", "time": "date"}
    assert "has more than one" not in tour(*gather([real("predictit_vs_538_2018.csv")], None, choices))["segments"]


def test_the_users_numbers_sort_as_numbers_and_codes_stay_text(write):
    app, _ = open_app(*gather([write("outcome,p,size,zip\n1,0.9,100,01234\n0,0.2,9,98765\n")], None, {}))
    rows = app.switch_page(str(page_file("records"))).run().dataframe[0].value
    assert rows[["size", "zip"]].to_numpy().tolist() == [[100, "01234"], [9, "98765"]]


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
    space.view |= {"segments_tab": "By horizon", "drawn": space.shown.analysis.ledger.forecasts[-1:]}
    assert "A recalibration is fitted at one horizon" in text_of(app.switch_page(str(page_file("segments"))).run())


def test_with_many_forecasts_the_charts_over_time_draw_the_visitors_pick_or_say_what_they_leave_out(ten_teams):
    app, space = open_app(*gather([ten_teams], None, {}))
    space.view |= {"segments_tab": "By horizon", "drawn": ["team_0", "team_1"]}
    legend = text_of(app.switch_page(str(page_file("segments"))).run()).split("Score against horizon")[1]
    assert [team for team in range(10) if f"team_{team}" in legend] == [0, 1]
    assert "the first 8 of 10 forecasts" in text_of(app.switch_page(str(page_file("mistakes"))).run())


def test_the_ledger_page_counts_the_records_where_the_reference_stands_in(write):
    file = write("id,outcome,a,b\nr1,1,0.9,\nr2,0,0.2,0.3\nr3,1,0.6,\n")
    app, _ = open_app(*gather([file], None, {"reference": "50%", "missing": "reference"}))
    assert "stands in for it: on 2 records." in text_of(app.switch_page(str(page_file("ledger"))).run())
