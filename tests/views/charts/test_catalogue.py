"""The charts that can be asked for by name."""

import pytest

from brierboard import evaluate
from brierboard.views.charts import catalogue, export
from support import CASES, analysis_of


@pytest.mark.parametrize("name", catalogue.BINARY_CHARTS)
def test_every_chart_is_valid_and_draws_awkward_names(name):
    analysis = analysis_of(CASES / "long.csv")
    assert evaluate(CASES / "long.csv").chart(name).to_dict()["title"]["subtitle"] == [
        "2 records, 1 YES · no reference"
    ]
    figure = catalogue.named_figure(analysis, name, "it's p[0]" if name == "reliability" else None)
    assert "it's p[0]" in export.as_svg(figure, "basis")
