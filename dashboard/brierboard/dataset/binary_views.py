"""A Dataset of classes as one of YES and NO: some classes against the rest, or each forecast's top choice."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from brierboard.common.text import fold_value, quoted, quoted_list
from brierboard.dataset.dataset import Dataset, ImportedLedger, Training
from brierboard.dataset.forecast import Forecast
from brierboard.dataset.outcomes import ClassOutcomes, Outcome, Outcomes, OwnOutcomes
from brierboard.dataset.records import Records
from brierboard.errors import Answer, InputError

_MOST_ANSWERS = 6
_DECIMALS = 15  # so that 0.1 + 0.2 meets a threshold of 0.3


def against_the_rest(dataset: Dataset, yes: Sequence[str]) -> Dataset:
    """YES is any of these classes, and its probability is the sum of theirs."""
    outcomes = _classes(dataset.records)
    is_chosen = _chosen(outcomes, yes)

    def summed(forecast: Forecast) -> Forecast:
        columns = is_chosen
        if outcomes.options is not None:
            columns = replace(outcomes.options, cells=is_chosen[outcomes.options.cells])[forecast.record]
        p = (forecast.p * columns).sum(axis=1)
        return replace(forecast, p=p if len(yes) == 1 else p.round(_DECIMALS).clip(max=1))

    forecasts = {name: summed(forecast) for name, forecast in dataset.forecasts.items()}
    records = _with_yes(dataset.records, is_chosen)
    return replace(dataset, records=records, forecasts=forecasts, imported=_without_reference(dataset))


def training_against_the_rest(training: Training, yes: Sequence[str]) -> Training:
    return replace(training, records=_with_yes(training.records, _chosen(_classes(training.records), yes)))


def top_choice(dataset: Dataset) -> Dataset:
    """Each forecast's confidence in its top class. YES is that the class was right, so each has its own outcomes."""
    outcomes = _classes(dataset.records)

    def confidence(forecast: Forecast) -> Forecast:
        top = outcomes.score_entries(forecast).binary()
        codes = np.where(outcomes.is_resolved[forecast.record], top.y, outcomes.codes[forecast.record])
        return replace(forecast, p=top.p, outcome=codes.astype(np.int8))

    own = OwnOutcomes(
        codes=outcomes.codes,
        event="the top class was right",
        meanings=_unscored_meanings(outcomes),
        faults=outcomes.faults,
        of_classes=outcomes.names,
    )
    forecasts = {name: confidence(forecast) for name, forecast in dataset.forecasts.items()}
    records = replace(dataset.records, outcomes=own)
    return replace(dataset, records=records, forecasts=forecasts, imported=_without_reference(dataset))


def view_answers(names: Sequence[str]) -> list[Answer]:
    """The ways from classes to YES and NO, for a message about something that needs them."""
    each = [Answer(f"Score {quoted(name)} against the rest", {"yes": [name]}) for name in names[:_MOST_ANSWERS]]
    return [*each, Answer("Score confidence in the top class", {"top_choice": True})]


def _classes(records: Records) -> ClassOutcomes:
    assert isinstance(records.outcomes, ClassOutcomes)
    return records.outcomes


def _chosen(outcomes: ClassOutcomes, yes: Sequence[str]) -> np.ndarray:
    """Which of the classes these words name."""
    names = [fold_value(name) for name in outcomes.names]
    for wanted in yes:
        if fold_value(wanted) not in names:
            raise InputError(
                f"There is no class {quoted(wanted)}. Name {quoted_list(outcomes.names, 20, 'or')}.",
                Answer("Score all the classes", {"yes": None}),
                choices=["yes"],
            )
    return np.isin(names, [fold_value(wanted) for wanted in yes])


def _with_yes(records: Records, is_chosen: np.ndarray) -> Records:
    outcomes = _classes(records)
    is_yes = is_chosen[outcomes.class_numbers(np.arange(records.count), outcomes.happened)]
    sides = {name: Outcome(int(chosen)) for name, chosen in zip(outcomes.names, is_chosen, strict=True)}
    yes = [name for name, side in sides.items() if side == Outcome.YES]
    binary = Outcomes(
        codes=np.where(outcomes.is_resolved, is_yes, outcomes.codes).astype(np.int8),
        event=f"{outcomes.event} is {quoted_list(yes, 3, 'or')}",
        meanings=sides | _unscored_meanings(outcomes),
        faults=outcomes.faults,
        of_classes=outcomes.names,
    )
    return replace(records, outcomes=binary)


def _unscored_meanings(outcomes: Outcomes) -> dict[str, Outcome]:
    return {value: meaning for value, meaning in outcomes.meanings.items() if meaning > Outcome.YES}


def _without_reference(dataset: Dataset) -> ImportedLedger | None:
    """An uploaded ledger's baseline is one of classes, and does not carry over. A forecast as its reference does."""
    imported = dataset.imported
    if imported is None or imported.reference in dataset.forecasts:
        return imported
    return replace(imported, reference=None, reference_values=None)
