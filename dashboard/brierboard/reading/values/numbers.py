"""Cells to numbers, as people write them: 0.25, 0,25, 25 %, 1,234.5."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.caching import in_parallel, lazy_property

MISSING = frozenset(["", "na", "n/a", "nan", "#n/a", "<na>", "null"])
_BLOCK = 1 << 18
UNKNOWN = "?"  # the decimal mark, where even a point can't be taken for granted
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
# Cells whose mark can only be the decimal one: 0,125 and 12,5 and 1.234,5, but not 1,234.
_DECIMAL = r"^[+-]?(0?{m}\d+|\d+{m}(\d\d?|\d{{4,}})|\d{{4,}}{m}\d+|\d{{1,3}}({o}\d{{3}})+{m}\d+)([eE][+-]?\d+)? ?%?$"
_GROUPED = r"^[+-]?[1-9]\d{{0,2}}({o}\d{{3}})+({m}\d*)?$"
# For each decimal mark: `m` is the mark itself, and `o` the other one.
_MARKS = {".": {"m": r"\.", "o": ","}, ",": {"m": ",", "o": r"\."}}


@dataclass(frozen=True, eq=False)
class Numbers:
    """Cells read as numbers.

    `values` is NaN for a cell that is missing or unreadable. A cell's % sign is noted, not yet applied.
    """

    values: np.ndarray
    unreadable: np.ndarray
    percent: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> "Numbers":
        """Plain floats, of which the infinite ones are unreadable."""
        none = np.zeros(len(values), bool)  # untouched zeros take no memory
        infinite = np.isinf(values)
        return cls(np.where(infinite, np.nan, values), infinite, none) if infinite.any() else cls(values, none, none)

    @lazy_property
    def has_percent_signs(self) -> bool:
        """Kept, since each of a long file's forecasters asks it of the whole column."""
        return bool(self.percent.any())

    @property
    def missing(self) -> np.ndarray:
        return np.isnan(self.values) & ~self.unreadable


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of these cells show beyond doubt."""
    marked = [cell.strip() for cell in cells if "." in cell or "," in cell]
    points = _count_decimals(marked, ".")
    commas = _count_decimals(marked, ",")
    if points == commas == 0:
        return None
    return "." if points >= commas else ","


def _count_decimals(cells: Iterable[str], mark: str) -> int:
    pattern = re.compile(_decimal_pattern(mark))
    return sum(1 for cell in cells if pattern.match(cell))


def _decimal_pattern(mark: str) -> str:
    """The pattern of a number in which this mark can only be the decimal one."""
    return _DECIMAL.format(**_MARKS[mark])


def _grouped_pattern(mark: str) -> str:
    """The pattern of a number with this decimal mark, and the other mark between its thousands."""
    return _GROUPED.format(**_MARKS[mark])


def parse_numbers(cells: pa.Array | pa.ChunkedArray, decimal: str | None = None) -> Numbers:
    """The cells as numbers: by a quick cast where they are clean, else by their patterns."""
    if decimal == UNKNOWN and pc.any(pc.match_substring(cells, ".")).as_py():
        return _parse_any(cells, decimal)
    quick_ways = [_from_commas] if decimal == "," else [_unchanged, _without_missing]
    for prepare in quick_ways:
        if (values := _try_cast(cells, prepare)) is not None:
            return Numbers.of(values)
    return _parse_any(cells, decimal)


def _try_cast(cells: pa.Array, prepare: Callable[[pa.Array], pa.Array]) -> np.ndarray | None:
    """The prepared cells as floats, or None if any is not a plain number."""
    values = np.empty(len(cells))

    def cast_block(start: int) -> None:  # a whole column would be held twice
        block = pa.chunked_array(pc.cast(prepare(cells[start : start + _BLOCK]), pa.float64()))
        pieces = [piece.to_numpy(zero_copy_only=False) for piece in block.chunks]
        np.concatenate(pieces, out=values[start : start + _BLOCK])

    try:
        pc.cast(prepare(cells[:200]), pa.float64())  # Arrow is slow to fail on a long column of words
        in_parallel(cast_block, range(0, len(cells), _BLOCK))
    except pa.ArrowInvalid:
        return None
    return values


def _unchanged(cells: pa.Array) -> pa.Array:
    return cells


def _without_missing(cells: pa.Array) -> pa.Array:
    return pc.if_else(pc.is_in(cells, pa.array(["", "NA"])), pa.scalar(None, pa.string()), cells)


def _from_commas(cells: pa.Array) -> pa.Array:
    if pc.any(pc.match_substring(cells, ".")).as_py():
        raise pa.ArrowInvalid("a point may separate thousands")
    return _without_missing(pc.replace_substring(cells, ",", "."))


def _parse_any(cells: pa.Array, decimal: str | None) -> Numbers:
    """The slow way, for cells with spaces, percent signs, thousands separators or words."""
    text = pc.utf8_trim_whitespace(cells)
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    missing = _mask(pc.is_in(pc.ascii_lower(text), pa.array(sorted(MISSING))))
    percent = _mask(pc.ends_with(text, "%"))
    if percent.any():
        text = pc.replace_substring_regex(text, " *%$", "")
    if decimal in (",", UNKNOWN) or pc.any(pc.match_substring_regex(text, "[, ']")).as_py():
        text = _with_decimal_points(text, decimal)
    readable = pc.if_else(pc.match_substring_regex(text, _NUMBER), text, pa.scalar(None, pa.string()))
    values = pc.cast(readable, pa.float64()).to_numpy(zero_copy_only=False)
    values = np.where(np.isinf(values), np.nan, values)
    return Numbers(values, np.isnan(values) & ~missing, percent)


def _with_decimal_points(text: pa.Array, decimal: str | None) -> pa.Array:
    """Drop thousands separators. With no sign of the decimal mark, 1,234 could be either, and stays unreadable."""
    spaced = pc.match_substring_regex(text, _GROUPED.format(o="[ ']", m="[.,]"))
    text = pc.if_else(spaced, pc.replace_substring_regex(text, "[ ']", ""), text)
    shown = [m for m in ".," if pc.any(pc.match_substring_regex(text, _decimal_pattern(m))).as_py()]
    mark = shown[0] if len(shown) == 1 else decimal
    if mark == UNKNOWN:
        text = pc.if_else(pc.match_substring_regex(text, _grouped_pattern(",")), UNKNOWN, text)
    if mark is None or mark == UNKNOWN:
        doubtful = pc.match_substring_regex(text, _grouped_pattern("."))
        return pc.if_else(doubtful, text, pc.replace_substring(text, ",", "."))
    grouped = pc.match_substring_regex(text, _grouped_pattern(mark))
    text = pc.if_else(grouped, pc.replace_substring(text, "," if mark == "." else ".", ""), text)
    return pc.replace_substring(text, ",", ".")


def _mask(flags: pa.Array) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)
