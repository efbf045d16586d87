"""Rows of class probabilities: from a column for each class, or from a row for each."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from brierboard.common import limits
from brierboard.common.caching import in_parallel
from brierboard.common.text import quoted, quoted_list
from brierboard.errors import Answer
from brierboard.intake.build.forecast_column import ForecastColumn, read_cells, timed
from brierboard.intake.build.option_gaps import OptionGaps, is_divided
from brierboard.intake.build.option_rows import BLANK, UNKNOWN, ClassLayout
from brierboard.intake.build.repeats import is_newest_first, tellers_apart
from brierboard.intake.cells.faults import Complaint
from brierboard.intake.cells.probabilities import SLACK
from brierboard.intake.cells.scales import ODDS
from brierboard.intake.records.join import Link
from brierboard.intake.schema.model import ForecastSchema
from brierboard.scoring.arrays import distinct, runs
from brierboard.scoring.ragged import row_sums

_NORMALISE = Answer("Divide each row by its sum", {"normalise": True})


def read_set(link: Link, forecast: ForecastSchema) -> ForecastColumn:
    """One forecast that has a column for each class."""
    columns = [link.table.columns[name] for name in forecast.columns]
    read = in_parallel(lambda column: read_cells(link, column, forecast), columns)
    values = np.empty((link.table.rows, len(columns)), order="F")  # each column is then one plain copy
    in_parallel(lambda at: np.copyto(values[:, at], read[at].p), range(len(columns)))
    complaints = [complaint for cells in read for complaint in cells.complaints if len(complaint.rows)]
    gaps = np.flatnonzero(np.isnan(values).any(axis=1))
    is_blank = np.isnan(values[gaps])
    is_partial = ~is_blank.all(axis=1)
    if complaints:
        is_partial &= ~np.isin(gaps, np.concatenate([complaint.rows for complaint in complaints]))
    first_blank = is_blank.argmax(axis=1)
    for position in np.unique(first_blank[is_partial]):
        rows = gaps[is_partial & (first_blank == position)]
        complaints.append(
            Complaint(columns[position], rows, "leaves one class without a probability (write 0 for none)")
        )
    values[gaps] = np.nan
    snapped = np.concatenate([cells.snapped_rows for cells in read])
    whole = replace(read[0], p=values, complaints=complaints, snapped_rows=distinct(snapped))
    return timed(_adding_up(whole, forecast.scale))


def _adding_up(whole: ForecastColumn, kind: str) -> ForecastColumn:
    """With rows that add up to 1, and a complaint about those that don't and may not be made to."""
    p = whole.p
    if kind == "logit":
        top = p.max(axis=1, keepdims=True)
        with np.errstate(over="ignore"):  # a difference too large to hold is rightly minus infinity
            p -= np.where(np.isinf(top), 0, top)
        np.exp(p, out=p)
    sums = row_sums(p)
    divides = is_divided(kind, whole.link.source)
    off = np.flatnonzero(sums == 0 if divides else np.abs(sums - 1) > SLACK)
    p[off] = np.nan
    if divides:
        p /= sums[:, np.newaxis]
    rows = off if whole.rows is None else whole.rows[off]
    totals = sums[off]

    def total(row: int) -> str:
        return f"and the other classes of its forecast add up to {totals[np.searchsorted(rows, row)]:.6g}, not 1"

    complaint = Complaint(whole.column, rows, total, lambda _: () if divides else (_NORMALISE,))
    margins = sums - 1 if kind in ODDS else None
    return replace(whole, p=p, complaints=[*whole.complaints, complaint], margins=margins)


