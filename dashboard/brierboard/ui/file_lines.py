"""A file's first and last lines as they are, each marked with what we made of it, and the choice of header line."""

from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path

import streamlit as st

from brierboard.reading.excerpt import MarkedLine
from brierboard.reading.table import Table
from brierboard.text import counted
from brierboard.ui import controls, edits, show
from brierboard.ui.session import workspace
from brierboard.ui.unread_files import lines_to_pick_from

_STYLE = Path(__file__).with_name("file_lines.css").read_text("utf-8")


def of_table(table: Table) -> None:
    """Shut for a file that is just a header and records, and open where there was more to decide."""
    lines = table.excerpt()
    if not lines:
        return
    space = workspace()
    key = f"lines_{table.name}"
    if table.left_out or table.header_line != 1:
        space.view.setdefault(key, True)
    if drawer := controls.drawer(f"See how each {table.place} was read, or pick the header", key):
        with drawer:
            _listing(table.name, lines, table.place)
            _header_picker(table.name, table.place, guessed=table.header_line)


def of_unread_files() -> None:
    """The start of each file that waits for its header line to be picked."""
    space = workspace()
    for file in space.work.files:
        if lines := lines_to_pick_from(file):
            with st.container(border=True):
                show.heading(file.name)
                show.quiet("If one of these lines names the columns, give its number.")
                _header_picker(file.name, "line", guessed=None)
                _listing(file.name, lines, "line")
            space.view[f"lines_{file.name}"] = True


def _header_picker(name: str, place: str, guessed: int | None) -> None:
    space = workspace()
    picked = edits.source_of(space.choices, name).header_line or space.choices.header_line

    def write(line: int | None) -> None:
        by_file = edits.roles_by_file(space.choices, space.attempt.reading)
        chosen = edits.with_source(by_file, name, header_line=line)
        space.choose(**chosen.model_dump() | {"header_line": None})

    controls.bound(
        partial(st.number_input, value=None),
        f"Header {place}",
        f"header_line_{name}",
        picked or guessed,
        write,
        min_value=1,
        step=1,
        placeholder="Its number",
        width=180,
    )


def _listing(name: str, lines: Sequence[MarkedLine], place: str) -> None:
    rows = []
    last_number = 0
    for line in lines:
        if unlisted := line.number - last_number - 1:
            rows.append(f"<tr class='gap'><td>⋮</td><td colspan='2'>{counted(unlisted, f'more {place}')}</td></tr>")
        rows.append(_row(line))
        last_number = line.number
    titles = f"<tr><th>{place.capitalize()}</th><th>Read as</th><th>As it is in the file</th></tr>"
    label = escape(f"The first and last {place}s of {name}")
    st.html(f"<style>{_STYLE}</style>")
    st.html(f"<div class='bb-lines' tabindex='0' aria-label='{label}'><table>{titles}{''.join(rows)}</table></div>")


def _row(line: MarkedLine) -> str:
    if line.mark in ("header", "record", "blank", "not read"):
        kind, mark = line.mark, line.mark.capitalize()
    else:
        kind, mark = "left-out", f"Left out: {line.mark}"
    return f"<tr class='{kind}'><td>{line.number:,}</td><td>{escape(mark)}</td><td>{escape(line.text)}</td></tr>"
