"""The choices for an engine, and the files that no output may replace."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from brierboard.engine.choices import unsupported
from brierboard.engine.files import find_files
from brierboard.errors import refuse
from brierboard.loading.inputs import Inputs, open_inputs
from brierboard.loading.tables import SIDE_FILES
from brierboard.plan import Plan


def engine_inputs(source: Any, plan: Any, choices: Mapping[str, Any]) -> Inputs:
    """As `open_inputs`, but the records' files are only found, and not opened."""
    refuse(unsupported(Plan(**{role: "a file" for role in SIDE_FILES if choices.get(role) is not None})))
    inputs = open_inputs([], plan, choices)
    given = source if isinstance(source, list | tuple) else [source]
    paths = [Path(each) for each in given if isinstance(each, str | os.PathLike)]
    return replace(inputs, paths=(*inputs.paths, *(find_files(paths) if paths else ())))
