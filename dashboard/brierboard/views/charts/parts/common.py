"""The Figure that every chart comes in, with its legend and its sizes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from brierboard.views.charts.parts.labels import LEGEND_LENGTH, chart_labels
from brierboard.views.sheet import Sheet

MOST_SHOWN = 8  # forecasts that get a colour of their own
# In pixels. A square fits a phone, and three panels fit a laptop.
SQUARE = 290
PANEL = 255

Chart = Any  # Altair's chart classes share no useful base


@dataclass(frozen=True)
class Style:
    """How one name is drawn."""

    colour: str
    dash: tuple[int, ...] = (1, 0)
    is_line: bool = True  # or else dots or bars
    label: str | None = None  # where the name must be told from others that are not drawn


@dataclass(frozen=True, eq=False)
class Figure:
    """A chart, with the words and the numbers that go beside it."""

    title: str
    chart: Chart
    reading: str  # how to read it; also its alt text
    numbers: Sheet
    legend: Mapping[str, Style] = field(default_factory=dict)
    subject: str = ""  # for a file's name, where the title does not say what kind of chart it is
    side: int | None = None  # of a square plot; others fill the width
    basis: str | None = None  # what it rests on, where that is not the scored records
    panels: Sequence[Chart] = ()  # the small charts that `chart` is made of, for a page to wrap to its width


def legend_labels(legend: Mapping[str, Style]) -> dict[str, str]:
    """What each name is called in a legend. A chart's data holds these in its `series` column."""
    texts = [style.label or name for name, style in legend.items()]
    labels = chart_labels(texts, LEGEND_LENGTH)
    return {name: labels[text] for name, text in zip(legend, texts, strict=True)}
