"""Were the scored records kept apart from the training set?"""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from brierboard.common.caching import memo
from brierboard.common.text import counted, quoted_list
from brierboard.dataset.records import Records
from brierboard.errors import Answer, Doubt
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.reading.values.dates import format_time


def train_overlap(results: LedgerResults) -> Iterator[Doubt]:
    if len(shared := overlap(results)):
        summary = (
            f"{counted(len(shared), 'scored id is', 'scored ids are')} in the training file too, so the scores may "
            "reward memory. Remove them from one of the two."
        )
        example = f"Among them: {quoted_list(results.ledger.records.questions.ids(shared[:3]).to_pylist())}."
        yield Doubt("train-overlap", "warning", summary, examples=example)


@memo()
def overlap(results: LedgerResults) -> np.ndarray:
    """The scored records, or the questions of the scored moments, whose id is in the training file."""
    none = np.array([], int)
    if results.data.training is None:
        return none
    ledger = results.ledger
    assert ledger.training is not None
    life = ledger.records.life
    scored = np.unique(life.question[ledger.scored_records]) if life else ledger.scored_records
    ours = ledger.records.questions.question_keys(scored)
    theirs = ledger.training.records.keys
    if ours is None or theirs is None:
        return scored if _same_cells(ledger.records, ledger.training.records) else none
    return scored[pc.is_in(ours, theirs).to_numpy(zero_copy_only=False)]


def _same_cells(one: Records, other: Records) -> bool:
    """With no ids, only the very same table can be told."""
    first = one.files[0].cells()
    second = other.files[0].cells()
    return len(first) == len(second) and all(a.equals(b) for a, b in zip(first, second, strict=True))


def before_cutoff(results: LedgerResults) -> Iterator[Doubt]:
    ledger = results.ledger
    if ledger.cutoff is None:
        return
    made = ledger.of_scored(ledger.forecast_times())
    if ledger.cutoff == ledger.cutoff.astype("datetime64[D]"):  # a bare date stands for its whole day
        made = made.astype("datetime64[D]")
    if early := int(np.count_nonzero(~(made > ledger.cutoff))):
        cutoff = format_time(ledger.cutoff)
        column = min(ledger.records.role_names("time"))
        summary = (
            f"{counted(early, 'scored record has', 'scored records have')} a forecast that is undated, or dated "
            "at or before the training "
            f"cutoff, {cutoff}, so a model may have seen the outcome. Score later records only."
        )
        remedies = []
        if ledger.records.column(column, "time").moments.is_sound:  # a filter needs one time a record
            remedies.append(Answer("Score later records only", {"where": [*ledger.plan.where, f"{column} > {cutoff}"]}))
        yield Doubt("before-train-cutoff", "warning", summary, tuple(remedies))


def later_outcomes(results: LedgerResults) -> Iterator[Doubt]:
    """The training rate uses every row, also those that nobody knew when a forecast was made."""
    ledger = results.ledger
    training = ledger.training
    if training is None or not results.data.has_forecast_times:
        return
    if training.time_questions:
        summary = (
            f"The dates in {training.name} are unclear, so its rate may use outcomes that came after the forecasts, "
            "and History is left out."
        )
        yield Doubt("training-after-forecast", "warning", summary, examples=training.time_questions[0].text)
    elif training.known_at is not None:
        made = ledger.of_scored(ledger.forecast_times())
        if later := int(np.count_nonzero(training.known_at >= np.fmin.reduce(made))):
            affected = int(np.count_nonzero(made <= np.fmax.reduce(training.known_at)))
            summary = (
                f"{counted(later, 'outcome')} in {training.name} became known only after "
                f"{counted(affected, 'scored record was', 'scored records were')} forecast, so nobody could have "
                "known the training rate then. History uses only what had resolved."
            )
            remedies = [Answer("Use History", {"reference": "history"})] if ledger.history else []
            yield Doubt("training-after-forecast", "warning", summary, tuple(remedies))
