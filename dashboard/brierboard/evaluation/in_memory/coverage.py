"""Each forecast on its own records."""

import numpy as np

from brierboard.dataset.status import Status
from brierboard.evaluation.analysis import reference_totals, skill_of
from brierboard.evaluation.results import Results
from brierboard.evaluation.sums import Coverage
from brierboard.ledger.model import Ledger
from brierboard.scoring.arrays import defined
from brierboard.scoring.brier import skill


def coverage(ledger: Ledger, results: Results) -> list[Coverage]:
    """In the files' order: scores on different records must not be ranked."""
    if np.count_nonzero(ledger.eligible) == ledger.sample.count and not ledger.filled_count:
        return [on_the_common_records(results, name) for name in ledger.forecasts]
    covering = np.zeros(len(ledger.status), np.int16)
    for name in ledger.picks:
        covering[own_records(ledger, name)] += 1
    lacks_one = np.isin(ledger.status, [Status.LATE, Status.NO_FORECAST]) & (covering == len(ledger.picks) - 1)
    return [_on_its_own_records(ledger, name, lacks_one, ordered=results.data.ordered) for name in ledger.forecasts]


def own_records(ledger: Ledger, name: str) -> np.ndarray:
    """The records that a forecast would be scored on alone, with nothing standing in for it."""
    own = np.zeros(len(ledger.status), bool)
    own[ledger.pick_of(name).records] = True
    own[ledger.filled_for(name)] = False
    return np.flatnonzero(own & ledger.eligible)


def on_the_common_records(results: Results, name: str) -> Coverage:
    own = results.totals(name)
    reference = reference_totals(results, name)
    return Coverage(
        name=name,
        records=results.counts.scored,
        yes=int(results.tally(name).yes_count.sum()) if results.data.kind == "own" else results.counts.yes,
        brier=own.brier,
        reference_brier=reference.brier if reference else None,
        skill=skill_of(results, name),
        costs=0,
        rps=own.rps,
        reference_rps=reference.rps if reference else None,
    )


def _on_its_own_records(ledger: Ledger, name: str, lacks_one: np.ndarray, *, ordered: bool) -> Coverage:
    """`lacks_one` marks the records that all forecasts have but one."""
    records = own_records(ledger, name)
    sample = ledger.weighing(records)

    def means(of: str | None) -> tuple[float | None, float | None]:
        """The Brier score and the mean loss."""
        if of is None:
            return None, None
        forecast = ledger.on(of, records, beside=name)
        return defined(sample.mean(forecast.squared_error)), defined(sample.mean(forecast.loss))

    brier, loss = means(name)
    reference_brier, reference_loss = means(ledger.reference)
    return Coverage(
        name=name,
        records=len(records),
        yes=ledger.outcomes_of(name).count_yes(records),
        brier=brier,
        reference_brier=reference_brier,
        skill=skill(loss, reference_loss),
        costs=int(np.count_nonzero(lacks_one) - np.count_nonzero(lacks_one[records])),
        rps=loss if ordered else None,
        reference_rps=reference_loss if ordered else None,
    )
