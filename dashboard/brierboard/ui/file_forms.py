"""The Upload page's account of each file, with controls to change every guess."""

from functools import partial
from typing import Any

import streamlit as st

from brierboard.dataset.dataset import Dataset
from brierboard.dataset.forecast import Forecast
from brierboard.errors import Answer
from brierboard.evaluation.findings.coverage import id_hint
from brierboard.evaluation.records import unmatched
from brierboard.evaluation.results import Results
from brierboard.intake.detect.draft import Draft
from brierboard.loading.pipeline import Reading
from brierboard.loading.tables import SIDE_FILES
from brierboard.plan.roles import SINGLE_ROLES
from brierboard.reading.table import Table
from brierboard.text import counted, listed, quoted, short_names
from brierboard.ui import controls, edits, file_lines, given, reading_forms, show
from brierboard.ui.session import workspace
from brierboard.views import record_lists
from brierboard.views.sheet import Sheet

# Each role's label and help.
ROLES = {
    "outcome": ("Outcome", "The column that says what happened."),
    "forecast": ("Forecasts", "Columns of probabilities of YES, or of each class."),
    "id": ("Id", "The column that names a record. Several make one key. Files are joined on it."),
    "model": ("Forecaster", "In a long file, the column that says whose forecast a row is."),
    "predicted": ("Predicted label", "Set this if the forecast is confidence in a predicted label."),
    "option": ("Option", "Where each class has a row, the column that names the class."),
    "time": ("Forecast time", "When each forecast was made."),
    "deadline": ("Deadline", "When each record was due."),
    "resolved": ("Resolution time", "When each outcome became known."),
    "opened": ("Opening time", "When each record opened for forecasts. Scoring over its life starts there."),
    "until": ("Withdrawal time", "When each forecast was withdrawn. A blank means that it stood."),
}
_WITHOUT_ROLE = {"own": "Other columns", "unread": "Not read as a forecast"}
_MOST_NAMES = 12
_MOST_ANSWERS = 10
_MOST_CARDS = 4
_MOST_UNMATCHED = 1_000
_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 100
_WIDE = 220
_DOUBLE_WIDE = 448


def file_list() -> None:
    """A button for each file that removes it, and one that removes them all."""
    space = workspace()
    beside = {getattr(space.choices, role): f" ({word})" for role, word in SIDE_FILES.items()}
    labels = short_names([file.name for file in space.work.files], 40)
    for position, file in enumerate(space.work.files):
        label = show.literal(labels[file.name] + beside.get(file.name, ""))
        st.button(
            label,
            key=f"file_{position}",
            help="Remove this file",
            on_click=space.remove,
            args=(file.name,),
            icon=":material/close:",
        )
    st.button("Start again", on_click=space.clear)


def answers_given() -> None:
    """Every answer and choice in force, each as a button that takes it back. An example's own plan is left out."""
    work = workspace().work
    several = len(work.files) > 1 or len(work.choices.sources) > 1
    answers = given.removable(work.choices, name_files=several)
    if work.example:
        built_in = {answer.label for answer in given.removable(work.example.plan, name_files=several)}
        answers = [answer for answer in answers if answer.label not in built_in]
    if not answers:
        return
    first = answers[:_MOST_ANSWERS]
    rest = answers[_MOST_ANSWERS:]
    with st.container(gap="xsmall"):
        show.quiet("Your answers and choices. Click one to take it back.")
        _take_back_buttons(first, "first")
        if rest and (drawer := controls.drawer(f"{len(rest):,} more", "more_answers")):
            with drawer:
                _take_back_buttons(rest, "rest")


def _take_back_buttons(answers: list[Answer], key: str) -> None:
    with show.row():
        for position, answer in enumerate(answers):
            st.button(
                show.literal(answer.label),
                key=f"filter_given_{key}_{position}",  # styled as a filter's button is, to wrap
                icon=":material/close:",
                on_click=workspace().choose,
                kwargs=dict(answer.changes),
            )


def describe(reading: Reading, dataset: Dataset | None) -> None:
    """A card for each table or, where there are many, for the one that the visitor picks."""
    drafts = {draft.table.name: draft for draft in reading.understanding.drafts}
    shown = list(drafts)
    if len(drafts) > _MOST_CARDS:
        shown = [controls.one_of(f"File, of {len(drafts)}", "described", shown)]
    for name in shown:
        with st.container(border=True):
            _card(reading, drafts[name], dataset)


def _card(reading: Reading, draft: Draft, dataset: Dataset | None) -> None:
    """One table's columns, its first rows, its lines, and controls to change how it is read."""
    table = draft.table
    show.heading(f"{table.name}, sheet {table.sheet}" if table.sheet else table.name)
    size = f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')}"
    known = f", read as {draft.preset.title}" if draft.preset else ""
    parts = f", stacked from {listed([part.name for part in table.parts], 8)}" if table.parts else ""
    show.quiet(f"{size}{parts}{known}.\n{_columns_read(draft)}")
    show.table(_preview(table), f"The first rows of {table.name}")
    file_lines.of_table(table)
    if drawer := controls.drawer("Change what the columns are taken for", f"roles_{table.name}"):
        with drawer:
            _role_form(reading, draft)
            reading_forms.rows_form(reading, draft)
            _name_form(reading, draft, dataset)


def _preview(table: Table) -> Sheet:
    columns = list(table.columns.items())[:_PREVIEW_COLUMNS]
    return Sheet.of((name, column.run(0, _PREVIEW_ROWS).combine_chunks()) for name, column in columns)


