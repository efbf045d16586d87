"""Where does the error come from, record by record?"""

import streamlit as st

from brierboard.evaluation import records
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.ledger.export import as_csv
from brierboard.text import counted, short_names
from brierboard.ui import controls, drill, frame, show
from brierboard.views import diagnosis, record_lists, sentences
from brierboard.views.charts import records as charts

analysis = frame.begin()
ledger = analysis.ledger
top_of_page = st.container()
names = frame.drawn_forecasts(analysis)


def record_by_record() -> None:
    everyone = [
        *ranked_forecasts(ledger),
        *sorted(ledger.baselines, key=lambda name: name not in (ledger.reference, ledger.hindsight)),
    ]
    left, right = st.columns([2, 3], gap="medium")
    with right, show.row():
        one = controls.one_of("Put this", "pair_one", everyone, width=200)
        other = controls.one_of("against this", "pair_other", [name for name in everyone if name != one], width=200)
    with left:
        key = f"pair_{everyone.index(one)}_{everyone.index(other)}"
        area = show.figure(ledger, charts.record_by_record(ledger, one, other), key, pick=charts.PICKED_AREA)
    with right:
        won, lost = records.wins(ledger, one, other)
        labels = short_names(ledger.names)
        show.text(f"{labels[one]} was closer on {counted(won, 'record')}, and {labels[other]} on {lost:,}.")
        if area and "x" in area and "y" in area:
            positions = records.with_errors_between(ledger, [(one, area["x"]), (other, area["y"])])
            drill.scored_records(ledger, positions, "In your selection", [one, other])
        else:
            show.quiet("Drag a box on the chart to list the records in it.")


def every_record() -> None:
    sheet = record_lists.all_records_sheet(ledger, tuple(names))
    show.table(sheet, "Every scored record, with each forecast's squared error")
    show.quiet(f"Click a heading to sort by it.\n{sentences.basis(ledger)}")
    show.download(
        "All records", "records.csv", lambda: as_csv(records.record_table(ledger, ledger.scored, ledger.forecasts))
    )


with top_of_page:
    show.answer(diagnosis.error_headline(ledger, names[0]))
    show.text("A record's squared error is (probability - outcome)². The Brier score is their mean.")
left, right = st.columns(2, gap="medium")
with left:
    show.figure(ledger, charts.spread(ledger, names), "spread")
with right:
    if figure := charts.concentration(ledger, names):
        show.figure(ledger, figure, "concentration")
show.figure(ledger, charts.yes_against_no(ledger, names), "yes_no")
show.section("One forecast against another")
record_by_record()
show.section("Every record")
every_record()
