"""A list of records in which a click anywhere on a row selects it, and the selection follows the record."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from brierboard.ui.session import workspace
from brierboard.ui.widgets import keys, show
from brierboard.views.sheet import Sheet

Row = tuple[str, str]  # a record's id, and the forecast that the row is about, if any
_ROWS_IN_VIEW = 6  # few, so that the selected record shows under the list
_HEIGHT = 265


def record_table(sheet: Sheet, rows: Sequence[Row], alt: str, name: str, **options: Any) -> int:
    """Draw the list, and return the selected row's position: the first, where the selected record is not listed."""
    position = _position(workspace().view.get(name), rows)
    key = f"{name}_{keys.digest(rows)}"

    def remember() -> None:
        selection = st.session_state[key]["selection"]
        if clicked := [row for row, _ in selection.get("cells", [])] or selection["rows"]:
            select(name, rows[clicked[0]])

    st.session_state[key] = {"selection": {"rows": [position], "columns": [], "cells": []}}
    options.setdefault("height", _HEIGHT if len(rows) > _ROWS_IN_VIEW else "content")
    modes = ["single-row", "single-cell"]
    show.table(sheet, alt, key=key, lazy=None, on_select=remember, selection_mode=modes, **options)
    return position


def select(name: str, row: Row | None) -> None:
    workspace().view[name] = row


def _position(selected: Row | None, rows: Sequence[Row]) -> int:
    if selected is None:
        return 0
    if selected in rows:
        return rows.index(selected)
    return next((position for position, (record, _) in enumerate(rows) if record == selected[0]), 0)
