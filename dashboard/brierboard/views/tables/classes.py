"""The table of scores by class."""

from collections.abc import Sequence

import numpy as np

from brierboard.evaluation.classes import by_class
from brierboard.evaluation.results import Results
from brierboard.scoring.arrays import largest
from brierboard.views import sheet
from brierboard.views.names import NAME_LENGTH, labels_of
from brierboard.views.sheet import Sheet


def by_class_table(results: Results, names: Sequence[str] | None = None, most: int | None = None) -> Sheet:
    """A row for each class, with the part of the named forecasts' Brier scores, or of all, that it carries.

    Of more than `most` classes, those where the first forecast errs most are kept. It has no rows unless the scored
    records share their classes.
    """
    table = by_class(results)
    if table is None:
        return Sheet.of({"Class": [], "Records": sheet.counts([])})
    labels = labels_of(results, NAME_LENGTH)
    names = names or list(table.brier)
    shown = np.arange(len(table.names))
    if most and len(shown) > most:
        shown = largest(table.brier[names[0]], most)
    columns: list[tuple[str, object]] = [
        ("Class", [table.names[number] for number in shown]),
        ("Records", sheet.counts(table.records[shown])),
    ]
    for name in names:
        errors = table.brier[name]
        shares = errors / errors.sum() if errors.sum() else errors
        columns.append((f"{labels[name]}: Brier", sheet.scores(errors[shown])))
        columns.append((f"{labels[name]}: share", sheet.percents(shares[shown])))
    return Sheet.of(columns)


def by_class_heading(results: Results, most: int) -> str:
    """What a `by_class_table` of at most so many rows holds."""
    count = len(results.data.classes)
    if count > most:
        return f"The {most} of {count:,} classes with the most error: each one's part of the Brier score (0 to 2)"
    return "By class: each one's part of the Brier score (0 to 2)"
