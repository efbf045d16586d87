"""Controls for files that are more than probabilities of YES: scales, kinds of outcome, parts and rows."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from brierboard.dataset.conditions import write_condition
from brierboard.evaluation.analysis import Analysis
from brierboard.intake.cells.scales import scale_of
from brierboard.intake.detect.draft import Draft
from brierboard.loading.pipeline import Reading
from brierboard.text import listed, short_names
from brierboard.ui import class_order, controls, edits, show
from brierboard.ui.session import workspace

_PERCENT = {"As the file says": None, "0 to 1": False, "Percent, 0 to 100": True}
_KINDS = {
    "Out of 10": "out-of-10",
    "Logits": "logit",
    "Log probabilities": "log",
    "Decimal odds, as 2.5": "decimal-odds",
    "Fractional odds, as 3/2": "fractional-odds",
    "American odds, as +150": "american-odds",
}
_MOST_SUGGESTED = 100
_WIDE = 220
_DOUBLE_WIDE = 448


def scale_picker(reading: Reading, draft: Draft) -> None:
    """A choice of the scale that one file's forecasts are on."""
    space = workspace()
    file = draft.table.name
    others = [each for each in reading.understanding.used if each is not draft and each.get("forecast")]
    kinds = [scale_of(draft, column, space.choices) for column in draft.get("forecast")]
    shown = next(label for label, percent in _PERCENT.items() if percent == draft.source.percent)
    shown = next((label for label, kind in _KINDS.items() if kind in kinds), shown)

    def write(label: str) -> None:
        scale = [typed for other in others for typed in edits.named_scales(other, space.choices)]
        if kind := _KINDS.get(label):
            scale.append(f"{file}={kind}" if others else kind)
        space.choose(**edits.for_file(space.choices, reading, file, percent=_PERCENT.get(label)), scale=scale)

    controls.bound(st.selectbox, "Scale", f"scale_{file}", shown, write, options=[*_PERCENT, *_KINDS], width=_WIDE)


def rows_form(reading: Reading, draft: Draft) -> None:
    """A choice of the rows to read and, where there are several files, of whether they are stacked."""
    space = workspace()
    table = draft.table
    suggested = [
        write_condition(column.name, "=", value)
        for column in draft.free()
        if column.few_values and not column.holds_fractions
        for value in column.coded.values.to_pylist()
        if value
    ]
    with show.row():
        controls.bound(
            st.multiselect,
            "Read only these rows",
            f"rows_{table.name}",
            list(space.choices.rows),
            lambda new: space.choose(rows=new),
            options=list(dict.fromkeys([*space.choices.rows, *suggested[:_MOST_SUGGESTED]])),
            accept_new_options=True,
            placeholder="All. Pick or type, as in round = 2",
            help="It applies in each file that has the column.",
            width=_DOUBLE_WIDE,
        )
    if space.choices.stack or len(reading.tables) > 1:
        controls.bound(
            st.toggle,
            "Stack the files that have the same columns",
            f"stack_{table.name}",
            space.choices.stack,
            lambda new: space.choose(stack=new),
        )


def class_choices(analysis: Analysis) -> None:
    """For data with classes: their order, and whether to score them all or a yes-or-no view of them."""
    if analysis.results.setting.classes:
        with st.container(horizontal=True, gap="medium"):
            _view_picker(analysis)
            class_order.picker(analysis)


def _view_picker(analysis: Analysis) -> None:
    space = workspace()
    setting = analysis.results.setting
    labels = short_names(setting.classes, 30)
    views: dict[str, dict[str, Any]] = {"All the classes": {}, "The top choice": {"top_choice": True}}
    views |= {f"{label} against the rest": {"yes": (name,)} for name, label in labels.items()}
    shown = "The top choice" if analysis.plan.top_choice else "All the classes"
    if yes := analysis.plan.yes:
        shown = f"{listed([labels.get(name, name) for name in yes], 3, 'or')} against the rest"
        views[shown] = {"yes": yes}
    controls.bound(
        st.selectbox,
        "Score",
        "scored_view",
        shown,
        lambda new: space.choose(**{"yes": None, "top_choice": None, **views[new]}),
        options=list(views),
        help="The Brier score runs from 0 to 2 for all the classes, and from 0 to 1 for the others.",
        width=_WIDE,
    )


def outcome_kinds(values: Sequence[str]) -> None:
    """Controls for an outcome that is an amount, a class, or each forecast's own. `values` are those in its column."""
    space = workspace()

    def set_classes(new: list[str]) -> None:
        changes: dict[str, Any] = {} if new else {"ordered": False}
        space.choose(classes=new, **changes)

    with show.row():
        controls.choice(st.text_input, "Or YES is an amount over", "yes_above", placeholder="Such as 0.2", width=_WIDE)
        controls.bound(
            st.multiselect,
            "Or the outcome is one of these classes",
            "classes",
            list(space.choices.classes),
            set_classes,
            options=list(dict.fromkeys([*space.choices.classes, *values])),
            accept_new_options=True,
            placeholder="As guessed",
            help="Where the headers spell a class otherwise, type both, as in home=H.",
            width=_DOUBLE_WIDE,
        )
    controls.choice(st.toggle, "Divide each row of class probabilities by its sum", "normalise")
    controls.choice(
        st.toggle, "Each forecast has its own outcome, as when models answer for themselves", "own_outcomes"
    )
