"""Scores by segment, in tables and in the heat map."""

from pytest import approx

from brierboard.evaluation.slicing.segments import segments
from brierboard.views.charts.heat_map import heat_map
from brierboard.views.tables.segments import segment_rows, segment_table
from support import results_of


def test_with_own_outcomes_each_forecast_has_its_rate_in_each_segment(write):
    rows = ["1,x,a,1,0.9", "2,x,a,0,0.8", "3,y,a,1,0.7", "1,x,b,1,0.6", "2,x,b,1,0.6", "3,y,b,0,0.6"]
    results = results_of(write("\n".join(["id,topic,model,outcome,p", *rows])), own_outcomes=True)
    table = segments(results, "topic")
    assert segment_rows(results, table, ["a", "b"]).table["YES rate"].to_pylist() == [50, 100, 100, 0]
    assert segment_table(results, table).table["b: YES rate"].to_pylist() == [100, 0]


def test_each_cell_of_the_heat_map_has_its_own_segment(write):
    path = write("outcome,p,site,size\n1,0.9,b,10\n0,0.6,a,9\n1,0.5,a,10\n")
    results = results_of(path, reference="0.5")
    figure = heat_map(results, segments(results, ("site", "size")), "p")
    cells = figure.chart.data.to_pandas()[["row", "column", "segment", "text"]].to_numpy().tolist()
    assert cells == [["a", "9", 0, "(-0.44)"], ["a", "10", 1, "(0.00)"], ["b", "10", 2, "(0.96)"]]
    assert figure.numbers.table["Brier score"].to_pylist() == approx([0.36, 0.25, 0.01])
