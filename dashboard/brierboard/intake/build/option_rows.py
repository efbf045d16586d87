"""Files with a row for each record and class: which classes each record has, and which of them each row is about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from brierboard.common import limits
from brierboard.common.text import fold_value, quoted
from brierboard.errors import InputError
from brierboard.intake.records.join import Join, Link
from brierboard.intake.schema.class_headers import ClassName, by_name
from brierboard.scoring.arrays import distinct
from brierboard.scoring.ragged import Ragged

BLANK = -1  # a row with no option is a yes-or-no question, and holds the probability of YES
UNKNOWN = -2  # an option that is none of the classes that were given
YES_AND_NO = ("YES", "NO")


@dataclass(frozen=True, eq=False)
class ClassLayout:
    """The classes, and the column of a row of probabilities in which each stands."""

    names: tuple[str, ...]
    numbers: Mapping[str, int]  # positions in `names`, by folded spelling
    of_rows: Mapping[Link, np.ndarray]  # each row's position in `names`, or BLANK or UNKNOWN
    options: Ragged | None = None  # as in ClassOutcomes
    pairs: np.ndarray | None = None  # beside `options`: record * len(names) + class, in order

    def sizes(self, records: np.ndarray) -> np.ndarray:
        """How many classes each of these records has."""
        return np.full(len(records), len(self.names)) if self.options is None else self.options.sizes[records]

    def blank_rows(self, records: np.ndarray) -> Any:
        """A row of NaN for each of these records, with a cell for each of its classes."""
        sizes = self.sizes(records)
        cells = np.full(sizes.sum(), np.nan)
        return cells.reshape(-1, len(self.names)) if self.options is None else Ragged.of(cells, sizes)

    def columns(self, records: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """The column of each record's class, or -1 where the record has no such class."""
        if self.pairs is None:
            return np.where(classes < 0, -1, classes)
        first = records.astype(np.int64) * len(self.names)
        at = np.searchsorted(self.pairs, first + classes).clip(max=len(self.pairs) - 1)
        is_there = (self.pairs[at] == first + classes) & (classes >= 0)
        return np.where(is_there, at - np.searchsorted(self.pairs, first), -1)


def lay_out(joined: Join, classes: Sequence[ClassName]) -> ClassLayout:
    """With no `classes` given, each record has those for which it has rows."""
    coded = {link: link.coded(column) for link, column in joined.in_role("option")}
    spelled = {link: each.values.to_pylist() for link, each in coded.items()}
    names = [each.value for each in classes] or _names([value for values in spelled.values() for value in values])
    numbers = {fold_value(each.text): at for at, each in enumerate(classes)}
    numbers |= {fold_value(name): at for at, name in enumerate(names)}
    blank = BLANK if {"yes", "no"} <= set(numbers) else UNKNOWN
    of_rows = {}
    for link, values in spelled.items():
        by_code = [numbers.get(fold_value(value), UNKNOWN) if value else blank for value in values]
        of_rows[link] = np.array(by_code, np.int32)[coded[link].codes]
    if classes:
        return ClassLayout(tuple(names), numbers, of_rows)
    pairs = distinct(np.concatenate([_pairs(link, each, numbers) for link, each in of_rows.items()]))
    records, positions = np.divmod(pairs, len(names))
    counts = np.bincount(records, minlength=joined.count)
    link, column = joined.in_role("option")[0]
    remedy = f"Check that {quoted(column.name)} names the class, and that the id names the record."
    limits.check(link.table.name, counts.max(), limits.CLASSES, "classes a record", remedy)
    if counts.max() < 2:
        raise InputError(f"{link.table.name} has only one option for each record. {remedy}")
    if np.isin(counts, (0, len(names))).all():
        return ClassLayout(tuple(names), numbers, of_rows)
    return ClassLayout(tuple(names), numbers, of_rows, Ragged.of(positions.astype(np.int32), counts), pairs)


def _names(spellings: Sequence[str]) -> list[str]:
    first: dict[str, str] = {}
    for value in (*(YES_AND_NO if "" in spellings else ()), *filter(None, spellings)):
        first.setdefault(fold_value(value), value)
    return by_name(first.values())


def _pairs(link: Link, of_rows: np.ndarray, numbers: Mapping[str, int]) -> np.ndarray:
    """Each record and class that a file has a row for, as one number."""
    classes = link.take(of_rows)
    first = link.records.astype(np.int64) * len(numbers)
    is_blank = classes == BLANK
    sides = [first[is_blank] + numbers[side] for side in ("yes", "no") if is_blank.any()]
    return np.concatenate([(first + classes)[~is_blank], *sides])
