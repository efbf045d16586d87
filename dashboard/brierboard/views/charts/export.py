"""A Figure for where it is going: the page, a notebook, the report, or a picture."""

import re
import textwrap
import zlib
from typing import Any

import altair as alt

from brierboard.common.caching import memo
from brierboard.views.charts import renderer
from brierboard.views.charts.parts.common import Chart, Figure
from brierboard.views.charts.parts.labels import vega_key

PICTURE_FORMATS = {"svg": "Vector, to edit", "pdf": "Vector, for LaTeX", "png": f"{renderer.DPI} dpi"}
_WIDTH = 520
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PAPER: dict[str, Any] = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "gridColor": "#e9ebef",
        "domainColor": "#c5c9d0",
        "tickColor": "#c5c9d0",
        "labelColor": "#4a5160",
        "titleColor": "#4a5160",
        "titleFontWeight": 400,
        "labelFontSize": 11,
        "titleFontSize": 12,
    },
    "legend": {"orient": "top", "columns": 2, "labelLimit": 0, "labelFontSize": 12, "symbolOpacity": 1},
    "title": {"anchor": "start", "fontSize": 15, "subtitleColor": "#4a5160", "offset": 12},
}


def for_page(figure: Figure) -> dict[str, Any]:
    """The Vega-Lite spec for the dashboard. It has no legend: the page draws one that can wrap."""
    return _on_page(_spec(figure), is_square=bool(figure.side))


def panels_for_page(figure: Figure) -> list[dict[str, Any]]:
    """The same for each of a figure's panels."""
    return [_on_page(spec, is_square=True) for spec in _panel_specs(figure)]


def _on_page(spec: dict[str, Any], *, is_square: bool) -> dict[str, Any]:
    datasets = spec.get("datasets", {})
    spec = _with_rows_in_place({key: part for key, part in spec.items() if key != "datasets"}, datasets)
    # Given new rows for the same spec, the browser keeps its old chart, and adds them at the end of an axis of names.
    spec["usermeta"] = {"rows": zlib.crc32(" ".join(datasets).encode())}  # Altair names a dataset by its content
    tight = {"labelPadding": 5, "titlePadding": 8}
    if is_square:
        spec["autosize"] = {"type": "pad"}
    spec["config"] = {"axis": _own_axis(spec) | tight, "axisX": tight, "axisY": tight, "legend": {"disable": True}}
    spec["padding"] = {"top": 8, "bottom": 6, "right": 6, "left": 0}
    return spec


def _with_rows_in_place(part: Any, datasets: dict[str, Any]) -> Any:
    """A copy of part of a spec, with each dataset's rows where its name was.

    Streamlit would send each named dataset as an Arrow table, which takes longer than our few rows do as JSON.
    """
    if isinstance(part, list):
        return [_with_rows_in_place(each, datasets) for each in part]
    if not isinstance(part, dict):
        return part
    return {
        key: {"values": datasets[each["name"]]} if key == "data" else _with_rows_in_place(each, datasets)
        for key, each in part.items()
    }


def _own_axis(spec: dict[str, Any]) -> dict[str, Any]:
    """The axis settings that the chart itself asks for."""
    return spec.get("config", {}).get("axis", {})


@memo(1)
def _spec(figure: Figure) -> dict[str, Any]:
    return figure.chart.to_dict(validate=False)


@memo(1)
def _panel_specs(figure: Figure) -> list[dict[str, Any]]:
    return [panel.to_dict(validate=False) for panel in figure.panels]


def titled(figure: Figure, basis: str) -> Chart:
    """The chart with its own title, and under that what it rests on."""
    subtitle = textwrap.wrap(figure.basis or basis, 55 if figure.side else 100)
    return _sized(figure).properties(title=alt.Title(vega_key(figure.title), subtitle=subtitle))


def as_altair(figure: Figure, basis: str) -> Chart:
    """The titled chart as Altair's own object, which a filled template is not."""
    chart = titled(figure, basis)
    return chart if isinstance(chart, alt.TopLevelMixin) else alt.Chart.from_dict(chart.to_dict(validate=False))


def _sized(figure: Figure) -> Chart:
    """The chart with its alt text, and with a width if it has none of its own."""
    chart = figure.chart.properties(description=figure.reading)
    return chart if figure.side or figure.panels else chart.properties(width=_WIDTH)


def caption(figure: Figure, basis: str) -> str:
    """The words that go with a picture: its title, how to read it, and what it rests on."""
    title = figure.title if figure.title.endswith((".", "?", "…")) else f"{figure.title}."
    return f"{title} {figure.reading} {figure.basis or basis}."


def as_picture(figure: Figure, kind: str) -> bytes:
    """A file in one of `PICTURE_FORMATS`. It has its legend, and no title or `caption`: a journal sets those."""
    svg = _svg(_sized(figure), with_legend=True)
    if kind == "svg":
        return svg.encode()
    return renderer.pdf_of(svg) if kind == "pdf" else renderer.png_of(svg)


def as_svg(figure: Figure, basis: str | None) -> str:
    """The chart on white. With no `basis`, the page around it gives the title and the legend."""
    if basis is None:
        return _svg(_sized(figure), with_legend=False)
    return _svg(titled(figure, basis), with_legend=True)


def _svg(chart: Chart, *, with_legend: bool) -> str:
    spec: dict[str, Any] = chart.to_dict(validate=False)
    config = _PAPER | {"axis": _PAPER["axis"] | _own_axis(spec)}
    if not with_legend:
        config["legend"] = {"disable": True}
    return _NOT_IN_XML.sub("", renderer.svg_of(spec | {"background": "white", "config": config}))
