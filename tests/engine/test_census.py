"""Bad input is refused with its column, a count and an example, or is left out and counted."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest

from brierboard import InputError, summarise
from brierboard.engine import first_rows
from support import briers, codes

ROWS = 60


@pytest.fixture
def records(tmp_path, monkeypatch):
    """Writes 60 records that each score 0.04, with some cells changed. Roles are guessed from the first 20."""
    monkeypatch.setattr(first_rows, "FIRST_ROWS", 20)

    def write(name="records.parquet", **changes):
        columns = {"id": list(range(ROWS)), "outcome": ["yes", "no"] * 30, "p": [0.8, 0.2] * 30, "w": [2.0] * ROWS}
        for column, cells in changes.items():
            columns[column] = [cells.get(row, old) for row, old in enumerate(columns.get(column, [None] * ROWS))]
        pyarrow.parquet.write_table(pa.table(columns), tmp_path / name)
        return tmp_path / name

    return write


def refused(source, **choices):
    with pytest.raises(InputError) as caught:
        summarise(source, **choices)
    return str(caught.value)


@pytest.mark.parametrize(
    ("column", "value", "said"),
    [
        ("p", 1.5, '"1.5" is not a probability'),
        ("p", np.inf, '"inf" is not a probability'),
        ("p", np.nan, '"nan" is not a probability'),
        ("outcome", "maybe", '"maybe" is no outcome value'),
        ("w", -1.0, '"-1" is no weight'),
        ("w", None, "a blank is no weight"),
        ("id", None, "a blank is no id"),
    ],
)
def test_a_bad_cell_past_the_first_rows(records, column, value, said):
    path = records(**{column: dict.fromkeys([40, 45, 50], value)})
    message = refused(path, weight="w")
    assert f'records.parquet, row 41, column "{column}": {said}' in message
    assert "3 such cells" in message
    assert "--skip-invalid" in message
    summary = summarise(path, weight="w", skip_invalid=True)
    assert (summary.records["scored"], summary.records["excluded"]) == (57, {"invalid": 3})
    assert briers(summary) == pytest.approx({"p": 0.04})


def test_a_bad_cell_that_a_filter_removes_does_not_matter(records):
    assert summarise(records(p={50: 7.0}), where="id < 50").records["excluded"] == {"filtered": 10}


def test_nan_can_stand_for_missing(records):
    assert summarise(records(p={50: np.nan}), na="NaN").records["excluded"] == {"no-forecast": 1}


@pytest.mark.parametrize("kind", [int, str])
def test_repeated_ids_are_found(records, kind):
    ids = {row: kind(row) for row in range(ROWS)} | {40: kind(3), 41: kind(3), 50: kind(7)}
    path = records(id=ids)
    for skip in (False, True):
        assert '2 ids are repeated in "id", as "3" is in 3 rows' in refused(path, skip_invalid=skip)
    assert summarise(path, id="", forecast="p").records["scored"] == ROWS


def test_ids_repeated_across_files_are_found(records, tmp_path):
    records("a.parquet")
    records("b.parquet")
    assert "60 ids are repeated" in refused(tmp_path)


def test_files_whose_columns_differ(records, tmp_path):
    records("a.parquet")
    records("b.parquet", q={0: 0.5})
    records("c.parquet")
    assert '"q" is in b.parquet, but is missing from 2 files of 3, such as a.parquet' in refused(tmp_path)


def test_a_table_sorted_by_its_outcome(records):
    path = records(outcome={row: "ham" if row < 45 else "spam" for row in range(ROWS)})
    assert summarise(path, yes="spam").records["yes"] == 15


def test_a_column_that_starts_blank_is_pointed_out(records):
    assert "ignored-column" in codes(summarise(records(q={50: 0.5})))


def test_nothing_to_score(records):
    assert "of 60 records, 60 filtered out" in refused(records(), where="id > 100")
    assert "weight zero" in refused(records(w=dict.fromkeys(range(ROWS), 0.0)), weight="w")
