"""Short labels for the forecasts on show, which stay distinct wherever there is no room for a long name."""

from brierboard.ui.session import workspace
from brierboard.views import names as views


def all_names() -> list[str]:
    """Every forecast and baseline that a label must be told from."""
    analysis = workspace().shown.analysis
    return views.all_names(analysis.results) if analysis else []


def labels(length: int) -> dict[str, str]:
    """The label of each forecast and baseline, by its name."""
    analysis = workspace().shown.analysis
    return views.labels_of(analysis.results, length) if analysis else {}
