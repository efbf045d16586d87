"""What Calamine doesn't tell about a workbook, read from its XML: sizes, error cells and formulas with no value."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np

from brierboard.common import limits

Place = tuple[int, int]  # row and column, from 0

_ERROR_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]* t="e"[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>([^<]*)</v>')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_FORMULA_CELL = re.compile(
    rb'<(?:\w+:)?c (?P<attributes>[^<>]*?\br="(?P<letters>[A-Z]+)(?P<row>\d+)"[^<>]*)(?<!/)>\s*'
    rb"<(?:\w+:)?f\b[^<>]*?(?:/>|>[^<]*</(?:\w+:)?f>)\s*"
    rb"(?:<(?:\w+:)?(?P<holder>v|is)\b[^<>]*>(?P<value>[^<]*))?"
)
_SHARED_CELL = re.compile(
    rb"""t=["']s["'][^<>]*(?<!/)>\s*(?:<(?:\w+:)?f\b[^<>]*>(?:[^<]*</(?:\w+:)?f>)?\s*)?"""
    rb"<(?:\w+:)?v\b[^<>]*>\s*(\d{1,9})"
)
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si\b")


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The member that holds each sheet, by the sheet's title."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: "xl/" + link.attrib["Target"].removeprefix("/xl/") for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {
        sheet.attrib["name"]: targets[link] for sheet in sheets for key, link in sheet.items() if key.endswith("}id")
    }


def check_extent(name: str, xml: bytes) -> None:
    """Refuse a sheet that spans too much. Calamine lays it out in full, so one stray cell could take all memory."""
    filled = rb'<(?:\w+:)?c [^>]*?r="%s"[^>]*(?<!/)>'
    columns = max(map(_column_number, set(re.findall(filled % rb"([A-Z]+)\d+", xml))), default=0)
    rows = max(map(int, re.findall(filled % rb"[A-Z]+(\d+)", xml)), default=0)
    limits.check(name, columns, limits.COLUMNS, "columns")
    limits.check(name, rows * columns, limits.SHEET_CELLS, "cells a sheet", "Save it as CSV.")


def check_shared_text(name: str, archive: zipfile.ZipFile, parts: list[str]) -> None:
    """Refuse sheets whose text is too large when spelled out: a workbook stores a string once for all its cells."""
    member = next((each for each in archive.namelist() if each.lower().endswith("sharedstrings.xml")), None)
    if member is None:
        return
    strings = archive.read(member)
    limits.check(name, strings.count(b"<si"), limits.SHEET_CELLS, "cells a sheet", "Save it as CSV.")
    starts = np.fromiter((found.start() for found in _SHARED_STRING.finditer(strings)), np.int64)
    sizes = (np.diff(starts, append=len(strings)) - len("<si><t></t></si>")).clip(0)
    repeated = -int(sizes.sum())
    for part in parts:
        used = np.fromiter((int(found[1]) for found in _SHARED_CELL.finditer(archive.read(part))), np.int64)
        repeated += int(sizes[used[used < len(sizes)]].sum())
        limits.check_repeated_text(name, repeated)


def error_cells(xml: bytes) -> Iterator[tuple[Place, str]]:
    """Cells such as #DIV/0!. Calamine gives them as blanks, which would pass for missing forecasts."""
    if b't="e"' in xml:
        for letters, row, error in _ERROR_CELL.findall(xml):
            yield _place(letters, row), error.decode()


def asks_for_calculation(archive: zipfile.ZipFile) -> bool:
    """Whether the program that wrote the workbook left its formulas for a spreadsheet to work out."""
    return bool(re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml")))


def uncalculated_cells(xml: bytes, zeros_stand_in: bool) -> list[Place]:
    """Formulas with no stored value. XlsxWriter stores 0 for every formula, which `zeros_stand_in` allows for."""
    if not _FORMULA.search(xml):
        return []
    empty = []
    zero = []
    has_results = False
    for cell in _FORMULA_CELL.finditer(xml):
        is_text = cell["holder"] == b"is" or (cell["holder"] and b't="str"' in cell["attributes"])
        if cell["value"] == b"0":
            zero.append(_place(cell["letters"], cell["row"]))
        elif cell["value"] or is_text:  # "" is a result too
            has_results = True
        else:
            empty.append(_place(cell["letters"], cell["row"]))
    if zeros_stand_in and not has_results:
        return sorted(empty + zero)
    return empty


def cell_name(place: Place) -> str:
    """As a spreadsheet shows it: D2."""
    row, column = place
    letters = ""
    while column >= 0:
        letters = chr(ord("A") + column % 26) + letters
        column = column // 26 - 1
    return f"{letters}{row + 1}"


def _place(letters: bytes, row: bytes) -> Place:
    return int(row) - 1, _column_number(letters) - 1


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
