"""Outcomes that belong to each forecast, as when language models each answer a question for themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from brierboard.common.text import counted, quoted
from brierboard.dataset.forecast import Forecast
from brierboard.dataset.outcomes import RESOLVED, Outcome
from brierboard.errors import Answer, Doubt
from brierboard.intake.records.join import FileValues, Join

OWN = Answer("Each forecast has its own outcomes", {"own_outcomes": True})


def record_codes(joined: Join, holdings: Sequence[FileValues]) -> np.ndarray:
    """A record is resolved if any forecast has an outcome for it."""
    codes = np.full(joined.count, Outcome.ABSENT, np.int8)
    for link, _, _ in holdings:
        codes[link.records] = Outcome.UNREADABLE  # the highest code that a cell has, so any other takes its place
    for link, _, by_row in holdings:
        np.minimum.at(codes, link.records, np.maximum(link.take(by_row), RESOLVED).astype(np.int8))
    return codes


def without_unscored(forecasts: Mapping[str, Forecast], codes: np.ndarray) -> tuple[dict[str, Forecast], list[Doubt]]:
    """The forecasts without the entries that have no outcome where another has one, and notes that say so."""
    kept = dict(forecasts)
    notes = []
    for name, forecast in forecasts.items():
        assert forecast.outcome is not None
        is_lost = (forecast.outcome > Outcome.YES) & (codes[forecast.record] == RESOLVED)
        if count := int(np.count_nonzero(is_lost)):
            kept[name] = replace(forecast.subset(~is_lost), in_order=forecast.in_order)
            summary = (
                f"{quoted(name)} has {counted(count, 'forecast')} whose own outcome is void or unresolved, where "
                "another forecast has one. Each counts as a missing forecast."
            )
            notes.append(Doubt("unscored-forecasts", "note", summary, forecast=name))
    return kept, notes
