"""What all results share that hold sums and a few of the worst records, and not the rest."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from brierboard.common.text import find_name, quoted
from brierboard.dataset.records import Records
from brierboard.errors import Doubt
from brierboard.evaluation.in_memory.results import NeedsRecords
from brierboard.evaluation.results import Results
from brierboard.evaluation.sums import Kind, Narrowing, Split, WrongCalls
from brierboard.scoring.arrays import largest
from brierboard.scoring.scored import Binary


@dataclass(frozen=True, kw_only=True)
class ListedRecord:
    """What is shown of one record."""

    id: str
    source: str
    cells: tuple[str, ...]  # beside the results' `own_columns`


@dataclass(frozen=True, eq=False, kw_only=True)
class Listed:
    """One forecast on a few records. Their numbers rise with the table's rows, but need not be consecutive."""

    record: np.ndarray
    p: np.ndarray
    y: np.ndarray
    w: np.ndarray


@dataclass(frozen=True, eq=False, kw_only=True)
class SummedResults(Results):
    """Results that know a record only once it has been listed among a forecast's worst."""

    own_columns: tuple[str, ...] = ()
    wordiest: str | None = None
    listed_records: dict[int, ListedRecord] = field(default_factory=dict)

    @property
    def needs_group(self) -> bool:
        return self.plan.group is None

    @abstractmethod
    def worst(self, name: str, threshold: float, kind: Kind | None, top: int) -> Listed:
        """Some records that hold a forecast's `top` most confident mistakes of this kind, and are now known."""

    @abstractmethod
    def splits(self) -> list[Split]:
        """The splits that suggest themselves, or that were kept."""

    def first_records(self) -> Records | None:
        """The table's first rows, where they are at hand."""
        return None

    def prepare_pairs(self, wanted: Iterable[tuple[str, str]]) -> None:
        """A hint that these pairs will be asked for, so that one scan can serve them all."""

    def wrong_calls(self, name: str, threshold: float, narrowing: Narrowing, top: int | None) -> WrongCalls:
        if replace(narrowing, forecasts=(), kind=None, confidence=0.0, column=None) != Narrowing():
            raise NeedsRecords("That filter needs every record, and only the worst are here. Clear it.")
        total = self._count_wrong(name, threshold, narrowing)
        listed = self.worst(name, threshold, narrowing.kind, top or total)
        forecast = Binary(listed.p, listed.y)
        kept = np.flatnonzero(_is_wanted(forecast, threshold, narrowing))
        kept = kept[np.argsort(listed.record[kept])]
        chosen = kept[largest(forecast.wrongness()[kept], top)]
        forecast = forecast.subset(chosen)
        return WrongCalls(
            total=total,
            record=listed.record[chosen],
            probability=forecast.p,
            outcome=forecast.y,
            wrongness=forecast.wrongness(),
            squared_error=forecast.squared_error,
            weighted_error=listed.w[chosen] * forecast.squared_error,
        )

    def _count_wrong(self, name: str, threshold: float, narrowing: Narrowing) -> int:
        tally = self.tally(name)
        total = 0
        for happened, counts in ((True, tally.yes_count), (False, tally.no_count)):
            forecast = Binary(tally.p, np.full(len(tally.p), happened))
            total += int(counts[_is_wanted(forecast, threshold, narrowing)].sum())
        return total

    def ids(self, records: np.ndarray) -> pa.Array:
        return pa.array([each.id for each in self._described(records)], pa.string())

    def own_cells(self, records: np.ndarray, owners: np.ndarray) -> list[tuple[str, pa.Array]]:
        described = self._described(records)
        return [
            (name, pa.array([each.cells[at] for each in described], pa.string()))
            for at, name in enumerate(self.own_columns)
            if find_name(name, self.plan.ignore) is None
        ]

    def wordiest_column(self) -> str | None:
        return self.wordiest

    def sources(self, records: np.ndarray, owners: np.ndarray) -> list[str]:
        return [each.source for each in self._described(records)]

    def _described(self, records: np.ndarray) -> list[ListedRecord]:
        if not self.listed_records:  # a summary that was saved without them
            return [ListedRecord(id=unnamed(record + 1), source="", cells=()) for record in records.tolist()]
        try:
            return [self.listed_records[record] for record in records.tolist()]
        except KeyError:
            raise NeedsRecords() from None


def unnamed(number: int) -> str:
    """What stands in for a record's id, or a segment's name, that was left out."""
    return f"(unnamed {number})"


def _is_wanted(forecast: Binary, threshold: float, narrowing: Narrowing) -> np.ndarray:
    wanted = forecast.is_wrong(threshold) & (forecast.confidence_in_the_wrong_outcome() >= narrowing.confidence)
    return wanted & (forecast.y == (narrowing.kind == "miss")) if narrowing.kind else wanted


def rounded_note(name: str, decimals: int) -> Doubt:
    summary = (
        f"{quoted(name)} has so many different probabilities that they were tallied to {decimals} decimals. That moves "
        "its AUC, slope, intercept and curves a little, and its counts and costs at a threshold with more decimals. "
        "Its Brier score, its log loss and its comparisons are exact."
    )
    return Doubt("rounded-tally", "note", summary, forecast=name)
