"""Tables of scores by class, and of true classes against predicted ones."""

from collections.abc import Sequence

from brierboard.evaluation.classes import by_class, confusion_matrix
from brierboard.evaluation.results import Results
from brierboard.text import short_names
from brierboard.views import sheet
from brierboard.views.sheet import NAME_LENGTH, Sheet


def by_class_table(results: Results, names: Sequence[str] | None = None) -> Sheet:
    """A row for each class, with the part of the named forecasts' Brier scores, or of all, that it carries.

    It has no rows unless the scored records share their classes.
    """
    table = by_class(results)
    if table is None:
        return Sheet.of({"Class": [], "Records": sheet.counts([])})
    labels = short_names(results.lineup.names, NAME_LENGTH)
    columns: list[tuple[str, object]] = [("Class", table.names), ("Records", sheet.counts(table.records))]
    for name in names or table.brier:
        errors = table.brier[name]
        shares = errors / errors.sum() if errors.sum() else errors
        columns.append((f"{labels[name]}: Brier", sheet.scores(errors)))
        columns.append((f"{labels[name]}: share", sheet.percents(shares)))
    return Sheet.of(columns)


def confusion_table(results: Results, name: str) -> Sheet:
    """How many records had each true class, a row, and each top class, a column."""
    matrix = confusion_matrix(results, name)
    said = [(f"Said {top}", sheet.counts(counts)) for top, counts in zip(matrix.names, matrix.counts.T, strict=True)]
    return Sheet.of([("True class", matrix.names), *said])
