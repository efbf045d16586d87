"""The user's columns as a Dataset has them: with one value per record."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.caching import memo
from brierboard.dataset.columns import Contents, UserColumn, Weights
from brierboard.dataset.conditions import Condition, ScaleDoubt
from brierboard.dataset.faults import Fault
from brierboard.dataset.files import Places
from brierboard.dataset.labels import Labels
from brierboard.dataset.times import NOT_A_DATE, Moments
from brierboard.intake.cells.faults import bad_cells
from brierboard.intake.cells.times import date_doubts
from brierboard.intake.records import conditions
from brierboard.intake.records.shared_column import SharedColumn
from brierboard.intake.records.weights import read_weights
from brierboard.plan.roles import COLUMN_ROLES
from brierboard.reading.table import Coded
from brierboard.reading.values.dates import NO_TIME

_FILES_SHOWN = 3  # a cell for display is looked for in no more files than this


@dataclass(frozen=True, eq=False)
class RecordColumn(SharedColumn, UserColumn):
    """A UserColumn that reads its values from the files' tables."""

    @property
    def name(self) -> str:
        return self.first.name

    @property
    def roles(self) -> frozenset[str]:
        return frozenset(
            role for link, column in self.holders for role in COLUMN_ROLES if column in link.source.get(role)
        )

    @property
    def contents(self) -> Contents:
        return self.first

    @property
    def variety(self) -> tuple[int, int]:
        return len(self.first.coded.values), self.holders[0][0].table.rows

    @cached_property
    def varies(self) -> bool:
        return not self.holders[0][0].is_identity and bool(self.labels(False).faults)

    def text(self, records: np.ndarray, beside: Places | None = None) -> pa.Array:
        found = [] if beside is None or self.holders[0][0].is_identity else self._beside(beside)
        for (link, column), first_rows in zip(self.holders, self._first_rows, strict=False):
            rows = first_rows[records]
            found.append(link.text_at(column, rows, rows < 0))
        return pc.coalesce(*found).fill_null("")

    def _beside(self, places: Places) -> list[pa.Array]:
        """For each file that has this column and some of the entries: the cells in their rows, and null elsewhere."""
        positions = {file: position for position, file in enumerate(places.files)}
        return [
            link.text_at(column, places.row, places.file != positions[link.file])
            for link, column in self.holders
            if link.file in positions
        ]

    @cached_property
    def _first_rows(self) -> list[np.ndarray]:
        return [link.file.first_rows() for link, _ in self.holders[:_FILES_SHOWN]]

    @memo(2)
    def labels(self, exact: bool) -> Labels:
        # Each file's distinct values are put end to end and merged, so that no cell is looked at twice.
        coded = {column: link.coded(column) for link, column in self.holders}
        spelled = pa.concat_arrays([each.values for each in coded.values()])
        merged = Coded.of(spelled if exact else pc.utf8_lower(spelled))
        label_of = np.where(pc.equal(spelled, "").to_numpy(zero_copy_only=False), -1, merged.codes).astype(np.int32)
        starts = dict(zip(coded, np.cumsum([0, *(len(each.values) for each in coded.values())]), strict=False))
        codes, faults = self.read(lambda _, column: label_of[starts[column] :][coded[column].codes], -1)
        first_spelling = np.empty(len(merged.values), np.int64)
        first_spelling[merged.codes[::-1]] = np.arange(len(spelled))[::-1]
        return Labels(codes, spelled.take(first_spelling), faults)

    @cached_property
    def numbers(self) -> tuple[np.ndarray, list[Fault]]:
        values, faults = self.read(lambda _, column: column.numbers.values, np.nan)
        return values, faults + self.bad(lambda _, column: column.numbers.unreadable, "is not a number")

    @cached_property
    def moments(self) -> Moments:
        times = {column: link.times(column) for link, column in self.holders}
        bare_dates = {column: each.date_only & ~np.isnat(each.values) for column, each in times.items()}
        values, faults = self.read(lambda _, column: times[column].values, NO_TIME, blank=NO_TIME)
        date_only, _ = self.read(lambda _, column: bare_dates[column], False, blank=False)
        if faults and len(self.holders) > 1:  # one file's bare date agrees with another's time on that day
            exact, faults = self.read(lambda _, c: np.where(bare_dates[c], NO_TIME, times[c].values), NO_TIME, NO_TIME)
            faults = faults or self.read(lambda _, c: times[c].values.astype("datetime64[D]"), NO_TIME, NO_TIME)[1]
            date_only &= np.isnat(exact)
            values = np.where(np.isnat(exact), values, exact)
        faults += self.bad(lambda _, column: times[column].unreadable, NOT_A_DATE)
        doubts = [doubt for link, column in self.holders for doubt in date_doubts(link.table, column, times[column])]
        return Moments(values, date_only, faults, doubts)

    @cached_property
    def weights(self) -> Weights:
        return read_weights(self)

    def complain(self, about: np.ndarray, complaint: str) -> list[Fault]:
        faults = []
        for link, column in self.holders:
            at = np.flatnonzero(about[link.records])
            faults += bad_cells(link.table, column, link.rows_at(at), link.records[at], complaint)
        return faults

    def passes(self, any_of: Sequence[Condition]) -> tuple[np.ndarray, list[Fault]]:
        return conditions.passing_records(self, any_of)

    def scale_doubt(self, condition: Condition) -> ScaleDoubt | None:
        return conditions.scale_doubt(self, condition)

    def never_holds(self, condition: Condition) -> bool:
        return conditions.never_holds(self, condition)
