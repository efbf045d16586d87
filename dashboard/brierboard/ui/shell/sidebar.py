"""The forecasts, the reference and the filters, for all pages. All of it is part of the plan."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import streamlit as st

from brierboard.common.baseline_names import BY_CATEGORY, HISTORY, KEYWORDS, crowd_name
from brierboard.common.text import counted, find_name
from brierboard.dataset.columns import UserColumn
from brierboard.dataset.conditions import BLANK, HAS_WORDS, OPERATOR_WORDS, OPERATORS, write_condition
from brierboard.errors import InputError, More
from brierboard.evaluation.acceptance import with_usable_criteria
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.results import Results
from brierboard.evaluation.sharing.disclosure import Disclosure
from brierboard.evaluation.slicing.segments import segments
from brierboard.evaluation.standings import Standings
from brierboard.evaluation.sums import Split
from brierboard.loading.command import report_page, standings_page
from brierboard.plan import Plan
from brierboard.reading.formats.saved import SUFFIX, save
from brierboard.reading.source_file import SourceFile
from brierboard.ui.session import workspace
from brierboard.ui.shell import history, unapplied
from brierboard.ui.streamlit_internals import Container
from brierboard.ui.widgets import binary_view, controls, show
from brierboard.ui.widgets.user_columns import few_values, shown_dataset
from brierboard.views import sentences
from brierboard.views.glossary import TERMS

_WORDS_OF_PROSE = 4
_CROWD = crowd_name("mean")


def draw() -> None:
    """The sidebar, once there are results."""
    space = workspace()
    if space.id:
        with st.sidebar, st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="brand"):
            show.heading("Brierboard")
            history.undo_and_redo()
    if (analysis := space.shown.analysis) is None:
        if found := space.shown.standings_alone:
            _for_standings(found)
        return
    with st.sidebar:
        show.quiet(f"{space.shown.work.title}\n{_what_is_scored(analysis)}")
        if space.shown.work.files != space.work.files:
            show.text("The new files have an open question. Settle it to change these choices.")
            return
        if space.work.is_summary:
            show.quiet("This is a summary, so its forecasts, its reference and its filters are fixed.")
            _hand_on(analysis)
            return
        binary_view.way_back(analysis)
        _forecasts(analysis.results)
        _reference(analysis.results)
        _new_filter(analysis.results.plan)
        _chosen_filters()
        _hand_on(analysis)


def _what_is_scored(analysis: Analysis) -> str:
    """The size of the field, where standings come first, and otherwise the count of records."""
    shown = workspace().shown
    if shown.opens_on_standings and (found := shown.standings):
        return f"{counted(len(found.rows), 'forecaster')} and {counted(found.questions, 'question')}."
    return sentences.record_count(analysis.results)


def _for_standings(found: Standings) -> None:
    """The sidebar where there are too many forecasters to compare: the filters, and the ways to hand on."""
    work = workspace().shown.work
    with st.sidebar:
        show.quiet(work.title)
        if work.files == workspace().work.files:
            _new_filter(found.plan)
            _chosen_filters()
        with _hand_on_menu():
            with_records = _with_records()
            page = partial(
                standings_page, found, shown_dataset().records, work.files, work.choices, with_records=with_records
            )
            show.download("Report", "report.html", page, width="stretch")
            _save_and_share(work.files, found.plan)


def _forecasts(results: Results) -> None:
    space = workspace()
    names = list(results.lineup.read)
    if len(names) > 1:
        controls.bound(
            st.multiselect,
            "Forecasts",
            key="only",
            value=[name for wanted in space.choices.only if (name := find_name(wanted, names))],
            write=lambda new: space.choose(only=new),
            options=names,
            placeholder="Both" if len(names) == 2 else f"All {len(names):,}",
        )


def _reference(results: Results) -> None:
    """The choice of what skill is measured against."""
    space = workspace()
    keywords = {name: keyword for keyword, name in KEYWORDS.items()}

    def write(name: str | None) -> None:
        if name in results.lineup.read:
            space.choose(reference=name)
        elif name == _CROWD:
            space.choose(reference=name, combine=list(dict.fromkeys([*results.plan.combine, "mean"])))
        else:
            space.choose(reference=keywords.get(name or "", name) or None)

    controls.bound(
        st.selectbox,
        "Reference",
        key="reference",
        value=results.lineup.reference or "",
        write=write,
        options=_possible_references(results),
        format_func=lambda name: name or "None",
        accept_new_options=results.data.has_threshold,
        help=_reference_help(results),
    )


def _reference_help(results: Results) -> str:
    """What a reference is, and the other ways to one that this kind of outcome allows."""
    data = results.data
    parts = [TERMS["Reference"]]
    if data.has_threshold:
        parts.append("You can also type a rate, such as 2%.")
    if data.has_one_rate or data.has_shared_classes:
        parts.append("Add a training file on the Upload page.")
    if data.has_classes:
        parts.append("Constants and history need one class against the rest.")
    return " ".join(parts)


def _possible_references(results: Results) -> list[str]:
    """Every baseline and forecast. A blank, for no reference, is offered only where none applies by default."""
    lineup = results.lineup
    is_implied = lineup.reference is not None and workspace().choices.reference is None
    has_training_rate = results.data.training is not None or results.plan.train_rate is not None
    no_reference = [] if is_implied or has_training_rate else [""]
    has_history = results.data.has_history and results.data.has_one_rate
    history = [HISTORY, BY_CATEGORY] if has_history else []
    crowd = [_CROWD] if len(lineup.read) > 1 and not results.data.has_own_outcomes else []
    return list(dict.fromkeys([*no_reference, *lineup.baselines, *history, *crowd, *lineup.read, *lineup.recalibrated]))


def _new_filter(plan: Plan) -> None:
    """The choice of a column, and the control that filters on it."""
    columns = {column.name: column for column in shown_dataset().records.steady_columns}
    if not columns:
        return
    name = controls.one_of(
        "Filter on", "filter_column", ["", *columns], format_func=lambda name: name or "No column", width="stretch"
    )
    if not name:
        return
    column = columns[name]
    if values := few_values(column):
        _value_filter(plan, column, values)
    if not values or column.contents.is_numeric or _is_prose(values):
        _comparison_filter(column)


def _is_prose(values: list[str]) -> bool:
    """Whether values are long enough that one would look for words in them."""
    return any(len(value.split()) >= _WORDS_OF_PROSE for value in values)


def _chosen_filters() -> None:
    waiting = unapplied.filters()
    for position, text in enumerate(workspace().choices.where):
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
        on_click=space.update,
        args=(lambda choices: {"where": [other for other in choices.where if other != text]},),
    )


def _value_filter(plan: Plan, column: UserColumn, values: list[str]) -> None:
    """A pick among a column's values, each of which is one of the plan's filters."""
    space = workspace()
    kept = _kept_values(plan, column, values)

    def write(picked: list[str]) -> None:
        new = [write_condition(column.name, "=", value) for value in picked]
        space.update(lambda choices: {"where": [*(text for text in choices.where if text not in kept), *new]})

    controls.bound(
        st.multiselect,
        "Keep these values",
        key=f"values_{column.name}",
        value=[kept[text] for text in space.choices.where if text in kept],
        write=write,
        options=values,
        placeholder="All",
        format_func=lambda value: value or BLANK,
    )


def _kept_values(plan: Plan, column: UserColumn, values: list[str]) -> dict[str, str]:
    """For each filter in force that keeps one of this column's values, that value."""
    records = shown_dataset().records
    in_force = plan.where
    kept = {}
    for text in set(workspace().choices.where) & set(in_force):
        tested, condition = records.condition(text, in_force)
        value = find_name(condition.value, values)
        if value is None and condition.value.lower() == BLANK:
            value = find_name("", values)
        if tested.name == column.name and condition.operator == "=" and value is not None:
            kept[text] = value
    return kept


