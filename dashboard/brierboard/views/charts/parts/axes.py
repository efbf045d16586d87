"""Axes and tooltips."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt

from brierboard.evaluation.results import Results
from brierboard.views.wording import wording

PERCENT = ".4~%"
_TICKS = 5
_NO_LINES = {"ticks": False, "domain": False}
_ROOT_TICKS = (0, 0.02, 0.1, 0.25, 0.5, 1)  # shares of an axis, spread well on a square-root scale


@dataclass(frozen=True)
class Axis:
    """An axis of numbers or of time: its title, its scale and how its values are written."""

    title: str
    format: str = ".6~f"
    domain: Sequence[float] | None = None
    zero: bool = True  # whether it reaches 0, where it has no domain
    kind: str = "linear"  # or utc or sqrt
    reverse: bool = False

    @property
    def is_time(self) -> bool:
        return self.kind == "utc"

    def channel(self, channel: Any, column: str) -> Any:
        """A column drawn along this axis. `channel` is `alt.X` or `alt.Y`."""
        if self.is_time:
            axis = {"tickCount": _TICKS}
            return channel(f"{column}:T", title=self.title, scale={"type": "utc"}, axis=axis)
        return channel(f"{column}:Q", title=self.title, scale=self._scale(), axis=self._ticks())

    def tooltip(self, column: str) -> alt.Tooltip:
        """A column's value in a tooltip. Times come from the `moment` column, as text."""
        if self.is_time:
            return alt.Tooltip("moment:N", title=self.title)
        return alt.Tooltip(f"{column}:Q", title=self.title, format=".3~%" if "%" in self.format else ",.4~r")

    def _scale(self) -> dict[str, Any]:
        ends: dict[str, Any] = {"domain": list(self.domain), "nice": False} if self.domain else {"zero": self.zero}
        return {"type": self.kind, "reverse": self.reverse, **ends}

    def _ticks(self) -> dict[str, Any]:
        if self.kind == "sqrt" and self.domain:
            return {"format": self.format, "values": [share * self.domain[1] for share in _ROOT_TICKS]}
        return {"format": self.format, "tickCount": _TICKS}


def score_axis_title(results: Results) -> str:
    """The score that the ranking goes by, and which way is better."""
    score = wording(results).score
    if score.endswith(")"):
        return f"{score.removesuffix(')')}, lower is better)"
    return f"{score} (lower is better)"


def row_axis(column: str = "row", *, grid: bool = False, gap: float = 0, padding: int = 8) -> alt.Y:
    """An axis of rows, in the data's own order. The column holds their `row_labels`."""
    axis = {
        "labelLimit": 0,  # Vega's own cut could make two labels alike
        **_NO_LINES,
        "labelPadding": padding,
        "labelFlush": False,
        "grid": grid,
        "gridOpacity": 1,
    }
    scale = {"type": "band", "paddingInner": gap, "paddingOuter": gap / 2}
    return alt.Y(f"{column}:N", sort=None, title=None, axis=axis, scale=scale)


def column_ticks(*, is_narrow: bool) -> dict[str, Any]:
    """The labels of a grid's columns: all of them, slanted unless they are narrow."""
    return {"labelAngle": 0 if is_narrow else -45, "labelLimit": 0, "labelOverlap": False, **_NO_LINES}


def tooltips(**titles: str) -> list[alt.Tooltip]:
    """Tooltips for columns that hold text ready to show, each given as column=title."""
    return [alt.Tooltip(f"{column}:N", title=title) for column, title in titles.items()]
