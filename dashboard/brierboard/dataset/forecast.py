"""One model's or person's forecasts."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from brierboard.dataset.faults import Fault
from brierboard.dataset.files import InputFile
from brierboard.errors import Doubt
from brierboard.scoring.arrays import distinct, is_sparse

_BY_ENTRY = ("record", "p", "row", "origin", "time", "date_only", "until", "outcome")


@dataclass(frozen=True, eq=False)
class Origin:
    """Where some of a forecast's entries come from."""

    file: InputFile
    column: str
    name: str  # before any renaming
    model: str  # the forecaster's name in a long file; otherwise blank
    scale: str = "probability"
    of: str = "yes"  # what the file gave the probability of

    @property
    def key(self) -> str:
        """What a renaming goes by. Unlike the name, it is the same whichever other files there are."""
        return self.name if self.model else self.column


@dataclass(frozen=True, eq=False, kw_only=True)
class Forecast:
    """The entries under one name, in long arrays. An entry is one probability, for one record, at one time."""

    name: str
    origins: tuple[Origin, ...]
    record: np.ndarray
    p: np.ndarray  # with classes, a row for each entry; `Ragged` where records have their own
    origin: np.ndarray  # positions in `origins`
    row: np.ndarray  # in the origin's file
    time: np.ndarray | None = None
    date_only: np.ndarray | None = None
    until: np.ndarray | None = None  # when each entry was withdrawn; NaT for one that never was
    outcome: np.ndarray | None = None  # each entry's own `Outcome`, where forecasts have their own
    expires: bool = False  # `until` is a site's default expiry, which nobody chose
    in_order: bool = False  # known to run by record, with one entry each at most
    faults: tuple[Fault, ...] = ()
    untimed: tuple[Fault, ...] = ()  # blank times, which are faults only where a rule needs them
    time_doubts: tuple[Doubt, ...] = ()  # about the order of day and month

    @property
    def name_as_read(self) -> str:
        """Its name before any renaming. A crowd has no origin, and no other name."""
        return self.origins[0].name if self.origins else self.name

    @cached_property
    def has_repeats(self) -> bool:
        """Whether some record was forecast more than once."""
        if self.in_order or not len(self.record):
            return False
        if is_sparse(self.record):
            return len(distinct(self.record)) < len(self.record)
        return bool(np.bincount(self.record).max() > 1)

    def without_bad_answers(self, *, needs_times: bool) -> "Forecast":
        """Without its entries, and its faults, on the records where it has a bad cell that may be skipped."""
        bad = [fault for fault in (*self.faults, *(self.untimed if needs_times else ())) if fault.skippable]
        if not bad:
            return self
        kept = self.subset(~np.isin(self.record, np.concatenate([fault.records for fault in bad])))
        faults = tuple(fault for fault in self.faults if not fault.skippable)
        return replace(kept, faults=faults, untimed=())

    def subset(self, kept: np.ndarray) -> "Forecast":
        """With only some of the entries, which keep their order."""
        arrays = {name: getattr(self, name) for name in _BY_ENTRY}
        return replace(self, **{name: values[kept] for name, values in arrays.items() if values is not None})
