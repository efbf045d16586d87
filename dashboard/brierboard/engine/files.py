"""Paths, folders and globs to the files that are parts of one table."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet

from brierboard.common.text import counted, find_name, quoted
from brierboard.errors import InputError
from brierboard.reading.open_file import read_tables
from brierboard.reading.source_file import SourceFile

PathLike = str | os.PathLike[str]

_SUFFIXES = (".parquet", ".pq", ".csv", ".tsv", ".csv.gz", ".tsv.gz")
_BLANK_PARTITION = "__HIVE_DEFAULT_PARTITION__"
# Each format's sign in a table's folder, and how to open such a table.
_TABLE_FORMATS = {
    "Delta": ("_delta_log", 'duckdb.sql("from delta_scan(\'PATH\')") or spark.read.format("delta").load(PATH)'),
    "Hudi": (".hoodie", 'spark.read.format("hudi").load(PATH)'),
    "Iceberg": ("metadata/[v0-9]*.metadata.json*", "duckdb.sql(\"from iceberg_scan('PATH')\") or spark.table(NAME)"),
}
_HEAD_BYTES = 1 << 18
_BLOCK_BYTES = 1 << 22
NOT_CLEAN = (
    "An engine reads files of Parquet, or of clean CSV: UTF-8, the header on line 1, one record a line, and numbers "
    "such as 0.25. Save it so or, if it fits in memory, score it without an engine."
)


def find_files(given: Sequence[PathLike]) -> list[Path]:
    """The files that these stand for, in the order given, and by name within a folder or a glob."""
    if not given:
        raise InputError("There is no file to score. Give a file, a folder or a glob.")
    files = [file for each in given for file in _expanded(Path(each).expanduser())]
    seen = set()
    for file in files:
        if file.resolve() in seen:
            raise InputError(f"{file} is given twice, by name or through a link. Name it once.")
        seen.add(file.resolve())
    return files


def _expanded(path: Path) -> list[Path]:
    named = dict.fromkeys([path] if path.exists() else _matching(path))
    found = [file for each in named for file in (_in_folder(each) if each.is_dir() else [each])]
    _refuse_table_formats(found)
    files = [file for file in dict.fromkeys(found) if file in named or _is_table(file)]
    if not files:
        raise InputError(f"There is no Parquet or CSV file at {path}. Check the path; it must be on this machine.")
    return files


def _matching(pattern: Path) -> list[Path]:
    """What a glob finds, outside hidden folders."""
    root = _root(pattern)

    def is_hidden(match: Path) -> bool:
        folder = match if match.is_dir() else match.parent
        return any(map(_is_hidden, folder.relative_to(root).parts))

    matches = map(Path, sorted(glob.glob(str(pattern), recursive=True)))  # noqa: PTH207
    return [match for match in matches if not is_hidden(match)]


def _root(path: Path) -> Path:
    """The folder itself, a file's folder, or the last one before a glob's first wildcard."""
    return next((folder for folder in (path, *path.parents) if folder.is_dir()), path)


def _is_hidden(name: str) -> bool:
    """Spark and others name their markers and unfinished work so."""
    return name.startswith(".") or (name.startswith("_") and "=" not in name)


def _in_folder(folder: Path) -> list[Path]:
    """Its files at any depth, through links too."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if not _is_hidden(entry.name))
    except OSError as error:
        raise InputError(f"{folder} can't be opened: {error.strerror}. Check the path.") from None
    return [file for entry in entries for file in (_in_folder(entry) if entry.is_dir() else [entry])]


def _is_table(file: Path) -> bool:
    """Raises for any other file that is not empty, since it may hold records."""
    if file.name.lower().endswith(_SUFFIXES) or is_parquet(file):
        return True
    if file.stat().st_size:
        raise InputError(
            f"{file} is neither a Parquet nor a CSV file, so any records in it would be left out. Convert it or move "
            'it away, or name just the files to score with a glob, such as "FOLDER/**/*.parquet".'
        )
    return False


def _refuse_table_formats(files: Sequence[Path]) -> None:
    for folder in sorted({folder for file in files for folder in file.resolve().parents}):
        for name, (sign, opening) in _TABLE_FORMATS.items():
            if any(folder.glob(sign)):
                raise InputError(
                    f"{folder} is a table in {name} format. Its files include rows that were since changed or removed, "
                    f"so they can't be scored as they lie. In Python, give `summarise` the table itself: {opening}."
                )


