"""An engine's inputs, and which choices it can follow. Any other, and so any new one, is refused by name."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from brierboard.common.text import quoted
from brierboard.engine.files import find_files
from brierboard.errors import Answer, Doubt, refuse
from brierboard.loading.inputs import Inputs, open_inputs
from brierboard.loading.tables import SIDE_FILES
from brierboard.plan import Plan, Source
from brierboard.plan.values import split_scale

SUPPORTED = frozenset(
    [
        *("outcome", "forecast", "id", "ignore", "stack", "sources", "time", "deadline", "resolved"),
        *("yes", "no", "void", "others", "percent", "percent_column", "scale", "na", "weight"),
        *("only", "where", "skip_invalid", "group", "reference", "constant", "train_rate"),
        *("event", "threshold", "cost_miss", "cost_false_alarm", "capacity"),
        *("candidate", "max_brier", "min_skill", "min_events", "min_precision", "min_recall", "max_flagged"),
        *("beats", "not_worse_than", "margin", "min_coverage", "accept"),
    ]
)
_SUPPORTED_IN_A_SOURCE = frozenset(
    ["file", "outcome", "forecast", "id", "time", "deadline", "resolved", "percent", "names", "na"]
)
_CHANGE_NOTHING = {"missing": "exclude", "header_line": 1}
WITHOUT = "Drop it, or score a part of the records without an engine."


def unsupported(plan: Plan) -> Iterator[Doubt]:
    for field in _chosen(plan):
        if field not in SUPPORTED:
            drop = Answer("Drop this choice", {field: None})
            yield Doubt("engine-limit", "error", f"An engine can't follow {quoted(field)}. {WITHOUT}", (drop,))
    if other := [typed for typed in plan.scale if split_scale(typed)[1] not in ("percent", "probability")]:
        drop = Answer("Drop this choice", {"scale": None})
        yield Doubt("engine-limit", "error", f"An engine can't follow the scale {quoted(other[0])}. {WITHOUT}", (drop,))
    for source in plan.sources:
        for field in _chosen(source):
            if field not in _SUPPORTED_IN_A_SOURCE:
                yield Doubt(
                    "engine-limit", "error", f"An engine can't follow \"{field}\" in the plan's sources. {WITHOUT}"
                )


def _chosen(choices: Plan | Source) -> list[str]:
    """The fields that ask for something. A blank role only says that there is no such column."""
    stated = choices.model_dump(exclude_defaults=True)
    return [field for field, value in stated.items() if value not in ("", ()) and value != _CHANGE_NOTHING.get(field)]


def engine_inputs(source: Any, plan: Any, choices: Mapping[str, Any]) -> Inputs:
    """As `open_inputs`, but the records' files are only found, and not opened."""
    refuse(unsupported(Plan(**{role: "a file" for role in SIDE_FILES if choices.get(role) is not None})))
    inputs = open_inputs([], plan, choices)
    given = source if isinstance(source, list | tuple) else [source]
    paths = [Path(each) for each in given if isinstance(each, str | os.PathLike)]
    return replace(inputs, paths=(*inputs.paths, *(find_files(paths) if paths else ())))
