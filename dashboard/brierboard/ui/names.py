"""Short labels for the forecasts on show, which stay distinct wherever there is no room for a long name."""

from brierboard.text import short_names
from brierboard.ui.session import workspace


def all_names() -> list[str]:
    """Every forecast and baseline that a label must be told from."""
    analysis = workspace().shown.analysis
    if analysis is None:
        return []
    lineup = analysis.results.lineup
    return list(dict.fromkeys([*lineup.names, *lineup.read]))


def labels(length: int) -> dict[str, str]:
    """The label of each forecast and baseline, by its name."""
    return short_names(all_names(), length)
