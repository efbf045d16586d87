"""Telling a row of totals from a record that happens to be called Total: its figures must summarise the rows above."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.reading.rows.cells import Row, is_numeric, is_word, is_yes_or_no
from brierboard.reading.table import Column
from brierboard.reading.values.numbers import parse_numbers

_SUBTOTAL = r"sub[- ]?totals?"
_OTHER_TOTALS = (
    "suma?|summe|summa|somme|somma|soma|(?:ins)?gesamt|gesamt(?:summe|ergebnis)|(?:eind)?totaal|totale|totalt|totaux|"
    "razem|итого|合計|合计|总计"
)
_TOTAL = rf"(?:\S+ ){{0,3}}(?:{_SUBTOTAL}|total(?:s|es)?)(?: general)?|{_SUBTOTAL} .*|{_OTHER_TOTALS}"
_OF_WHAT = r"(?:\.? (?:values?|p|prob|probability|forecast|score|of \S+))?"  # not any word: Max Weber is a record
# What each label promises. The first is all that a row is allowed which could as well be a record.
_LABELS = {
    _TOTAL: ("sum", "mean", "count"),
    "all|overall": ("mean", "sum", "count"),
    f"(?:mean|average|avg){_OF_WHAT}|promedio|media|mittelwert|durchschnitt|moyenne|gemiddelde": ("mean", "count"),
    f"median{_OF_WHAT}|mediana": ("median", "count"),
    f"(?:min|minimum|lowest|smallest){_OF_WHAT}|m[ií]nimo": ("min",),
    f"(?:max|maximum|highest|largest){_OF_WHAT}|m[aá]ximo": ("max",),
    "count": ("count", "sum"),
    "std|stdev|std dev|standard deviation": ("standard deviation",),
}
_AFTER_LABEL = r"\.?(?: \(.*\))?:?"
_PATTERNS = {re.compile(f"(?:{label}){_AFTER_LABEL}", re.IGNORECASE): names for label, names in _LABELS.items()}
_ANY_LABEL = rf"^\s*(?:{'|'.join(_LABELS)}){_AFTER_LABEL}\s*$"
_STATISTICS: dict[str, Callable[[np.ndarray], float]] = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "count": len,
    "standard deviation": lambda values: np.std(values, ddof=min(1, len(values) - 1)),
}
_USUAL_SUBTOTALS = pa.array(["Subtotal", "subtotal", "SUBTOTAL", "Sub-total", "Sub total"])
_MAY_BE_EXTREME = re.compile(r"(?:best|worst|top|bottom|peak|high|low|(?:max|min)\w*)\b", re.IGNORECASE)
_MOST_ROWS_SUMMED = 200  # the sum of more is no outcome or probability, so it can't be scored unnoticed
_ROWS_SAMPLED = 80
_MOST_MISSES = 50  # after so many labels that summarise nothing, they are names


@dataclass(frozen=True)
class _Match:
    """A labelled row whose figures agree with the rows above."""

    statistic: str
    is_sure: bool  # no record could look like this
    rows: int  # how many it summarises


@dataclass(frozen=True)
class Summaries:
    """The rows that summarise others, with the statistic of each, and the last rows that only have such a label."""

    statistics: dict[int, str]
    lookalikes: list[int]
    possible: dict[int, str] = field(default_factory=dict)  # rows with such figures, but nothing else to show it


def label_of(row: Row) -> str | None:
    """The cell that calls a row a summary: its first word, or a Total further along."""
    words = [cell for cell in row if is_word(cell)]
    if words and _promised(words[0]):
        return words[0]
    return next((cell for cell in words[1:3] if _is_total(cell)), None)


def find_summaries(cells: Sequence[Column], is_record: np.ndarray, foot: Sequence[int]) -> Summaries:
    """The summaries among the rows that `is_record` marks. `foot` has the labelled rows that end the table."""
    found = _labelled_summaries(cells, is_record, foot)
    remaining = is_record.copy()
    remaining[list(found.statistics)] = False
    if len(remaining) > _MOST_ROWS_SUMMED and remaining.all():
        return found
    rows = np.flatnonzero(remaining)
    if len(rows) < 3 or (last := int(rows[-1])) in foot:
        return found
    # A gap sets the last row apart only where the other records have none between them.
    is_apart = last - rows[-2] > 1 and rows[-2] - rows[0] == len(rows) - 2
    if not is_apart and len(rows) > _MOST_ROWS_SUMMED:
        return found
    remaining[last] = False
    statistic = _unlabelled_statistic(cells, remaining, last, is_apart=bool(is_apart))
    if statistic is None:
        return found
    if is_apart:
        return Summaries(found.statistics | {last: statistic}, found.lookalikes)
    return Summaries(found.statistics, found.lookalikes, possible={last: statistic})


def _unlabelled_statistic(cells: Sequence[Column], above: np.ndarray, row: int, *, is_apart: bool) -> str | None:
    """The statistic of the rows above that all of a row's figures show, though it has no label that we know."""
    columns = [_Figures(column, above) for column in cells]
    texts = [figures.column.cell(row) for figures in columns]
    figures = [(cell, column) for cell, column in zip(texts, columns, strict=True) if is_numeric(cell)]
    is_enough = len(figures) > 1 or (is_apart and not all(texts))
    if not is_enough or any(map(is_yes_or_no, texts)) or not any(re.search("[1-9]", cell) for cell, _ in figures):
        return None
    names = ["sum"]
    if is_apart and (not all(texts) or any(column.is_foreign(cell) for cell, column in figures)):
        names.append("mean")
    if any(map(_MAY_BE_EXTREME.match, texts)):
        names += ["max", "min"]
    rows = np.flatnonzero(above)
    return next((name for name in names if all(each.statistics(cell, rows, [name]) for cell, each in figures)), None)


