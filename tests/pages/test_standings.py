"""The Standings page: who is led to it, and the way to one person and back."""

import pytest

from brierboard.plan import Plan
from brierboard.ui.shell.frame import page_file
from browser import Visitor, serving
from contests import as_files, sparse_contest
from headless import open_app, text_of

pytestmark = pytest.mark.slow


def visit(app, page):
    return text_of(app.switch_page(str(page_file(page))).run())


def test_a_simple_file_has_no_standings():
    app, space = open_app(as_files("outcome,a,b,c\n1,0.9,0.8,0.7\n0,0.1,0.3,0.2\n"), Plan())
    assert space.shown.standings is None
    assert "need no standings" in visit(app, "standings")


def test_one_gap_makes_no_tournament():
    text = "outcome,a,b,c\n1,0.9,,0.7\n" + "0,0.1,0.3,0.2\n1,0.6,0.7,0.8\n" * 4
    app, space = open_app(as_files(text), Plan())
    assert space.shown.standings is not None
    assert "See the standings" not in [each.label for each in app.get("page_link")]


@pytest.mark.parametrize("people", [8, 501])
def test_a_tournament_stays_on_upload_and_links_to_its_standings(people):
    app, _ = open_app(as_files(sparse_contest(people)), Plan())
    assert "Outcome: " in text_of(app)
    assert "See the standings" in [each.label for each in app.get("page_link")]
    assert "The hardest questions" in visit(app, "standings")
    assert "Standings rank them all" in visit(app, "reliability")


def test_the_search_reaches_past_those_listed():
    app, _ = open_app(as_files(sparse_contest(501)), Plan())
    visit(app, "standings")
    app.text_input(key="find_person").set_value("P500").run()
    assert app.dataframe[0].value["Forecaster"].tolist() == ["p500"]


@pytest.mark.parametrize(
    ("kind", "people", "choices", "shown"),
    [
        ("binary", 501, {}, '"p0" beside "Crowd (mean)"'),
        ("binary", 8, {"missing": "reference", "reference": "50%"}, "Raw Brier score: 0.0004, from 12 questions"),
        ("classes", 8, {}, "Raw Brier score (0 to 2): 0.0006"),
        ("own", 8, {"own_outcomes": True, "outcome": "correct", "model": "forecaster", "id": ["id"]}, '"p0" beside "p'),
    ],
)
def test_a_click_opens_a_person_and_the_way_back_restores_the_choices(kind, people, choices, shown):
    app, space = open_app(as_files(sparse_contest(people, kind)), Plan(**choices))
    visit(app, "standings")
    app.text_input(key="find_person").set_value("p0").run()
    assert shown in text_of(app.button("open_found").click().run())
    assert space.shown.analysis.results.counts.filled == 0
    assert "Showing" in visit(app, "mistakes")
    next(button for button in app.button if button.label == "Back to everyone").click().run()
    assert "The hardest questions" in text_of(app)
    assert space.choices == Plan(**choices)


def test_in_a_browser(chromium, tmp_path):
    path = tmp_path / "contest.csv"
    path.write_text(sparse_contest(8), "utf-8")
    with serving() as (address, _):
        visitor = Visitor(chromium, address)
        assert not visitor.page.get_by_test_id("stTopNavLink").filter(has_text="Standings").count()
        visitor.upload(path)
        visitor.click("See the standings", role="link")
        visitor.sees('"p0" leads')
        assert visitor.download("Standings as CSV", tmp_path).read_text("utf-8").count("\n") == 9
        table = visitor.page.get_by_test_id("stDataFrame").first
        table.locator("canvas").first.focus()
        for key in ("Tab", "Tab", "ArrowDown"):
            visitor.page.keyboard.press(key, delay=150)
        with visitor.running():
            table.click(position={"x": 30, "y": 87})
        visitor.sees('"p6" is ranked 2 of 8')
        visitor.click("Back to everyone")
        visitor.sees('"p0" leads')
        visitor.context.close()
