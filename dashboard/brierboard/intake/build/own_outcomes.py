"""Outcomes that belong to each forecast, as when language models each answer a question for themselves."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from brierboard.dataset.forecast import Forecast
from brierboard.dataset.outcomes import RESOLVED, Outcome
from brierboard.errors import Answer, Doubt
from brierboard.intake.cells.outcomes import holds_known_values, known_meanings
from brierboard.intake.detect.draft import Draft
from brierboard.intake.records.join import Holding, Join
from brierboard.intake.schema.class_words import says_answerer
from brierboard.reading import vocabulary
from brierboard.reading.table import Column
from brierboard.text import counted, quoted

OWN = Answer("Each forecast has its own outcomes", {"own_outcomes": True})
_MOST_FORECASTS = 3


def record_codes(joined: Join, holdings: Sequence[Holding]) -> np.ndarray:
    """A record is resolved if any forecast has an outcome for it."""
    codes = np.full(joined.count, Outcome.ABSENT, np.int8)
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


def own_outcome_answers(draft: Draft) -> Iterator[Answer]:
    """For a long file in which several models answer the same questions: answers that give every role at once."""
    free = draft.free()
    models = draft.get("model") or [c for c in free if vocabulary.says_model(c.name) or says_answerer(c.name)]
    keys = draft.get("id") or [c for c in free if vocabulary.says_id(c.name) or vocabulary.says_event(c.name)]
    keys = [key for key in keys if key not in models]
    if len(models) != 1 or len(keys) != 1:
        return
    marks = draft.get("outcome") or [column for column in free if holds_known_values(column)]
    if len(marks) != 1 or not _differs_within(marks[0], keys[0]):
        return
    roles = {"outcome": marks[0].name, "model": models[0].name, "id": [keys[0].name], "own_outcomes": True}
    label = f"Each {quoted(models[0].name)} has its own outcomes in {quoted(marks[0].name)}"
    forecasts = [c.name for c in free if c.is_numeric and vocabulary.says_probability(c.name)]
    if len(forecasts) < 2 or draft.get("forecast"):
        yield Answer(label, roles)
        return
    for name in forecasts[:_MOST_FORECASTS]:
        yield Answer(f"{label}: score {quoted(name)}", roles | {"forecast": [name]})


def _differs_within(marks: Column, key: Column) -> bool:
    meanings = known_meanings(marks)
    codes = key.coded.codes
    return bool(np.isin(codes[meanings == Outcome.YES], codes[meanings == Outcome.NO]).any())
