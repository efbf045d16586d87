"""The foot of the column sheet: the choices about reading that belong to no one column."""

import csv
import io
from collections.abc import Iterator
from typing import Any

import streamlit as st

from brierboard.codes import FINDINGS
from brierboard.dataset.conditions import write_condition
from brierboard.evaluation.findings import findings
from brierboard.loading.pipeline import Reading
from brierboard.plan import Plan
from brierboard.ui.session import workspace
from brierboard.ui.upload import file_lines
from brierboard.ui.upload.pickers import CELL, amount, edit, outcome_values
from brierboard.ui.widgets import controls, show
from brierboard.workspace import edits, sheet_edits

_DOUBLE = 2 * CELL + 8
_MOST_SUGGESTED = 100
_RELATIONS = {"Joined by id": (False, False), "Matched row by row": (False, True), "Stacked, as parts": (True, False)}
_DATE_ORDERS = {"": "Ask if it matters", "dmy": "3 April", "mdy": "March 4"}


def draw(reading: Reading) -> None:
    parts = {"What happened": _outcomes, "Classes": _classes, "Rows": _rows, "Lines and cells": _lines_and_cells}
    if reading.schema.form == "classes":
        parts = {"Classes": _classes} | parts
    with st.container(key="sheet_settings"):
        controls.tabs("sheet_tab", parts, reading, workspace().proposal.attempt.work.choices)


def _choice(widget: controls.Widget, label: str, field: str, value: Any, **options: Any) -> None:
    """A widget for one of the plan's fields, which shows its value under the proposed answers."""
    controls.bound(widget, label, field, value, lambda new: edit(sheet_edits.change, **{field: new or None}), **options)


def _outcomes(reading: Reading, choices: Plan) -> None:
    values = list(dict.fromkeys([*outcome_values(reading.detection.files).values(), *choices.void]))
    others = {"": "Asked about", "no": "NO", "void": "Void"}
    with show.row():
        _choice(
            st.text_input, "What YES means, in words", "event", choices.event or "", placeholder="it rains", width=CELL
        )
        _choice(
            st.multiselect, "Void values", "void", list(choices.void), options=values, placeholder="None", width=CELL
        )
        _choice(
            st.selectbox,
            "Any other value is",
            "others",
            choices.others or "",
            options=list(others),
            format_func=others.get,
            width=CELL,
        )
        amount("yes_above", "Or YES is an amount over")
    label = "Each forecast has its own outcome, as when models answer for themselves"
    _choice(st.toggle, label, "own_outcomes", choices.own_outcomes)


def _classes(reading: Reading, choices: Plan) -> None:
    schema = reading.schema
    typed = list(choices.classes) or [each.typed for each in schema.classes]

    def write(text: str) -> None:
        names = [name.strip() for row in csv.reader([text], skipinitialspace=True) for name in row if name.strip()]
        edit(sheet_edits.change, classes=names, ordered=bool(names) and choices.ordered)

    controls.bound(
        st.text_input,
        "The classes, in order, with commas between them",
        "classes",
        ", ".join(map(_as_cell, typed)),
        write,
        placeholder="Such as low, medium, high",
    )
    show.quiet("Where the headers spell a class otherwise, type both, as in cat=0, dog=1, fox=2.")
    with st.container(horizontal=True, gap="medium"):
        controls.bound(
            st.toggle,
            "They have an order",
            "ordered",
            choices.ordered,
            lambda new: edit(sheet_edits.change, classes=typed, ordered=new),
        )
        controls.bound(
            st.toggle,
            "Divide each row of probabilities by its sum",
            "normalise",
            any(file.normalise for file in schema.files),
            lambda new: edit(sheet_edits.change_files, [file.name for file in schema.files], normalise=new),
        )


