"""Charts that differ only in their rows. Altair builds one of them, which takes far longer than filling the rest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from brierboard.common.caching import lazy_property
from brierboard.views.charts.parts.building import as_arrow
from brierboard.views.charts.parts.common import Chart


@dataclass(frozen=True, eq=False)
class Template:
    """A chart whose layers name their data with `alt.NamedData`. Visitors share it, so it holds nothing of theirs."""

    chart: Chart

    @lazy_property
    def spec(self) -> dict[str, Any]:
        return dict(self.chart.to_dict(validate=False))


@dataclass(frozen=True, eq=False)
class Filled:
    """A template with a table for each name. It has the two methods of an Altair chart that a `Figure` needs."""

    template: Template
    tables: Mapping[str, pd.DataFrame]

    def properties(self, **settings: Any) -> "Filled":
        return Filled(Template(self.template.chart.properties(**settings)), self.tables)

    def to_dict(self, *, validate: bool = True) -> dict[str, Any]:
        spec = self.template.chart.to_dict() if validate else self.template.spec
        rows = {name: as_arrow(table).to_pylist() for name, table in self.tables.items()}
        return spec | {"datasets": spec.get("datasets", {}) | rows}
