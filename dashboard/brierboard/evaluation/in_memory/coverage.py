"""Each forecast on its own records."""

import numpy as np

from brierboard.dataset.status import Status
from brierboard.evaluation.analysis import brier_of, reference_brier
from brierboard.evaluation.results import Results
from brierboard.evaluation.sums import Coverage
from brierboard.ledger.model import Ledger
from brierboard.scoring.arrays import defined
from brierboard.scoring.brier import skill


def coverage(ledger: Ledger, results: Results) -> list[Coverage]:
    """In the files' order: scores on different records must not be ranked."""
    if np.count_nonzero(ledger.eligible) == ledger.sample.count and not ledger.filled_count:
        return [_on_the_common_records(results, name) for name in ledger.forecasts]
    covering = np.zeros(len(ledger.status), np.int16)
    for name in ledger.picks:
        covering[own_records(ledger, name)] += 1
    lacks_one = np.isin(ledger.status, [Status.LATE, Status.NO_FORECAST]) & (covering == len(ledger.picks) - 1)
    return [_on_its_own_records(ledger, name, lacks_one) for name in ledger.forecasts]


def own_records(ledger: Ledger, name: str) -> np.ndarray:
    """The records that a forecast would be scored on alone, with nothing standing in for it."""
    own = np.zeros(len(ledger.status), bool)
    own[ledger.pick_of(name).records] = True
    own[ledger.filled_for(name)] = False
    return np.flatnonzero(own & ledger.eligible)


def _on_the_common_records(results: Results, name: str) -> Coverage:
    own = brier_of(results, name)
    reference = reference_brier(results)
    return Coverage(
        name=name,
        records=results.counts.scored,
        yes=results.counts.yes,
        brier=own,
        reference_brier=reference,
        skill=skill(own, reference),
        costs=0,
    )


def _on_its_own_records(ledger: Ledger, name: str, lacks_one: np.ndarray) -> Coverage:
    """`lacks_one` marks the records that all forecasts have but one."""
    records = own_records(ledger, name)
    sample = ledger.weighing(records)
    forecast = ledger.on(name, records)
    own = sample.mean(forecast.loss)
    reference = None
    if ledger.reference and own is not None:
        reference = defined(sample.mean(ledger.on(ledger.reference, records).loss))
    return Coverage(
        name=name,
        records=len(records),
        yes=int(np.count_nonzero(forecast.binary().y)),
        brier=own,
        reference_brier=reference,
        skill=skill(own, reference),
        costs=int(np.count_nonzero(lacks_one) - np.count_nonzero(lacks_one[records])),
    )
