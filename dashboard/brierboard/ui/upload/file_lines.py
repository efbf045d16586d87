"""A file's first and last lines as they are, each marked with what we made of it, and the choice of header line."""

import gzip
from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st

from brierboard.common.caching import memo
from brierboard.common.text import counted
from brierboard.errors import Doubt
from brierboard.reading.formats.members import member_names
from brierboard.reading.open_file import ZIP, open_zip, table_names
from brierboard.reading.rows.excerpt import MarkedLine, first_lines
from brierboard.reading.source_file import SourceFile, as_utf8
from brierboard.ui import static
from brierboard.ui.session import workspace
from brierboard.ui.upload.pickers import CELL, edit
from brierboard.ui.widgets import controls
from brierboard.workspace import sheet_edits

_STYLE = static.text("file_lines.css")
_GZIP = b"\x1f\x8b"


def of_unread_file(doubt: Doubt) -> None:
    """The start of a file that can't be read until its header line is picked, if that is what the doubt asks."""
    about_header = any("header_line" in answer.to_type for answer in doubt.answers)
    if doubt.file is None or doubt.code != "which-table" or not about_header:
        return
    header_picker(doubt.file, "line", None)
    holders = [file for file in workspace().work.files if doubt.file in table_names(file)]
    # Where two uploads hold a table of this name, the doubt doesn't say which it means.
    if len(holders) == 1 and (lines := _start_of(holders[0], doubt.file)):
        listing(doubt.file, lines, "line")


@memo(1)
def _start_of(file: SourceFile, name: str) -> list[MarkedLine]:
    """The first lines of the text called `name`, which is this file or is packed in it. A workbook has none."""
    data = file.read()
    if file.name != name:
        with open_zip(file.name, data) as archive:
            paths = {short: path for path, short in member_names(archive).items()}
            data = archive.read(paths[name])
    if data.startswith(_GZIP):
        data = gzip.decompress(data)  # the reader has checked it, or it would not be asking for a header
    return [] if data.startswith(ZIP) else first_lines(as_utf8(name, data))


def header_picker(name: str, place: str, line: int | None) -> None:
    """A box for the number of one table's header. `place` is "line" or "row"."""
    controls.bound(
        partial(st.number_input, value=None),
        f"Header {place}",
        f"header_line_{name}",
        line,
        lambda new: edit(sheet_edits.set_layout, name, header_line=new),
        min_value=1,
        step=1,
        placeholder="Its number",
        width=CELL,
    )


def listing(name: str, lines: Sequence[MarkedLine], place: str) -> None:
    """A table of the lines, with a count wherever some are skipped."""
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
        kind = line.mark
        mark = line.mark.capitalize()
    else:
        kind = "left-out"
        mark = f"Left out: {line.mark}"
    return f"<tr class='{kind}'><td>{line.number:,}</td><td>{escape(mark)}</td><td>{escape(line.text)}</td></tr>"
