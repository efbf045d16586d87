"""Quick ways to put an Altair chart together.

Altair checks each object that it makes against the schema, and copies all the layers at every change to a chart.
So give axes and scales as plain dicts, and channels as objects such as `alt.X`: text takes a search of all its classes.
"""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa

from brierboard.views.charts.parts.common import Chart


def chart_of(frame: pd.DataFrame) -> Chart:
    """A chart of these rows. Altair cleans an Arrow table far sooner than a DataFrame."""
    return alt.Chart(as_arrow(frame))


def as_arrow(frame: pd.DataFrame) -> pa.Table:
    """NaN and infinity, which JSON can't hold, become null."""
    columns = {name: column.to_numpy() for name, column in frame.items()}
    return pa.table({name: pa.array(cells, mask=_is_absent(cells)) for name, cells in columns.items()})


def _is_absent(cells: np.ndarray) -> np.ndarray:
    return ~np.isfinite(cells) if cells.dtype.kind == "f" else pd.isna(cells)


def layered(first: Chart, *others: Chart, **size: Any) -> Chart:
    """The `others` over the `first`, which alone may have a selection. If that has layers, it is changed in place."""
    chart = first if isinstance(first, alt.LayerChart) else alt.layer(first)
    chart.layer += [each.properties(data=alt.Undefined) if each.data is chart.data else each for each in others]
    for side, pixels in size.items():
        chart[side] = pixels
    return chart
