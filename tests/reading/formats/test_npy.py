"""NumPy's .npy files."""

import io
import zipfile

import numpy as np
import pytest

from brierboard import evaluate
from support import refusal, run


def npy(values):
    stream = io.BytesIO()
    np.save(stream, values)
    return stream.getvalue()


def test_arrays_in_a_zip_are_scored(tmp_path):
    path = tmp_path / "arrays.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("labels.npy", npy([1, 0, 1]))
        archive.writestr("model.npy", npy([0.9, 0.2, 0.6]))
    scores = evaluate(path, match_rows=True).scores.set_index("name")
    assert scores.brier["model"] == pytest.approx((0.01 + 0.04 + 0.16) / 3)


def test_a_file_that_is_cut_short_is_named(tmp_path):
    path = tmp_path / "model.npy"
    path.write_bytes(npy(np.linspace(0, 1, 50))[:-16])
    assert "model.npy" in refusal(path)


def test_a_model_in_another_shape_is_not_dropped_unasked(tmp_path):
    arrays = {"labels": [1, 0, 1], "rows": [[0.1, 0.9], [0.8, 0.2], [0.4, 0.6]], "plain": [0.7, 0.3, 0.8]}
    for name, values in arrays.items():
        (tmp_path / f"{name}.npy").write_bytes(npy(values))
    command = "score labels.npy rows.npy plain.npy --match-rows"
    assert "save them all in one form" in run(command, tmp_path).stderr
    assert "0.0700" in run(f"{command} --ignore plain", tmp_path).stdout
