"""The user's columns, with one value for each record, whichever files and rows they come from."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pyarrow as pa

from brierboard.common.caching import memo
from brierboard.common.text import quoted, quoted_list
from brierboard.dataset.conditions import Condition, ScaleDoubt
from brierboard.dataset.faults import Fault
from brierboard.dataset.files import Places
from brierboard.dataset.labels import Labels, period_labels, range_labels
from brierboard.dataset.times import Moments
from brierboard.errors import Answer, Doubt


class Contents(Protocol):
    """What kind of values a column holds. These are quick to ask, as a sample of its cells tells."""

    @property
    def sample(self) -> pa.Array: ...
    @property
    def is_numeric(self) -> bool: ...
    @property
    def shows_fractions(self) -> bool: ...

    @property
    def is_dates(self) -> bool: ...
    @property
    def few_values(self) -> frozenset[str] | None: ...
    @property
    def decimal(self) -> str | None: ...


@dataclass(frozen=True, eq=False)
class Weights:
    """A weight for each record. A blank matters only on a record that could be scored."""

    values: np.ndarray
    faults: Sequence[Fault]
    blanks: Sequence[Fault]


class UserColumn(ABC):
    """One column of the user's files. Most are never used, so each is parsed only as far as it is asked for."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def roles(self) -> frozenset[str]:
        """What it was taken for: id, outcome, forecast and so on."""

    @property
    @abstractmethod
    def contents(self) -> Contents: ...

    @property
    @abstractmethod
    def variety(self) -> tuple[int, int]:
        """How many distinct cells it has, and how many in all."""

    @property
    @abstractmethod
    def varies(self) -> bool:
        """Whether some record's rows differ in it, as they do in the time of a price."""

    @abstractmethod
    def text(self, records: np.ndarray, beside: Places | None = None) -> pa.Array:
        """For display: the cell in the same row as each of the entries `beside`, or else in the record's first."""

    @abstractmethod
    def labels(self, exact: bool) -> Labels:
        """Unless `exact`, values that differ only in letter case are one label."""

    @property
    @abstractmethod
    def numbers(self) -> tuple[np.ndarray, list[Fault]]: ...

    @property
    @abstractmethod
    def moments(self) -> Moments: ...

    @property
    @abstractmethod
    def weights(self) -> Weights: ...

    @abstractmethod
    def complain(self, about: np.ndarray, complaint: str) -> list[Fault]:
        """Faults for its cells on the marked records. `complaint` follows a cell's value: "is no deadline"."""

    @abstractmethod
    def passes(self, any_of: Sequence[Condition]) -> tuple[np.ndarray, list[Fault]]:
        """The records that meet any of these conditions."""

    @abstractmethod
    def scale_doubt(self, condition: Condition) -> ScaleDoubt | None:
        """Whether a filter's number may be on another scale than the cells."""

    @abstractmethod
    def never_holds(self, condition: Condition) -> bool:
        """Whether no cell holds the text that a filter names, as after a typing slip."""

    @memo(3)
    def periods(self, period: str) -> Labels:
        return period_labels(self.moments.values, period, self.moments.faults)

    @cached_property
    def ranges(self) -> Labels:
        return range_labels(*self.numbers)


def no_such_column(name: str, choice: str, files: Sequence[str], columns: Sequence[str], without: Any) -> Doubt:
    """`choice` is the plan's field that names the column, and `without` its value with that name dropped."""
    return Doubt(
        "no-such-column",
        "error",
        f"There is no column {quoted(name)} in {files[0] if len(files) == 1 else 'these files'}. "
        f"Name one of {quoted_list(columns, 20, 'or')}.",
        (Answer("Drop this choice", {choice: without}, typed={}),),
        choices=(choice,),
    )