def short_names(files: Sequence[Path]) -> list[str]:
    """Each file's path from the folder that holds them all."""
    folder = os.path.commonpath([file.absolute().parent for file in files])
    return [file.absolute().relative_to(folder).as_posix() for file in files]


def partitions(given: Sequence[PathLike], files: Sequence[Path], headers: Sequence[str]) -> dict[str, list[str]]:
    """The columns that folders such as `region=north` stand for, as text, with a cell for each file.

    Only the folders below what is given count, and none replaces a column of the files.
    """
    root = os.path.commonpath([_root(Path(each).expanduser()).absolute() for each in given])
    columns: dict[str, dict[Path, str]] = {}
    for file in files:
        for folder in file.absolute().parent.relative_to(root).parts:
            key, sign, value = map(unquote, folder.partition("="))
            if key and sign and not find_name(key, headers):
                cells = columns.setdefault(find_name(key, columns) or key, {})
                cells[file] = "" if value == _BLANK_PARTITION else value
    return {name: [cells.get(file, "") for file in files] for name, cells in columns.items()}


def is_parquet(file: Path) -> bool:
    try:
        with file.open("rb") as stream:
            return stream.read(4) == b"PAR1"
    except OSError as error:
        raise InputError(f"{file} can't be opened: {error.strerror}. Check the path.") from None


def parquet_schema(file: Path) -> pa.Schema:
    try:
        return pyarrow.parquet.read_schema(file)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file} is a damaged Parquet file ({error}). Export it again.") from None


def opaque_headers(schemas: Sequence[pa.Schema]) -> set[str]:
    """The columns of durations, and of pandas' periods, which an engine would take for whole numbers."""
    fields = (field for schema in schemas for field in schema)
    return {each.name for each in fields if pa.types.is_duration(each.type) or isinstance(each.type, pa.ExtensionType)}


def csv_headers(file: Path) -> list[str]:
    """The headers that the ordinary reader finds in its first lines. Raises unless those are clean."""
    if not file.name.lower().endswith((*_SUFFIXES, ".txt")):
        raise InputError(f"{file} is neither a Parquet nor a CSV file. {NOT_CLEAN}")
    try:
        with pa.input_stream(file) as stream:
            head = stream.read(_HEAD_BYTES)
    except OSError as error:
        raise InputError(f"{file} can't be read: {error}. Export it again.") from None
    is_whole = len(head) < _HEAD_BYTES
    table = read_tables(SourceFile(file.name, head if is_whole else _whole_records(head)))[0]
    left_out = [line for line in table.skipped if is_whole or line < table.lines[-1]]
    if table.header_line != 1 or left_out:
        raise InputError(f"{file}, line {min(left_out, default=1)} is neither the header nor a record. {NOT_CLEAN}")
    if table.remarks:
        raise InputError(f"{file} takes more than plain reading. {table.remarks[0].text} {NOT_CLEAN}")
    if any(column.decimal not in (".", None) for column in table.columns.values()):
        raise InputError(f"{file} may have decimal commas, so that 1.250 would mean 1250. {NOT_CLEAN}")
    return [column.name if column.named else "" for column in table.columns.values()]


def _whole_records(head: bytes) -> bytes:
    """Up to the last line break that is not within quotes, if there is one."""
    end = head.rfind(b"\n")
    quotes = head.count(b'"', 0, end)
    while quotes % 2 and (earlier := head.rfind(b"\n", 0, end)) > 0:
        quotes -= head.count(b'"', earlier, end)
        end = earlier
    return head[: head.rfind(b"\n") if quotes % 2 else end]


def count_lines(file: Path) -> int:
    lines = 0
    last = b"\n"
    with pa.input_stream(file) as stream:
        while block := stream.read(_BLOCK_BYTES):
            lines += block.count(b"\n")
            last = block[-1:]
    return lines + (last != b"\n")


def require_same_columns(names: Sequence[str], headers: Sequence[Sequence[str]]) -> None:
    """Their order may differ from file to file."""
    sets = [set(each) for each in headers]
    for column in dict.fromkeys(header for each in headers for header in each):
        lacking = [name for name, own in zip(names, sets, strict=True) if column not in own]
        if lacking:
            holder = next(name for name, own in zip(names, sets, strict=True) if column in own)
            raise InputError(
                f"The files' columns differ: {quoted(column)} is in {holder}, but is missing from "
                f"{counted(len(lacking), 'file')} of {len(names):,}, such as {lacking[0]}. An engine reads the files "
                "as parts of one table, so give only those that have the same columns."
            )
