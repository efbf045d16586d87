"""Paths, folders and globs to the files that are parts of one table."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from brierboard.errors import InputError
from brierboard.reading.formats import read_tables
from brierboard.reading.source_file import SourceFile
from brierboard.text import counted, quoted

PathLike = str | os.PathLike[str]

_SUFFIXES = (".parquet", ".pq", ".csv", ".tsv", ".csv.gz", ".tsv.gz")
_HEAD_BYTES = 1 << 18
_BLOCK_BYTES = 1 << 22
NOT_CLEAN = (
    "An engine reads files of Parquet, or of clean CSV: UTF-8, the header on line 1, and then one record a line. "
    "Save it so or, if it fits in memory, score it without an engine."
)


def find_files(given: Sequence[PathLike]) -> list[Path]:
    """The files that these stand for, in the order given, and by name within a folder or a glob."""
    if not given:
        raise InputError("There is no file to score. Give a file, a folder or a glob.")
    files = [file for each in given for file in _expanded(Path(each).expanduser())]
    seen = set()
    for file in files:
        if file.resolve() in seen:
            raise InputError(f"{file} is given twice. Name it once.")
        seen.add(file.resolve())
    return files


def _expanded(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    matches = [path] if path.is_dir() else map(Path, sorted(glob.glob(str(path), recursive=True)))  # noqa: PTH207
    found = [file for match in matches for file in (_in_folder(match) if match.is_dir() else [match])]
    if not found:
        raise InputError(f"There is no Parquet or CSV file at {path}. Check the path; it must be on this machine.")
    return list(dict.fromkeys(found))


def _in_folder(folder: Path) -> list[Path]:
    """Its tables at any depth, without the markers and unfinished work that Spark and others leave beside them."""

    def is_table(file: Path) -> bool:
        is_hidden = any(part.startswith((".", "_")) for part in file.relative_to(folder).parts)
        return not is_hidden and file.is_file() and (file.name.lower().endswith(_SUFFIXES) or is_parquet(file))

    return sorted(filter(is_table, folder.rglob("*")))


def short_names(files: Sequence[Path]) -> list[str]:
    """Each file's path from the folder that holds them all."""
    folder = os.path.commonpath([file.absolute().parent for file in files])
    return [file.absolute().relative_to(folder).as_posix() for file in files]


def are_partitions(parts: Sequence[str], headers: Sequence[str]) -> bool:
    """Whether the files lie in folders such as `region=north`, which stand for a column that they don't hold."""
    keys = {tuple(folder.partition("=")[0] for folder in part.split("/")[:-1] if "=" in folder) for part in parts}
    if len(keys) != 1 or not (shared := keys.pop()):
        return False
    return {key.lower() for key in shared}.isdisjoint(map(str.lower, headers))


def is_parquet(file: Path) -> bool:
    try:
        with file.open("rb") as stream:
            return stream.read(4) == b"PAR1"
    except OSError as error:
        raise InputError(f"{file} can't be opened: {error.strerror}. Check the path.") from None


def parquet_shape(file: Path) -> tuple[list[str], int]:
    """Its headers, and how many rows it has."""
    try:
        about = pyarrow.parquet.read_metadata(file)
        return about.schema.to_arrow_schema().names, about.num_rows
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file} is a damaged Parquet file ({error}). Export it again.") from None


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
