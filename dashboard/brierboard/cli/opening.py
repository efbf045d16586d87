"""A command's files. They are opened and read while the rest of the program is still being imported."""

import glob
import os
from pathlib import Path
from typing import Any

from brierboard.cli import waiting
from brierboard.cli.options import typed_choices
from brierboard.loading.inputs import Inputs, open_inputs
from brierboard.loading.tables import check_count, planned_tables
from brierboard.reading.saved import is_summary

Values = dict[str, Any]

# Past this the imports hardly matter, and a mistake in the flags should not have to wait for the reading.
_MOST_BYTES_READ_AHEAD = 200_000_000


def read_ahead(inputs: Inputs) -> None:
    """Read the files' tables, which are remembered for the pipeline."""
    files = inputs.files
    if sum(file.size for file in files) > _MOST_BYTES_READ_AHEAD or any(map(is_summary, files)):
        return
    check_count(files)
    with waiting.shown():
        for file in files:
            planned_tables(file, files, inputs.choices)


def inputs_of(values: Values) -> Inputs:
    if values.get("engine"):
        from brierboard.engine.inputs import engine_inputs

        return engine_inputs(values["files"], values["plan"], typed_choices(values))
    files = [path for pattern in values["files"] for path in _matching(pattern)]
    return open_inputs(files, values["plan"], typed_choices(values))


def _matching(pattern: str) -> list[str]:
    """The files that an argument stands for. Windows shells leave `*.csv` for the program to expand."""
    if os.name != "nt" or Path(pattern).exists():
        return [pattern]
    return sorted(glob.glob(pattern, recursive=True)) or [pattern]  # noqa: PTH207