def _as_cell(name: str) -> str:
    """In quotes if it holds a comma."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow([name])
    return line.getvalue()


def _rows(reading: Reading, choices: Plan) -> None:
    suggested = [
        write_condition(column.name, "=", value)
        for file in reading.detection.files
        for column in file.free()
        if column.few_values and not column.holds_fractions
        for value in column.coded.values.to_pylist()
        if value
    ]
    with show.row():
        _choice(
            st.multiselect,
            "Read only these rows",
            "rows",
            list(choices.rows),
            options=list(dict.fromkeys([*choices.rows, *suggested[:_MOST_SUGGESTED]])),
            accept_new_options=True,
            placeholder="All. Pick or type, as in round = 2",
            help="It applies in each file that has the column.",
            width=_DOUBLE,
        )
        if choices.stack or choices.match_rows or len(reading.tables) > 1:
            controls.bound(
                st.selectbox,
                "The files are",
                "relation",
                list(_RELATIONS)[2 if choices.stack else int(choices.match_rows)],
                lambda new: edit(sheet_edits.set_relation, stack=_RELATIONS[new][0], match_rows=_RELATIONS[new][1]),
                options=list(_RELATIONS),
                help="Only files with the same columns are stacked. Any others are joined to them by id.",
                width=CELL,
            )


def _lines_and_cells(reading: Reading, _: Plan) -> None:
    """One file's sheet and header line, how its cells are read, and its lines as they are."""
    parts = {part.name: (part, file.schema) for file in reading.detection.files for part in edits.parts_of(file.table)}
    with show.row():
        name = controls.one_of("File", "lines_of", list(parts), width=CELL) if len(parts) > 1 else min(parts)
        table, file = parts[name]
        if len(table.sheets) > 1:
            controls.bound(
                st.selectbox,
                "Sheet",
                f"sheet_of_{name}",
                table.sheet,
                lambda new: edit(sheet_edits.set_layout, name, sheet=new),
                options=list(table.sheets),
                width=CELL,
            )
        if table.header_line:
            file_lines.header_picker(name, table.place, table.header_line)
        controls.bound(
            st.multiselect,
            "Values that stand for missing",
            f"na_{file.name}",
            list(dict.fromkeys(file.words.na)),
            lambda new: edit(sheet_edits.change_files, [file.name], na=new),
            options=list(dict.fromkeys(["-1", "-999", "?", "-", *file.words.na])),
            accept_new_options=True,
            placeholder="Blank and NA only",
            width=CELL,
        )
        controls.bound(
            st.selectbox,
            "03/04/2025 is",
            f"date_order_{file.name}",
            file.date_order or "",
            lambda new: edit(sheet_edits.change_files, [file.name], date_order=new or None),
            options=list(_DATE_ORDERS),
            format_func=_DATE_ORDERS.get,
            width=CELL,
        )
    if lines := list(table.excerpt):
        file_lines.listing(name, lines, table.place)


def in_force() -> None:
    """The answers that have no row, each as a button that withdraws it."""
    if answers := dict(_without_row()):
        with st.container(key="sheet_in_force", horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.html("<p class='bb quiet'>Also in force</p>", width="content")
            for position, (label, changes) in enumerate(answers.items()):
                st.button(
                    show.literal(label),
                    key=f"filter_in_force_{position}",  # styled as a filter's button is, to wrap
                    icon=":material/close:",
                    help="Withdraw this",
                    on_click=edit,
                    args=(sheet_edits.change,),
                    kwargs=changes,
                )


def _without_row() -> Iterator[tuple[str, dict[str, Any]]]:
    """An evaluation from an earlier release accepts every doubt, so only those that it raises are listed."""
    attempt = workspace().attempt
    choices = attempt.work.choices
    raised = {each.code for each in findings(attempt.analysis.results)} if attempt.analysis else set(choices.accept)
    for code in sorted(raised.intersection(choices.accept)):
        yield f"Accepted: {FINDINGS[code]}", {"accept": [other for other in choices.accept if other != code]}
    for text in choices.where:
        yield f"Only where {text}", {"where": [other for other in choices.where if other != text]}
    if choices.skip_invalid:
        yield "Unreadable records are left out", {"skip_invalid": None}
    for field, words in (("horizon", "Horizon of"), ("every", "Scored every"), ("group", "Grouped by")):
        if value := getattr(choices, field):
            yield f"{words} {value}", {field: None}