def read_option_rows(
    link: Link, forecast: ForecastSchema, layout: ClassLayout, models: Mapping[str, np.ndarray | None]
) -> ForecastColumn:
    """One column whose rows are each about one class. An entry is the rows of one forecaster, record and time."""
    kind = forecast.scale
    column = link.table.columns[forecast.columns[0]]
    cells = timed(read_cells(link, column, forecast))
    option = link.source.get("option")[0]
    classes = layout.of_rows[link]
    is_filled = ~np.isnan(cells.p)
    unknown = np.flatnonzero(is_filled & (classes == UNKNOWN))
    complaints = [
        *cells.complaints,
        Complaint(option, unknown, f"is none of the classes {quoted_list(layout.names, 12)}"),
    ]
    is_edited = bool(link.source.preset and link.source.preset.has_quick_edits and cells.times)
    rows, entry, starts_history = _entries(cells, np.flatnonzero(is_filled & (classes != UNKNOWN)), models, is_edited)
    first_rows = rows[np.flatnonzero(np.diff(entry, prepend=-1))]
    sizes = layout.sizes(link.records[first_rows])
    limits.check(link.table.name, sizes.sum(), limits.FORECAST_CELLS, "forecast-by-class cells")

    values = layout.blank_rows(link.records[first_rows])
    is_blank = classes[rows] == BLANK
    at = layout.columns(link.records[rows], np.where(is_blank, layout.numbers.get("yes", -1), classes[rows]))
    values[entry, at] = cells.p[rows]  # the last one written stays
    differs = values[entry, at] != cells.p[rows]
    if not is_edited:
        text = (
            "is one of two different forecasts for this option (name the column that tells them apart, or remove one)"
        )
        complaints.append(Complaint(column, np.sort(rows[differs]), text, partial(_tellers_apart, link)))
        values[entry[differs]] = np.nan
    if cells.until is not None:
        ends = cells.until.view(np.int64)
        ends_apart = ends[rows] != ends[first_rows][entry]
        text = "is not when the other options of its forecast were withdrawn (give them all one time)"
        complaints.append(Complaint(link.source.get("until")[0], np.sort(rows[ends_apart]), text))
        values[entry[ends_apart]] = np.nan
    if is_blank.any():
        other = layout.columns(link.records[rows[is_blank]], np.full(is_blank.sum(), layout.numbers["no"]))
        values[entry[is_blank], other] = 0 if kind == "logit" else (1 - cells.p[rows[is_blank]]).round(15)
    is_final = np.ones(len(values), bool)
    if is_edited:
        _carry_forward(values, sizes, starts_history)
        is_final[:-1] = starts_history[1:]
        values[~is_final & (np.abs(values.sum(axis=1) - 1) > SLACK)] = np.nan  # part of the way through an update
    if layout.options is not None and not is_divided(kind, link.source):
        complaints.append(_drop_short(values, first_rows, cells, OptionGaps(layout.names, layout.options)))

    has_gap = np.isnan(values).any(axis=1)
    bad_rows = np.concatenate([complaint.rows for complaint in complaints])
    is_lacking = has_gap & is_final & ~np.isin(link.records[first_rows], link.records[bad_rows])
    gaps = dict(zip(first_rows[is_lacking].tolist(), np.isnan(values[is_lacking]).argmax(axis=1).tolist(), strict=True))

    def lacking(row: int) -> str:
        position = gaps[row] if layout.options is None else layout.options[link.records[row]][gaps[row]]
        name = quoted(layout.names[position])
        return f"is part of a forecast with no probability for {name} (add its row, with 0 for none)"

    complaints.append(Complaint(column, np.sort(first_rows[is_lacking]), lacking))
    kept = np.flatnonzero(~has_gap)[np.argsort(first_rows[~has_gap])]
    return _adding_up(replace(cells, p=values[kept], rows=first_rows[kept], complaints=complaints), kind)


def _drop_short(values: np.ndarray, first_rows: np.ndarray, cells: ForecastColumn, gaps: OptionGaps) -> Complaint:
    """Blank the entries that lack a usual option and fall short of 1, and complain of them."""
    records = cells.link.records
    is_short = gaps.is_short[records[first_rows]] & (values.sum(axis=1) < 1 - SLACK)
    values[is_short] = np.nan

    def text(row: int) -> str:
        return f"is part of a forecast that adds up to less than 1 and has {gaps.lacking(records[row])} (add its row)"

    return Complaint(cells.column, np.sort(first_rows[is_short]), text)


def _entries(
    cells: ForecastColumn, rows: np.ndarray, models: Mapping[str, np.ndarray | None], is_edited: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows in the order of their entries; each one's entry; and the entries that start a forecaster's record."""
    link = cells.link
    model = np.full(link.table.rows, -1, np.int64)
    for number, own in enumerate(models.values()):
        model[slice(None) if own is None else own] = number
    time = cells.times.values.view(np.int64) if cells.times else np.zeros(link.table.rows, np.int64)
    if is_edited and is_newest_first(link.records, time):
        rows = rows[::-1]
    history = model * link.count + link.records
    rows = rows[np.lexsort((time[rows], history[rows]))]
    starts_history = np.ones(len(rows), bool)
    starts_history[1:] = history[rows[1:]] != history[rows[:-1]]
    starts_entry = starts_history.copy()
    starts_entry[1:] |= time[rows[1:]] != time[rows[:-1]]
    return rows, np.cumsum(starts_entry) - 1, starts_history[starts_entry]


def _carry_forward(values: np.ndarray, sizes: np.ndarray, starts_history: np.ndarray) -> None:
    """Where options are edited one at a time, each keeps its last value until it is changed."""
    entry, column = runs(sizes)
    by_option = np.lexsort((column, np.cumsum(starts_history)[entry]))
    places = (entry[by_option], column[by_option])
    is_known = ~np.isnan(values[places]) | starts_history[places[0]]
    values[places] = values[places][np.maximum.accumulate(np.where(is_known, np.arange(len(is_known)), 0))]


def _tellers_apart(link: Link, rows: np.ndarray) -> Iterator[Answer]:
    """Roles for the columns that differ between rows with the same record and option."""
    is_twin = link.records == link.records[rows[0]]
    for column in (*link.source.get("option"), *link.source.get("model")):
        is_twin &= column.coded.codes == column.coded.codes[rows[0]]
    return tellers_apart(link.source, np.flatnonzero(is_twin)[:20])
