"""A Ledger's counts, lineup and data summary, as plain values."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from brierboard.dataset.dataset import Dataset
from brierboard.dataset.forecast import Forecast
from brierboard.dataset.outcomes import ClassOutcomes
from brierboard.dataset.status import Status
from brierboard.evaluation.overview import BaselineFacts, Counts, DataSummary, Lineup, TrainingFacts
from brierboard.ledger.model import Ledger
from brierboard.scoring.arrays import defined
from brierboard.scoring.scored import Events


def counts(ledger: Ledger) -> Counts:
    sample = ledger.sample
    life = ledger.records.life
    is_yes = ledger.records.outcomes.is_yes
    y = None if is_yes is None else ledger.of_scored(is_yes)
    return Counts(
        by_status=ledger.counts,
        yes=None if y is None else int(np.count_nonzero(y)),
        yes_with_weight=None if y is None else int(np.count_nonzero(sample.weighted(y))),
        rate=None if y is None else sample.rate(y),
        groups=sample.groups,
        effective_groups=sample.effective_groups,
        events=_events(ledger),
        questions=life.count_questions(ledger.scored_records) if life else None,
        all_questions=len(life.planned) if life else None,
        filled=ledger.filled_count,
        lost=_lost(ledger),
        is_weighted=ledger.weight is not None,
        is_grouped=ledger.groups is not None,
        is_plain=sample.is_plain,
    )


def _lost(ledger: Ledger) -> int:
    """How many records one forecast covers and another does not."""
    if np.count_nonzero(ledger.eligible) == ledger.sample.count:
        return 0
    covered = np.zeros(len(ledger.status), bool)
    for pick in ledger.picks.values():
        covered[pick.records] = True
    return int(np.count_nonzero(covered & ledger.eligible & (ledger.status != Status.SCORED)))


def _events(ledger: Ledger) -> Events:
    names = ledger.forecasts if ledger.records.outcomes.kind == "own" else ledger.forecasts[:1]
    return min((ledger.scored(name).events(ledger.sample) for name in names), key=lambda events: events.scarcest[1])


def lineup(ledger: Ledger) -> Lineup:
    baselines = {}
    for name, baseline in ledger.baselines.items():
        p = ledger.probabilities(name)
        constant = defined(p[0]) if baseline.by_record is None and p.ndim == 1 else None
        baselines[name] = BaselineFacts(baseline.name, baseline.kind, constant)
    return Lineup(
        read=tuple(ledger.dataset.forecasts),
        forecasts=tuple(ledger.forecasts),
        baselines=baselines,
        reference=ledger.reference,
        recalibrated={name: each.original for name, each in ledger.recalibrated.items()},
        crowds=ledger.dataset.crowds,
        ranks_baselines=ledger.records.outcomes.kind != "own",
    )


def data_summary(ledger: Ledger) -> DataSummary:
    return replace(
        data_summary_of(ledger.dataset, [pick.forecast for pick in ledger.picks.values()]),
        has_resolution_times=ledger.clock.resolved is not None,
        has_history=ledger.history is not None,
        cutoff=ledger.cutoff,
        guessed_group=ledger.guessed_group,
        training=_training(ledger),
    )


def data_summary_of(dataset: Dataset, forecasts: Sequence[Forecast]) -> DataSummary:
    """What the files alone tell, for these forecasts."""
    records = dataset.records
    classes = records.outcomes if isinstance(records.outcomes, ClassOutcomes) else None
    return DataSummary(
        kind=records.outcomes.kind,
        classes=classes.names if classes else records.outcomes.of_classes,
        shares_classes=bool(classes and classes.are_shared),
        ordered=bool(classes and classes.ordered),
        event=records.outcomes.event,
        meanings=records.outcomes.meanings,
        id_columns=records.id_columns,
        files=len(records.files),
        rows=sum(file.row_count for file in records.files),
        from_labels=records.outcomes.from_labels,
        has_forecast_times=bool(records.role_names("time")),
        has_repeats=any(forecast.has_repeats for forecast in forecasts),
        has_resolution_times=bool(records.role_names("resolved")),
        has_withdrawals=any(forecast.until is not None for forecast in forecasts),
    )


def _training(ledger: Ledger) -> TrainingFacts | None:
    if (training := ledger.training) is None:
        return None
    return TrainingFacts(
        name=training.name,
        records=len(training.resolved),
        yes=training.records.outcomes.count_yes(training.resolved),
        has_ids=training.records.keys is not None,
    )
