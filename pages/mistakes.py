"""Where was it sure, and wrong?"""

import streamlit as st

from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.mistakes import Agreement, Kind, Narrowing, mistakes
from brierboard.ledger.export import as_csv
from brierboard.text import counted
from brierboard.ui import controls, drill, frame, keys, show
from brierboard.ui.session import workspace
from brierboard.ui.sidebar import few_values
from brierboard.views import diagnosis, record_lists, sentences, tables

analysis = frame.begin()
ledger, view = analysis.ledger, workspace().view
KINDS: dict[str, Kind | None] = {"Both": None, "Misses": "miss", "False alarms": "false alarm"}
AGREEMENT: dict[str, Agreement | None] = {"Any": None, "All were wrong": "all", "Only this one was": "only"}


def narrowing() -> Narrowing:
    names, columns = ranked_forecasts(ledger), {column.name: column for column in ledger.entries.own_columns}
    with show.row():
        chosen = controls.view(st.multiselect, "Forecast", "wrong", [], options=names, placeholder="All", width=230)
        kind = KINDS[controls.switch("Kind", "kind", list(KINDS))]
        search = controls.view(st.text_input, "Search", "search", "", placeholder="Any text or id", width=230)
    with show.row():
        agreement = (
            AGREEMENT[controls.one_of("Other forecasts", "agreement", list(AGREEMENT), width=170)]
            if len(names) > 1
            else None
        )
        least = controls.view(
            st.number_input,
            "Confidence at least, %",
            "confidence",
            0.0,
            min_value=0.0,
            max_value=100.0,
            step=5.0,
            format="%g",
            width=180,
            help="The probability given to the outcome that did not happen.",
        )
        column = columns and controls.one_of(
            "Column", "mistake_column", ["", *columns], format_func=lambda n: n or "Any", width=170
        )
        values = []
        if column:
            key, offered = f"mistake_values_{column}", few_values(columns[column])
            typed = {} if offered else {"accept_new_options": True, "placeholder": "Type a value"}
            values = controls.view(
                st.multiselect, "Values", key, [], options=offered or view.get(key, []), width=230, **typed
            )
    if within := view.get("within"):
        label = show.literal(f"Only {tables.slice_label(within.by, within.label)}")
        st.button(label, key="filter_within", icon=":material/close:", on_click=view.pop, args=("within", None))
    return Narrowing(
        tuple(chosen), kind, round(least / 100, 15), agreement, search, column or None, tuple(values), within
    )


top_of_page = st.container()
wanted = narrowing()
found = mistakes(analysis, wanted, drill.ROWS)
with top_of_page:
    show.answer(diagnosis.mistake_headline(ledger, found, narrowed=wanted != Narrowing()))
    show.text(
        f"A mistake is a forecast on the wrong side of the threshold, {analysis.plan.threshold:g}: a miss if the "
        "outcome was YES, a false alarm if it was NO. The filters here narrow this list, and change no score."
    )
if found.total:
    key = f"mistake_rows_{controls.work_key()}_{keys.digest(wanted)}"
    sheet = record_lists.mistake_sheet(ledger, found)
    rows = show.selectable_table(sheet, "The most confident mistakes", key)
    notes = [f"{counted(found.total, 'mistake')}."]
    if found.total > len(found.record):
        notes.append(f"The most confident {len(found.record)} are listed.")
    show.quiet(f"{' '.join(notes)} Select a row to see its record below.\n{sentences.basis(ledger)}")
    show.download(
        "These mistakes",
        "mistakes.csv",
        lambda: as_csv(
            record_lists.mistake_sheet(ledger, mistakes(analysis, wanted, None), with_source=True).for_file()
        ),
    )
    selected = rows[0] if rows else 0
    drill.one_record(analysis, int(found.record[selected]), str(found.forecast[selected]))
show.section("More mistakes than it promised?")
show.text("Even a calibrated forecast is sometimes wrong. Far more mistakes than that means overconfidence.")
show.table(record_lists.mistake_count_sheet(analysis), "Mistakes made and expected")
