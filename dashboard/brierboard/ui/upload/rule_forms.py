"""Controls for the plan's rules."""

from typing import get_args

import streamlit as st

from brierboard.common.baseline_names import constant_name
from brierboard.dataset.columns import UserColumn
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.labels import PERIODS
from brierboard.errors import InputError
from brierboard.plan.sections import Rules
from brierboard.scoring.ranking.crowds import Method
from brierboard.ui.session import workspace
from brierboard.ui.widgets import controls, show, uploads
from brierboard.workspace.attempt import Attempt

DRAWER = "rules"
_WIDE = 220


def rules(attempt: Attempt) -> None:
    """A drawer with a tab for each group of rules. With no dataset yet, there are no columns to pick from."""
    forms = {
        "Weights and groups": _weights,
        "Follow-up and sampling": _sampling,
        "Time": _time,
        "Crowds": _crowds,
        "Training and history": _training,
        "Missing values": _missing,
    }
    if attempt.error and _asks_for_a_rule(attempt.error):
        workspace().view.setdefault(DRAWER, True)
    if drawer := controls.drawer("Rules: weights, groups, follow-up, prevalence, time, crowds and training", DRAWER):
        with drawer:
            controls.tabs("rule_tab", forms, attempt.dataset)


def _asks_for_a_rule(error: InputError) -> bool:
    """Whether an answer has no button, and must be entered here."""
    typed = (answer.to_type for doubt in error.doubts for answer in doubt.answers if not answer.changes)
    return any(field in Rules.model_fields for fields in typed for field in fields)


def group_picker(dataset: Dataset | None, key: str = "group") -> None:
    """A choice of the column, or the period of a date column, that groups the records."""
    space = workspace()
    columns = _steady_columns(dataset)
    periods = [f"{column.name}:{period}" for column in columns if column.contents.is_dates for period in PERIODS]
    analysis = space.shown.analysis
    in_force = analysis.plan.group if analysis else None  # a ledger brings its own
    chosen = in_force if space.choices.group is None else space.choices.group
    guess = "Guess it"
    if analysis and chosen is None:
        guess = f"Guessed: {analysis.results.data.guessed_group or 'no groups'}"
    controls.bound(
        st.selectbox,
        "Group",
        key=key,
        value=guess if chosen is None else chosen,
        write=lambda new: space.choose(group=None if new == guess else new),
        options=list(dict.fromkeys([guess, "", *(column.name for column in columns), *periods, chosen or ""])),
        format_func=lambda name: name or "None: independent records",
        width=_WIDE,
        help="Records that share this value hang on one event. It widens the intervals, and changes no score.",
    )


def constants_picker() -> None:
    """A choice of constant baselines, from common rates or typed in."""
    space = workspace()
    chosen = list(dict.fromkeys(constant_name(p).removeprefix("Always ") for p in space.choices.constant))
    controls.bound(
        st.multiselect,
        "More constant baselines",
        "constant",
        chosen,
        lambda new: space.choose(constant=new),
        options=list(dict.fromkeys(["1%", "5%", "10%", "25%", "75%", *chosen])),
        accept_new_options=True,
        placeholder="Type a rate, such as 2%",
        width=300,
    )


def _steady_columns(dataset: Dataset | None) -> list[UserColumn]:
    return dataset.records.steady_columns if dataset else []


def _weights(dataset: Dataset | None) -> None:
    numeric = [column.name for column in _steady_columns(dataset) if column.contents.is_numeric]
    with show.row():
        controls.pick_choice(
            "Weight", "weight", numeric, width=_WIDE, help="How much each record counts, in every figure."
        )
        group_picker(dataset)


def _sampling(dataset: Dataset | None) -> None:
    is_followed = bool(workspace().proposal.attempt.work.choices.follow_up)
    if not is_followed:
        show.quiet("A window needs a follow-up time. Give a column that role on the column sheet, above.")
    values = [value for value in dataset.records.outcomes.meanings if value] if dataset else []
    with show.row():
        controls.choice(
            st.text_input,
            "Window",
            "within",
            placeholder="Such as 5",
            disabled=not (is_followed or workspace().choices.within),
            width=_WIDE,
            help="The forecasts are of the event by this time, in the follow-up's unit. Who left earlier is censored.",
        )
        controls.choice(
            st.multiselect,
            "Competing events",
            "competing",
            options=list(dict.fromkeys([*values, *workspace().choices.competing])),
            placeholder="None",
            disabled=not (is_followed or workspace().choices.competing),
            width=_WIDE,
            help="Outcome values that rule the event out, as another cause of death does.",
        )
        controls.choice(
            st.text_input,
            "Prevalence",
            "prevalence",
            placeholder="Such as 2%",
            width=_WIDE,
            help="The real YES rate, if the records were balanced or sampled by outcome.",
        )


def _time(dataset: Dataset | None) -> None:
    if dataset and not dataset.records.role_names("time"):
        show.quiet("These rules need a forecast time. Give a column that role on the column sheet, above.")
    with show.row():
        controls.choice(
            st.text_input,
            "Horizon",
            "horizon",
            placeholder="Such as 12h, 1d or 2w",
            width=_WIDE,
            help="Score the last forecast made at least this long before the deadline.",
        )
        picks = {"latest": "The latest forecast", "first": "The first forecast"}
        controls.choice(
            st.selectbox, "With no horizon, score", "pick", options=list(picks), format_func=picks.get, width=_WIDE
        )
        controls.choice(
            st.text_input,
            "Or score over each question's life, every",
            "every",
            placeholder="Such as 1h, 1d or 1w",
            width=260,
            help="Score the forecasts that stood at moments this far apart. Each question still counts once.",
        )


def _crowds(_: Dataset | None) -> None:
    controls.choice(
        st.multiselect,
        "Combine the forecasts by their",
        "combine",
        options=list(get_args(Method)),
        placeholder="None",
        width=2 * _WIDE,
        help="Add a forecast that combines everyone who answered in time. It can be the reference too.",
    )


def _training(dataset: Dataset | None) -> None:
    uploads.uploader("Training file: earlier outcomes, with their ids", "train")
    with show.row():
        controls.choice(st.text_input, "Or type the training rate", "train_rate", placeholder="Such as 2%", width=_WIDE)
        controls.choice(st.text_input, "Training cutoff", "train_cutoff", placeholder="2025-06-30", width=_WIDE)
        columns = [column.name for column in _steady_columns(dataset)]
        controls.pick_choice("Category, for history", "category", columns, width=_WIDE)
        controls.choice(
            st.text_input,
            "Shrinkage",
            "shrinkage",
            width=120,
            help="In a category's history, the pooled history counts as this many more records.",
        )


def _missing(_: Dataset | None) -> None:
    with show.row():
        fates = {"exclude": "Leaves its record out", "reference": "Takes the reference's value"}
        space = workspace()
        in_force = space.shown.analysis.plan.missing if space.shown.analysis else None  # a preset may have set it
        fate = space.choices.missing or in_force or "exclude"
        controls.bound(
            st.selectbox,
            "A missing forecast",
            "missing",
            fate,
            lambda new: space.choose(missing=new),
            options=list(fates),
            format_func=fates.get,
            width=260,
        )
    controls.choice(st.toggle, "Leave out records with an unreadable cell", "skip_invalid")