def _columns_read(draft: Draft) -> str:
    """What each column was taken for: a line for those with a role, and one for the rest."""
    if draft.source.skip:
        return "It is not used."
    short = short_names(list(draft.table.columns), 60)
    with_role = {label: [column.name for column in draft.get(role)] for role, (label, _) in ROLES.items()}
    shown = {name for names in with_role.values() for name in names}
    rest: dict[str, list[str]] = {}
    for name, fate in draft.fates.items():
        if name not in shown:
            rest.setdefault(_WITHOUT_ROLE.get(fate.kind) or fate.detail.capitalize(), []).append(name)

    def sentences(groups: dict[str, list[str]]) -> str:
        shortened = {label: [short[name] for name in names] for label, names in groups.items() if names}
        return " ".join(f"{label}: {listed(names, 8)}." for label, names in shortened.items())

    return f"{sentences(with_role)}\n{sentences(rest)}".strip()


def _edit(reading: Reading, draft: Draft, also: dict[str, Any] | None = None, **changes: Any) -> None:
    """Make `changes` to one file's source, and those in `also` to the plan as a whole."""
    space = workspace()
    space.choose(**edits.for_file(space.choices, reading, draft.table.name, **changes), **(also or {}))


def _role_form(reading: Reading, draft: Draft) -> None:
    with show.row():
        for role in ROLES:
            _role_picker(reading, draft, role)
        reading_forms.scale_picker(reading, draft)
        if len(draft.table.sheets) > 1:
            _sheet_picker(reading, draft)


def _role_picker(reading: Reading, draft: Draft, role: str) -> None:
    """A choice of the column, or columns, that have this role in one file."""
    label, meaning = ROLES[role]
    key = f"{role}_{draft.table.name}"
    columns = list(draft.table.columns)
    chosen = [column.name for column in draft.get(role)]

    def write(new: Any) -> None:
        stale = {"only": None} if role in ("forecast", "model") else {}
        _edit(reading, draft, stale, **{role: new if role in SINGLE_ROLES else tuple(new)})

    if role in SINGLE_ROLES:
        controls.bound(
            st.selectbox,
            label,
            key,
            chosen[0] if chosen else "",
            write,
            options=["", *columns],
            format_func=lambda name: name or "None",
            help=meaning,
            width=_WIDE,
        )
    else:
        width = _DOUBLE_WIDE if role == "forecast" else _WIDE
        controls.bound(
            st.multiselect, label, key, chosen, write, options=columns, help=meaning, width=width, placeholder="None"
        )


def _sheet_picker(reading: Reading, draft: Draft) -> None:
    table = draft.table
    controls.bound(
        st.selectbox,
        "Sheet",
        f"sheet_{table.name}",
        table.sheet,
        lambda new: _edit(reading, draft, sheet=new),
        options=list(table.sheets),
        width=_WIDE,
    )


def _name_form(reading: Reading, draft: Draft, dataset: Dataset | None) -> None:
    """A box for the name of each forecast in one file or, where there are many, of the one that the visitor picks."""
    file = draft.table.name
    forecasts = edits.forecasts_of(dataset)
    own = {origin.key: forecast for forecast in forecasts for origin in forecast.origins if origin.file.name == file}
    shown = list(own)
    if len(own) > _MOST_NAMES:
        shown = [controls.one_of("Forecast to rename", f"renamed_{file}", shown)]

    def rename(original: str, forecast: Forecast, typed: str) -> None:
        new = typed.strip()
        if new != forecast.name and any(other.name == new for other in forecasts):
            workspace().refuse(f"Another forecast is named {quoted(typed)}. Choose another name.")
            return
        names = {key: name for key, name in (draft.source.names | {original: new}).items() if name}
        references = edits.renamed(workspace().choices, forecast.name, new or forecast.origins[0].name)
        _edit(reading, draft, references, names=names)

    labels = short_names(shown, 25)
    with show.row():
        for original in shown:
            controls.bound(
                st.text_input,
                show.literal(f"Name of {labels[original]}"),
                f"name_{file}_{original}",
                own[original].name,
                partial(rename, original, own[original]),
                width=_WIDE,
            )


def match(results: Results) -> None:
    """How many ids are in every file, and a drawer with those that are not."""
    file_count = results.setting.files
    if file_count == 1:
        return
    lacking = unmatched(results, _MOST_UNMATCHED)
    total = results.counts.total
    files = "both files" if file_count == 2 else f"all {file_count} files"
    show.text(f"{total - lacking.total:,} of {counted(total, 'id is', 'ids are')} in {files}. {id_hint(results)}")
    if not lacking.total:
        return
    if drawer := controls.drawer(f"The {counted(lacking.total, 'id')} that some file lacks", "unmatched"):
        with drawer:
            show.table(record_lists.unmatched_sheet(lacking), "Ids that are not in every file")
            if lacking.total > _MOST_UNMATCHED:
                show.quiet(f"The first {_MOST_UNMATCHED:,} are listed. The ledger has them all.")


def outcome_form(reading: Reading) -> None:
    """Controls for which of the outcome's values are YES, NO and void, and for what YES means."""
    columns = [column for draft in reading.understanding.used for column in draft.get("outcome")]
    values = [value for column in columns for value in column.coded.values[:100].to_pylist() if value]
    choices = workspace().choices
    with show.row():
        for field, label in (("yes", "YES values"), ("no", "NO values"), ("void", "Void values")):
            offered = list(dict.fromkeys([*values, *getattr(choices, field)]))
            controls.choice(st.multiselect, label, field, options=offered, placeholder="As guessed", width=_WIDE)
        controls.pick_choice("Any other value is", "others", ["no", "void"], none="Asked about", width=_WIDE)
    reading_forms.outcome_kinds(values)
    controls.choice(st.text_input, "What YES means, in your words", "event", placeholder="it rains", width=_DOUBLE_WIDE)
