"""An .xlsx sheet to a Table, by way of delimited text, so that titles and totals are found by the same rules."""

import csv
import dataclasses
import datetime
import io
import re
import zipfile
from typing import Any
from xml.etree import ElementTree

from brierboard import limits
from brierboard.errors import Answer, InputError
from brierboard.reading.delimited import read_delimited
from brierboard.reading.table import Table
from brierboard.text import find_name, quoted, quoted_list

_ERROR_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]* t="e"[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>([^<]*)</v>')


def read_workbook(name: str, data: bytes, archive: zipfile.ZipFile, sheet: str | None) -> Table:
    import python_calamine

    try:
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        parts = _sheet_parts(archive)

        def read(title: str) -> Table:
            xml = archive.read(parts[title])
            _check_extent(name, xml)
            rows = _with_errors(book.get_sheet_by_name(title).to_python(skip_empty_area=False), xml)
            table = read_delimited(name, _as_csv(rows), from_sheet=True)
            return dataclasses.replace(table, sheet=title, sheets=tuple(book.sheet_names))

        if sheet:
            if (title := find_name(sheet, book.sheet_names)) is None:
                raise _which_sheet(f"{name} has no sheet {quoted(sheet)}.", book.sheet_names)
            return read(title)
        tables, errors = [], []
        for title in book.sheet_names:
            try:
                tables.append(read(title))
            except InputError as error:
                errors.append(error)
    except (python_calamine.CalamineError, ElementTree.ParseError, KeyError) as error:
        raise InputError(f"{name} is a damaged workbook ({error}). Open it and save it again.") from None
    if len(tables) > 1:
        raise _which_sheet(f"{name} has a table on several sheets.", [str(table.sheet) for table in tables])
    if not tables:
        raise errors[0] if errors else InputError(f"{name} has no sheets. Open it and save it again.")
    return tables[0]


class SheetError(InputError):
    """The workbook is sound, but its sheet has to be chosen."""


def _which_sheet(problem: str, titles: list[str]) -> SheetError:
    answers = [Answer(f"Read {quoted(title)}", {"sheet": title}) for title in titles]
    return SheetError(f"{problem} Which should be read: {quoted_list(titles, last='or')}?", *answers)


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: "xl/" + link.attrib["Target"].removeprefix("/xl/") for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {
        sheet.attrib["name"]: targets[link] for sheet in sheets for key, link in sheet.items() if key.endswith("}id")
    }


def _check_extent(name: str, xml: bytes) -> None:
    """Calamine lays a sheet out in full, so one stray cell far from the rest could take all the memory."""
    filled = rb'<(?:\w+:)?c [^>]*?r="%s"[^>]*(?<!/)>'
    columns = max(map(_column_number, set(re.findall(filled % rb"([A-Z]+)\d+", xml))), default=0)
    rows = max(map(int, re.findall(filled % rb"[A-Z]+(\d+)", xml)), default=0)
    limits.check(name, columns, limits.COLUMNS, "columns")
    limits.check(name, rows * columns, limits.SHEET_CELLS, "cells a sheet", "Save it as CSV.")


def _with_errors(rows: list[list[Any]], xml: bytes) -> list[list[Any]]:
    """Calamine gives #DIV/0! as a blank, which would pass for a missing forecast."""
    for letters, row, error in _ERROR_CELL.findall(xml) if b't="e"' in xml else []:
        rows[int(row) - 1][_column_number(letters) - 1] = error.decode()
    return rows


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _as_csv(rows: list[list[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_cell_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode()


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal keeps 1.234 from being read as thousands beside text cells with decimal commas.
        return text + "0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)
