"""One person of the standings, opened beside the crowd on every page, and the way back to everyone."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from brierboard.common.baseline_names import crowd_name
from brierboard.common.text import quoted
from brierboard.evaluation.standings import Standings
from brierboard.ledger.compared import head_to_head_choices
from brierboard.ui.session import address, workspace
from brierboard.ui.widgets import show
from brierboard.ui.widgets.user_columns import shown_dataset
from brierboard.workspace.places import page_file

_KEY = "person"


@dataclass(frozen=True)
class Opened:
    """Who is open, beside whom, and the choices that were changed to open them."""

    name: str
    rival: str
    before: dict[str, Any]


def opened() -> Opened | None:
    """The open person, until the visitor chooses other forecasts."""
    space = workspace()
    person = space.view.get(_KEY)
    return person if person and tuple(space.shown.work.choices.only) == (person.name, person.rival) else None


def open_person(found: Standings, name: str) -> None:
    """Compare them with the crowd. With own outcomes there is none, so the best of the others takes its place."""
    space = workspace()
    if not any(row.name == name and row.records for row in found.rows):
        space.refuse(f"{quoted(name)} made no forecast in time on a scored question, so there is nothing to open.")
        return
    changes: dict[str, Any] = {}
    if found.crowds:
        rival = crowd_name("mean")
        changes["combine"] = list(dict.fromkeys([*found.plan.combine, "mean"]))
    else:
        rival = next(row.name for row in found.rows if row.name != name)
    changes |= head_to_head_choices(shown_dataset(), space.choices, [name, rival])
    space.view[_KEY] = Opened(name, rival, before={field: getattr(space.choices, field) for field in changes})
    space.choose(**changes)


def close() -> None:
    space = workspace()
    if person := space.view.pop(_KEY, None):
        changes = dict(person.before)
        if space.choices.reference == person.rival and "combine" in changes:
            del changes["combine"]  # the crowd has become the reference since
        space.choose(**changes)


def way_back() -> None:
    """While a person is open, a note that says so and a button that returns to everyone."""
    if person := opened():
        with st.container(key="callout_note_person", horizontal=True, vertical_alignment="center"):
            show.text(f"Showing {quoted(person.name)} beside {quoted(person.rival)}, on the questions they share.")
            if st.button("Back to everyone", icon=":material/arrow_back:"):
                close()
                st.switch_page(page_file("standings"), query_params=address())
