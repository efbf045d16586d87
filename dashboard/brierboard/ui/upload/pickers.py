"""The controls in a row of the column sheet."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from brierboard.common.text import counted, fold_value, listed, quoted, shorten
from brierboard.dataset.outcomes import Outcome
from brierboard.intake.cells.outcomes import classes
from brierboard.intake.schema.binding import BoundFile
from brierboard.intake.schema.model import ForecastSchema, Schema
from brierboard.plan.roles import TIME_ROLES
from brierboard.ui.session import workspace
from brierboard.ui.upload.rows import Row
from brierboard.ui.widgets import controls, show
from brierboard.workspace import sheet_edits
from brierboard.workspace.attempt import Work
from brierboard.workspace.sheet_edits import OF_NO

ROLES = {
    "outcome": "Outcome",
    "forecast": "Forecast",
    OF_NO: "Forecast of NO",
    "id": "Id",
    "model": "Forecaster's name",
    "predicted": "Predicted label",
    "option": "Class on this row",
    "time": "Forecast time",
    "deadline": "Deadline",
    "resolved": "Resolution time",
    "opened": "Opening time",
    "until": "Withdrawal time",
    "follow_up": "Follow-up time",
    "weight": "Weight",
    "": "Other column",
    "ignore": "Ignored",
}
SCALES = {
    "probability": "Probability, 0 to 1",
    "percent": "Percent, 0 to 100",
    "out-of-10": "Out of 10",
    "logit": "Logit",
    "log": "Log probability",
    "decimal-odds": "Decimal odds, as 2.5",
    "fractional-odds": "Fractional odds, as 3/2",
    "american-odds": "American odds, as +150",
}
CELL = 190  # the width of a control, which sheet.css repeats
_MOST_VALUES = 100


def edit(change: Callable[..., Work], *arguments: Any, **changes: Any) -> None:
    """Make a change from the sheet, which then stays open."""
    workspace().view["sheet"] = True
    workspace().edit(change, *arguments, **changes)


def _cell(
    widget: controls.Widget, label: str, key: str, value: Any, write: Callable[[Any], None], **options: Any
) -> None:
    """A control whose label is only read aloud, since its row and column say what it is."""
    controls.bound(widget, show.literal(label), key, value, write, label_visibility="collapsed", width=CELL, **options)


def role(files: Sequence[str], row: Row) -> None:
    """The choice of a row's role, in all these like files."""
    offered = list(ROLES) if len(row.columns) == 1 else ["outcome", "forecast", "", "ignore"]
    _cell(
        st.selectbox,
        f"Role of {row.columns[0]}",
        f"role_{files[0]}_{row.columns[0]}",
        row.role,
        lambda new: _set_roles(files, row, [new]),
        options=list(dict.fromkeys([*offered, row.role])),
        format_func=ROLES.get,
    )


def _set_roles(files: Sequence[str], row: Row, roles: Sequence[str]) -> None:
    workspace().view.setdefault("in_sight", set()).update(row.columns)  # so that it isn't folded away under the pointer
    edit(sheet_edits.set_roles, files, row.columns, roles)


def details(files: Sequence[str], file: BoundFile, row: Row, schema: Schema) -> None:
    """What else there is to say of a column in its role."""
    if row.forecast:
        _forecast(file, row.forecast)
    elif row.role == "outcome":
        _outcome(file, schema)
    elif row.role == "follow_up":
        st.html("<p class='bb cell before'>Risks are for time</p>", width=CELL)
        within = workspace().choices.within
        _cell(
            st.text_input,
            "Window of the follow-up",
            "window_on_sheet",
            "" if within is None else f"{within:.12g}",
            lambda new: edit(sheet_edits.change, follow_up=row.columns[0], within=new or None),
            placeholder="The window, such as 5",
        )
    elif row.role == "model":
        _forecaster_names(file.schema.name)
    elif row.role in TIME_ROLES or (row.role == "id" and file.table.columns[row.columns[0]].is_dates):
        _cell(
            st.multiselect,
            f"Other roles of {row.columns[0]}",
            f"also_{files[0]}_{row.columns[0]}",
            list(row.roles[1:]),
            lambda new: _set_roles(files, row, [row.role, *new]),
            options=[each for each in dict.fromkeys([*TIME_ROLES, *row.roles]) if each != row.role],
            format_func=ROLES.get,
            placeholder="No other role",
        )


def _forecast(file: BoundFile, forecast: ForecastSchema) -> None:
    name = file.schema.name
    if file.get("model"):
        st.html("<p class='bb quiet cell'>One for each forecaster</p>", width=CELL)
    else:
        _name(name, forecast.header, sheet_edits.forecast_names(workspace().proposal, name).get(forecast.header, ""))
    _cell(
        st.selectbox,
        f"Scale of {forecast.header}",
        f"scale_{name}_{forecast.header}",
        forecast.scale if len(set(forecast.scales)) == 1 else None,
        lambda new: edit(sheet_edits.set_scale, new, (name, forecast.header)),
        options=list(SCALES),
        format_func=SCALES.get,
        placeholder="Differs by file",
    )


