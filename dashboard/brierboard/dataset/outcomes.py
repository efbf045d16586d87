"""What happened to each record. The kind of outcome is known here, and in the `Scored` that it makes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.dataset.faults import Fault
from brierboard.dataset.forecast import Forecast
from brierboard.scoring.arrays import take
from brierboard.scoring.classes import Classes
from brierboard.scoring.groups import Sample
from brierboard.scoring.ragged import Ragged
from brierboard.scoring.scored import Binary, Scored

# YES or NO for each record; one of several classes; or YES or NO for each record and forecast.
OutcomeKind = Literal["binary", "classes", "own"]


class Outcome(IntEnum):
    """What an outcome cell stands for."""

    NO = 0
    YES = 1
    VOID = 2
    UNRESOLVED = 3
    ABSENT = 4  # the id is not in the outcomes file
    UNREADABLE = 5
    CENSORED = 6  # no event by the last contact, which came before the end of the window


RESOLVED = Outcome.YES  # the code of a record whose outcome is a class, or is each forecast's own
_WORDS = pa.array(["NO", "YES", "void", "unresolved", "not given", "unreadable", "censored"])


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcomes:
    """An `Outcome` for each record. This class is for YES or NO, and those below it for the other kinds."""

    codes: np.ndarray
    event: str  # what YES means, or which column holds the class, in words
    meanings: Mapping[str, Outcome]  # by the values as they are spelled
    faults: tuple[Fault, ...] = ()  # bad outcomes and bad ids: either leaves a record's outcome in doubt
    from_labels: bool = False  # the forecasts were confidence in a predicted label
    top_label: bool = False  # YES is that the predicted label, one of many, was right
    whose: str | None = None  # the forecast that these are the own outcomes of
    of_classes: tuple[str, ...] = ()  # the classes that these are a yes-or-no view of

    @property
    def kind(self) -> OutcomeKind:
        return "binary"

    @property
    def is_resolved(self) -> np.ndarray:
        """The records that have an outcome to score against."""
        return self.codes <= Outcome.YES

    @property
    def is_yes(self) -> np.ndarray | None:
        """The records that ended YES. None where a record has no one yes-or-no outcome."""
        return self._is_yes if self.kind == "binary" else None

    @property
    def sizes(self) -> np.ndarray:
        """How many probabilities a forecast gives for each record."""
        return np.broadcast_to(1, len(self.codes))

    @cached_property
    def _is_yes(self) -> np.ndarray:
        return self.codes == Outcome.YES

    def count_yes(self, records: np.ndarray) -> int | None:
        return None if self.is_yes is None else int(np.count_nonzero(self.is_yes[records]))

    def score(self, probabilities: np.ndarray, records: np.ndarray) -> Scored:
        """A forecast beside the outcomes of some records, which are in order. It has a probability for every record."""
        return Binary(take(probabilities, records), take(self._is_yes, records), self.whose)

    def score_entries(self, forecast: Forecast) -> Scored:
        """A forecast's entries, each beside its record's outcome."""
        outcomes = self.for_records(forecast.record)
        if forecast.outcome is not None:
            outcomes = Outcomes(codes=forecast.outcome, event=self.event, meanings=self.meanings, whose=forecast.name)
        return outcomes.score(forecast.p, np.arange(len(forecast.p)))

    def frequency(self, records: np.ndarray, sample: Sample) -> float | np.ndarray:
        """The best constant for these records: how often each outcome happened. NaN where none has weight."""
        rate = sample.rate(take(self._is_yes, records))
        return np.nan if rate is None else rate

    def in_words(self, records: np.ndarray) -> pa.Array:
        return _WORDS.take(self.codes[records])

    def shown(self, probabilities: np.ndarray, records: np.ndarray | int) -> np.ndarray:
        """One figure to show for each of these records' probabilities: that of YES, or of the class that happened."""
        return probabilities

    def for_records(self, records: np.ndarray) -> "Outcomes":
        """The outcomes of other records, each a copy of one of these. The caller sees to the faults."""
        return replace(self, codes=self.codes[records], faults=())


@dataclass(frozen=True, eq=False, kw_only=True)
class OwnOutcomes(Outcomes):
    """Each forecast has its own outcomes, in `Forecast.outcome`. A record is RESOLVED if any has one for it."""

    @property
    def kind(self) -> OutcomeKind:
        return "own"

    def of_forecast(self, name: str, codes: np.ndarray) -> Outcomes:
        return Outcomes(codes=codes, event=self.event, meanings=self.meanings, whose=name)

    def score(self, probabilities: np.ndarray, records: np.ndarray) -> Scored:
        raise TypeError("own outcomes are scored through `of_forecast`")

    def frequency(self, records: np.ndarray, sample: Sample) -> float | np.ndarray:
        return np.nan

    def in_words(self, records: np.ndarray) -> pa.Array:
        return pc.if_else(self.is_resolved[records], "each forecast's own", super().in_words(records))


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassOutcomes(Outcomes):
    """One class happened on each RESOLVED record. A forecast has a row of probabilities for it, a column a class.

    Where records have their own classes, the rows are `Ragged`, and `options` says what each column stands for.
    """

    names: tuple[str, ...]  # in order
    happened: np.ndarray  # the column; 0 on a record that is not RESOLVED
    options: Ragged | None = None  # each record's classes, as positions in `names`
    ordered: bool = False

    @property
    def kind(self) -> OutcomeKind:
        return "classes"

    @property
    def are_shared(self) -> bool:
        """Whether every record has the same classes."""
        return self.options is None

    @property
    def width(self) -> int:
        """How many columns the longest row of probabilities has."""
        return len(self.names) if self.options is None else self.options.shape[1]

    @property
    def sizes(self) -> np.ndarray:
        return np.broadcast_to(self.width, len(self.codes)) if self.options is None else self.options.sizes

    def class_numbers(self, records: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The position in `names` of one column of each record. -1 past the record's last."""
        return columns if self.options is None else self.options[records, columns]

    def class_names(self, records: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return np.array(self.names, object)[self.class_numbers(records, columns)]

    def equal_chances(self) -> Any:
        """One row for all the records, or a row for each where they have their own classes."""
        if self.options is None:
            return np.full(self.width, 1 / self.width)
        sizes, of_record = np.unique(self.sizes, return_inverse=True)
        return Ragged.of(1 / np.repeat(sizes, sizes), sizes)[of_record]

    def score(self, probabilities: np.ndarray, records: np.ndarray) -> Classes:
        happened = take(self.happened, records)
        return Classes(take(probabilities, records), happened, self.class_numbers(records, happened), self.ordered)

    def frequency(self, records: np.ndarray, sample: Sample) -> np.ndarray:
        if not sample.weight:
            return np.full(self.width, np.nan)
        return np.bincount(take(self.happened, records), sample.w, self.width) / sample.weight

    def in_words(self, records: np.ndarray) -> pa.Array:
        names = pa.array(self.class_names(records, self.happened[records]), pa.string())
        return pc.if_else(self.is_resolved[records], names, super().in_words(records))

    def shown(self, probabilities: np.ndarray, records: np.ndarray | int) -> np.ndarray:
        given = probabilities[np.arange(len(probabilities)), self.happened[records]]
        return np.where(self.codes[records] == RESOLVED, given, np.nan)

    def for_records(self, records: np.ndarray) -> "ClassOutcomes":
        options = None if self.options is None else self.options[records]
        return replace(self, codes=self.codes[records], happened=self.happened[records], options=options, faults=())
