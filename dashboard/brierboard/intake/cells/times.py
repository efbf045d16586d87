"""A column's cells as times, with the file's other dates to settle the order of day and month."""

from dataclasses import replace

from brierboard.common.text import quoted
from brierboard.dataset.times import date_order_question
from brierboard.errors import Doubt
from brierboard.reading.table import Column, Table
from brierboard.reading.values.dates import Times


def times_of(table: Table, column: Column, order: str | None) -> Times:
    """A column whose day and month are in doubt follows the file's other date columns, if they agree."""
    times = column.times(order)
    if times.doubtful_row is None:
        return times
    shown = {other.times(None).order for other in table.columns.values() if other.is_dates} - {None}
    return column.times(shown.pop()) if len(shown) == 1 else times


def date_doubts(table: Table, column: Column, times: Times) -> list[Doubt]:
    if (row := times.doubtful_row) is None:
        return []
    question = date_order_question(f"{table.where(row, column.name)}: {quoted(column.cell(row))}")
    return [replace(question, file=table.name, columns=(column.name,))]