def _labelled_summaries(cells: Sequence[Column], is_record: np.ndarray, foot: Sequence[int]) -> Summaries:
    labels = _labelled_rows(cells, is_record, foot)
    if not labels:
        return Summaries({}, [])
    judge = _Judge(cells, is_record, list(labels))
    matches: dict[int, _Match] = {}
    missed: set[str] = set()
    misses = 0
    for row, label in labels.items():
        is_worth_trying = row in foot or misses < _MOST_MISSES
        if is_worth_trying and (match := judge.match(row, label, at_foot=row in foot)):
            matches[row] = match
        else:
            missed.add(label)
            misses += 1
    uses = Counter(labels.values())
    totals = sum(_is_total(labels[row]) for row in matches)

    def is_summary(row: int, match: _Match) -> bool:
        label = labels[row]
        if match.is_sure:
            return True
        if label in missed:  # as for a company that is listed every month
            return False
        if _is_total(label) and totals > 1:
            return True
        return row in foot and uses[label] == 1 and match.rows > 1

    statistics = {row: match.statistic for row, match in matches.items() if is_summary(row, match)}
    doubtful = [row for row, label in labels.items() if _is_subtotal(label) or (row in foot and uses[label] == 1)]
    return Summaries(statistics, [row for row in doubtful if row not in statistics])


def loose_statistic(row: Row, cells: Sequence[Column], is_record: np.ndarray) -> str | None:
    """The statistic of a labelled row whose cells don't line up with the columns, if each figure is some column's."""
    label = label_of(row)
    if label is None:
        return None
    columns = [_Figures(column, is_record) for column in cells]
    rows = np.flatnonzero(is_record)
    found = [
        next((name for column in columns for name in column.statistics(cell, rows, _promised(label))), None)
        for cell in row
        if is_numeric(cell)
    ]
    return found[0] if found and all(found) else None


def _promised(label: str) -> tuple[str, ...]:
    return next((names for pattern, names in _PATTERNS.items() if pattern.fullmatch(label)), ())


def _is_total(label: str) -> bool:
    return _promised(label) == _LABELS[_TOTAL]


def _is_subtotal(label: str) -> bool:
    return bool(re.search(_SUBTOTAL, label, re.IGNORECASE))


def _labelled_rows(cells: Sequence[Column], is_record: np.ndarray, foot: Sequence[int]) -> dict[int, str]:
    """Each labelled row's label, from the top. To keep clean files fast, only a column that shows one is searched."""
    if not len(is_record):
        return {}
    labelled = pc.is_in(cells[0].cells, _USUAL_SUBTOTALS).to_numpy().copy()
    for column in cells[:4]:
        starts = (0, max(column.rows - _ROWS_SAMPLED, 0))
        ends = pa.chunked_array([chunk for start in starts for chunk in column.run(start, _ROWS_SAMPLED).chunks])
        if pc.any(pc.match_substring_regex(ends, _ANY_LABEL, ignore_case=True)).as_py():
            labelled |= pc.match_substring_regex(column.cells, _ANY_LABEL, ignore_case=True).to_numpy()
    labelled[list(foot)] = True
    rows = np.flatnonzero(labelled & is_record)
    if not len(rows):
        return {}
    firsts = zip(*(pc.utf8_trim_whitespace(column.take(rows)).to_pylist() for column in cells[:8]), strict=True)
    return {row: label for row, first in zip(rows.tolist(), firsts, strict=True) if (label := label_of(list(first)))}


