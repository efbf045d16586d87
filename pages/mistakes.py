"""Where was it sure, and wrong?"""

import streamlit as st

from brierboard.csv_export import as_csv
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.mistakes import Mistakes, mistakes
from brierboard.evaluation.sums import Agreement, Kind, Narrowing, Slice
from brierboard.text import counted
from brierboard.ui import class_errors, controls, drill, frame, keys, show
from brierboard.ui.session import workspace
from brierboard.ui.user_columns import few_values, shown_dataset
from brierboard.views import diagnosis, record_lists, sentences, tables

analysis = frame.begin()
results = analysis.results
view = workspace().view
has_classes = results.setting.kind == "classes"
KINDS: dict[str, Kind | None] = {"Both": None, "Misses": "miss", "False alarms": "false alarm"}
AGREEMENT: dict[str, Agreement | None] = {"Any": None, "All were wrong": "all", "Only this one was": "only"}


def choose_narrowing() -> Narrowing:
    """The controls that narrow the list."""
    names = ranked_forecasts(results)
    with show.row():
        chosen = controls.view(
            st.multiselect, "Forecast", "wrong", default=[], options=names, placeholder="All", width=230
        )
        kind = None if has_classes else KINDS[controls.switch("Kind", "kind", list(KINDS))]
        true_class = choose_class("True class", "true_class")
        predicted_class = choose_class("Predicted", "predicted_class")
        search = controls.view(st.text_input, "Search", "search", default="", placeholder="Any text or id", width=230)
    with show.row():
        agreement = choose_agreement() if len(names) > 1 else None
        confidence = choose_confidence()
        column, values = choose_values()
    within = chosen_slice()
    return Narrowing(
        forecasts=tuple(chosen),
        kind=kind,
        confidence=confidence,
        agreement=agreement,
        search=search,
        column=column,
        values=values,
        within=within,
        true_class=true_class,
        predicted_class=predicted_class,
    )


def choose_class(label: str, key: str) -> str | None:
    if not has_classes:
        return None
    offered = ["", *results.setting.classes]
    return controls.one_of(label, key, offered, format_func=lambda name: name or "Any", width=170) or None


def choose_agreement() -> Agreement | None:
    return AGREEMENT[controls.one_of("Other forecasts", "agreement", list(AGREEMENT), width=170)]


def choose_confidence() -> float:
    """The least confidence to list, from 0 to 1."""
    wrong = "the class that was predicted" if has_classes else "the outcome that did not happen"
    percent = controls.view(
        st.number_input,
        "Confidence at least, %",
        "confidence",
        default=0.0,
        min_value=0.0,
        max_value=100.0,
        step=5.0,
        format="%g",
        width=180,
        help=f"The probability given to {wrong}.",
    )
    return round(percent / 100, 15)  # so that it equals the same probability in a file


def choose_values() -> tuple[str | None, tuple[str, ...]]:
    """One of the user's columns, and the values to keep. They are typed where there are too many to list."""
    columns = {column.name: column for column in shown_dataset().records.own_columns}
    if not columns:
        return None, ()
    name = controls.one_of(
        "Column", "mistake_column", ["", *columns], format_func=lambda name: name or "Any", width=170
    )
    if not name:
        return None, ()
    key = f"mistake_values_{name}"
    offered = few_values(columns[name])
    typing = {} if offered else {"accept_new_options": True, "placeholder": "Type a value"}
    options = offered or view.get(key, [])
    values = controls.view(st.multiselect, "Values", key, default=[], options=options, width=230, **typing)
    return name, tuple(values)


def chosen_slice() -> Slice | None:
    """The weak spot that the visitor came from, if any, as a button that removes it."""
    if within := view.get("within"):
        label = show.literal(f"Only {tables.slice_label(within.by, within.label)}")
        st.button(label, key="filter_within", icon=":material/close:", on_click=view.pop, args=("within", None))
    return within


def listing(found: Mistakes, narrowing: Narrowing) -> None:
    """The most confident mistakes, and the record of the selected one."""
    key = f"mistake_rows_{keys.work_key()}_{keys.digest(narrowing)}"
    rows = show.selectable_table(record_lists.mistake_sheet(results, found), "The most confident mistakes", key)
    notes = [f"{counted(found.total, 'mistake')}."]
    if found.is_cut_short:
        notes.append(f"The most confident {len(found.record)} are listed.")
    show.quiet(f"{' '.join(notes)} Select a row to see its record below.\n{sentences.basis(results)}")
    show.download("These mistakes", "mistakes.csv", lambda: all_as_csv(narrowing))
    selected = rows[0] if rows else 0
    drill.one_record(analysis, int(found.record[selected]), str(found.forecast[selected]))


def all_as_csv(narrowing: Narrowing) -> bytes:
    every_mistake = mistakes(analysis, narrowing, None)
    return as_csv(record_lists.mistake_sheet(results, every_mistake, with_source=True).for_file())


def made_and_expected() -> None:
    show.section("More mistakes than it promised?")
    show.text("Even a calibrated forecast is sometimes wrong. Far more mistakes than that means overconfidence.")
    show.table(record_lists.mistake_count_sheet(analysis), "Mistakes made and expected")


def what_a_mistake_is() -> str:
    if has_classes:
        return (
            "A mistake is a record whose top class was not the true one. They are listed by squared error, "
            "which runs from 0 to 2."
        )
    return (
        f"A mistake is a forecast on the wrong side of the threshold, {analysis.plan.threshold:g}: a miss if the "
        "outcome was YES, a false alarm if it was NO."
    )


top_of_page = st.container()
narrowing = choose_narrowing()
found = mistakes(analysis, narrowing, drill.ROWS)
with top_of_page:
    show.answer(diagnosis.mistake_headline(results, found, narrowed=narrowing != Narrowing()))
    show.text(f"{what_a_mistake_is()} The filters here narrow this list, and change no score.")
if found.total:
    listing(found, narrowing)
class_errors.confusion(results)
made_and_expected()
