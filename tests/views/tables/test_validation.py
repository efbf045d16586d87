import io

import numpy as np
import pandas as pd
import pytest

from brierboard import InputError
from brierboard.views.tables.validation import validation_file, validation_table
from support import real, results_of, simulated


def as_frame(results, **choices):
    return pd.read_csv(io.BytesIO(validation_file(results, ".csv", **choices)))


def test_the_figures_are_those_of_statsmodels_and_of_brute_force():
    table = validation_table(results_of(real("niamey_precip_2016.csv")), ["EMOS"]).text_columns()
    assert table["Brier score"] == ["0.2320 (0.2123 to 0.2536)"]
    assert table["AUC"] == ["0.643 (0.523 to 0.748)"]
    assert table["Slope"] == ["1.17 (0.16 to 2.18)"]
    assert table["Intercept"] == ["0.25 (-0.17 to 0.68)"]
    assert table["O/E"][0].startswith("1.12 (")


def test_each_subgroup_has_the_figures_of_its_own_records():
    frame = simulated(np.random.default_rng(1)).drop(columns=["weight", "site"])
    table = as_frame(results_of(frame), names=["a"], by="kind")
    parts = [frame, *(frame[frame.kind == label[-1]] for label in table.Subgroup[1:])]
    assert len(parts) == 4
    assert list(table.Records) == [len(part) for part in parts]
    assert list(table["Brier score"]) == pytest.approx([((part.a - part.outcome) ** 2).mean() for part in parts])
    assert list(table["O/E"]) == pytest.approx([part.outcome.sum() / part.a.sum() for part in parts])
    assert (table["Intercept low"] < table["Intercept high"]).all()


def test_a_few_records_get_no_interval_and_a_name_runs_no_formula():
    results = results_of(pd.DataFrame({"outcome": [1, 0], "=cmd": [0.8, 0.4]}))
    assert validation_table(results).text_columns()["Brier score"] == ["0.1000"]
    table = as_frame(results)
    assert list(table.Forecast) == ["'=cmd"]
    assert table["Brier score low"].isna().all()


@pytest.mark.parametrize("extension", ["csv", ".md", ".TEX"])
def test_classes_say_their_range(extension):
    frame = pd.DataFrame({"outcome": ["cat", "dog", "owl"], "cat": [0.5] * 3, "dog": [0.3] * 3, "owl": [0.2] * 3})
    assert b"Brier score (0 to 2)" in validation_file(results_of(frame), extension)


def test_another_format_is_refused():
    with pytest.raises(InputError, match=r'\.csv, \.md or \.tex, not "\.docx"'):
        validation_file(results_of(pd.DataFrame({"outcome": [1, 0], "p": [0.8, 0.4]})), ".docx")
