"""Adding recalibrated forecasts to a Ledger, fitted on records that are not scored."""

from dataclasses import replace

import numpy as np

from brierboard.common.text import counted, find_name, quoted
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.outcomes import ClassOutcomes
from brierboard.dataset.status import Status
from brierboard.errors import InputError
from brierboard.ledger.model import Ledger, Recalibrated
from brierboard.ledger.recalibration.calibration_file import calibration_ledger, matching_forecasts, refuse_overlap
from brierboard.ledger.recalibration.calibration_split import DROP, set_aside
from brierboard.scoring.calibration.logistic import NoFit
from brierboard.scoring.calibration.recalibration import fit_mapping


def recalibrate(ledger: Ledger, calibration: Dataset | None) -> Ledger:
    """The ledger with a recalibrated copy of each forecast, if the plan asks for them."""
    method = ledger.plan.recalibrate
    if method is None or not ledger.sample.count:
        return ledger
    if calibration is None:
        source = ledger
        usable = set_aside(ledger)
        names = {name: name for name in ledger.picks}
        status = np.where(usable, Status.CALIBRATION, ledger.status).astype(np.int8)
        ledger = replace(ledger, status=status, eligible=ledger.eligible & ~usable)
    else:
        source = calibration_ledger(calibration, ledger.plan)
        usable = source.eligible
        names = matching_forecasts(ledger, source)
        refuse_overlap(ledger, source, names)
    added = {f"{name} ({method})": _fit(ledger, name, source, theirs, usable) for name, theirs in names.items()}
    if taken := added.keys() & ledger.dataset.forecasts.keys():
        raise InputError(f"There is a forecast named {quoted(min(taken))} already. Rename it, to recalibrate.", DROP)
    reference = find_name(ledger.plan.reference or "", added) or ledger.reference
    return replace(ledger, recalibrated=added, reference=reference, calibration=calibration)


def _fit(ledger: Ledger, name: str, source: Ledger, theirs: str, usable: np.ndarray) -> Recalibrated:
    """Fit on the usable records of `source`, where the forecast goes by the name `theirs`."""
    records = np.sort(source.picks[theirs].records)
    records = records[usable[records]]
    try:
        if not len(records):
            raise NoFit("there are none")
        outcomes = source.outcomes_of(theirs)
        happened = outcomes.happened if isinstance(outcomes, ClassOutcomes) else outcomes.is_yes
        assert happened is not None
        known = (source.probabilities(theirs)[records], happened[records], source.weighing(records).w)
        mapping = fit_mapping(str(ledger.plan.recalibrate), *known, ledger.picks[name].probabilities())
        return Recalibrated(name, mapping, len(records))
    except NoFit as reason:
        raise InputError(
            f"{quoted(name)} can't be recalibrated on the {counted(len(records), 'calibration record')}: {reason}. "
            "Use more records, with every outcome among them, or leave this forecast out.",
            DROP,
            choices=["only"],
        ) from None
