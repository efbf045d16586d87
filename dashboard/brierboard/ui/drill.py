"""The records behind a bin, a segment, a cell or a status."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.records import worst_first
from brierboard.ledger.export import as_csv
from brierboard.ledger.model import Ledger
from brierboard.text import counted
from brierboard.ui import show
from brierboard.views import record_lists
from brierboard.views.charts.catalogue import leading
from brierboard.views.charts.segments import record_history

ROWS = 200


def scored_records(ledger: Ledger, positions: np.ndarray, title: str, names: Sequence[str] = ()) -> None:
    """Worst first, by the first of `names`."""
    shown = list(dict.fromkeys([*names, *leading(ledger)]))
    show.heading(f"{title}: {counted(len(positions), 'record')}, {np.count_nonzero(ledger.sample.y[positions]):,} YES")
    if len(positions):
        show.table(record_lists.record_sheet(ledger, worst_first(ledger, shown[0], positions, ROWS), shown), title)
        _footer(ledger, ledger.scored[positions], "worst", title)


def any_records(ledger: Ledger, records: np.ndarray, title: str) -> None:
    show.heading(f"{title}: {counted(len(records), 'record')}")
    show.table(record_lists.record_sheet(ledger, records[:ROWS], leading(ledger) or ledger.forecasts[:8]), title)
    _footer(ledger, records, "first", title)


def _footer(ledger: Ledger, records: np.ndarray, which: str, key: str) -> None:
    def everything() -> bytes:
        return as_csv(record_lists.record_sheet(ledger, records, ledger.forecasts).table)

    if len(records) > ROWS:
        show.quiet(f"The {which} {ROWS} are listed. The download has them all.")
    show.download("These records", "records.csv", everything, key=f"records_{key}")


def one_record(analysis: Analysis, record: int, forecast: str) -> None:
    """Every forecast for one scored record, with the user's own cells and how its baselines came about.

    Where files share a column name, the cell shown is that of the file which `forecast` came from.
    """
    ledger = analysis.ledger
    own = record_lists.record_sheet(ledger, np.array([record]), [], owner=forecast)
    [(name, outcome, *cells)] = own.text_rows()
    with st.container(border=True):
        show.heading(f"Record {name}: the outcome was {outcome}")
        left, right = st.columns(2)
        with right:
            named = zip(own.table.column_names[2:], cells, strict=True)
            show.bullets(f"{column}: {cell[:2000]}" for column, cell in list(named)[:30] if cell)
            for line in record_lists.history_account(ledger, record):
                show.quiet(line)
        with left:
            show.table(record_lists.one_record_sheet(analysis, record), "Every forecast for this record")
        if figure := record_history(ledger, record):
            show.figure(ledger, figure, "record_history")
