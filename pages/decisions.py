"""Which threshold, at what cost, and is it good enough?"""

import streamlit as st

from brierboard.evaluation.decisions import has_costs_or_capacity
from brierboard.ui.decisions import acceptance, recalibration, thresholds
from brierboard.ui.shell import frame
from brierboard.ui.widgets import binary_view, controls, show
from brierboard.views import decision_sentences

analysis = frame.begin()

top_of_page = st.container()
view = binary_view.pick(analysis)
with top_of_page:
    show.answer(binary_view.headline(view, decision_sentences.decision_headline(view)), about=view.results)
    if has_costs_or_capacity(analysis.plan):
        show.text("That is with each forecast at the threshold suggested below, which may not be the one you chose.")
    else:
        show.text("A low Brier score doesn't make a forecast fit to use. That depends on what mistakes cost you.")
acceptance.status_line(analysis)
parts = {
    "Threshold and costs": lambda: thresholds.draw(view),
    "Recalibration": lambda: recalibration.draw(view),
    "Acceptance": lambda: acceptance.draw(analysis),
}
controls.tabs("decisions_tab", parts)
