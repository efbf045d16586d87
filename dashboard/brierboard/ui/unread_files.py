"""Text files that can't be read as they are, but may be once the visitor has picked the header line."""

import re
from collections.abc import Iterable

from brierboard.errors import InputError
from brierboard.reading.delimited import read_delimited
from brierboard.reading.excerpt import MarkedLine, first_lines
from brierboard.reading.formats import read_tables
from brierboard.reading.source_file import SourceFile, as_utf8
from brierboard.reading.table import Table
from brierboard.work import memo

_TRIAL_BYTES = 1 << 16


@memo(1)
def lines_to_pick_from(file: SourceFile) -> list[MarkedLine]:
    """The file's first lines, if it can't be read and one of them would do as its header. Otherwise none."""
    try:
        read_tables(file)
    except InputError as error:
        complaint = str(error)
    else:
        return []
    text = _text_refused_with(file, complaint)
    start = text if len(text) <= _TRIAL_BYTES else text[: text.rfind(b"\n", 0, _TRIAL_BYTES) + 1]
    lines = first_lines(start)
    for line in lines:
        if (table := _read_from(file.name, start, line.number)) and _has_likely_header(table, complaint):
            return lines
    return []


def _text_refused_with(file: SourceFile, complaint: str) -> bytes:
    """The file's text, if the complaint is about its lines. A PDF or broken JSON was refused for another reason."""
    text = b""
    try:
        text = as_utf8(file.name, file.read())
        read_delimited(file.name, text)
    except InputError as error:
        return text if str(error) == complaint else b""
    return b""


def _read_from(name: str, text: bytes, header_line: int) -> Table | None:
    try:
        return read_delimited(name, text, header_line=header_line)
    except InputError:
        return None


def _has_likely_header(table: Table, complaint: str) -> bool:
    """Any record below a broken line can be read as a header, but it has no more words than the next record."""
    words = _count_words(column.name for column in table.columns.values() if column.named)
    if "no header" in complaint or not table.rows:
        return words > 0
    return words > _count_words(column.cell(0) for column in table.columns.values())


def _count_words(cells: Iterable[str]) -> int:
    return sum(bool(re.match(r"[^\W\d_]", cell)) for cell in cells)
