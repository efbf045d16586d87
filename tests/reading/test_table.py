"""A column reads the same in whichever form it holds its cells."""

import pyarrow as pa
import pytest

from brierboard.reading.table import Column


@pytest.mark.parametrize("space", ["", " ", "\t", "\xa0", "\u2003"])
def test_coding_a_column_changes_no_cell(space):
    cells = ["0.50", "", f"{space}0.5{space}", "0.50", "007"]
    column = Column("p", pa.chunked_array([cells[:2], cells[2:]]))
    assert column.coded.values.take(column.coded.codes).to_pylist() == ["0.50", "", "0.5", "0.50", "007"]
    assert pa.types.is_dictionary(column.held.type)
    assert (column.rows, column.cells.to_pylist(), column.run(2, 2).to_pylist()) == (5, cells, cells[2:4])
    assert column.numbers.values[[0, 2, 4]].tolist() == [0.5, 0.5, 7]
    assert column.text.to_pylist() == ["0.50", "", "0.5", "0.50", "007"]


def test_distinct_ids_are_held_once():
    column = Column("id", pa.chunked_array([["b", "a"], ["d", "c"]]))
    assert column.coded.values.to_pylist() == column.text.to_pylist() == ["b", "a", "d", "c"]
    assert column.coded.values.buffers()[2].address == column.text.buffers()[2].address
