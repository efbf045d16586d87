"""Saved evaluations that are damaged."""

import io
import json
import zipfile

import pytest

from support import CASES, ROOT, refusal


def rezipped(path, **changes):
    stream = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            if (content := changes.get(name, old.read(name))) is not None:
                new.writestr(name, content)
    return stream.getvalue()


FORMATS = ROOT / "tests" / "formats"
SAVED = FORMATS / "saved-1.brierboard"


@pytest.mark.parametrize(
    ("changes", "part"),
    [
        ({"inputs/0": b"id,outcome,p\na,1,1\n"}, "checksum"),
        ({"plan.toml": None}, "damaged"),
        ({"brierboard.json": b"[]"}, "damaged"),
        ({"brierboard.json": json.dumps({"format": 3})}, "upgrade"),
        ({"plan.toml": f"train = '{CASES / 'labels.csv'}'"}, "Add that file"),
    ],
)
def test_a_damaged_saved_evaluation_is_refused_and_reaches_no_other_file(changes, part, write):
    assert part in refusal(write(rezipped(SAVED, **changes), "saved.brierboard"))


def test_a_saved_evaluation_that_is_cut_short_is_refused(write):
    assert "damaged" in refusal(write(SAVED.read_bytes()[:200], "saved.brierboard"))
