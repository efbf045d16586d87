"""Opening the files that a command names."""

import glob
import os
from pathlib import Path
from typing import Any

from brierboard.cli.options import typed_choices
from brierboard.loading.inputs import Inputs, open_inputs

Values = dict[str, Any]


def inputs_of(values: Values) -> Inputs:
    if values.get("engine"):
        from brierboard.engine.choices import engine_inputs

        return engine_inputs(values["files"], values["plan"], typed_choices(values))
    files = [path for pattern in values["files"] for path in _matching(pattern)]
    return open_inputs(files, values["plan"], typed_choices(values))


def _matching(pattern: str) -> list[str]:
    """The files that an argument stands for. Windows shells leave `*.csv` for the program to expand."""
    if os.name != "nt" or Path(pattern).exists():
        return [pattern]
    return sorted(glob.glob(pattern, recursive=True)) or [pattern]  # noqa: PTH207
