"""The files' tables: the pipeline's first stage."""

from collections.abc import Sequence
from pathlib import PureWindowsPath

from brierboard.common import limits, progress
from brierboard.common.caching import memo
from brierboard.common.text import quoted
from brierboard.errors import Answer, InputError
from brierboard.loading.layouts import for_one_file, layout_of
from brierboard.plan import Plan
from brierboard.reading.layout import Layout
from brierboard.reading.open_file import read_tables
from brierboard.reading.source_file import SourceFile
from brierboard.reading.table import Table

SIDE_FILES = {"train": "training", "calibration": "calibration", "corrections": "corrections"}


def check_count(files: Sequence[SourceFile]) -> None:
    limits.check("This evaluation", len(files), limits.FILES, "files")


def side_files(files: Sequence[SourceFile], plan: Plan) -> dict[str, SourceFile]:
    """The training, calibration and corrections files, found by name among those given and nowhere else."""
    found = {}
    by_name = {file.name: file for file in files}
    for role, word in SIDE_FILES.items():
        if name := getattr(plan, role):
            if (file := by_name.get(name) or by_name.get(PureWindowsPath(name).name)) is None:
                without = [role, "recalibrate"] if role == "calibration" else [role]
                raise InputError(
                    f"The plan uses {quoted(name)} as its {word} file. Add that file.",
                    Answer("Do without it", dict.fromkeys(without), typed={}),
                    choices=[role],
                )
            found[role] = file
    return found


def tables_of(file: SourceFile, sheet: str | None, header_line: int | None = None) -> tuple[Table, ...]:
    """One file's tables, read apart from any plan."""
    return _remembered_tables(file, Layout(sheet, header_line))


@memo(1)
def _remembered_tables(file: SourceFile, layout: Layout) -> tuple[Table, ...]:
    progress.report(f"Reading {file.name}", 1)
    return tuple(read_tables(file, layout))


def planned_tables(file: SourceFile, files: Sequence[SourceFile], plan: Plan) -> tuple[Table, ...]:
    """The tables of one of the `files`, at the sheet and header line that the plan gives it."""
    try:
        return _remembered_tables(file, layout_of(file, files, plan))
    except InputError as error:
        if not error.has("which-table"):
            raise
        raise for_one_file(error, file, plan) from None
