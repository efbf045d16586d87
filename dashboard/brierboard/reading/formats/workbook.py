"""An .xlsx sheet to a Table. Its header, titles and totals are found by the same rules as a text's."""

import dataclasses
import datetime
import io
import re
import zipfile
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from brierboard.common import limits
from brierboard.common.text import counted, find_name, listed, quoted, quoted_list
from brierboard.errors import Answer, Doubt, InputError
from brierboard.reading.formats import sheet_xml
from brierboard.reading.formats.body import sheet_body
from brierboard.reading.formats.sheet_xml import Place
from brierboard.reading.layout import Layout, layout_error
from brierboard.reading.rows.assemble import assemble
from brierboard.reading.rows.excerpt import cut_short
from brierboard.reading.rows.head import sheet_head
from brierboard.reading.rows.line_labels import label_lines
from brierboard.reading.table import Table

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

UNCALCULATED = "#UNCALCULATED formula"

Rows = list[list[Any]]


def read_workbook(name: str, data: bytes, archive: zipfile.ZipFile, layout: Layout) -> Table:
    """The table on the chosen sheet, or on the only sheet that has one."""
    import python_calamine

    try:
        parts = sheet_xml.sheet_parts(archive)
        titles = _titles_to_read(name, list(parts), layout.sheet)
        sheet_xml.check_shared_text(name, archive, [parts[title] for title in titles])
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        tables = []
        errors = {}
        for title in titles:
            try:
                if table := _read_sheet(name, book, title, archive, layout):
                    tables.append(table)
            except InputError as error:
                errors[title] = error
    except (python_calamine.CalamineError, ElementTree.ParseError, KeyError) as error:
        raise InputError(f"{name} is a damaged workbook ({error}). Open it and save it again.") from None
    return _only_table(name, tables, errors)


def _titles_to_read(name: str, titles: list[str], sheet: str | None) -> list[str]:
    if not sheet:
        return titles
    if (title := find_name(sheet, titles)) is None:
        raise _which_sheet(name, f"has no sheet {quoted(sheet)}", titles)
    return [title]


def _only_table(name: str, tables: list[Table], errors: dict[str, InputError]) -> Table:
    if len(tables) > 1:
        raise _which_sheet(name, "has a table on several sheets", [str(table.sheet) for table in tables])
    if not tables:
        raise next(iter(errors.values()), InputError(f"{name} is empty. Check that the export finished."))
    notes = [
        Doubt("unused-file", "note", f"{name}: the sheet {quoted(title)} was left out.", examples=error.text)
        for title, error in errors.items()
    ]
    return dataclasses.replace(tables[0], remarks=(*tables[0].remarks, *notes))


def _which_sheet(name: str, problem: str, titles: list[str]) -> InputError:
    answers = [Answer(f"Read {quoted(title)}", {"sheet": title}) for title in titles]
    return layout_error(name, f"{name} {problem}. Which should be read: {quoted_list(titles, last='or')}?", *answers)


def _read_sheet(
    name: str, book: "CalamineWorkbook", title: str, archive: zipfile.ZipFile, layout: Layout
) -> Table | None:
    """The sheet's table, or None if the sheet is empty."""
    xml = archive.read(sheet_xml.sheet_parts(archive)[title])
    sheet_xml.check_extent(name, xml)
    sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    rows: Rows = sheet.to_python(skip_empty_area=False)
    uncalculated = sheet_xml.uncalculated_cells(xml, zeros_stand_in=sheet_xml.asks_for_calculation(archive))
    _put(rows, dict(sheet_xml.error_cells(xml)) | dict.fromkeys(uncalculated, ""))
    if not rows:
        return None
    _restore_midnights(rows)
    remarks = [_on_uncalculated(name, uncalculated)] if uncalculated else []
    try:
        table = _as_table(name, rows, layout)
    except InputError as error:
        if remarks:
            raise InputError(f"{remarks[0]} {error.text}") from None
        raise
    # Only records are filled in. A title, header or total with more cells might pass for something else.
    merged = sheet.merged_cell_ranges or []
    if uncalculated or merged:
        records = set((table.lines - 1).tolist())
        marks = {place: UNCALCULATED for place in uncalculated if place[0] in records}
        _put(rows, marks)
        filled = _fill_merged(name, rows, merged, records)
        if marks or filled:
            table = _as_table(name, rows, layout)
    return dataclasses.replace(table, sheet=title, sheets=tuple(book.sheet_names)).with_remarks("as-read", remarks)


def _on_uncalculated(name: str, places: list[Place]) -> str:
    cells = listed([sheet_xml.cell_name(place) for place in places])
    return (
        f"{name} has {counted(len(places), 'formula')} with no stored value ({cells}). "
        "To have formulas read, open the workbook in a spreadsheet, and save it."
    )


def _put(rows: Rows, cells: dict[Place, str]) -> None:
    """Set these cells, and grow the sheet to hold them."""
    if not cells:
        return
    height = 1 + max(row for row, _ in cells)
    width = max(1 + max(column for _, column in cells), len(rows[0]) if rows else 0)
    rows.extend([] for _ in range(height - len(rows)))
    for each in rows:
        each.extend([""] * (width - len(each)))
    for (row, column), text in cells.items():
        rows[row][column] = text


def _restore_midnights(rows: Rows) -> None:
    """Make each date in a column of times a midnight again: Calamine gives midnight as a bare date."""
    for column in range(len(rows[0])):
        if {datetime.date, datetime.datetime} <= {type(row[column]) for row in rows}:
            for row in rows:
                if type(row[column]) is datetime.date:
                    row[column] = datetime.datetime.combine(row[column], datetime.time())


def _fill_merged(name: str, rows: Rows, merged: list[tuple[Place, Place]], records: set[int]) -> bool:
    """Copy each merged cell of a record down to the other records that it spans. Says whether there were any."""
    width = len(rows[0])
    spans = [
        (rows[top][column], column, range(top + 1, min(bottom + 1, len(rows))))
        for (top, column), (bottom, _) in merged
        if top in records and bottom > top and column < width
    ]
    if sum(len(below) for _, _, below in spans) > len(rows) * width:
        raise InputError(f"{name} is a damaged workbook (its merged cells overlap). Open it and save it again.")
    limits.check_repeated_text(name, sum(len(str(value).encode()) * len(below) for value, _, below in spans))
    for value, column, below in spans:
        for row in records.intersection(below):
            rows[row][column] = value
    return bool(spans)


def _as_table(name: str, rows: Rows, layout: Layout) -> Table:
    limits.check_shape(name, len(rows), len(rows[0]))
    cells = [[_cell_text(cell) for cell in row] for row in rows]

    def row_texts(first: list[int], last: list[int]) -> list[str]:
        return [cut_short(" | ".join(map(str.strip, cells[number - 1])).rstrip(" |")) for number in first + last]

    def read(header_line: int | None) -> Table:
        head = sheet_head(name, cells, header_line)
        return assemble(name, label_lines(name, head, sheet_body(cells, head)), row_texts)

    return layout.read_at_header(name, read)


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal keeps 1.234 from being read as thousands beside text cells with decimal commas.
        return text + "0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)
