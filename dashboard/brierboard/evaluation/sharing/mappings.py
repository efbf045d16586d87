"""The mapping file: each recalibration, with what it takes to find its forecast in another file. It is only data."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from brierboard.common import limits
from brierboard.common.text import find_name, quoted, quoted_list
from brierboard.dataset.outcomes import ClassOutcomes, Outcome
from brierboard.errors import InputError
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.plan.values import SCALES
from brierboard.reading.formats.arrays import class_named
from brierboard.reading.source_file import SourceFile
from brierboard.scoring.calibration.recalibration import Isotonic, Platt, Recalibration
from brierboard.scoring.calibration.temperature import Temperature

FORMAT = 1
_Unit = Annotated[float, Field(ge=0, le=1)]


@dataclass(frozen=True, eq=False, kw_only=True)
class StoredMapping:
    """One forecast's recalibration."""

    mapping: Recalibration
    fitted_on: int
    forecast: str | None = None  # one that was fitted on arrays has no name
    column: str | None = None  # the header that it was read from, or its columns' stem
    scale: str | None = None
    of: str = "yes"  # what the file gave the probability of: see `ForecastSchema`
    classes: tuple[str, ...] = ()
    yes: tuple[str, ...] = ()  # the classes whose sum it maps, unless it maps whole rows

    @property
    def is_of_classes(self) -> bool:
        return bool(self.classes) and not self.yes and self.of != "top-choice"

    def names_no(self, header: str) -> bool:
        """Whether a lone column is headed for the NO of two classes, as `p_ham` is where YES is spam."""
        if len(self.classes) != 2 or not self.yes or header in (self.forecast, self.column):
            return False
        named = class_named(header, self.classes)
        # A number in a header may as well count the models.
        return named is not None and named not in self.yes and not named.isdecimal()


class _Entry(BaseModel):
    """One mapping, as the file has it."""

    method: Literal["platt", "isotonic", "temperature"]
    fitted_on: int = 0
    forecast: str | None = None
    column: str | None = None
    scale: Literal[SCALES] | None = None  # type: ignore[valid-type]
    of: str = "yes"
    classes: tuple[str, ...] = ()
    yes: tuple[str, ...] = ()
    slope: FiniteFloat | None = None
    intercept: FiniteFloat | None = None
    temperature: Annotated[FiniteFloat, Field(gt=0)] | None = None
    edge: Annotated[float, Field(gt=0, lt=0.5)] | None = None
    x: list[_Unit] = []
    y: list[_Unit] = []

    def stored(self) -> StoredMapping:
        if not set(self.yes) <= set(self.classes):
            raise ValueError("its YES is none of its classes")
        about = self.model_dump(include=set(StoredMapping.__dataclass_fields__))
        return StoredMapping(mapping=self._mapping(), **about)

    def _mapping(self) -> Recalibration:
        if self.method == "temperature" and self.temperature and self.edge:
            return Temperature(self.temperature, self.edge)
        if self.method == "platt" and self.slope is not None and self.intercept is not None and self.edge:
            return Platt(self.slope, self.intercept, self.edge)
        if self.method == "isotonic" and len(self.x) == len(self.y) > 0 and self.x == sorted(self.x):
            return Isotonic(np.array(self.x), np.array(self.y))
        raise ValueError(f"the numbers of its {self.method} mapping are missing, or out of order")


def mappings_of(results: LedgerResults) -> list[StoredMapping]:
    ledger = results.ledger
    outcomes = ledger.records.outcomes
    shared = outcomes.names if isinstance(outcomes, ClassOutcomes) and outcomes.are_shared else ()
    found = []
    for each in ledger.recalibrated.values():
        origin = next(iter(ledger.picks[each.original].forecast.origins), None)  # a crowd has none
        found.append(
            StoredMapping(
                mapping=each.mapping,
                fitted_on=each.fitted_on,
                forecast=each.original,
                column=origin.column if origin and not origin.model else None,
                scale=origin.scale if origin else None,
                of="top-choice" if ledger.plan.top_choice else origin.of if origin else "yes",
                classes=tuple(shared or outcomes.of_classes),
                yes=tuple(name for name in outcomes.of_classes if outcomes.meanings.get(name) == Outcome.YES),
            )
        )
    return found


def mappings_data(mappings: Sequence[StoredMapping]) -> dict[str, Any]:
    entries = [{key: value for key, value in vars(each).items() if key != "mapping"} for each in mappings]
    described = [entry | each.mapping.describe() for entry, each in zip(entries, mappings, strict=True)]
    return {"format": FORMAT, "mappings": described}


def read_mappings(file: SourceFile) -> list[StoredMapping]:
    limits.check_size(file.name, file.size)
    try:
        data = json.loads(file.read())
        if data["format"] == FORMAT:
            return [_Entry.model_validate(entry).stored() for entry in data["mappings"]]
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{file.name} is a damaged mapping: {problem['loc']}: {problem['msg']}. Save it again."
        ) from None
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{file.name} is no mapping file, or a damaged one ({error}). Save it again.") from None
    raise InputError(
        f"{file.name} has format version {data['format']}, and this Brierboard reads version {FORMAT}. "
        "If a newer Brierboard wrote it, upgrade."
    )


def pick_mapping(mappings: Sequence[StoredMapping], name: str | None) -> StoredMapping:
    """The only one, or the one for this forecast."""
    if name is None and len(mappings) == 1:
        return mappings[0]
    by_name = {each.forecast or "": each for each in mappings}
    by_name |= {f"{name} ({each.mapping.describe()['method']})": each for name, each in by_name.items()}
    if found := find_name(name or "", by_name):
        return by_name[found]
    lacking = f"There is no mapping for {quoted(name)}" if name else f"There are {len(mappings)} mappings"
    raise InputError(f"{lacking}. Name {quoted_list([each.forecast or '' for each in mappings], 20, 'or')}.")
