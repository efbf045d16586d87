"""Reading only some of a file's rows, by the comparisons that choose records."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from brierboard.common.text import counted, quoted, quoted_list
from brierboard.dataset.columns import no_such_column
from brierboard.dataset.conditions import Condition, parse_condition, scale_question, write_condition
from brierboard.dataset.faults import SKIP, Fault
from brierboard.errors import Answer, Doubt, InputError, refuse
from brierboard.intake.records.conditions import never_holds, passing_records, scale_doubt
from brierboard.intake.records.join import Join, Link
from brierboard.intake.records.shared_column import SharedColumn
from brierboard.intake.records.stacking import stack
from brierboard.intake.schema.binding import BoundFile
from brierboard.intake.schema.hints import given_roles
from brierboard.intake.schema.model import FileSchema
from brierboard.plan import Plan, Source
from brierboard.reading.table import Column, Table

_MOST_VALUES = 10
_READ_ALL = Answer("Read all the rows", {"rows": None})


def row_conditions(tables: Sequence[Table], plan: Plan) -> list[Condition]:
    """The plan's row filters. Each must name a column that some table has."""

    def is_column(name: str) -> bool:
        return any(table.find(name) for table in tables)

    conditions = [parse_condition(text, plan.rows, is_column, "rows") for text in plan.rows]
    for condition in conditions:
        if not is_column(condition.column):
            files = [table.name for table in tables]
            columns = list(dict.fromkeys(name for table in tables for name in table.columns))
            refuse([no_such_column(condition.column, "rows", files, columns, condition.others)])
    return conditions


def with_rows(table: Table, hints: Source, conditions: Sequence[Condition]) -> Table:
    """The table's rows that pass the filters on its columns. A named id is compared exactly, as it is in any filter."""
    own = [(column, condition) for condition in conditions if (column := table.find(condition.column))]
    if not own or hints.skip:
        return table
    ids = tuple(column.name for column in given_roles(table, hints).get("id", ()))
    source = BoundFile.of(table, FileSchema(name=table.name, roles={"id": ids}, date_order=hints.date_order))
    link = Link(source, records=np.arange(table.rows), count=table.rows, is_identity=True)
    each_row_a_record = Join(links=(link,), count=table.rows, keys=None)
    shared = {column: SharedColumn(each_row_a_record, ((link, column),)) for column, _ in own}
    keep = _passing([passing_records(shared[column], any_of) for column, any_of in _alternatives(own)])
    filters = quoted_list([_written(condition) for _, condition in own])
    if not keep.any():
        held = "".join(_values_hint(column) for column in shared)
        raise InputError(f"No row of {table.name} passes {filters}.{held}", _READ_ALL, choices=["rows"])
    left_out = table.rows - int(np.count_nonzero(keep))
    kept = table
    if left_out:
        remark = f"{table.name}: {left_out:,} of {counted(table.rows, 'row')} left out by {filters}."
        kept = _subset(table, keep).with_remarks("skipped-lines", [remark])
    doubts = [doubt for column, condition in own for doubt in _doubts(shared[column], condition)]
    return replace(kept, remarks=(*kept.remarks, *doubts))


def _alternatives(own: Sequence[tuple[Column, Condition]]) -> list[tuple[Column, list[Condition]]]:
    """The filters in sets, of which a row must meet one each: several `=` on one column are one set."""
    sets: dict[object, tuple[Column, list[Condition]]] = {}
    for column, condition in own:
        key = column if condition.operator == "=" else condition
        sets.setdefault(key, (column, []))[1].append(condition)
    return list(sets.values())


def _passing(tests: Sequence[tuple[np.ndarray, list[Fault]]]) -> np.ndarray:
    """The rows that pass every test. A cell that can't be tested is refused, unless another test removes its row."""
    faults = [fault for _, found in tests for fault in found]
    may_pass = np.ones(len(tests[0][0]), bool)
    for passes, found in tests:
        undecided = np.zeros(len(passes), bool)
        for fault in found:
            undecided[fault.records] = True
        may_pass &= passes | undecided
    questions = filter(None, (fault.question(may_pass) for fault in faults))
    refuse(replace(each, answers=(*(a for a in each.answers if a != SKIP), _READ_ALL)) for each in questions)
    return may_pass


def _written(condition: Condition) -> str:
    return write_condition(condition.column, condition.operator, condition.value).strip()


def _values_hint(column: Column) -> str:
    values = [value for value in column.coded.values[:1000].to_pylist() if value]
    return f" {quoted(column.name)} holds {quoted_list(values, _MOST_VALUES) or 'only blanks'}."


def _doubts(shared: SharedColumn, condition: Condition) -> Iterator[Doubt]:
    """Warnings about a filter that may not do what was meant."""
    column = quoted(shared.first.name)
    if doubt := scale_doubt(shared, condition):
        yield scale_question(_written(condition), shared.first.name, condition, doubt)
    if never_holds(shared, condition):
        text = f"No row has {quoted(condition.value)} in {column}. Check the spelling."
        yield Doubt("idle-filter", "warning", text, choices=("rows",))


def _subset(table: Table, keep: np.ndarray) -> Table:
    """The marked rows, each still on its own line."""
    if table.part_column:
        marks = np.split(keep, np.cumsum([part.rows for part in table.parts])[:-1])
        parts = [_subset(part, own) for part, own in zip(table.parts, marks, strict=True)]
        return stack(table.name, parts, table.part_column, table.remarks)
    mask = pa.array(keep)
    columns = {name: replace(column, held=column.held.filter(mask)) for name, column in table.columns.items()}
    return replace(table, columns=columns, find_lines=lambda: table.lines[keep])
