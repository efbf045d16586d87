"""The standings' sentences, tables, chart and report."""

import csv
import io
from dataclasses import replace

import pytest

from brierboard.evaluation.standings import Standing
from brierboard.loading.command import report_of
from brierboard.loading.pipeline import Pipeline
from brierboard.plan import Plan
from brierboard.views import standings as words
from brierboard.views.charts.standings import standings_chart
from brierboard.views.tables.standings import standings_csv, standings_table
from contests import RING, as_files, sparse_contest, standings_of


def with_scores(*scores, differ=True):
    """Standings of these adjusted scores, with margins of 0.03 for the leader and 0.04 for the others."""
    rows = []
    for place, score in enumerate(scores):
        margin = 0.04 if place else 0.03
        raw = Standing(name=f"p{place}", records=9, questions=9, brier=score, unshrunk=score)
        rows.append(replace(raw, rank=scores.index(score) + 1, adjusted=score, low=score - margin, high=score + margin))
    return replace(standings_of(RING), rows=rows, differ=differ)


@pytest.mark.parametrize(
    ("scores", "sentence"),
    [  # the margin of a gap is the hypotenuse, 0.05
        ((0.1, 0.151, 0.3), '"p0" leads, and nobody else is close.'),
        ((0.1, 0.149, 0.3), '"p0" leads, but "p1" may be as good.'),
        ((0.1, 0.12, 0.13), '"p0" leads, but 2 others may be as good.'),
        ((0.1, 0.1, 0.3), '"p0" shares the lead with 1 other.'),
    ],
)
def test_the_headline_says_how_sure_the_lead_is(scores, sentence):
    assert words.headline(with_scores(*scores)) == sentence


def test_nobody_leads_where_nothing_shows_a_difference():
    found = with_scores(0.1, 0.2, differ=False)
    assert words.headline(found).startswith("Nothing shows these 2 forecasters to differ")
    assert "p0" not in words.headline(found) + words.lead(found)


def test_a_handful_of_answers_gives_no_ranges_and_says_why():
    found = standings_of(RING)
    assert "Likely range" not in standings_table(found).table.column_names
    assert "too few independent events" in " ".join(words.notes(found))


def test_each_reason_for_having_no_rank_is_counted():
    found = standings_of(RING, min_records=3)
    assert words.headline(found) == "Nobody is ranked: nobody has 3 questions or more."
    assert "3 answered fewer than 3 questions" in words.why_unranked(found)
    assert "1 shared no question" in words.why_unranked(found)


def test_the_csv_has_everyone_and_no_formula():
    rows = list(csv.DictReader(io.StringIO(standings_csv(standings_of(RING)).decode())))
    raw = {row["Forecaster"]: float(row["Raw score"]) for row in rows}
    assert raw == pytest.approx({"'=a": 0.025, "b": 0.125, "c": 0.305, "alone": 0.01})
    assert [row["Rank"] for row in rows] == ["1", "2", "3", ""]


def test_the_chart_has_the_top_few_and_whoever_is_marked():
    found = standings_of(sparse_contest(40))
    drawn = standings_chart(found, [found.ranked[-1]]).numbers.table["Forecaster"].to_pylist()
    assert drawn == [row.name for row in [*found.ranked[:12], found.ranked[-1]]]


@pytest.mark.parametrize("people", [8, 501])
def test_the_report_opens_with_the_standings(people):
    files = as_files(sparse_contest(people))
    page = report_of(Pipeline(), files, Plan(), with_records=True)
    assert "<h1>&#34;p0&#34; leads" in page
    assert "The hardest questions" in page
    assert "brierboard report contest.csv" in page
    assert "<td>q" not in report_of(Pipeline(), files, Plan())
