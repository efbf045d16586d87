"""The scales that a column's values allow. None is ever taken unasked."""

import numpy as np

from brierboard.intake.cells.probabilities import numbers_of, sample_rows
from brierboard.intake.cells.scales import as_probabilities, is_valid, on_scale
from brierboard.intake.schema.class_words import scale_said
from brierboard.reading import vocabulary
from brierboard.reading.table import Column

_MOST = 0.9  # of the cells, so that a few bad ones don't hide a scale


def holds_fractional_odds(column: Column) -> bool:
    cells = column.sample[:20].to_pylist()
    return 2 * sum(cell.count("/") == 1 and cell.replace("/", "").isdigit() for cell in cells) > len(cells)


def fits(column: Column, kind: str, na: tuple[str, ...]) -> bool:
    """Whether most of a column's cells can be on this scale."""
    if not column.is_numeric and not (kind == "fractional-odds" and holds_fractional_odds(column)):
        return False
    read = on_scale(column, numbers_of(column, na), kind, na)
    return bool(np.count_nonzero(~np.isnan(read.values)) > np.count_nonzero(read.unreadable))


def likely_scales(column: Column, na: tuple[str, ...]) -> list[str]:
    """The scales that one column's values allow, where they are not probabilities. Its header's comes first."""
    if holds_fractional_odds(column):
        return ["fractional-odds"]
    if not column.is_numeric:
        return []
    values = numbers_of(column, na).values[sample_rows(column.rows)]
    values = values[~np.isnan(values)]
    if not len(values) or _mostly((values >= 0) & (values <= 1)):
        return []
    if _mostly(is_valid(values, "american-odds")):
        return ["american-odds"] if (values < 0).any() or scale_said(column.name) else []
    said = scale_said(column.name)
    kinds = [said] if said and _mostly(is_valid(values, said)) else []
    if _mostly(values <= 0):
        kinds.append("log")
    if (values < 0).any() and (values % 1 > 0).any():
        kinds.append("logit")
    if values.min() >= 0 and values.max() <= 10 and vocabulary.says_probability(column.name):
        kinds.append("out-of-10")
    if _mostly(values > 1) and np.median(values) < 10 and (values % 1 > 0).any():
        kinds.append("decimal-odds")
    return list(dict.fromkeys(kinds))


def likely_scale_of_rows(rows: np.ndarray) -> str:
    """The scale, or "percent", on which rows of classes add up. Any numbers can be logits."""
    for kind, total in (("percent", 100), ("out-of-10", 10)):
        if (rows >= 0).all() and _mostly(np.abs(rows.sum(axis=1) / total - 1) <= 0.05):
            return kind
    for kind, most in (("log", 1.05), ("american-odds", 1.6), ("decimal-odds", 1.6)):
        valid = rows[is_valid(rows, kind).all(axis=1)]
        sums = as_probabilities(valid, kind).sum(axis=1)
        if 2 * np.count_nonzero((sums >= 0.9) & (sums <= most)) > len(rows):
            return kind
    return "logit"


def _mostly(marks: np.ndarray) -> bool:
    return bool(np.count_nonzero(marks) >= _MOST * len(marks))
