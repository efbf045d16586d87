"""Findings about records that hang on one event."""

from brierboard import evaluate
from support import (
    real,
)


def test_the_race_is_suggested_as_predictits_group():
    result = evaluate(
        real("predictit_vs_538_2018.csv"), model="method", forecast="prob", outcome="winner", id=["race", "date"]
    )
    assert '111 values of "race"' in result.findings.set_index("code").message["possible-group"]
