"""The Upload page's account of each file, with controls to change every guess."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from brierboard.errors import Answer
from brierboard.evaluation.findings.records import id_hint
from brierboard.evaluation.pipeline import SIDE_FILES, Reading
from brierboard.intake.draft import SINGLE_ROLES, Draft
from brierboard.intake.entries import Entries
from brierboard.intake.series import Series
from brierboard.ledger.model import Ledger
from brierboard.text import counted, listed, quoted, short_names
from brierboard.ui import controls, edits, file_lines, given, show
from brierboard.ui.session import workspace
from brierboard.views import record_lists

# Each role's label and help.
ROLES = {
    "outcome": ("Outcome", "The column that says what happened."),
    "forecast": ("Forecasts", "Columns of probabilities of YES."),
    "id": ("Id", "The column that names a record. Several make one key. Files are joined on it."),
    "model": ("Forecaster", "In a long file, the column that says whose forecast a row is."),
    "predicted": ("Predicted label", "Set this if the forecast is confidence in a predicted label."),
    "time": ("Forecast time", "When each forecast was made."),
    "deadline": ("Deadline", "When each record was due."),
    "resolved": ("Resolution time", "When each outcome became known."),
}
_SCALES = {None: "As the file says", False: "0 to 1", True: "Percent, 0 to 100"}
_WITHOUT_ROLE = {"own": "Your own", "unread": "Not read as a forecast"}
_MOST_NAMES = 12
_MOST_ANSWERS = 10


def file_list() -> None:
    space = workspace()
    beside = {getattr(space.choices, role): f" ({word})" for role, word in SIDE_FILES.items()}
    labels = short_names([file.name for file in space.work.files], 40)
    for position, file in enumerate(space.work.files):
        label = show.literal(labels[file.name] + beside.get(file.name, ""))
        st.button(label, f"file_{position}", "Remove this file", space.remove, (file.name,), icon=":material/close:")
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
    first, rest = answers[:_MOST_ANSWERS], answers[_MOST_ANSWERS:]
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


def describe(reading: Reading, entries: Entries | None) -> None:
    """A card for each table: its columns, its first rows, its lines, and controls to change how it is read."""
    drafts = {draft.table.name: draft for draft in reading.understanding.drafts}
    if len(drafts) > 4:
        drafts = {(name := controls.one_of(f"File, of {len(drafts)}", "described", list(drafts))): drafts[name]}
    for name, draft in drafts.items():
        with st.container(border=True):
            table = draft.table
            known = f", read as {draft.preset.title}" if draft.preset else ""
            show.heading(name + (f", sheet {table.sheet}" if table.sheet else ""))
            size = f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')}"
            show.quiet(f"{size}{known}.\n{_columns_read(draft)}")
            show.table(record_lists.preview_sheet(table, 5), f"The first rows of {name}")
            file_lines.of_table(table)
            if drawer := controls.drawer("Change what the columns are taken for", f"roles_{name}"):
                with drawer:
                    _role_form(reading, draft)
                    _name_form(reading, draft, entries)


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
    space = workspace()
    space.choose(**edits.for_file(space.choices, reading, draft.table.name, **changes), **(also or {}))


def _role_form(reading: Reading, draft: Draft) -> None:
    table, columns = draft.table, list(draft.table.columns)
    with show.row():
        for role, (label, meaning) in ROLES.items():
            names, key = [column.name for column in draft.get(role)], f"{role}_{table.name}"

            def write(new: Any, role: str = role) -> None:
                stale = {"only": None} if role in ("forecast", "model") else {}
                _edit(reading, draft, stale, **{role: new if role in SINGLE_ROLES else tuple(new)})

            if role in SINGLE_ROLES:
                options = {"options": ["", *columns], "format_func": lambda name: name or "None"}
                controls.bound(st.selectbox, label, key, "".join(names), write, help=meaning, width=220, **options)
            else:
                controls.bound(
                    st.multiselect,
                    label,
                    key,
                    names,
                    write,
                    options=columns,
                    help=meaning,
                    width=448 if role == "forecast" else 220,
                    placeholder="None",
                )
        scales = {word: value for value, word in _SCALES.items()}
        controls.bound(
            st.selectbox,
            "Scale",
            f"scale_{table.name}",
            _SCALES[draft.source.percent],
            lambda new: _edit(reading, draft, percent=scales[new]),
            options=list(scales),
            width=220,
        )
        if len(table.sheets) > 1:
            write_sheet, sheets = lambda new: _edit(reading, draft, sheet=new), list(table.sheets)
            controls.bound(
                st.selectbox, "Sheet", f"sheet_{table.name}", table.sheet, write_sheet, options=sheets, width=220
            )


def _name_form(reading: Reading, draft: Draft, entries: Entries | None) -> None:
    forecasts = entries.forecasts.values() if entries else ()
    own = {o.key: series for series in forecasts for o in series.origins if o.link.table.name == draft.table.name}
    if len(own) > _MOST_NAMES:
        own = {(name := controls.one_of("Forecast to rename", f"renamed_{draft.table.name}", list(own))): own[name]}

    def rename(original: str, series: Series, new: str) -> None:
        if entries and new.strip() in entries.forecasts and new.strip() != series.name:
            workspace().refuse(f"Another forecast is named {quoted(new)}. Choose another name.")
            return
        names = {key: value for key, value in (draft.source.names | {original: new.strip()}).items() if value}
        _edit(
            reading,
            draft,
            edits.renamed(workspace().choices, series.name, new.strip() or series.origins[0].name),
            names=names,
        )

    labels = short_names(list(own), 25)
    with show.row():
        for original, series in own.items():
            controls.bound(
                st.text_input,
                show.literal(f"Name of {labels[original]}"),
                f"name_{draft.table.name}_{original}",
                series.name,
                partial(rename, original, series),
                width=220,
            )


def match(ledger: Ledger) -> None:
    joined = ledger.entries.joined
    if len(joined.links) == 1:
        return
    everywhere = int(np.count_nonzero(joined.files_holding == len(joined.links)))
    rest = joined.count - everywhere
    files = "both files" if len(joined.links) == 2 else f"all {len(joined.links)} files"
    show.text(f"{everywhere:,} of {counted(joined.count, 'id is', 'ids are')} in {files}. {id_hint(ledger) or ''}")
    if rest and (drawer := controls.drawer(f"The {counted(rest, 'id')} that some file lacks", "unmatched")):
        with drawer:
            show.table(record_lists.unmatched_sheet(joined, 1_000), "Ids that are not in every file")
            if rest > 1_000:
                show.quiet("The first 1,000 are listed. The ledger has them all.")


def outcome_form(reading: Reading) -> None:
    columns = [column for draft in reading.understanding.used for column in draft.get("outcome")]
    values = list(
        dict.fromkeys(value for column in columns for value in column.coded.values[:100].to_pylist() if value)
    )
    choices = workspace().choices
    with show.row():
        for field, label in (("yes", "YES values"), ("no", "NO values"), ("void", "Void values")):
            offered = list(dict.fromkeys([*values, *getattr(choices, field)]))
            controls.choice(st.multiselect, label, field, options=offered, placeholder="As guessed", width=220)
        controls.pick_choice("Any other value is", "others", ["no", "void"], none="Asked about", width=220)
    controls.choice(st.text_input, "What YES means, in your words", "event", placeholder="it rains", width=448)
