"""What is said about a forecast's calibration."""

from brierboard.evaluation import reliability
from support import (
    real,
    results_of,
)


def test_of_the_niamey_forecasts_only_the_ensemble_needs_recalibrating():
    results = results_of(real("niamey_precip_2016.csv"))
    assert [name for name in results.lineup.forecasts if reliability.band(results, name).beyond_chance] == ["ENS"]
