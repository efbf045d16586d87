"""A list of records in which a click anywhere on a row selects it, and the selection follows the record."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import streamlit as st

from brierboard.ui.session import workspace
from brierboard.ui.widgets import keys, show
from brierboard.views.sheet import Sheet

Row = tuple[str, str]  # a record's id, and the forecast that the row is about, if any
_ROWS_IN_VIEW = 6  # few, so that the selected record shows under the list
_HEIGHT = 265
# A header would sort only the rows that were sent. Streamlit turns sorting off where columns can be selected.
_WITHOUT_SORTING = "single-column"


class Pause(NamedTuple):
    """A list that has no selected row, after something was done to one of its records."""

    message: str  # what was done
    following: Row | None  # the row to go on with


def record_table(sheet: Sheet, rows: Sequence[Row], alt: str, name: str, *, total: int, **options: Any) -> int:
    """Draw the first `rows` of `total`, and return the selected one's position, or 0 if that record is not listed."""
    position = _position(workspace().view.get(name), rows)
    key = _key(name, rows)

    def remember() -> None:
        selection = st.session_state[key]["selection"]
        if clicked := [row for row, _ in selection.get("cells", [])] or selection["rows"]:
            select(name, rows[clicked[0]])
        if selection["columns"]:
            _explain_no_sorting()

    ticked = [] if pause_of(name) else [position]
    st.session_state[key] = {"selection": {"rows": ticked, "columns": [], "cells": []}}
    options.setdefault("height", _HEIGHT if len(rows) > _ROWS_IN_VIEW else "content")
    modes = ["single-row", "single-cell"]
    if len(rows) < total:
        modes.append(_WITHOUT_SORTING)
    show.table(sheet, alt, key=key, lazy=None, on_select=remember, selection_mode=modes, **options)
    return position


def partial_table(sheet: Sheet, alt: str, **options: Any) -> None:
    """Draw the first rows of a longer list, none of which can be selected."""
    options |= {"on_select": _explain_no_sorting, "selection_mode": _WITHOUT_SORTING}
    show.table(sheet, alt, key=_key("partial", alt), lazy=None, **options)


def _key(name: str, content: object) -> str:
    """A new key after a click on a header clears its highlight, which would look like a sort."""
    return f"{name}_{keys.digest(content, st.session_state.get('header_clicks'))}"


def _explain_no_sorting() -> None:
    st.session_state["header_clicks"] = st.session_state.get("header_clicks", 0) + 1
    st.toast("This is only the start of a longer list, so a header can't sort it. Narrow the list, or download it.")


def select(name: str, row: Row | None) -> None:
    workspace().view[name] = row
    st.session_state.pop(f"pause_{name}", None)


def pause(name: str, why: Pause) -> None:
    """Select no row of a list until the visitor asks for one, or the files or choices change."""
    st.session_state[f"pause_{name}"] = {keys.work_key(): why}


def pause_of(name: str) -> Pause | None:
    pauses: dict[str, Pause] = st.session_state.get(f"pause_{name}", {})
    return pauses.get(keys.work_key())


def needs_controls(name: str, total: int, control_keys: Iterable[str]) -> bool:
    """Whether a list shows its controls. One that is all in view does not, until one is set or they are asked for."""
    view = workspace().view
    return total > _ROWS_IN_VIEW or any(key in view for key in (f"controls_of_{name}", *control_keys))


def offer_controls(name: str, label: str) -> None:
    """The button that stands in for a short list's controls."""
    wish = {f"controls_of_{name}": True}
    st.button(label, icon=":material/tune:", type="tertiary", on_click=workspace().view.update, args=(wish,))


def _position(selected: Row | None, rows: Sequence[Row]) -> int:
    if selected is None:
        return 0
    if selected in rows:
        return rows.index(selected)
    return next((position for position, (record, _) in enumerate(rows) if record == selected[0]), 0)
