"""Any file to its Tables. The kind of file is told from its first bytes, whatever its name."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow.compute as pc

from brierboard.common import limits
from brierboard.common.caching import memo
from brierboard.errors import InputError
from brierboard.reading.formats.delimited import read_delimited
from brierboard.reading.formats.frames import FrameFile
from brierboard.reading.formats.json_records import read_json
from brierboard.reading.formats.members import SAVE_AS_TABLE, member_names, read_members
from brierboard.reading.formats.npy import NPY, read_npy
from brierboard.reading.formats.typed import read_parquet
from brierboard.reading.formats.workbook import read_workbook
from brierboard.reading.layout import Layout
from brierboard.reading.source_file import SourceFile, as_utf8
from brierboard.reading.table import Table

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_WORKBOOK_PART = "xl/workbook.xml"
_READERS = {b"PAR1": read_parquet, NPY: read_npy}
_NOT_TABLES = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*": "a picture",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    rb"(?i)\s*<(!doctype|html|\?xml|svg)": "a web page or XML",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd": "an archive other than .zip or .gz",
}


def read_tables(file: SourceFile, layout: Layout | None = None) -> list[Table]:
    """The file's table, or a zip's several."""
    tables = [file.table()] if isinstance(file, FrameFile) else _read_file(file, layout or Layout())
    for table in tables:
        _check_cells(table)
    return tables


@memo(1)
def table_names(file: SourceFile) -> list[str]:
    """The names that the file's tables may go by: its own, and its members' if it is a zip."""
    if isinstance(file, FrameFile) or file.read(len(ZIP)) != ZIP:
        return [file.name]
    with open_zip(file.name, file.read()) as archive:
        members = {} if _WORKBOOK_PART in archive.namelist() else member_names(archive)
    return [file.name, *members.values()]


@contextmanager
def open_zip(name: str, data: bytes) -> Iterator[zipfile.ZipFile]:
    """Open a zip that is within the limit. zipfile never yields more than a member's stated size."""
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


def _read_file(file: SourceFile, layout: Layout) -> list[Table]:
    limits.check_size(file.name, file.size)
    data = file.read()
    if data.startswith(ZIP):
        with open_zip(file.name, data) as archive:
            if _WORKBOOK_PART not in archive.namelist():
                return read_members(file.name, archive, lambda name, member: _read_one(name, member, layout))
    return [_read_one(file.name, data, layout)]


def _read_one(name: str, data: bytes, layout: Layout) -> Table:
    if data.startswith(_GZIP):
        data = _gunzip(name, data)
    if data.startswith(ZIP):
        with open_zip(name, data) as archive:
            if _WORKBOOK_PART in archive.namelist():
                return read_workbook(name, data, archive, layout)
    if data.startswith((ZIP, _GZIP)):
        raise InputError(f"{name} is an archive inside an archive. Unpack it first.")
    for first_bytes, read in _READERS.items():
        if data.startswith(first_bytes):
            return read(name, data)
    for signature, kind in _NOT_TABLES.items():
        if re.match(signature, data, re.DOTALL):
            raise InputError(f"{name} is {kind}, not a table. {SAVE_AS_TABLE}")
    text = as_utf8(name, data)
    if re.match(rb'\s*(\{\s*"|\[\s*[{\]])', text):
        return read_json(name, text)
    return layout.read_at_header(name, lambda line: read_delimited(name, text, header_line=line))


def _gunzip(name: str, data: bytes) -> bytes:
    with _unpacking(name):
        with gzip.open(io.BytesIO(data)) as stream:  # measured first, with nothing kept
            limits.check_size(name, stream.seek(limits.FILE_BYTES + 1))
        return gzip.decompress(data)


def _check_cells(table: Table) -> None:
    for column in table.columns.values():
        if any(chunk.nbytes > limits.CELL_BYTES for chunk in column.text_chunks):
            lengths = pc.binary_length(column.cells)
            if (longest := pc.max(lengths).as_py()) > limits.CELL_BYTES:
                where = table.where(pc.index(lengths, longest).as_py(), column.name)
                raise InputError(f"{where}: the cell is over the limit of 1 MB. Shorten it, or remove the column.")