def scale_for_all(schema: Schema) -> None:
    """One choice of scale for every forecast. With a single forecast, its row has that choice."""
    forecasts = [each for file in schema.files for each in file.forecasts]
    scales = {scale for each in forecasts for scale in each.scales}
    if len(forecasts) != 1:
        with st.container(key="sheet_all", horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
            st.html("<p class='bb quiet'>Scale of all forecasts</p>", width="content")
            _cell(
                st.selectbox,
                "Scale of all forecasts",
                "scale_for_all",
                min(scales) if len(scales) == 1 else None,
                lambda new: edit(sheet_edits.set_scale, new),
                options=list(SCALES),
                format_func=SCALES.get,
                placeholder="They differ" if scales else "Choose one",
            )


def _name(file: str, key: str, name: str) -> None:
    _cell(
        st.text_input,
        f"Name of {key}",
        f"name_{file}_{key}",
        name,
        lambda new: edit(sheet_edits.rename, file, key, new),
    )


def _forecaster_names(file: str) -> None:
    if names := sheet_edits.forecast_names(workspace().proposal, file):
        key = controls.view(
            st.selectbox,
            "Forecaster to rename",
            f"renamed_{file}",
            None,
            options=list(names),
            placeholder=f"Rename one of {len(names):,}",
            label_visibility="collapsed",
            width=CELL,
        )
        if key:
            _name(file, key, names[key])


def outcome_values(files: Sequence[BoundFile]) -> dict[str, str]:
    """The first values in the outcome columns, as they are spelled, by their folded form."""
    columns = [column for file in files for column in file.get("outcome")]
    values = [value for column in columns for value in column.coded.values[:_MOST_VALUES].to_pylist() if value]
    return {fold_value(value): value for value in sorted(values)}


def amount(key: str, label: str, **options: Any) -> None:
    limit = workspace().proposal.attempt.work.choices.yes_above
    controls.bound(
        st.text_input,
        label,
        key,
        "" if limit is None else f"{limit:.12g}",
        lambda new: edit(sheet_edits.change, yes_above=new or None, yes=None, no=None, others=None),
        placeholder="Such as 0.2",
        width=CELL,
        **options,
    )


def _outcome(file: BoundFile, schema: Schema) -> None:
    if schema.form == "yes-or-no":
        _yes_and_no(file)
    elif schema.form == "amount":
        st.html("<p class='bb cell before'>YES is an amount over</p>", width=CELL)
        amount(f"yes_above_{file.schema.name}", "YES is an amount over", label_visibility="collapsed")
    elif schema.form == "right-or-wrong":
        show.quiet("YES means that the predicted label was right.")
    elif names := [shorten(each.value, 20) for each in schema.classes]:
        order = ", in order" if schema.ordered else ""
        show.quiet(f"{counted(len(names), 'class', 'classes')}{order}: {listed(names, 6)}")


def _yes_and_no(file: BoundFile) -> None:
    """With two values, the choice of which is YES. With more, a list for YES and one for NO."""
    name = file.schema.name
    words = file.schema.words
    values = outcome_values([file])
    meanings = file.schema.meanings
    yes, no = ([values[each] for each in values if meanings.get(each) == side] for side in (Outcome.YES, Outcome.NO))
    happened = [values[each] for each in values if each in classes(values) and meanings.get(each, 0) <= Outcome.YES]

    def write(yes: Sequence[str], no: Sequence[str], others: str | None) -> None:
        void = [each for each in words.void if fold_value(each) not in map(fold_value, [*yes, *no])]
        edit(sheet_edits.change, yes=yes, no=no, void=void, others=others)

    def write_yes(new: Sequence[str]) -> None:
        write(new, [each for each in words.no if fold_value(each) not in map(fold_value, new)], words.others)

    if len(happened) == 2 and len(yes) < 2:
        _cell(
            st.selectbox,
            "Which value means YES",
            f"yes_is_{name}",
            yes[0] if yes else None,
            lambda new: write([new], [each for each in happened if each != new], words.others),
            options=happened,
            format_func=lambda value: f"{quoted(shorten(value, 40))} is YES",
            placeholder="Which is YES?",
        )
        return
    sides: dict[str, tuple[list[str], Callable[[Any], None]]] = {
        "YES": (yes, write_yes),
        "NO": (no, lambda new: write([each for each in yes if each not in new], new, None)),
    }
    for side, (chosen, write_side) in sides.items():
        label = f"Values that mean {side}"
        options = {"options": list(values.values()), "format_func": f"{side}: {{}}".format, "placeholder": label}
        _cell(st.multiselect, label, f"{side.lower()}_{name}", chosen, write_side, wrap=True, **options)
