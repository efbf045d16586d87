"""A Ledger's counts, lineup and setting, as plain values."""

import numpy as np

from brierboard.evaluation.overview import BaselineFacts, Counts, Lineup, Setting, TrainingFacts
from brierboard.ledger.model import Ledger
from brierboard.scoring.scored import Events


def counts(ledger: Ledger) -> Counts:
    sample = ledger.sample
    y = ledger.of_scored(ledger.records.outcomes.is_yes)
    return Counts(
        by_status=ledger.counts,
        yes=int(np.count_nonzero(y)),
        yes_with_weight=int(np.count_nonzero(sample.weighted(y))),
        rate=sample.rate(y),
        groups=sample.groups,
        effective_groups=sample.effective_groups,
        events=Events(yes=sample.groups_holding(y), no=sample.groups_holding(~y)),
        filled=ledger.filled_count,
        is_weighted=ledger.weight is not None,
        is_grouped=ledger.groups is not None,
        is_plain=sample.is_plain,
    )


def lineup(ledger: Ledger) -> Lineup:
    baselines = {}
    for name, baseline in ledger.baselines.items():
        constant = float(ledger.probabilities(name)[0]) if baseline.by_record is None else None
        baselines[name] = BaselineFacts(baseline.name, baseline.kind, constant)
    return Lineup(
        read=tuple(ledger.dataset.forecasts),
        forecasts=tuple(ledger.forecasts),
        baselines=baselines,
        reference=ledger.reference,
        recalibrated={name: each.original for name, each in ledger.recalibrated.items()},
    )


def setting(ledger: Ledger) -> Setting:
    records = ledger.records
    return Setting(
        event=records.outcomes.event,
        meanings=records.outcomes.meanings,
        id_columns=records.id_columns,
        files=len(records.files),
        rows=sum(file.row_count for file in records.files),
        from_labels=records.outcomes.from_labels,
        has_forecast_times=bool(records.role_names("time")),
        has_repeats=any(pick.forecast.has_repeats for pick in ledger.picks.values()),
        has_resolution_times=ledger.clock.resolved is not None,
        has_history=ledger.history is not None,
        cutoff=ledger.cutoff,
        training=_training(ledger),
    )


def _training(ledger: Ledger) -> TrainingFacts | None:
    if (training := ledger.training) is None:
        return None
    return TrainingFacts(
        name=training.name,
        records=len(training.resolved),
        yes=int(np.count_nonzero(training.y)),
        has_ids=training.records.keys is not None,
    )
