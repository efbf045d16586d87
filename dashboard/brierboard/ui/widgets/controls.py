"""Widgets that read from the workspace and write to it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from brierboard.common.text import short_names
from brierboard.errors import Answer, Doubt
from brierboard.ui.session import workspace
from brierboard.ui.streamlit_internals import Container
from brierboard.ui.widgets import names as forecast_names
from brierboard.ui.widgets import show
from brierboard.ui.widgets.keys import work_key as work_key

Widget = Callable[..., Any]
_LONGEST_OPTION = 28


def bound(widget: Widget, label: Any, key: str, value: Any, write: Callable[[Any], object], **options: Any) -> Any:
    """A widget that shows `value`, and hands what the visitor enters to `write`."""
    # On another page Streamlit takes the same key for a new widget, which would start empty.
    page = st.session_state.get("page")
    has_moved = st.session_state.get(f"page_of_{key}") != page
    if has_moved or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    st.session_state[f"page_of_{key}"] = page
    if "options" in options:
        options["format_func"] = _with_short_names(options.get("format_func", str))
    return widget(label, key=key, on_change=lambda: write(st.session_state[key]), **options)


def _with_short_names(describe: Callable[[Any], str]) -> Callable[[Any], str]:
    """`describe`, with forecasts' names shortened. A list would cut them at the end, where they often differ."""
    labels = forecast_names.labels(_LONGEST_OPTION)
    return lambda option: labels.get(describe(option), describe(option))


def choice(widget: Widget, label: str, field: str, **options: Any) -> None:
    """A widget for one of the plan's fields. Emptying it puts the field back to its default."""
    space = workspace()
    value = getattr(space.choices, field)
    if widget is st.text_input:
        value = _as_typed(value)
    elif isinstance(value, tuple):
        value = list(value)

    def write(new: Any) -> None:
        space.choose(**{field: None if new == "" else new})

    bound(widget, label, key=field, value=value, write=write, **options)


def _as_typed(value: str | float | None) -> str:
    if isinstance(value, int | float):
        return f"{value:.12g}"
    return value or ""


def pick_choice(
    label: str, field: str, names: Sequence[str], *, none: str = "None", key: str = "", **options: Any
) -> None:
    """A choice among names, or of none."""
    space = workspace()
    chosen = getattr(space.choices, field)
    analysis = space.shown.analysis
    in_force = getattr(analysis.plan, field) if analysis else None
    is_from_preset = chosen is None and bool(in_force)
    value = in_force if is_from_preset else chosen or ""
    cleared = "" if is_from_preset else None  # None would bring the preset's choice back
    bound(
        st.selectbox,
        label,
        key=key or field,
        value=value,
        write=lambda new: space.choose(**{field: new or cleared}),
        options=list(dict.fromkeys(["", *names, value])),
        format_func=lambda name: name or none,
        **options,
    )


def view(widget: Widget, label: str, key: str, default: Any, **options: Any) -> Any:
    """A widget for what a page shows. Its value outlives a page switch and a reload, while it is still on offer."""
    held = workspace().view
    value = held.get(key, default)
    offered = options.get("options")
    if offered is not None and isinstance(default, list):
        value = [each for each in value if each in offered]
    elif offered is not None and value not in offered:
        value = default
    bound(widget, label, key, value, lambda new: held.update({key: new}), **options)
    return value


def one_of(label: str, key: str, names: Sequence[Any], **options: Any) -> Any:
    """A list to pick one from, which starts at the first."""
    return view(st.selectbox, label, key, names[0], options=list(names), **{"width": 260, **options})


def switch(label: str, key: str, names: Sequence[str], default: str | None = None) -> str:
    """A switch between a few fixed words. These are Markdown, so never users' names."""
    return view(st.segmented_control, label, key, default or names[0], options=list(names), required=True)


def tabs(key: str, parts: Mapping[str, Callable[..., None]], *arguments: Any) -> None:
    """A tab for each part, by its title. Only the open one is worked out."""
    held = workspace().view
    titles = list(parts)
    title = held[key] if held.get(key) in titles else titles[0]
    containers = bound(st.tabs, titles, key, title, lambda new: held.update({key: new}))
    with containers[titles.index(title)], show.unless_only_sums():
        parts[title](*arguments)


def drawer(label: str, key: str) -> Container | None:
    """An expander that stays as it was left, and is None while shut, so that nothing in it is worked out."""
    held = workspace().view
    is_open = held.get(key, False)
    container = bound(st.expander, label, key, is_open, lambda new: held.update({key: new}))
    return container if is_open else None


def answers(offered: Iterable[Answer], key: str, doubt: Doubt | None = None) -> None:
    """A button for each answer to a question. With its `doubt`, an answer about one file stays with that file."""
    space = workspace()
    clickable = [answer for answer in offered if answer.changes]
    if not clickable:
        return
    labels = short_names([answer.label for answer in clickable], 120)
    with show.row():
        for position, answer in enumerate(clickable):
            label = show.literal(labels[answer.label])
            take = partial(space.answer, doubt, answer) if doubt else partial(space.choose, **answer.changes)
            st.button(label, key=f"answer_{key}_{position}", on_click=take)
