"""Rows of different lengths, for records that each have their own classes."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from brierboard.scoring.arrays import runs

_BLANKS = {"f": np.nan, "i": -1, "b": False}  # by the kind of dtype


@dataclass(frozen=True, eq=False)
class Ragged(np.lib.mixins.NDArrayOperatorsMixin):
    """Stands in for a 2-D array, without padding each row to the length of the longest.

    It has indexing, arithmetic, `np.concatenate` and reductions along rows. NumPy's other functions refuse it. A cell
    past a row's end reads as blank, and so does a reduction of an empty row. Choosing rows copies no cell.
    """

    cells: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray

    ndim = 2
    strides = (1,)  # not 0, which marks one row that is repeated

    @classmethod
    def of(cls, cells: np.ndarray, sizes: np.ndarray) -> Self:
        """From the rows' cells, end to end."""
        return cls(cells, np.cumsum(sizes) - sizes, sizes)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), int(self.sizes.max(initial=0))

    @property
    def size(self) -> int:
        return int(self.sizes.sum())

    def ravel(self) -> np.ndarray:
        return self.cells[self._places()]

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, int | np.integer):
            return self[[key]].ravel()
        if not isinstance(key, tuple):
            return replace(self, starts=self.starts[key], sizes=self.sizes[key])
        rows, columns = key
        is_there = (columns >= 0) & (columns < self.sizes[rows])
        return self._or_blank(self.cells[(self.starts[rows] + columns)[is_there]], is_there)

    def __setitem__(self, key: Any, values: Any) -> None:
        places = self.starts[key[0]] + key[1] if isinstance(key, tuple) else self[key]._places()
        self.cells[places] = values

    def __array__(self, *args: Any, **options: Any) -> np.ndarray:
        raise TypeError("rows of different lengths make no array")

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        if function is not np.concatenate or options:
            return NotImplemented
        [parts] = args
        return self.of(np.concatenate([each.ravel() for each in parts]), np.concatenate([each.sizes for each in parts]))

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, out: Any = None, **options: Any) -> Any:
        if method != "__call__" or options:
            return NotImplemented
        cells = ufunc(*map(self._beside_cells, inputs))
        if out is None:
            return self.of(cells, self.sizes)
        out[0][:] = cells
        return out[0]

    def sum(self, axis: int) -> np.ndarray:
        return self._reduced(np.add, axis, float)

    def any(self, axis: int) -> np.ndarray:
        return self._reduced(np.logical_or, axis, bool)

    def max(self, axis: int, *, keepdims: bool = False) -> np.ndarray:
        top = self._reduced(np.maximum, axis, self.cells.dtype)
        return top[:, np.newaxis] if keepdims else top

    def argmax(self, axis: int) -> np.ndarray:
        """The column of each row's first largest cell."""
        rows, columns = runs(self.sizes)
        is_top = self.ravel() == self.max(axis)[rows]
        first = np.zeros(len(self), np.intp)
        first[rows[is_top][::-1]] = columns[is_top][::-1]  # the last one written stays
        return first

    def _reduced(self, ufunc: np.ufunc, axis: int, dtype: Any) -> np.ndarray:
        assert axis == 1
        is_filled = self.sizes > 0
        starts = (np.cumsum(self.sizes) - self.sizes)[is_filled]
        return self._or_blank(ufunc.reduceat(self.ravel(), starts, dtype=dtype), is_filled)

    def _beside_cells(self, operand: Any) -> Any:
        """A value for each cell, from rows of the same lengths, from a column, or from a number."""
        if isinstance(operand, Ragged):
            assert np.array_equal(operand.sizes, self.sizes)
            return operand.ravel()
        return np.repeat(operand.squeeze(axis=1), self.sizes) if np.ndim(operand) else operand

    def _places(self) -> np.ndarray:
        """Where each row's cells are, row after row."""
        places = np.repeat(self.starts - (np.cumsum(self.sizes) - self.sizes), self.sizes)
        places += np.arange(len(places))
        return places

    @staticmethod
    def _or_blank(values: np.ndarray, is_there: np.ndarray) -> np.ndarray:
        whole = np.full(is_there.shape, _BLANKS[values.dtype.kind], values.dtype)
        whole[is_there] = values
        return whole


def column_numbers(rows: np.ndarray | Ragged) -> Any:
    """Each cell's column, in a form that combines with the rows."""
    return Ragged.of(runs(rows.sizes)[1], rows.sizes) if isinstance(rows, Ragged) else np.arange(rows.shape[1])


def column_major(rows: np.ndarray | Ragged) -> Any:
    """The rows with each column contiguous. NumPy then reduces short rows many times as fast."""
    return rows if isinstance(rows, Ragged) or rows.strides[0] == rows.itemsize else np.asfortranarray(rows)


def row_sums(rows: np.ndarray | Ragged) -> np.ndarray:
    """On an array's short rows, this is several times as fast as `sum`."""
    return rows.sum(axis=1) if isinstance(rows, Ragged) else np.einsum("ij->i", rows)
