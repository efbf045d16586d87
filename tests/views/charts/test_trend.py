"""The running advantage, with a decline marked on it."""

from brierboard.views.charts import export
from brierboard.views.charts.parts.palette import COLOURS
from brierboard.views.charts.segments import advantage
from support import results_of


def test_the_mark_of_a_decline_leaves_the_lines_drawn(write):
    # Nine in ten are YES, as promised, until April, when one in ten is.
    rows = [f"2025-0{month}-15,{int((at % 10 > 0) == (month < 4))},0.9" for month in range(1, 5) for at in range(100)]
    results = results_of(write("\n".join(["made,outcome,p", *rows])), time="made")
    svg = export.as_svg(advantage(results, ["p"], "Always 50%", "made"), None)
    assert ">p getting worse<" in svg
    assert f'stroke="{COLOURS[0]}"' in svg
