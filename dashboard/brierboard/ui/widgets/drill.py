"""The records behind a bin, a segment, a cell or a status."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from brierboard.common.csv_export import as_csv
from brierboard.common.text import counted
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.by_record.records import scored_records as all_scored
from brierboard.evaluation.by_record.records import worst_first, yes_among
from brierboard.evaluation.results import Results
from brierboard.ui.widgets import show
from brierboard.views import record_lists
from brierboard.views.charts.catalogue import leading
from brierboard.views.charts.paths import record_history
from brierboard.views.wording import record_noun

ROWS = 200
_MOST_CELLS = 30
_LONGEST_CELL = 2000
_OUTCOME_WORDS = {
    "binary": "the outcome was {}",
    "classes": "the true class was {}",
    "own": "each forecast has its own outcome",
}


def scored_records(results: Results, positions: np.ndarray, title: str, names: Sequence[str] = ()) -> None:
    """The scored records at these positions, worst first by the first of `names`."""
    shown = list(dict.fromkeys([*names, *leading(results)]))
    heading = f"{title}: {counted(len(positions), record_noun(results))}"
    yes = yes_among(results, positions)
    show.heading(heading if yes is None else f"{heading}, {yes:,} YES")
    if len(positions):
        worst = worst_first(results, shown[0], positions, ROWS)
        sheet = record_lists.record_sheet(results, worst, shown)
        main = record_lists.main_record_columns(results, sheet, shown[0])
        is_of_a_pair = len(names) > 1  # then their errors, which come first, are the point
        show.table(sheet, title, main=None if is_of_a_pair else main)
        _footer(results, all_scored(results)[positions], which="worst", key=title)


def any_records(results: Results, records: np.ndarray, title: str) -> None:
    """Some records, scored or not, in the order given."""
    show.heading(f"{title}: {counted(len(records), record_noun(results))}")
    shown = leading(results) or results.lineup.forecasts[:8]
    show.table(record_lists.record_sheet(results, records[:ROWS], shown), title)
    _footer(results, records, which="first", key=title)


def records_csv(results: Results, records: np.ndarray) -> bytes:
    """Some records with every forecast, to download."""
    return as_csv(record_lists.record_sheet(results, records, results.lineup.forecasts).table)


def _footer(results: Results, records: np.ndarray, *, which: str, key: str) -> None:
    """The download of all the records, and which of them were listed if not all were."""
    if len(records) > ROWS:
        show.quiet(f"The {which} {ROWS} are listed. The download has them all.")
    label = f"These {record_noun(results)}s"
    show.download(label, "records.csv", lambda: records_csv(results, records), key=f"records_{key}")


def one_record(analysis: Analysis, record: int, forecast: str, *, with_path: bool = True) -> None:
    """Every forecast for one scored record, with the user's own cells and how its baselines came about.

    Where files share a column name, the cell shown is that of the file which `forecast` came from.
    """
    results = analysis.results
    own = record_lists.record_sheet(results, np.array([record]), [], owner=forecast)
    [(name, outcome, *cells)] = own.text_rows()
    named_cells = list(zip(own.table.column_names[2:], cells, strict=True))
    noun = record_noun(results).capitalize()
    with st.container(border=True):
        show.heading(f"{noun} {name}: {_OUTCOME_WORDS[results.setting.kind].format(outcome)}")
        left, right = st.columns([3, 2] if results.setting.kind == "binary" else [5, 2])  # for a wider table
        with right:
            show.bullets(f"{column}: {cell[:_LONGEST_CELL]}" for column, cell in named_cells[:_MOST_CELLS] if cell)
            for line in record_lists.history_account(results, record):
                show.quiet(line)
        with left:
            show.table(record_lists.one_record_sheet(analysis, record), "Every forecast for this record")
        if with_path and (figure := record_history(results, record)):
            show.figure(results, figure, "record_history")
