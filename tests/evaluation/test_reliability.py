"""What is said about a forecast's calibration."""

from brierboard.evaluation import reliability
from support import (
    ledger_of,
    real,
)


def test_of_the_niamey_forecasts_only_the_ensemble_needs_recalibrating():
    ledger = ledger_of(real("niamey_precip_2016.csv"))
    assert [name for name in ledger.forecasts if reliability.band(ledger, name).beyond_chance] == ["ENS"]