def _comparison_filter(column: UserColumn) -> None:
    """A form that adds a filter: one end of a range, a day, month or year, or some words."""
    space = workspace()
    is_ordered = column.contents.is_numeric or column.contents.is_dates
    operators = list(reversed(OPERATORS)) if is_ordered else [HAS_WORDS, "=", "!="]
    if column.contents.is_dates:
        operators = list(OPERATORS)
    operator_key = f"operator_{column.name}"
    example = "2025, 2025-07 or 2025-07-14" if column.contents.is_dates else "Type one"

    def add() -> None:
        if value := st.session_state["filter_value"].strip():
            text = write_condition(column.name, st.session_state[operator_key], value)
            space.choose(where=More([text]))

    with st.form("new_filter", border=False, clear_on_submit=True):
        st.selectbox("Keep if", operators, key=operator_key, format_func=OPERATOR_WORDS.__getitem__)
        st.text_input("Value", key="filter_value", placeholder=example)
        st.form_submit_button("Add filter", on_click=add)


def _hand_on_menu() -> Container:
    st.divider()
    return st.popover("Report, save or share", icon=":material/ios_share:", width="stretch", key="hand_on")


def _with_records() -> bool:
    return controls.view(
        st.toggle,
        "Records in the report",
        key="with_records",
        default=False,
        help="Turn on to include the ids and cells of the worst mistakes. Ignored columns always stay out.",
    )


def _hand_on(analysis: Analysis) -> None:
    """The report, the saved evaluation and links."""
    reported = with_usable_criteria(analysis)
    with _hand_on_menu():
        with_records = _with_records()
        show.download("Report", "report.html", lambda: _report(reported, with_records), width="stretch")
        if reported is not analysis:
            show.quiet("The report leaves out your criteria, which can't be checked now. See Acceptance, on Decisions.")
        _save_and_share(analysis.files, analysis.plan)


def _save_and_share(files: Sequence[SourceFile], plan: Plan) -> None:
    st.divider()
    show.download(
        "Save evaluation",
        f"evaluation{SUFFIX}",
        lambda: save(files, plan),
        width="stretch",
        help="One file with the inputs and the plan. Drop it on the Upload page to carry on.",
    )
    show.quiet("A saved evaluation holds your files whole, with every record. So does a shared copy.")
    history.sharing()


def _reported_split(results: Results, with_records: bool) -> Split | None:
    """The split last seen on the Segments page, while the files still allow it and it may be handed on."""
    by = workspace().view.get("report_by")
    if by and Disclosure.of(results, with_records=with_records).offers(by):
        with suppress(InputError):
            segments(results, by)
            return by
    return None


def _report(analysis: Analysis, with_records: bool) -> str:
    return report_page(analysis, by=_reported_split(analysis.results, with_records), with_records=with_records)
