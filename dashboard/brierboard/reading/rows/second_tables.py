"""A second table in one file, under the first or beside it. Read as one, they would give a wrong score."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.text import fold, quoted
from brierboard.reading import vocabulary
from brierboard.reading.formats.body import Body
from brierboard.reading.layout import layout_error
from brierboard.reading.rows.cells import Row, is_numeric, is_status, is_word, is_yes_or_no
from brierboard.reading.rows.head import Head
from brierboard.reading.table import Column
from brierboard.reading.values.numbers import MISSING, parse_numbers
from brierboard.reading.values.raw_text import is_all_figures

_MOST_TRIED = 2_000
_COPY_NUMBER = re.compile(r"\.\d$")  # pandas calls the second `id` `id.1`


def later_headers(head: Head, body: Body, is_record: np.ndarray) -> list[int]:
    """The rows that name columns as a header does, with records under them."""
    first_rows = head.rows[head.header.first_record :]
    numeric = [at for at in range(head.width) if _holds_numbers(first_rows, at)]
    if not numeric or not body.rows:
        return []
    is_worded = is_record.copy()
    for at in numeric[:4]:
        if is_worded.any():  # a clean file is done after one column
            is_worded &= _may_be_names(body.columns[at], head.header.names)
    rows = np.flatnonzero(is_worded)
    if len(rows) > _MOST_TRIED:  # many rows of NA, perhaps: only a row that is unlike those before it can be news
        key = pc.binary_join_element_wise(*(body.columns[at].take(rows) for at in numeric[:4]), ",")
        _, firsts = np.unique(pc.dictionary_encode(key.combine_chunks()).indices.to_numpy(), return_index=True)
        rows = rows[np.sort(firsts)][:_MOST_TRIED]
    names = {fold(name) for name in head.header.names if name}
    return [row for row in rows.tolist() if _is_header(body.row(row), numeric, names) and is_record[row + 1 :].any()]


def check_one_table(name: str, head: Head, cells: Sequence[Column]) -> None:
    """Refuse tables that stand side by side: each row would join the cells of different records."""
    names = head.header.names
    plain = [fold(_COPY_NUMBER.sub("", each)) for each in names]
    if len(set(filter(None, plain))) == sum(map(bool, plain)):
        return
    columns = [Column(label, column.cells) for label, column in zip(names, cells, strict=True)]
    first = next(at for at, label in enumerate(names) if label)
    keys = [at for at, label in enumerate(plain) if at == first or vocabulary.says_id(label)]
    outcomes = [at for at, label in enumerate(plain) if vocabulary.says_outcome(label) or vocabulary.says_label(label)]
    clashing_outcomes = list(_clashes(outcomes, plain, columns))
    for left, right in [*_clashes(keys, plain, columns), *clashing_outcomes]:
        has_gap = any(not names[at] and not len(columns[at].sample) for at in range(left, right))
        is_scored = any(column.holds_fractions for column in columns[right:]) or any(at >= right for at in outcomes)
        is_own_record = (left, right) not in clashing_outcomes and bool(clashing_outcomes)
        if (has_gap and is_scored) or is_own_record or _is_reordered(columns[left], columns[right]):
            raise layout_error(
                name,
                f"{name} seems to hold tables side by side: columns {left + 1} and {right + 1} are both headed "
                f"{quoted(names[left])}, and their cells differ. Put one table under the other, or each in a file of "
                "its own. If it is one table, give those columns different names.",
            )


def _holds_numbers(rows: Sequence[Row], at: int) -> bool:
    cells = [row[at] for row in rows if at < len(row) and row[at]]
    numbers = sum(map(is_numeric, cells))
    return numbers > 0 and 2 * numbers >= len(cells)


def _may_be_names(column: Column, names: Row) -> np.ndarray:
    """Which cells start with a letter, which sorts after every digit, or are one of the header's numbers."""
    numbers = [name for name in names if is_numeric(name)]
    if not column.text_chunks:  # it holds only numbers, and words for a missing one
        values = column.numbers.values
        found = np.isin(values, parse_numbers(pa.array(numbers, pa.string()), column.decimal).values)
        return found if MISSING.isdisjoint(fold(name) for name in names if name) else found | np.isnan(values)
    if not numbers and all(map(is_all_figures, column.text_chunks)):
        return np.zeros(column.rows, bool)
    cells = column.cells
    found = pc.greater_equal(pc.ascii_ltrim_whitespace(cells), "A")
    if numbers:
        found = pc.or_(found, pc.is_in(cells, pa.array(numbers)))
    return np.asarray(found.to_numpy())


def _is_header(row: Row, numeric: Sequence[int], names: set[str]) -> bool:
    """Whether a row has names in place of all its numbers. A record with words for its values is only a bad record."""
    over_numbers = [row[at] for at in numeric]
    if not all(fold(cell) in names or _is_name(cell) for cell in over_numbers) or any(map(is_yes_or_no, row)):
        return False
    known = {fold(cell) for cell in row if is_word(cell)} & names
    roles = (vocabulary.says_id, vocabulary.says_outcome, vocabulary.says_label, vocabulary.says_probability)
    with_roles = {cell for cell in row if cell.replace("_", "").isalpha() and any(says(cell) for says in roles)}
    return len(known | set(map(fold, with_roles))) > 1


def _is_name(cell: str) -> bool:
    return is_word(cell) and not is_status(cell)


def _clashes(positions: Sequence[int], names: Row, columns: Sequence[Column]) -> Iterator[tuple[int, int]]:
    """Pairs of columns with one name, the first at one of these positions, that differ on a row that both fill."""
    for name in dict.fromkeys(names[at] for at in positions):
        copies = [at for at, other in enumerate(names) if other == name]
        for left, right in combinations(copies[:4], 2):
            if _differ(columns[left], columns[right]):
                yield left, right


def _differ(left: Column, right: Column) -> bool:
    if left.is_numeric and right.is_numeric:
        return bool((np.abs(left.numbers.values - right.numbers.values) > 0).any())
    both = pc.and_(pc.not_equal(left.text, ""), pc.not_equal(right.text, ""))
    return bool(pc.any(pc.and_(both, pc.not_equal(pc.utf8_lower(left.text), pc.utf8_lower(right.text)))).as_py())


def _is_reordered(left: Column, right: Column) -> bool:
    """Whether they are the same distinct names in another order. Two joined tables' serial numbers may well be."""
    is_key = not left.is_numeric and len(left.coded.values) == left.rows
    return is_key and bool(left.text.sort().equals(right.text.sort()))
