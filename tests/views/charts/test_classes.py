"""The charts of classes and of own outcomes."""

import numpy as np
import pytest
from pytest import approx

from brierboard import InputError
from brierboard.views.charts import catalogue, classes, compare, export, records
from brierboard.views.charts.parts.named_dots import _apart
from class_files import FIVE_RECORDS, OWN, answerers, classifiers
from support import CASES, analysis_of, results_of


@pytest.fixture
def five(write):
    results = results_of(write(FIVE_RECORDS))
    return results, results.lineup.forecasts[0]


def drawn(figure):
    """The rows of a chart's largest table."""
    return max(figure.chart.to_dict()["datasets"].values(), key=len)


def test_each_class_has_its_part_of_the_score_largest_first(five):
    results, name = five
    bars = {row["label"]: row["x"] for row in drawn(classes.by_class(results, [name]))}
    assert list(bars) == ["b", "a", "c"]
    assert bars == approx({"a": 0.83 / 5, "b": 1.18 / 5, "c": 0.11 / 5})


def test_the_matrix_has_the_true_class_in_rows(five):
    cells = {(row["row"], row["column"]): row["count"] for row in drawn(classes.confusion(*five)) if row["count"]}
    assert cells == {("a", "a"): "1", ("b", "a"): "2", ("b", "b"): "1", ("c", "c"): "1"}


def test_a_small_diagram_is_one_class_against_the_rest(five):
    figure = classes.class_diagrams(*five)
    of_c = [row for row in figure.numbers.table.to_pylist() if row["Class"] == "c"]
    assert len(figure.panels) == 3
    assert [(row["Records"], row["How often it happened"]) for row in of_c] == [(3, 0), (1, 0), (1, 100)]


def test_hundreds_of_classes_give_charts_of_twelve(write):
    names = [f"k{number}" for number in range(300)]
    results = results_of(write(classifiers(names, count=40)), classes=names)
    matrix = classes.confusion(results, "new")
    assert len(drawn(matrix)) == 144
    assert "Of the 300 classes, the 12 in the commonest mistakes" in matrix.reading
    assert sum(matrix.numbers.table["Records"].to_pylist()) == 40
    assert len(drawn(classes.by_class(results, ["new"]))) == 12
    assert len(classes.class_diagrams(results, "new").panels) == 12


def test_axes_say_when_a_score_runs_to_two_and_when_it_is_the_rps(write):
    analysis = analysis_of(write(classifiers(count=40)))
    results = analysis.results
    figures = [catalogue.CHARTS[name](analysis) for name in ("scores", "differences", "errors", "classes")]
    figures.append(records.record_by_record(results, "new", "old"))
    assert [each.title for each in figures if "0 to 2" not in str(export.for_page(each))] == []
    ordered = analysis_of(CASES / "ordered.csv", classes=["low", "mid", "high"], ordered=True)
    assert "RPS (lower is better)" in str(export.for_page(compare.leaderboard(ordered)))


def test_accuracy_is_the_share_that_was_right_and_every_model_is_named(write):
    figure = compare.accuracy_against_calibration(analysis_of(write(answerers()), **OWN))
    assert {row["name"]: row["y"] for row in drawn(figure)} == approx({"bold": 0.7, "humble": 0.5, "patchy": 0.3})
    picture = export.as_svg(figure, "basis")
    assert all(f">{name}</text>" in picture for name in ("bold", "humble", "patchy"))


def test_names_at_one_height_are_moved_apart_within_the_plot():
    assert sorted(_apart(np.array([24.0, 24, 24, 5]), 0, 24)) == approx([5, 22, 23, 24])


@pytest.mark.parametrize("name", ["classes", "confusion", "class-reliability", "accuracy", "reliability"])
def test_the_charts_of_classes_draw_awkward_names(name, write):
    analysis = analysis_of(write(classifiers(["it's", "a.b[0]", "constructor"], count=30)))
    figure = catalogue.CHARTS[name](analysis)
    assert ("the top choice" if name in ("accuracy", "reliability") else "a.b[0]") in export.as_svg(figure, "basis")


def test_a_chart_that_a_file_cannot_have_says_why(write):
    with pytest.raises(InputError, match="needs classes that all the records share"):
        catalogue.CHARTS["confusion"](analysis_of(CASES / "long.csv"))
    with pytest.raises(InputError, match="score one against the rest"):
        catalogue.CHARTS["constants"](analysis_of(write(FIVE_RECORDS)))
