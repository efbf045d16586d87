"""The forecasts, the reference and the filters, for all pages. All of it is part of the plan."""

from contextlib import suppress

import streamlit as st

from brierboard.errors import InputError
from brierboard.evaluation.acceptance import check, has_criteria
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.segments import scored_labels
from brierboard.intake.record_columns import RecordColumn
from brierboard.ledger.baselines import BY_CATEGORY, HISTORY, KEYWORDS
from brierboard.ledger.filters import OPERATORS, parse_condition, write_condition
from brierboard.ledger.model import Ledger
from brierboard.reading.saved import SUFFIX, save
from brierboard.text import find_name
from brierboard.ui import controls, show, unapplied
from brierboard.ui.session import workspace
from brierboard.views import sentences
from brierboard.views.glossary import TERMS

_MOST_VALUES = 300
_OPERATOR_WORDS = dict(zip(OPERATORS, ["is", "is not", "under", "at most", "over", "at least"], strict=True))


def draw() -> None:
    space = workspace()
    if (analysis := space.shown.analysis) is None:
        return
    with st.sidebar:
        show.heading("Brierboard")
        show.quiet(f"{space.shown.work.title}\n{sentences.record_count(analysis.ledger)}")
        if space.shown.work.files != space.work.files:
            show.text("The new files have an open question. Settle it to change these choices.")
            return
        _forecasts(analysis.ledger)
        reference_picker(analysis.ledger, "reference")
        _filters(analysis)
        _hand_on(analysis)


def _forecasts(ledger: Ledger) -> None:
    space = workspace()
    names = list(ledger.entries.forecasts)
    if len(names) > 1:
        controls.bound(
            st.multiselect,
            "Forecasts",
            key="only",
            value=[name for wanted in space.choices.only if (name := find_name(wanted, names))],
            write=lambda new: space.choose(only=new),
            options=names,
            placeholder=f"All {len(names):,}",
        )


def reference_picker(ledger: Ledger, key: str) -> None:
    """The choice of what skill is measured against."""
    space = workspace()
    keywords = {name: keyword for keyword, name in KEYWORDS.items()}
    has_default = ledger.reference is not None and space.choices.reference is None
    has_default |= ledger.training is not None or ledger.plan.train_rate is not None
    history = [HISTORY, BY_CATEGORY] if ledger.history else []
    no_reference = [] if has_default else [""]
    offered = [*no_reference, *ledger.baselines, *history, *ledger.entries.forecasts, *ledger.recalibrated]

    def write(name: str | None) -> None:
        is_forecast = name in ledger.entries.forecasts
        space.choose(reference=(name if is_forecast else keywords.get(name or "", name)) or None)

    controls.bound(
        st.selectbox,
        "Reference",
        key,
        ledger.reference or "",
        write,
        options=list(dict.fromkeys(offered)),
        format_func=lambda name: name or "None",
        accept_new_options=True,
        help=f"{TERMS['Reference']} You can also type a rate, such as 2%. Add a training file on the Upload page.",
    )


def _filters(analysis: Analysis) -> None:
    space = workspace()
    columns = {column.name: column for column in analysis.ledger.entries.steady_columns}
    if columns:
        name = controls.one_of(
            "Filter on", "filter_column", ["", *columns], format_func=lambda n: n or "No column", width="stretch"
        )
        if name and (values := few_values(columns[name])):
            _value_filter(analysis.ledger, columns[name], values)
        elif name:
            _comparison_filter(columns[name])
    waiting = unapplied.filters()
    for position, text in enumerate(space.choices.where):
        if text in waiting:
            with show.callout("warning", f"waiting_{position}", "Not applied"):
                _remove_button(text, position)
        else:
            _remove_button(text, position)


def _remove_button(text: str, position: int) -> None:
    """A filter, as a button that removes it."""
    space = workspace()
    st.button(
        show.literal(text),
        key=f"filter_{position}",
        icon=":material/close:",
        help="Remove this filter",
        wrap=True,
        on_click=space.choose,
        kwargs={"where": [other for other in space.choices.where if other != text]},
    )


def few_values(column: RecordColumn) -> list[str]:
    """The values to choose among, or none where there are too many."""
    first = column.first
    if first.is_dates or (first.is_numeric and first.few_values is None) or len(first.sample.unique()) > _MOST_VALUES:
        return []
    names = column.labels(False).names
    return (
        sorted(names.to_pylist(), key=lambda name: (first.is_numeric and len(name), name.lower()))
        if len(names) <= _MOST_VALUES
        else []
    )


def _value_filter(ledger: Ledger, column: RecordColumn, values: list[str]) -> None:
    """A pick among a column's values, each of which is one of the plan's filters."""
    space = workspace()
    mine = {}
    for text in set(space.choices.where) & set(ledger.plan.where):
        condition = parse_condition(ledger.entries, text, ledger.plan.where)
        if condition.column.name == column.name and condition.operator == "=":
            mine[text] = find_name(condition.value, values)
    others = [text for text in space.choices.where if not mine.get(text)]
    controls.bound(
        st.multiselect,
        "Keep these values",
        f"values_{column.name}",
        [mine[t] for t in space.choices.where if mine.get(t)],
        lambda new: space.choose(where=[*others, *(write_condition(column.name, "=", value) for value in new)]),
        options=values,
        placeholder="All",
        format_func=lambda value: value or "(blank)",
    )


def _comparison_filter(column: RecordColumn) -> None:
    """A form that adds a filter, for a column with too many values to list."""
    space = workspace()
    ordered = column.first.is_numeric or column.first.is_dates

    def add() -> None:
        text = write_condition(
            column.name, st.session_state[f"operator_{ordered}"], st.session_state["filter_value"].strip()
        )
        if st.session_state["filter_value"].strip():
            space.choose(where=list(dict.fromkeys([*space.choices.where, text])))

    with st.form("new_filter", border=False, clear_on_submit=True):
        left, right = st.columns(2, gap="xsmall")
        operators = list(OPERATORS)[::-1] if ordered else ["=", "!="]
        left.selectbox("Keep if", operators, key=f"operator_{ordered}", format_func=_OPERATOR_WORDS.__getitem__)
        right.text_input("Value", key="filter_value", placeholder="Type one")
        st.form_submit_button("Add filter", on_click=add)


def _hand_on(analysis: Analysis) -> None:
    """The report and the saved evaluation."""
    st.divider()
    with_records = controls.view(
        st.toggle,
        "Records in the report",
        "with_records",
        True,
        help="Turn off to leave out ids and text, for sharing.",
    )
    try:
        if has_criteria(analysis.plan):
            check(analysis)
    except InputError:
        show.quiet("The report needs complete criteria: see Acceptance on the Decisions page.")
    else:
        show.download("Report", "report.html", lambda: _report(analysis, with_records), width="stretch")
    show.download(
        "Save evaluation",
        f"evaluation{SUFFIX}",
        lambda: save(analysis.files, analysis.plan),
        width="stretch",
        help="One file with the inputs and the plan. Drop it on the Upload page to carry on.",
    )


def _reported_split(ledger: Ledger) -> str | None:
    """The split last seen on the Segments page, while the files still allow it."""
    if by := workspace().view.get("report_by"):
        with suppress(InputError):
            scored_labels(ledger, by)
            return by
    return None


def _report(analysis: Analysis, with_records: bool) -> str:
    from brierboard.views.report import report

    by = _reported_split(analysis.ledger) if with_records else None
    return report(analysis, by=by, with_records=with_records)
