"""Were the scored records kept apart from the training set, and are they like it?"""

import math
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.errors import Answer, Finding
from brierboard.evaluation.over_time import forecast_times
from brierboard.intake.entries import Entries
from brierboard.ledger.model import Ledger
from brierboard.reading.dates import format_time
from brierboard.text import counted, percent, quoted_list
from brierboard.work import memo


def diagnose(ledger: Ledger) -> Iterator[Finding]:
    if len(shared := overlap(ledger)):
        summary = (
            f"{counted(len(shared), 'scored id is', 'scored ids are')} in the training file too, so the scores may "
            "reward memory. Remove them from one of the two."
        )
        example = f"Among them: {quoted_list(ledger.entries.joined.ids(shared[:3]).to_pylist())}."
        yield Finding("train-overlap", "warning", summary, examples=example)
    yield from _cutoff(ledger)
    yield from _later_outcomes(ledger)
    yield from _shift(ledger)


@memo()
def overlap(ledger: Ledger) -> np.ndarray:
    """The scored records whose id is in the training file."""
    ours, theirs = ledger.entries.joined.keys, ledger.training.entries.joined.keys if ledger.training else None
    if ours is None or theirs is None:
        return (
            ledger.scored
            if ledger.training and _same_cells(ledger.training.entries, ledger.entries)
            else np.array([], int)
        )
    return ledger.scored[pc.is_in(ours.take(pa.array(ledger.scored)), theirs).to_numpy(zero_copy_only=False)]


def _same_cells(one: Entries, other: Entries) -> bool:
    """With no ids, only the very same table can be told."""
    first, second = ([column.cells for column in each.joined.links[0].table.columns.values()] for each in (one, other))
    return len(first) == len(second) and all(a.equals(b) for a, b in zip(first, second, strict=True))


def _cutoff(ledger: Ledger) -> Iterator[Finding]:
    if ledger.cutoff is None:
        return
    made = ledger.of_scored(forecast_times(ledger))
    whole_day = ledger.cutoff == ledger.cutoff.astype("datetime64[D]")
    if early := int(np.count_nonzero((made.astype("datetime64[D]") if whole_day else made) <= ledger.cutoff)):
        cutoff, column = format_time(ledger.cutoff), min(ledger.entries.role_names("time"))
        summary = (
            f"{counted(early, 'scored record has', 'scored records have')} a forecast dated at or before the training "
            f"cutoff, {cutoff}, so a model may have seen the outcome. Score later records only."
        )
        later = Answer("Score later records only", {"where": [*ledger.plan.where, f"{column} > {cutoff}"]})
        one_time_each = ledger.entries.column(column, "time").moments.is_sound
        yield Finding("before-train-cutoff", "warning", summary, remedies=(later,) * one_time_each)


def _later_outcomes(ledger: Ledger) -> Iterator[Finding]:
    """The training rate uses every row, also those that nobody knew when a forecast was made."""
    training = ledger.training
    if training is None or not ledger.entries.role_names("time"):
        return
    if training.time_questions:
        question = training.time_questions[0]
        summary = (
            f"The dates in {training.name} are unclear, so its rate may use outcomes that came after the forecasts, "
            "and History is left out."
        )
        yield Finding("training-after-forecast", "warning", summary, examples=question.text)
    elif training.known_at is not None:
        made = ledger.of_scored(forecast_times(ledger))
        if later := int(np.count_nonzero(training.known_at >= np.fmin.reduce(made))):
            affected = int(np.count_nonzero(made <= np.fmax.reduce(training.known_at)))
            summary = (
                f"{counted(later, 'outcome')} in {training.name} became known only after "
                f"{counted(affected, 'scored record was', 'scored records were')} forecast, so nobody could have "
                "known the training rate then. History uses only what had resolved."
            )
            remedies = [Answer("Use History", {"reference": "history"})] if ledger.history else []
            yield Finding("training-after-forecast", "warning", summary, remedies=tuple(remedies))


def _shift(ledger: Ledger) -> Iterator[Finding]:
    before = ledger.training.rate if ledger.training else ledger.plan.train_rate
    if before is None or (now := ledger.sample.rate) is None:
        return
    size, variance = ledger.sample.effective_groups, before * (1 - before) / ledger.sample.effective_groups
    if ledger.training:
        trained_on = len(ledger.training.y)
        pooled = (before * trained_on + now * size) / (trained_on + size)
        variance = pooled * (1 - pooled) * (1 / trained_on + 1 / size)
    if abs(now - before) > 3 * math.sqrt(variance) and max(now, before) > 1.25 * min(now, before):
        summary = (
            f"YES was {percent(before)} of the training set, but is {percent(now)} of the scored records. The "
            "population has changed, or one set was balanced. Check which is like real use, and consider recalibrating."
        )
        yield Finding("rate-shift", "warning", summary)
