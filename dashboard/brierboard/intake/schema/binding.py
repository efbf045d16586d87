"""A table beside its columns' roles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from brierboard.intake.cells.clocks import DateWithClock
from brierboard.intake.schema.class_headers import ClassSet, set_of
from brierboard.intake.schema.model import FileSchema, ForecastSchema, Schema
from brierboard.intake.schema.presets import PRESETS, Preset
from brierboard.reading.table import Column, Table


@dataclass(frozen=True, eq=False, kw_only=True)
class ColumnRoles:
    """A table, and the columns in each role."""

    table: Table
    roles: Mapping[str, Sequence[Column]]
    reserved: frozenset[str]
    preset: Preset | None

    def get(self, role: str) -> list[Column]:
        return list(self.roles.get(role, ()))

    def names(self, role: str) -> list[str]:
        return [column.name for column in self.get(role)]

    def free(self) -> list[Column]:
        """The columns that have no role, and that no rule uses."""
        taken = self.reserved | {column.name for columns in self.roles.values() for column in columns}
        return [column for column in self.table.columns.values() if column.name not in taken]

    @cached_property
    def outcome_set(self) -> ClassSet | None:
        """The outcome columns, where there is one for each class or forecast."""
        return set_of(self.get("outcome")) if len(self.get("outcome")) > 1 else None


@dataclass(frozen=True, eq=False, kw_only=True)
class BoundFile(ColumnRoles):
    """A table under its schema."""

    schema: FileSchema

    @classmethod
    def of(cls, table: Table, schema: FileSchema) -> "BoundFile":
        table = with_clocks(table, schema.clocks)
        roles = {role: [table.columns[name] for name in names] for role, names in schema.roles.items()}
        preset = PRESETS.get(schema.preset or "")
        return cls(table=table, roles=roles, reserved=schema.reserved, preset=preset, schema=schema)

    @property
    def na(self) -> tuple[str, ...]:
        return self.schema.words.na

    def forecast_in(self, column: Column) -> ForecastSchema | None:
        return next((each for each in self.schema.forecasts if column.name in each.columns), None)


def bind(tables: Sequence[Table], schema: Schema) -> list[BoundFile]:
    """The tables that are used."""
    return [BoundFile.of(table, file) for table, file in zip(tables, schema.files, strict=True) if file.is_used]


def with_clocks(table: Table, clocks: Mapping[str, str]) -> Table:
    """The table, with each of these columns of dates read together with its times of day."""
    joined = {date: DateWithClock.of(table.columns[date], table.columns[clock]) for date, clock in clocks.items()}
    return replace(table, columns={**table.columns, **joined}) if joined else table
