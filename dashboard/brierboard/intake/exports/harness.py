"""lm-evaluation-harness samples as plain forecasts: the softmax of each question's log-likelihoods."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import scipy

from brierboard.common.text import quoted
from brierboard.errors import InputError
from brierboard.intake.schema.presets import HARNESS_CHOICES, HARNESS_YES_OR_NO
from brierboard.plan import Plan
from brierboard.reading.table import Table
from brierboard.reading.typed_column import column_of

_RESPONSES = "filtered_resps"
_BULK = ("arguments", "resps", _RESPONSES)


def with_harness_forecasts(table: Table, plan: Plan) -> Table:
    """Any other table is returned as it is, and so are samples that have a forecast column of the user's own."""
    named = [*plan.forecast, *(name for source in plan.sources for name in source.forecast or ())]
    if not table.columns.keys() >= {"doc_id", "target", _RESPONSES} or any(map(table.find, named)):
        return table
    cells = table.columns[_RESPONSES].text.to_pylist()
    likelihoods = [_likelihoods(table, row, cell) for row, cell in enumerate(cells)]
    sizes = np.array([len(each) for each in likelihoods])
    choices = _choices(table, sizes)
    right = _right_choices(table, likelihoods, choices)
    p = [scipy.special.softmax(each) for each in likelihoods]
    if (sizes == 2).all():
        preset, rows = HARNESS_YES_OR_NO, np.arange(table.rows)
        added: list[Any] = [right, [each[1] for each in p]]
    else:
        preset, rows = HARNESS_CHOICES, np.repeat(np.arange(table.rows), sizes)
        labels = [[f"{at}: {text}".removesuffix(": ") for at, text in enumerate(own)] for own in choices]
        added = [[labels[row][right[row]] for row in rows], np.concatenate(p), [each for own in labels for each in own]]
    values = {name: column.take(rows) for name, column in table.columns.items() if name.split(".")[0] not in _BULK}
    values |= {name: pa.chunked_array([each]) for name, each in zip(preset.headers[1:], added, strict=True)}
    columns = {name: column_of(name, each, named=True) for name, each in values.items()}
    return replace(table, columns=columns, find_lines=lambda: table.lines[rows])


def _likelihoods(table: Table, row: int, cell: str) -> np.ndarray:
    try:
        responses = json.loads(cell)
        found = np.array([float(each[0]) for each in responses if isinstance(each, list) and len(each) == 2])
        if len(found) == len(responses) > 1 and np.isfinite(found.max()):
            return found
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"{table.where(row, _RESPONSES)}: these lm-evaluation-harness samples have no log-likelihoods for two or more "
        "choices, so there is no probability to score. A task that generates text has none. Run a multiple-choice "
        "task, or add a column with the model's confidence and name it as the forecast."
    )


def _choices(table: Table, sizes: np.ndarray) -> list[list[str]]:
    """The text of each question's choices, which is blank where the samples don't give it."""
    columns = (table.find(f"arguments.gen_args_{at}.arg_1") for at in range(sizes.max()))
    texts = [column.text.to_pylist() if column else [""] * table.rows for column in columns]
    return [[own[row] for own in texts[:size]] for row, size in enumerate(sizes)]


def _right_choices(table: Table, likelihoods: list[np.ndarray], choices: list[list[str]]) -> list[int]:
    """`target` is the right choice's number or its text. The harness's own marks in `acc` must bear the reading out."""
    targets = table.columns["target"].text.to_pylist()
    pairs = list(zip(targets, choices, strict=True))
    by_number = [int(target) if target.isdecimal() and int(target) < len(own) else -1 for target, own in pairs]
    by_text = [own.index(target) if own.count(target) == 1 else -1 for target, own in pairs]
    top = np.array([each.argmax() for each in likelihoods])
    marks = table.columns["acc"].numbers.values if "acc" in table.columns else np.full(table.rows, np.nan)
    misfits = [(np.array(right) < 0) | (marks == (top != right)) for right in (by_number, by_text)]
    for right, misfit in zip((by_number, by_text), misfits, strict=True):
        if not misfit.any():
            return right
    row = int(min(misfits, key=np.count_nonzero).argmax())
    raise InputError(
        f"{table.where(row, 'target')}: {quoted(targets[row])} does not tell which of the {len(choices[row])} choices "
        'is right, or "acc" says otherwise. Write the right choice\'s number there, counted from 0.'
    )
