"""Charts of single records."""

import numpy as np
from pytest import approx

from brierboard.views.charts import records
from support import analysis_of, simulated


def test_the_scatter_stays_small_and_keeps_the_worst_record_exact():
    frame = simulated(np.random.default_rng(0), 30_000, 6)
    drawn = records.record_by_record(analysis_of(frame).results, "a", "b").numbers.table.to_pandas()
    assert len(drawn) < 2_500
    assert drawn.a.max() == approx(((frame.a - frame.outcome) ** 2).max())
