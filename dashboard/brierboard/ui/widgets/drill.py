"""The records behind a bin, a segment, a cell or a status."""

from collections.abc import Callable, Sequence

import numpy as np
import streamlit as st

from brierboard.common.csv_export import as_csv
from brierboard.common.text import counted
from brierboard.evaluation.by_record.records import worst_first, yes_among
from brierboard.evaluation.in_memory.results import LedgerAnalysis, LedgerResults
from brierboard.ui.widgets import keys, picking, show
from brierboard.views import record_lists
from brierboard.views.charts.catalogue import leading
from brierboard.views.charts.paths import record_history
from brierboard.views.sheet import Sheet
from brierboard.views.wording import record_noun, wording

ROWS = 200
_MOST_CELLS = 30
_LONGEST_CELL = 2000


def chart_key(chart: str) -> str:
    """The key for a chart whose marks open a list. A new key is the only way to clear what was clicked in it."""
    closings = st.session_state.get(f"closings_{chart}")
    return f"{chart}_{closings}" if closings else chart


def clear_chart(chart: str) -> None:
    """Close the list that this chart opened, so that the same mark can be clicked again."""
    st.session_state[f"closings_{chart}"] = st.session_state.get(f"closings_{chart}", 0) + 1


def list_heading(title: str, on_close: Callable[[], None] | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="content"):  # at the far right, the table's toolbar would cover the button
            show.heading(title)
        if on_close:
            key = f"close_{keys.digest(title)}"
            st.button("Close", key=key, icon=":material/close:", type="tertiary", on_click=on_close)


def scored_records(
    results: LedgerResults,
    positions: np.ndarray,
    title: str,
    names: Sequence[str] = (),
    *,
    on_close: Callable[[], None] | None = None,
) -> None:
    """The scored records at these positions, worst first by the first of `names`."""
    shown = list(dict.fromkeys([*names, *leading(results)]))
    heading = f"{title}: {counted(len(positions), record_noun(results))}"
    yes = yes_among(results, positions)
    list_heading(heading if yes is None else f"{heading}, {yes:,} YES", on_close)
    if len(positions):
        sheet = record_lists.record_sheet(results, worst_first(results, shown[0], positions, ROWS), shown)
        _table(results, sheet, title, names[:2] or shown[:1], total=len(positions), which="worst")
        _download(results, lambda: worst_first(results, shown[0], positions, None), title)


def any_records(results: LedgerResults, records: np.ndarray, title: str) -> None:
    """Some records, scored or not, in the order given."""
    show.heading(f"{title}: {counted(len(records), record_noun(results))}")
    shown = leading(results) or results.lineup.forecasts[:8]
    sheet = record_lists.record_sheet(results, records[:ROWS], shown)
    _table(results, sheet, title, shown[:2], total=len(records), which="first")
    _download(results, lambda: records, title)


def records_csv(results: LedgerResults, records: np.ndarray) -> bytes:
    """Some records with every forecast, to download."""
    return as_csv(record_lists.record_sheet(results, records, results.lineup.forecasts).table)


def _table(results: LedgerResults, sheet: Sheet, title: str, names: Sequence[str], *, total: int, which: str) -> None:
    """The `which` rows of `total`, with the figures of `names` first."""
    main = record_lists.main_record_columns(results, sheet, names)
    if total <= ROWS:
        show.table(sheet, title, main=main)
        return
    picking.partial_table(sheet, title, main=main)
    show.quiet(f"The {which} {ROWS} are listed. The download has them all.")


def _download(results: LedgerResults, records: Callable[[], np.ndarray], title: str) -> None:
    label = f"These {record_noun(results)}s"
    show.download(label, "records.csv", lambda: records_csv(results, records()), key=f"records_{title}")


def one_record(analysis: LedgerAnalysis, record: int, forecast: str, *, with_path: bool = True) -> None:
    """Every forecast for one scored record, with the user's own cells and how its baselines came about.

    Where files share a column name, the cell shown is that of the file which `forecast` came from.
    """
    results = analysis.results
    own = record_lists.record_sheet(results, np.array([record]), [], owner=forecast)
    [(name, outcome, *cells)] = own.text_rows()
    named_cells = list(zip(own.table.column_names[2:], cells, strict=True))
    noun = record_noun(results).capitalize()
    with st.container(border=True):
        show.heading(f"{noun} {name}: {wording(results).outcome_was.format(outcome=outcome)}")
        left, right = st.columns([3, 2] if results.data.has_one_rate else [5, 2])  # for a wider table
        with right:
            show.bullets(f"{column}: {cell[:_LONGEST_CELL]}" for column, cell in named_cells[:_MOST_CELLS] if cell)
            for line in record_lists.history_account(results, record):
                show.quiet(line)
        with left:
            show.table(record_lists.one_record_sheet(analysis, record), "Every forecast for this record")
        if with_path and (figure := record_history(results, record)):
            show.figure(results, figure, "record_history")
