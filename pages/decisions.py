"""Which threshold, at what cost, and is it good enough?"""

from brierboard.ui import acceptance, controls, frame, recalibration, show, thresholds
from brierboard.views import diagnosis

analysis = frame.begin()

show.answer(diagnosis.decision_headline(analysis))
show.text("A low Brier score doesn't make a forecast fit to use. That depends on what mistakes cost you.")
acceptance.status_line(analysis)
parts = {"Threshold and costs": thresholds.draw, "Recalibration": recalibration.draw, "Acceptance": acceptance.draw}
controls.tabs("decisions_tab", parts, analysis)
