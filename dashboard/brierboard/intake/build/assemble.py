"""The last step of intake: from tables whose roles are settled to a Dataset."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from brierboard.common.text import fold
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.outcomes import Outcomes
from brierboard.dataset.records import Records
from brierboard.errors import Doubt
from brierboard.intake.build.forecast_column import ParsedForecast
from brierboard.intake.build.own_outcomes import without_unscored
from brierboard.intake.build.record_outcomes import RecordOutcomes, read_outcomes
from brierboard.intake.build.series import read_series
from brierboard.intake.exports.carried import read_carried, with_carried
from brierboard.intake.records.join import FileColumn, Join, Link, join
from brierboard.intake.records.record_columns import RecordColumn
from brierboard.intake.schema.binding import bind
from brierboard.intake.schema.model import Schema
from brierboard.plan.roles import COLUMN_ROLES
from brierboard.reading.table import Column, Table


@dataclass(frozen=True, eq=False)
class Built:
    """A Dataset before any view of its classes, and what it was made from, for the checks."""

    dataset: Dataset
    joined: Join
    outcomes: RecordOutcomes
    series: Mapping[str, ParsedForecast]


def build(tables: Sequence[Table], schema: Schema) -> Built:
    """Join and parse the tables as the schema has it. Bad cells are kept as faults."""
    joined = join(bind(tables, schema), match_rows=schema.match_rows)
    read = read_outcomes(joined, schema)
    series, unowned_faults = read_series(joined, read)
    forecasts = {name: each.forecast for name, each in series.items()}
    notes: list[Doubt] = []
    if read.outcomes.kind == "own":
        forecasts, notes = without_unscored(forecasts, read.outcomes.codes)
    carried = read_carried(joined, list(series), read.layout)
    dataset = Dataset(
        records=_records(joined, with_carried(read.outcomes, carried)),
        forecasts=forecasts,
        faults=(*read.outcomes.faults, *unowned_faults),
        notes=tuple(notes),
        imported=carried,
    )
    return Built(dataset, joined, read, series)


def _records(joined: Join, outcomes: Outcomes) -> Records:
    own: dict[str, str] = {}
    for link in joined.links:
        for column in _own_columns(link):
            own.setdefault(fold(column.name), column.name)
    times = {role: joined.in_role(role) for role in ("opened", "deadline", "resolved")}
    return Records(
        count=joined.count,
        keys=joined.keys,
        id_columns=tuple(column.name for column in joined.links[0].source.get("id")),
        outcomes=outcomes,
        files=tuple(link.file for link in joined.links),
        columns={name: RecordColumn(joined, holders) for name, holders in _holders_by_name(joined).items()},
        own=tuple(own.values()),
        roles={role: frozenset(column.name for _, column in joined.in_role(role)) for role in COLUMN_ROLES},
        times={role: RecordColumn(joined, holders) for role, holders in times.items() if holders},
    )


def _holders_by_name(joined: Join) -> dict[str, tuple[FileColumn, ...]]:
    """For each header, the files that have it: spelled so, or else in another case or spacing."""
    alike: dict[str, dict[Link, Column]] = {}
    for link in joined.links:
        for name, column in link.table.columns.items():
            alike.setdefault(fold(name), {}).setdefault(link, column)
    names = dict.fromkeys(name for link in joined.links for name in link.table.columns)
    return {
        name: tuple((link, link.table.columns.get(name, column)) for link, column in alike[fold(name)].items())
        for name in names
    }


def _own_columns(link: Link) -> Iterator[Column]:
    """The user's columns that are neither a forecast nor the outcome nor the whole id."""
    source = link.source
    used = {column for role in ("outcome", "forecast", "model", "option") for column in source.get(role)}
    if len(source.get("id")) == 1:
        used.update(source.get("id"))
    if source.preset:
        used.update(filter(None, map(source.table.find, source.preset.machinery)))
    return (c for c in link.table.columns.values() if c.named and c not in used and len(c.sample))
