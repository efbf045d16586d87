"""The Dataset, and the two things that can come with it: a training file, and an earlier ledger's decisions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from brierboard.dataset.faults import Fault
from brierboard.dataset.forecast import Forecast
from brierboard.dataset.records import Records
from brierboard.errors import Doubt
from brierboard.scoring.groups import Sample

LEDGER_COLUMNS = (
    "id", "forecast", "forecast_time", "probability", "reference", "reference_probability", "outcome", "weight",
    "group", "status", "filled", "squared_error", "reference_squared_error", "source",
)  # fmt: skip


@dataclass(frozen=True, eq=False, kw_only=True)
class ImportedLedger:
    """What an uploaded ledger holds beyond a long table: statuses, stand-ins and its reference."""

    status: np.ndarray
    filled: np.ndarray  # the rows where the reference stood in
    reference: str | None
    reference_values: np.ndarray | None  # for each record, where the reference can't be built again from its name
    faults: tuple[Fault, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    """All the files, parsed and joined once. No rule has been applied yet."""

    records: Records
    forecasts: Mapping[str, Forecast]
    faults: tuple[Fault, ...] = ()  # those that matter whichever forecasts are compared
    notes: tuple[Doubt, ...] = ()
    imported: ImportedLedger | None = None
    crowds: tuple[str, ...] = ()  # the forecasts that were made from the others
    as_read: "Dataset | None" = None  # before any moments or crowds were made

    def people(self) -> Iterator[Forecast]:
        """The forecasts that were read, each with its own entries alone."""
        return (self.own_entries(self.forecasts[name]) for name in self.forecasts if name not in self.crowds)

    def own_entries(self, forecast: Forecast) -> Forecast:
        """In an uploaded ledger, some of a forecast's entries are the reference's, standing in."""
        if self.imported is None or forecast.name in self.crowds:
            return forecast
        return forecast.subset(~self.imported.filled[forecast.row])


@dataclass(frozen=True, eq=False, kw_only=True)
class Training:
    """Earlier outcomes, for the training rate and for History."""

    name: str
    records: Records
    resolved: np.ndarray  # the records that have an outcome
    known_at: np.ndarray | None = None  # beside `resolved`; NaT for a blank; None with no dates, or with questions
    time_questions: tuple[Doubt, ...] = ()  # to raise only where a rule needs `known_at`

    @property
    def y(self) -> np.ndarray | None:
        """Beside `resolved`: whether each was a YES. None for classes."""
        is_yes = self.records.outcomes.is_yes
        return None if is_yes is None else is_yes[self.resolved]

    @property
    def rate(self) -> float | np.ndarray:
        """How often YES happened, or each class. Every row counts the same."""
        return self.records.outcomes.frequency(self.resolved, Sample(len(self.resolved)))
