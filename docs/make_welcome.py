"""Draws the pictures on the empty Upload page, from the tickets example. Run it after changing those charts."""

from typing import Any

from brierboard.ui.upload.welcome import PICTURES
from brierboard.views.charts import renderer
from brierboard.views.charts.catalogue import CHARTS, leading, usual_bins
from brierboard.views.charts.parts.common import Figure
from brierboard.views.charts.reliability import overlay
from brierboard.workspace.places import examples
from brierboard.workspace.workspace import Workspace

INK = "#1d2430"
LABEL = "#4a5160"
GRID = "#dfe3e9"
CONFIG = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "domain": False,
        "ticks": False,
        "tickCount": 4,
        "gridColor": GRID,
        "labelColor": LABEL,
        "labelFontSize": 11,
        "labelPadding": 5,
        "titleColor": LABEL,
        "titleFontWeight": 400,
    },
    "legend": {"disable": True},
    "title": {"anchor": "start", "color": INK, "fontSize": 14, "offset": 12},
}
# A browser gives a picture the colour scheme of the page around it.
DARK = f"""<style>@media (prefers-color-scheme: dark) {{
[fill="{INK}"] {{ fill: #e7eaef }} [fill="{LABEL}"] {{ fill: #b4bcc8 }} [stroke="{GRID}"] {{ stroke: #323a46 }}
}}</style>"""


def picture(figure: Figure, title: str) -> str:
    """A small chart with no background, whose greys follow the page's theme."""
    spec: dict[str, Any] = figure.chart.to_dict(validate=False)
    spec |= {"title": title, "width": 270, "height": 270, "autosize": "fit", "background": None, "config": CONFIG}
    return renderer.svg_of(spec).removesuffix("</svg>") + DARK + "</svg>\n"


def main() -> None:
    space = Workspace()
    space.open_example(examples()[0])
    analysis = space.shown.analysis
    assert analysis is not None
    binned, zoom = usual_bins(analysis.results, leading(analysis.results))
    figures = {
        "scores": (CHARTS["scores"](analysis), "Which forecast is best?"),
        "reliability": (overlay(analysis.results, binned, zoom, ""), "Does 70% mean 70%?"),
    }
    for name, (figure, title) in figures.items():
        assert figure is not None
        (PICTURES / f"{name}.svg").write_text(picture(figure, title), "utf-8")


if __name__ == "__main__":
    main()
