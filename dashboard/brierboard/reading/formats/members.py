"""The members of a zip. Each is read as a table, or left out with a remark that says why."""

import dataclasses
import re
import zipfile
from collections import Counter
from collections.abc import Callable
from pathlib import PurePosixPath

from brierboard.common import limits
from brierboard.common.text import fold, listed
from brierboard.errors import Doubt, InputError
from brierboard.reading.table import Table

SAVE_AS_TABLE = "Save the table as CSV, .xlsx, Parquet or JSON Lines."
# A member with one of these is meant as a table, so a fault in it stops the evaluation.
_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".jsonl", ".ndjson", ".parquet", ".npy", ".xlsx"}
# A member with one of these may as well hold settings or notes.
_POSSIBLE_SUFFIXES = {"", ".json", ".dat", ".data", ".tab", ".psv", ".pq", ".xlsm", ".xls", ".zip"}
_SYSTEM_FILE = re.compile(r"(^|/)(__MACOSX/|\._|~\$|\.~lock\.|(\.DS_Store|Thumbs\.db|desktop\.ini)$)|/$", re.IGNORECASE)


def member_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """The members that may be tables, each with its short name, or with its path if short names repeat."""
    names = {member: PurePosixPath(member).name for member in _contents(archive) if _may_be_table(member)}
    if max(Counter(names.values()).values(), default=1) > 1:
        return {member: member for member in names}
    return names


def read_members(name: str, archive: zipfile.ZipFile, read: Callable[[str, bytes], Table]) -> list[Table]:
    """The zip's tables. The first carries the remarks on members that were left out."""
    names = member_names(archive)
    limits.check(name, len(names), limits.FILES, "files")
    tables: dict[str, Table] = {}
    reasons: dict[str, str] = {}
    size = 0
    for member, short_name in names.items():
        try:
            tables[member] = read(short_name, archive.read(member))
        except InputError as error:
            if _suffix(member) in _TABLE_SUFFIXES:
                raise
            reasons[member] = error.doubts[0].text
            continue
        size += sum(column.held.nbytes for column in tables[member].columns.values())
        if len(tables) > 1:  # members may be packed themselves, so the zip's own sizes don't bound this
            limits.check_size(name, size)
    reasons |= _strangers(tables)
    kept = [dataclasses.replace(table, archive=name) for member, table in tables.items() if member not in reasons]
    notes = [
        Doubt("unused-file", "note", f"{member} in {name} was left out.", examples=why)
        for member, why in reasons.items()
    ]
    if others := [member for member in _contents(archive) if member not in names]:
        notes.append(Doubt("unused-file", "note", f"Left out of {name}, as not named like a table: {listed(others)}."))
    if not kept:
        raise InputError(" ".join([f"{name} holds no table.", *(note.message for note in notes[:3]), SAVE_AS_TABLE]))
    return [dataclasses.replace(kept[0], remarks=(*kept[0].remarks, *notes)), *kept[1:]]


def _contents(archive: zipfile.ZipFile) -> list[str]:
    return [member for member in archive.namelist() if not _SYSTEM_FILE.search(member)]


def _suffix(member: str) -> str:
    return PurePosixPath(member.lower().removesuffix(".gz")).suffix


def _may_be_table(member: str) -> bool:
    if PurePosixPath(member).name.lower().startswith((".", "readme", "license", "licence")):
        return False
    return _suffix(member) in _TABLE_SUFFIXES | _POSSIBLE_SUFFIXES


def _strangers(tables: dict[str, Table]) -> dict[str, str]:
    """Members that read as tables but have nothing to do with the rest, such as a file of settings, with why."""
    sure = [table for member, table in tables.items() if _suffix(member) in _TABLE_SUFFIXES]
    main = sure or sorted(tables.values(), key=lambda table: table.rows)[-1:]
    lengths = {table.rows for table in main}
    columns = {fold(column) for table in main for column in table.columns}
    reasons = {}
    for member, table in tables.items():
        if table.rows in lengths:
            continue
        if table.rows == 1:
            reasons[member] = "It holds a single record. To use it, unpack it and add it."
        elif columns.isdisjoint(map(fold, table.columns)):
            reasons[member] = "It shares no column with the other tables. To use it, unpack it and add it."
    return reasons
