"""Long and awkward names, wherever they are shown."""

import html
import re

import numpy as np
import pytest

from brierboard import evaluate
from brierboard.evaluation.slicing.segments import segments
from brierboard.views import diagnosis, tables
from brierboard.views.charts import catalogue, export, records
from brierboard.views.charts import segments as segment_charts
from support import analysis_of, run, simulated

pytestmark = pytest.mark.slow

LONG = [f"gradient_boosting_with_all_features_{part}_trained_on_the_whole_of_last_year_final" for part in ("QX", "QY")]
SHARED = "names are short for " + LONG[0].replace("QX", "…")
SEGMENTS = {kind: f"customers of the northern region, tier Z{kind}, who joined before the new prices" for kind in "xyz"}
MEMBERS = ["constructor", "__proto__", "toString"]


@pytest.fixture(scope="module")
def frame():
    frame = simulated(np.random.default_rng(0))[["outcome", "a", "b", "kind"]]
    return frame.replace({"kind": SEGMENTS}).rename(columns=dict(zip("ab", LONG, strict=True)))


def texts(svg):
    return [html.unescape(text) for text in re.findall(r">([^<>]+)</text>", svg)]


def test_the_report_tells_names_apart_and_shows_each_whole(frame, tmp_path):
    result = evaluate(frame, forecast=LONG, reference="50%")
    assert ("QX" in result.verdict, "QY" in result.verdict) == (True, True)
    result.report(tmp_path / "report.html", by="kind")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert [name for name in [*LONG, *SEGMENTS.values()] if f">{name}</td>" not in page] == []
    shown = re.findall(r">([^<>]+)<", page)
    assert all(SHARED in text for text in shown if "gradi" in text and not re.search("Q[XY]", text))
    assert [text for text in shown if "custom" in text and not re.search("Z[xyz]", text)] == []


@pytest.mark.parametrize("command", ["score --by kind", "reliability", "mistakes"])
def test_the_terminal_tells_names_apart_and_shows_each_whole(command, frame, tmp_path):
    frame.to_csv(tmp_path / "file.csv", index=False)
    printed = run(f"{command} file.csv --forecast {LONG[0]} --forecast {LONG[1]}", tmp_path).stdout
    assert [name for name in LONG if name not in printed] == []
    assert [word for word in printed.split() if "gradi" in word and not re.search("Q[XY]", word)] == []
    assert "--by" not in command or all(name in printed for name in SEGMENTS.values())


def test_views_of_one_forecast_tell_it_from_those_not_shown(frame):
    analysis = analysis_of(frame, forecast=LONG)
    results = analysis.results
    assert "QY" in diagnosis.error_headline(results, LONG[1])
    assert any("QY" in text for text in texts(export.as_svg(records.spread(results, LONG[1:]), "basis")))
    alone = tables.leaderboard(analysis).head(1).with_short_names(among=results.lineup.names)
    assert re.fullmatch("Q[XY]", alone.text_rows()[0][0])


def test_names_of_javascript_members_are_drawn(frame, tmp_path):
    named = frame.rename(columns=dict(zip(LONG, MEMBERS, strict=False))).assign(toString=0.4)
    named["kind"] = named["kind"].map(dict(zip(SEGMENTS.values(), MEMBERS, strict=True)))
    analysis = analysis_of(named, forecast=MEMBERS)
    results = analysis.results
    figures = [
        make(analysis) for name, make in catalogue.BINARY_CHARTS.items() if name not in ("decomposition", "differences")
    ]
    figures += [
        records.yes_against_no(results, MEMBERS),
        segment_charts.by_segment(results, segments(results, "kind"), MEMBERS),
    ]
    for figure in figures:
        drawn = {text.strip("\u200b") for text in texts(export.as_svg(figure, "basis"))}
        assert drawn >= ({figure.title} if figure.title in MEMBERS else set(MEMBERS)), figure.title
    evaluate(named, forecast=MEMBERS, reference="constructor").report(tmp_path / "report.html", by="kind")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count("<svg") == page.count("<figure")