@dataclass(frozen=True, eq=False)
class _Figures:
    """One column, as something that a figure may summarise."""

    column: Column
    plain: np.ndarray  # which rows are records with no summary's label

    @cached_property
    def _plain_values(self) -> np.ndarray:
        values = self.column.numbers.values[self.plain]
        return np.asarray(values[~np.isnan(values)])

    @cached_property
    def _sample(self) -> Column:
        return Column("", self.column.take(np.flatnonzero(self.plain)[:200]), decimal=self.column.decimal)

    @cached_property
    def is_always_filled(self) -> bool:
        return all(self._sample.text.to_pylist())

    @cached_property
    def _is_binary(self) -> bool:
        return bool(np.isin(self._plain_values, (0, 1)).all())

    @cached_property
    def _is_probabilities(self) -> bool:
        return bool((np.abs(self._plain_values) <= 1).all())

    def is_foreign(self, cell: str) -> bool:
        """Whether no record could hold this figure: a number among words, or a 2 among outcomes or probabilities."""
        if not self._sample.is_numeric:
            return len(self._sample.sample) > 0
        value = self._value(cell)
        if self._is_binary:
            return value not in (0, 1) or cell.endswith("%")
        return self._is_probabilities and value > 1

    def statistics(self, cell: str, rows: np.ndarray, names: Sequence[str]) -> list[str]:
        """Those of the named statistics of these rows that the cell shows, as far as its digits go."""
        if not len(rows):
            return []
        if self._sample.is_numeric:
            numbers = self.column.numbers
            values = np.where(numbers.percent[rows], numbers.values[rows] / 100, numbers.values[rows])
            series = [values[~np.isnan(values)]]
        else:  # a figure under words counts the rows, or those with one of the words
            codes = self.column.coded.codes[rows]
            series = [(codes == code).astype(float) for code in np.unique(codes)[:5]]
        return [name for name in names if any(self._shows(cell, name, values) for values in series if len(values))]

    def _value(self, cell: str) -> float:
        if re.fullmatch(r"[0-9]+|0\.[0-9]+", cell):  # the usual cases, without a call to Arrow for each
            return float(cell)
        return float(parse_numbers(pa.array([cell]), self.column.decimal).values[0])

    def _shows(self, cell: str, name: str, values: np.ndarray) -> bool:
        decimals = re.search(r"[.,](\d+)", cell)
        value = self._value(cell)
        slack = 0.5 * 10.0 ** -len(decimals[1]) if decimals else 0.5
        if name == "count" or cell in ("0", "1"):
            slack = 0
        elif decimals and self.is_foreign(cell):  # the cells above may be rounded too
            slack *= 1 + (np.sqrt(len(values)) if name == "sum" else 1)
        statistic = float(_STATISTICS[name](values))
        scales = (1, 100) if cell.endswith("%") or self.column.numbers.percent[:200].any() else (1,)
        return any(abs(statistic * scale - value) <= slack + 1e-9 * max(1, abs(value)) for scale in scales)


class _Judge:
    """Compares labelled rows, from the top down, with the records above them."""

    def __init__(self, cells: Sequence[Column], is_record: np.ndarray, labelled: list[int]) -> None:
        plain = is_record.copy()
        plain[labelled] = False
        self._columns = [_Figures(column, plain) for column in cells]
        self._is_record = is_record.copy()
        self._gaps = np.flatnonzero(~is_record)
        self._group_start = 0  # the row after the last summaries that records have followed
        self._last_summary = -1

    def match(self, row: int, label: str, at_foot: bool) -> _Match | None:
        cells = [figures.column.cell(row) for figures in self._columns]
        if any(map(is_yes_or_no, cells)):
            return None
        if self._is_record[self._last_summary + 1 : row].any():
            self._group_start = self._last_summary + 1
        for start in self._starts(row, at_foot):
            if match := self._compare(cells, label, start + np.flatnonzero(self._is_record[start:row])):
                self._is_record[row] = False
                self._last_summary = row
                return match
        return None

    def _starts(self, row: int, at_foot: bool) -> list[int]:
        """Where the rows that it summarises may start: after the last summary, after a gap, or at the top."""
        last_gap = int(np.searchsorted(self._gaps, row)) - 1
        starts = [self._group_start]
        if last_gap >= 0 and self._gaps[last_gap] > self._group_start:
            starts.append(int(self._gaps[last_gap]))
        return list(dict.fromkeys([0, *starts] if at_foot else starts))

    def _compare(self, cells: Row, label: str, rows: np.ndarray) -> _Match | None:
        pairs = list(zip(cells, self._columns, strict=True))
        figures = [(cell, column) for cell, column in pairs if is_numeric(cell)]
        lacks_cells = any(not cell and column.is_always_filled for cell, column in pairs)
        opens_row = next(filter(None, cells)) == label
        is_bare = lacks_cells and opens_row and sum(map(is_word, cells)) == 1
        if not figures:
            return _Match("no figures", is_sure=True, rows=len(rows)) if is_bare or _is_subtotal(label) else None
        promised = _promised(label)
        shown = [column.statistics(cell, rows, promised) for cell, column in figures]
        for (cell, column), names in zip(figures, shown, strict=True):
            if names and column.is_foreign(cell):
                return _Match(names[0], is_sure=True, rows=len(rows))
        if all(shown) and (is_bare or _is_subtotal(label)):
            return _Match(shown[-1][0], is_sure=True, rows=len(rows))
        if all(promised[0] in names for names in shown):
            return _Match(promised[0], is_sure=False, rows=len(rows))
        return None
