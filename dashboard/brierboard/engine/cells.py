"""The user's cells as expressions: forecasts, outcomes, weights, ids and times, each with what can be wrong."""

from dataclasses import dataclass

import narwhals as nw
import numpy as np
import pyarrow as pa

from brierboard.common.text import fold_value, quoted
from brierboard.dataset.outcomes import Outcome
from brierboard.engine.expressions import all_of, any_of, holds, is_one_of, scaled_to_whole
from brierboard.engine.first_rows import FirstRows
from brierboard.engine.source import Reading, Source
from brierboard.errors import Answer, InputError, More
from brierboard.intake.cells.outcomes import stray_answers
from brierboard.intake.cells.probabilities import NOISE, numbers_of
from brierboard.intake.records.weights import HEAVIEST
from brierboard.reading.table import Column
from brierboard.reading.typed_column import as_text
from brierboard.reading.values.numbers import MISSING, parse_numbers

_MOST_SPELLINGS = 1_000_000
_PLAIN_FORMS = {"number": "numbers such as 0.25", "micros": "dates such as 2025-01-31 or 2025-01-31T14:00:00Z"}


@dataclass(frozen=True, eq=False)
class BadCells:
    """One thing that can be wrong with a column's cells. `complaint` follows a cell's value."""

    column: str
    rows: nw.Expr
    complaint: str
    answers: tuple[Answer, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class ForecastCells:
    """One forecast's column."""

    p: nw.Expr  # meaningful only where `present`; rounding noise is still in it
    present: nw.Expr
    snapped: nw.Expr  # just outside 0 to 1
    like_percent: nw.Expr  # over 1, and at most 100
    faults: tuple[BadCells, ...]


def forecast_cells(source: Source, first: FirstRows, name: str) -> ForecastCells:
    na = first.file.na
    number, is_missing = number_cells(source, name, na)
    in_percent = first.is_percent(name)
    p = _tidied(number / 100.0) if in_percent else number
    is_nan = holds(number.is_nan())
    present = holds((p >= -NOISE) & (p <= 1 + NOISE))
    is_bad = ~present & ~is_nan & ~is_missing
    faults = [BadCells(name, is_bad, f"is not a probability (0 to {'100%' if in_percent else 1})")]
    if "nan" not in map(fold_value, na):
        answer = Answer("NaN stands for missing", {"na": More(["NaN"])})
        faults.append(BadCells(name, is_nan, "is not a probability, but what a failed calculation leaves", (answer,)))
    return ForecastCells(
        p=p,
        present=present,
        snapped=present & holds((p < 0.0) | (p > 1.0)),
        like_percent=holds((p > 1 + NOISE) & (p <= 100.0)),
        faults=tuple(faults),
    )


def _tidied(computed: nw.Expr) -> nw.Expr:
    """As `intake.probabilities.tidied`. Spark's floor is a whole number of 64 bits, so the range is kept small."""
    rounded = scaled_to_whole(computed.clip(-2.0, 2.0), 15) / 1e15
    return nw.when((rounded - computed).abs() <= computed.abs() * 1e-9).then(rounded).otherwise(computed)


def is_blank(source: Source, name: str) -> nw.Expr:
    """Null, or a usual word for it. A stored NaN is not."""
    if source.kind(name) != nw.String:
        return source.stored(name).is_null()
    return is_one_of(source.read(name, "text").str.to_lowercase(), sorted(MISSING))


def number_cells(source: Source, name: str, na: tuple[str, ...] = ()) -> tuple[nw.Expr, nw.Expr]:
    """The numbers, null where there is none, and the cells that are missing. A NaN stays a number."""
    number = source.read(name, "number")
    is_missing = source.stored(name).is_null()
    if not source.kind(name).is_numeric():
        cells = distinct_cells(source, name, number.is_null())
        found = numbers_of(Column(name, as_text(cells), decimal="."), na)
        _refuse_readable(source, name, "number", cells.filter(~np.isnan(found.values)))
        is_missing = is_one_of(source.stored(name), cells.filter(found.missing).to_pylist())
    if not na:
        return number, is_missing
    marks = parse_numbers(pa.array(na)).values
    is_marked = is_one_of(number, marks[~np.isnan(marks)].tolist())
    return nw.when(~is_marked).then(number), is_missing | is_marked


def finite_cells(source: Source, name: str, complaint: str) -> tuple[nw.Expr, BadCells]:
    """Null for a blank, for NaN and for a bad cell. To the engines, NaN is above every number."""
    number, is_missing = number_cells(source, name)
    is_finite = holds(number.is_finite())
    is_bad = ~is_finite & ~holds(number.is_nan()) & ~is_missing
    return nw.when(is_finite).then(number), BadCells(name, is_bad, complaint)


def moment_cells(source: Source, name: str) -> tuple[nw.Expr, BadCells]:
    """Microseconds since 1970. Null for a blank, and for a bad cell."""
    micros = source.read(name, "micros")
    is_bad = nw.lit(False)
    if source.kind(name) not in (nw.Datetime, nw.Date):
        cells = distinct_cells(source, name, micros.is_null())
        found = Column(name, as_text(cells)).times(None)
        _refuse_readable(source, name, "micros", cells.filter(~np.isnat(found.values)))
        is_bad = micros.is_null() & ~is_one_of(source.stored(name), cells.filter(~found.unreadable).to_pylist())
    return micros, BadCells(name, is_bad, "is not a date such as 2025-01-31")


def distinct_cells(source: Source, name: str, among: nw.Expr) -> pa.ChunkedArray:
    """The cells that an engine can't judge by itself, from the whole column, for the ordinary reader to judge."""
    rows = source.select({"cell": source.stored(name)}, among).unique().head(_MOST_SPELLINGS + 1)
    cells = source.collect(rows, "Reading the unusual cells").sort_by("cell")["cell"]
    if len(cells) > _MOST_SPELLINGS:
        raise InputError(
            f"{source.name}, column {quoted(name)}: over {_MOST_SPELLINGS:,} different cells are not plain numbers, "
            f"dates or ASCII, such as {quoted(str(cells[len(cells) // 2]))}. An engine can't check so many. Clean or "
            "filter the table first, or score a part without an engine."
        )
    return cells


def _refuse_readable(source: Source, name: str, reading: Reading, cells: pa.ChunkedArray) -> None:
    """Such forms as 0,25 and 25% have a value in memory, so they must not count as bad cells."""
    if len(cells):
        raise InputError(
            f"{source.name}, column {quoted(name)}: an engine can't read {quoted(str(cells[0]))}. "
            f"It needs {_PLAIN_FORMS[reading]}. Export them so, or score the file without an engine."
        )


def has_outcome(source: Source, first: FirstRows, *wanted: Outcome) -> nw.Expr:
    values = [value for value, meaning in first.meanings.items() if meaning in wanted]
    return is_one_of(source.value(first.outcome), values)


def unknown_outcomes(source: Source, first: FirstRows) -> BadCells:
    known = first.dataset.records.outcomes.meanings
    strays = [fold_value(value) for value, meaning in known.items() if meaning == Outcome.UNREADABLE]
    meanings = {fold_value(value): meaning for value, meaning in known.items()}
    answers = stray_answers(first.column(first.outcome), strays, meanings, first.file.schema.words) if strays else []
    rows = has_outcome(source, first, Outcome.UNREADABLE)
    return BadCells(first.outcome, rows, "is no outcome value that we know", tuple(answers))


def weight_cells(source: Source, name: str) -> tuple[nw.Expr, BadCells, BadCells]:
    """The weights, the bad ones, and the blank ones, which matter only on a record that could be scored."""
    complaint = "is no weight (a number, 0 or more)"
    weight, unreadable = finite_cells(source, name, complaint)
    is_bad = unreadable.rows | holds((weight < 0.0) | (weight > HEAVIEST))
    return weight, BadCells(name, is_bad, complaint), BadCells(name, weight.is_null() & ~is_bad, complaint)


def is_empty(source: Source, name: str) -> nw.Expr:
    """Null, or text with nothing in it."""
    return source.stored(name).is_null() if source.is_typed(name) else source.read(name, "text") == nw.lit("")


def blank_ids(source: Source, names: tuple[str, ...]) -> BadCells:
    rows = all_of(is_empty(source, name) for name in names) if names else any_of([])
    return BadCells(names[0] if names else "", rows, "is no id")
