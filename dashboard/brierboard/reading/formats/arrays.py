"""Arrays that a program hands us, checked. Each message names the argument, and the position in it."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from brierboard.common.text import listed, words
from brierboard.errors import InputError

_SEVERAL_MODELS = "To compare several models, pass a dict of their names and arrays"
_NOISE = 1e-6
_SLACK = 0.02 + 1e-9  # how far from 1 a row's sum may be


def shared_index(arguments: Mapping[str, Any]) -> pd.Index:
    """The index of the pandas objects, or else the positions. All must have the same length, and the same index."""
    lengths = {name: _length(name, values) for name, values in arguments.items()}
    first, count = next(iter(lengths.items()))
    if not count:
        raise InputError(f"{first} is empty.")
    for name, length in lengths.items():
        if length != count:
            raise InputError(f"{first} has {count:,} records, but {name} has {length:,}. Give one for each record.")
    indexes = {name: each.index for name, each in arguments.items() if isinstance(each, pd.Series | pd.DataFrame)}
    first, index = next(iter(indexes.items()), ("", pd.RangeIndex(count)))
    for name, other in indexes.items():
        if not other.equals(index):
            at = next((at for at, (one, two) in enumerate(zip(index, other, strict=True)) if one != two), 0)
            raise InputError(
                f"The indexes of {first} and {name} differ: at position {at}, {index[at]} and {other[at]}. "
                "Align them with reindex or, if their rows are in the same order, pass one as to_numpy()."
            )
    return index


def _length(name: str, values: Any) -> int:
    try:
        if not isinstance(values, str | bytes | Mapping | set):
            return len(values) if hasattr(values, "__len__") else len(np.asarray(values))
    except TypeError:
        pass
    raise InputError(f"{name} is a {type(values).__name__}. Give a list or an array, with one entry for each record.")


def as_array(name: str, values: Any) -> np.ndarray:
    """One value or one row for each record. A single column counts as values, and lists in cells as rows."""
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # PyTorch's __array__ is dated
            array = np.asarray(values, object if isinstance(values, list | tuple) else None)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} can't be made an array: {error}") from None
    if array.dtype == object and array.ndim == 1 and any(map(np.ndim, array[:100])):
        sizes = np.array([np.size(row) for row in array])
        if len(odd := np.flatnonzero(sizes != sizes[0])):
            raise InputError(
                f"{name} has rows of different lengths: {sizes[0]} at position 0, and {sizes[odd[0]]} at position "
                f"{odd[0]}. Give each row one probability for each class."
            )
        array = np.array([np.ravel(row) for row in array])
    if array.ndim > 2:
        raise InputError(f"{name} has the shape {array.shape}. Give one value, or one row, for each record.")
    return array[:, 0] if array.shape[1:] == (1,) else array


def as_values(name: str, values: Any) -> pd.Series:
    """One value for each record, none of them missing."""
    array = as_array(name, values)
    if array.ndim != 1:
        raise InputError(f"{name} has the shape {array.shape}. Give one value for each record.")
    refuse_first(name, array, pd.isna(array), "is missing. Leave that record out of every argument")
    return pd.Series(array).infer_objects()


def as_numbers(name: str, values: Any, *, allow_blanks: bool = False) -> np.ndarray:
    """Floats, with one value or one row for each record. float32 stays so, since its 0.7 means 0.7."""
    array = as_array(name, values)
    if array.dtype not in (np.float32, np.float64):
        numbers = pd.to_numeric(pd.Series(array.ravel()), errors="coerce").to_numpy(float).reshape(array.shape)
        refuse_first(name, array, np.isnan(numbers) & ~pd.isna(array), "is not a number")
        array = numbers
    is_blank = np.isnan(array)
    if allow_blanks:
        is_blank = is_blank & ~is_blank.all(axis=tuple(range(1, array.ndim)), keepdims=True)
    refuse_first(name, array, is_blank, "is missing. Fill it in, or leave that record out of every argument")
    return array


def check_probabilities(name: str, p: np.ndarray) -> None:
    refuse_first(name, p, (p < -_NOISE) | (p > 1 + _NOISE), "is not a probability (0 to 1)")
    if p.ndim == 2:
        sums = p.sum(axis=1)
        refuse_first(name, sums, np.abs(sums - 1) > _SLACK, f"is what the row adds up to, and not 1. {_SEVERAL_MODELS}")


def refuse_first(name: str, values: np.ndarray, is_bad: np.ndarray, complaint: str) -> None:
    if is_bad.any():
        at = np.unravel_index(is_bad.argmax(), is_bad.shape)
        count = np.count_nonzero(is_bad)
        more = f" {count - 1:,} more are like it." if count > 2 else ""
        raise InputError(f"{name}, position {at[0]}: {values[at]} {complaint}.{more}")


def classes_of(outcomes: pd.Series, given: Any) -> list[Any]:
    """The classes that are given, or else the outcomes' own in sorted order, as scikit-learn has them."""
    if given is None:
        seen = outcomes.unique().tolist()
        if set(seen) <= {0, 1}:
            return [False, True] if outcomes.dtype == bool else [0, 1]
        return sorted(seen, key=None if outcomes.dtype.kind in "iuf" else str)
    classes = as_values("classes", given).tolist()
    if len(set(classes)) < max(2, len(classes)):
        raise InputError(f"classes is {classes}. Name two or more classes, each once.")
    return list(classes)


def class_numbers(outcomes: pd.Series, classes: Sequence[Any]) -> np.ndarray:
    """Each outcome's position among the classes."""
    codes, seen = pd.factorize(outcomes)
    places = {each: at for at, each in enumerate(classes)}
    numbers = np.array([places.get(each, -1) for each in seen.tolist()])[codes]
    known = listed([repr(each) for each in classes], 12)
    refuse_first("outcomes", outcomes.to_numpy(), numbers < 0, f"is none of the classes {known}")
    return numbers


def in_class_order(name: str, given: Any, p: np.ndarray, classes: Sequence[Any]) -> np.ndarray:
    """The probabilities, checked to have a column for each class. Columns that the classes head are put in order."""
    width = p.shape[1] if p.ndim == 2 else 2
    if width != len(classes):
        has = f"{width} columns" if p.ndim == 2 else "one probability for each record"
        raise InputError(
            f"{name} has {has}, but there are {len(classes)} classes: {listed([repr(each) for each in classes], 12)}. "
            "Give a column for each. If a class never happened here, list them all, as in classes=model.classes_."
        )
    places = class_places(given, classes)
    return p if p.ndim == 1 or places is None else p[:, places]


def class_places(given: Any, classes: Sequence[Any]) -> list[int] | None:
    """Which of a frame's columns each class has, if the headers name them all, as `cat` or `p_cat` does."""
    names = [str(each) for each in classes]
    headed = [class_named(str(header), names) for header in getattr(given, "columns", ())]
    return [headed.index(name) for name in names] if set(headed) == set(names) else None


def class_named(header: str, classes: Sequence[str]) -> str | None:
    """The class that a header is, or else the longest that it ends or starts with, in whole words."""
    if header in classes:
        return header
    own = words(header)
    spelled = {name: parts for name in classes if (parts := words(name))}
    for part_of_header in (lambda count: own[-count:], lambda count: own[:count]):
        if found := [name for name, parts in spelled.items() if part_of_header(len(parts)) == parts]:
            return max(found, key=len)
    return None
