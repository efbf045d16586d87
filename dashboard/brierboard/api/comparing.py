"""`compare`: arrays as one table, with a plan that gives every column's role, so that nothing is left to guess."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from brierboard.api.evaluation import Evaluation, PathLike
from brierboard.common.text import fold_value, unique_names
from brierboard.errors import InputError, More
from brierboard.loading.inputs import open_inputs
from brierboard.loading.pipeline import Pipeline
from brierboard.plan import Plan, Source
from brierboard.plan.keywords import CommonChoices
from brierboard.plan.roles import SINGLE_ROLES
from brierboard.reading.formats import arrays
from brierboard.reading.formats.frames import arrow_copy, is_frame

_TABLE = "arrays"


def compare(
    outcomes: ArrayLike,
    forecasts: ArrayLike | Mapping[str, ArrayLike],
    *,
    classes: ArrayLike | None = None,
    ids: ArrayLike | None = None,
    data: Any = None,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    plan: Plan | PathLike | None = None,
    **choices: Unpack[CommonChoices],
) -> Evaluation:
    """Score one array of forecasts, or a mapping of names to arrays.

    Each has n probabilities of YES, or n rows with one for each class: in sorted order, as `predict_proba` gives them,
    unless `classes` has another. Of two classes the second is YES. Records go by `ids`, or else by the pandas index or
    their position. The columns of `data` can be shown, filtered and split by, and are never forecasts.
    """
    named = dict(forecasts) if isinstance(forecasts, Mapping) else {str(_name_of(forecasts, "forecast")): forecasts}
    if not named:
        raise InputError("forecasts is empty. Give at least one.")
    labels = {name: f"forecasts[{name!r}]" if isinstance(forecasts, Mapping) else "forecasts" for name in named}
    if isinstance(data, Mapping):
        data = pd.DataFrame(data)
    others = {"ids": ids, "weights": weights, "groups": groups, "data": data}
    given = {"outcomes": outcomes, **{labels[name]: values for name, values in named.items()}, **others}
    index = arrays.shared_index({name: values for name, values in given.items() if values is not None})
    happened = arrays.as_values("outcomes", outcomes)
    numbers = {name: arrays.as_numbers(labels[name], values) for name, values in named.items()}
    if plan is None and not choices.keys() & {"scale", "percent", "percent_column", "normalise", "skip_invalid"}:
        for name, p in numbers.items():
            arrays.check_probabilities(labels[name], p)

    roles: dict[str, Any] = {}
    if classes is not None or any(p.ndim == 2 for p in numbers.values()):
        order = arrays.classes_of(happened, classes)
        arrays.class_numbers(happened, order)
        numbers = {name: arrays.in_class_order(labels[name], named[name], p, order) for name, p in numbers.items()}
        numbers, roles = _by_class(numbers, order, choices)

    own = {"outcome": happened, "id": _ids(ids, index), "weight": weights, "group": groups}
    own = {role: arrays.as_values(f"{role}s", values) for role, values in own.items() if values is not None}
    frame, headers = _table(numbers, own, _own_columns(data, outcomes))
    blank: dict[str, Any] = dict.fromkeys(SINGLE_ROLES, "")
    stated = {**roles, **headers, "sources": [Source(file=_TABLE, percent=False, **blank)], **choices}
    inputs = open_inputs([{_TABLE: arrow_copy(frame, headers["id"])}], plan, stated)
    inputs = replace(inputs, choices=inputs.choices.changed(accept=More(["ignored-column"])))  # those of `data`
    return Evaluation(Pipeline().run(inputs.files, inputs.choices), inputs)


def _name_of(values: Any, default: str | None = None) -> Any:
    return getattr(values, "name", None) or default


def _by_class(
    numbers: dict[str, np.ndarray], classes: Sequence[Any], choices: Mapping[str, Any]
) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The forecasts in one form, and the choices that say what their columns are."""
    names = [str(each) for each in classes]
    roles: dict[str, Any] = {"classes": [f"{name}={at}" for at, name in enumerate(names)]}
    if len(classes) > 2:
        return numbers, roles
    if choices.keys() & {"yes", "no", "top_choice", "scale", "normalise"} and all(
        p.ndim == 2 for p in numbers.values()
    ):
        return numbers, roles if choices.keys() & {"yes", "no", "top_choice"} else roles | {"yes": names[1:]}
    yes = choices.get("yes") or names[1]
    side = 0 if fold_value(str(np.ravel(yes)[0])) == fold_value(names[0]) else 1
    of_yes = {name: p[:, side] if p.ndim == 2 else p for name, p in numbers.items()}
    return of_yes, {"yes": [names[side]], "no": [names[1 - side]]}


def _ids(ids: Any, index: pd.Index) -> Any:
    """An index that repeats, as a bootstrap's does, names no record. Bare positions could be taken for its labels."""
    if ids is None:
        names_records = index.is_unique and index.nlevels == 1 and not index.hasnans
        return index if names_records else "position " + pd.RangeIndex(len(index)).astype(str)
    values = arrays.as_values("ids", ids)
    arrays.refuse_first("ids", values.to_numpy(), values.duplicated().to_numpy(), "is repeated. Pass it as groups")
    return values


def _own_columns(data: Any, outcomes: Any) -> pd.DataFrame:
    """Without the outcomes themselves, where the whole frame is passed."""
    if data is None:
        return pd.DataFrame()
    if not isinstance(data, pd.DataFrame):
        data = pd.DataFrame.from_arrow(data) if is_frame(data) and hasattr(data, "columns") else pd.DataFrame(data)
    copies = [name for name, values in data.items() if name == _name_of(outcomes) and np.array_equal(values, outcomes)]
    return data.drop(columns=copies).reset_index(drop=True)


def _table(
    forecasts: dict[str, np.ndarray], own: dict[str, pd.Series], data: pd.DataFrame
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table, and the header that each role got. Forecasts keep their names first, and then the user's columns."""
    columns: dict[str, np.ndarray] = {}
    for name, p in zip(unique_names([str(name) for name in forecasts]), forecasts.values(), strict=True):
        columns |= {name: p} if p.ndim == 1 else {f"{name}[{at}]": column for at, column in enumerate(p.T)}
    values = [*columns.values(), *(column for _, column in data.items()), *own.values()]
    names = unique_names([*columns, *map(str, data.columns), *own])
    headers = {"forecast": list(columns), **dict(zip(own, names[-len(own) :], strict=True))}
    return pd.DataFrame(dict(zip(names, values, strict=True)), copy=False), headers
