"""The one control that puts the classes in order."""

import csv
from collections.abc import Iterable, Sequence
from itertools import permutations

import streamlit as st

from brierboard.common.text import fold_value, quoted_list, short_names
from brierboard.evaluation.analysis import Analysis
from brierboard.ui.session import workspace
from brierboard.ui.widgets import controls, show

_LABEL = "Order of the classes"
_HELP = "With an order, a near miss costs less than a far one, and forecasts are ranked by RPS."
_NO_ORDER = "No order"
_MOST_IN_SIGHT = 3
_MOST_PERMUTED = 5


def picker(analysis: Analysis) -> None:
    """A choice of the classes' order, which sets `classes` and `ordered` together. Other outcomes get nothing."""
    data = analysis.results.data
    if not data.has_shared_classes:
        return
    names = data.classes
    labels = short_names(names, 24)
    orders = {_as_line(labels[name] for name in order): order for order in _orders(names)}
    options = [_NO_ORDER, *orders]
    shown = options[1] if data.ordered else _NO_ORDER

    def write(text: str | None) -> None:
        if not text or text == _NO_ORDER:
            workspace().choose(ordered=None)
        else:
            _choose(analysis, orders.get(text) or _from_line(text))

    if len(names) <= _MOST_IN_SIGHT:
        options = [_NO_ORDER, *sorted(orders, key=lambda text: orders[text][1])]  # so that none moves when it is picked
        style = {"horizontal": True, "format_func": show.literal}
        controls.bound(st.radio, _LABEL, "class_order", shown, write, options=options, help=_HELP, **style)
    else:
        hint = f"{_HELP} Pick one, or type your own, as in low, medium, high."
        style = {"accept_new_options": True, "width": 448}
        controls.bound(st.selectbox, _LABEL, "class_order", shown, write, options=options, help=hint, **style)


def _as_line(names: Iterable[str]) -> str:
    """The names with commas between them, and in quotes where they hold one."""
    return ", ".join('"{}"'.format(name.replace('"', '""')) if "," in name else name for name in names)


def _from_line(line: str) -> list[str]:
    return [name.strip() for name in next(csv.reader([line], skipinitialspace=True))]


def _orders(names: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The orders to offer, the present one first. An order scores the same as its reverse, which is left out."""
    if len(names) > _MOST_PERMUTED:
        return list(dict.fromkeys([names, tuple(sorted(names))]))
    return [order for order in permutations(names) if names.index(order[0]) < names.index(order[-1])]


def _choose(analysis: Analysis, order: Sequence[str]) -> None:
    """Put the classes in this order. Each keeps the spelling that was given for its headers."""
    space = workspace()
    names = analysis.results.data.classes
    if sorted(map(fold_value, order)) != sorted(map(fold_value, names)):
        space.refuse(
            "An order names each class once, with commas between them, and quotes around a name that holds a comma. "
            f"They are {quoted_list(names, 20)}."
        )
        return
    spellings = [analysis.plan.classes, *(source.class_names or () for source in analysis.plan.sources), names]
    given = next(each for each in spellings if len(each) == len(names))
    spelled = dict(zip(map(fold_value, names), given, strict=True))
    space.choose(classes=[spelled[fold_value(name)] for name in order], ordered=True)
