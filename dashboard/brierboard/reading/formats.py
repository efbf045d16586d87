"""Any file to its Tables. The kind of file is told from its first bytes, whatever its name."""

import dataclasses
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

import pyarrow.compute as pc

from brierboard import limits
from brierboard.errors import InputError
from brierboard.reading.delimited import read_delimited
from brierboard.reading.source_file import SourceFile, as_utf8
from brierboard.reading.table import Table
from brierboard.reading.typed import read_json, read_parquet
from brierboard.reading.workbook import read_workbook

ZIP = b"PK\x03\x04"
_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".jsonl", ".ndjson", ".parquet", ".xlsx"}
_NOT_TABLES = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*": "a picture",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    rb"(?i)\s*<(!doctype|html|\?xml|svg)": "a web page or XML",
    rb"\x80[\x02-\x05]|\x93NUMPY": "a Python pickle or array",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd": "an archive other than .zip or .gz",
}
_REMEDY = "Save the table as CSV, .xlsx, Parquet or JSON Lines."


def read_tables(file: SourceFile, sheet: str | None = None) -> list[Table]:
    limits.check_size(file.name, file.size)
    tables = _read(file.name, file.read(), sheet, packed=False)
    for table in tables:
        _check_cells(table)
    return tables


@contextmanager
def open_zip(name: str, data: bytes) -> Iterator[zipfile.ZipFile]:
    """zipfile never yields more than a member's stated size, so the stated sizes can be trusted."""
    with _unpacking(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_size(name, sum(member.file_size for member in archive.infolist()))
        yield archive


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(
            f"{name} is damaged, cut short or locked with a password ({error}). Save or download it again."
        ) from None


def _read(name: str, data: bytes, sheet: str | None, packed: bool) -> list[Table]:
    if data.startswith(b"\x1f\x8b") and not packed:
        return _read(name, _gunzip(name, data), sheet, packed=True)
    if data.startswith(ZIP):
        with open_zip(name, data) as archive:
            if "xl/workbook.xml" in archive.namelist():
                return [read_workbook(name, data, archive, sheet)]
            if not packed:
                return _read_members(name, archive, sheet)
    if data.startswith((ZIP, b"\x1f\x8b")):
        raise InputError(f"{name} is an archive inside an archive. Unpack it first.")
    if data.startswith(b"PAR1"):
        return [read_parquet(name, data)]
    for signature, kind in _NOT_TABLES.items():
        if re.match(signature, data, re.DOTALL):
            raise InputError(f"{name} is {kind}, not a table. {_REMEDY}")
    text = as_utf8(name, data)
    return [read_json(name, text) if re.match(rb'\s*(\{\s*"|\[\s*[{\]])', text) else read_delimited(name, text)]


def _gunzip(name: str, data: bytes) -> bytes:
    with _unpacking(name):
        with gzip.open(io.BytesIO(data)) as stream:  # measured first, with nothing kept
            limits.check_size(name, stream.seek(limits.FILE_BYTES + 1))
        return gzip.decompress(data)


def _read_members(name: str, archive: zipfile.ZipFile, sheet: str | None) -> list[Table]:
    paths = {
        member: path
        for member in archive.namelist()
        if (path := PurePosixPath(member)).suffix.lower() in _TABLE_SUFFIXES
        and not path.name.lower().startswith((".", "readme", "license"))
    }
    if not paths:
        raise InputError(f"{name} holds no table. {_REMEDY}")
    limits.check(name, len(paths), limits.FILES, "files")
    distinct = len({path.name for path in paths.values()}) == len(paths)
    return [
        dataclasses.replace(table, archive=name)
        for member, path in paths.items()
        for table in _read(path.name if distinct else member, archive.read(member), sheet, packed=True)
    ]


def _check_cells(table: Table) -> None:
    for column in table.columns.values():
        if column.cells.nbytes > limits.CELL_BYTES:
            lengths = pc.binary_length(column.cells)
            if (longest := pc.max(lengths).as_py()) > limits.CELL_BYTES:
                where = table.where(pc.index(lengths, longest).as_py(), column.name)
                raise InputError(f"{where}: the cell is over the limit of 1 MB. Shorten it, or remove the column.")
