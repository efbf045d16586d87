"""Reading a corrections file: ids, each with a corrected outcome and perhaps a reason."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.caching import memo
from brierboard.common.text import counted, quoted, quoted_list, words
from brierboard.dataset.corrections import Corrections, with_corrections
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.ids import near_match_hint
from brierboard.dataset.outcomes import RESOLVED, ClassOutcomes, Outcome
from brierboard.dataset.records import Records
from brierboard.errors import Answer, InputError
from brierboard.intake.build.assemble import build
from brierboard.intake.build.class_views import viewed, yes_classes
from brierboard.intake.schema.model import Schema
from brierboard.intake.side_files.corrected_columns import with_corrected_columns
from brierboard.intake.side_files.correction_words import FIRST_CLASS, vocabulary_of
from brierboard.plan import Plan
from brierboard.reading import vocabulary
from brierboard.reading.table import Column, Table
from brierboard.reading.values.formulas import unguard

_WITHOUT = Answer("Do without the corrections", {"corrections": None})
_REASON_WORDS = {"reason", "why", "note", "notes", "comment", "comments", "motivo"}
_NEW_WORDS = ({"corrected", "correction", "new", "fixed"}, {"true", "correct", "actual"})  # the likelier first
_ABOUT_THE_EDIT = {"by", "at", "on", "date", "time"}  # as in "corrected by"


def corrected(
    dataset: Dataset, tables: Sequence[Table], scored: Sequence[Table], schema: Schema, plan: Plan
) -> Dataset:
    """The dataset, which `scored` and `schema` gave, with the outcomes in these tables in place of its own."""
    if len(tables) > 1:
        raise InputError(
            f"{tables[0].archive or tables[0].name} holds {len(tables)} tables. Put the corrections in one.", _WITHOUT
        )
    if dataset.records.outcomes.of_classes:  # a correction names a class, so it comes before the view of YES and NO
        dataset = replace(build(scored, schema).dataset, notes=dataset.notes)
    yes = () if schema.top_choice else yes_classes(dataset.records.outcomes, schema)
    corrections = _read(tables[0], dataset.records, plan, yes)
    records = with_corrected_columns(dataset.records, corrections, tables[0], as_typed=plan.yes_above is not None)
    return viewed(with_corrections(replace(dataset, records=records), corrections), schema)


def _read(table: Table, records: Records, plan: Plan, yes: tuple[str, ...]) -> Corrections:
    keys = _id_columns(table, records)
    others = [column for column in table.columns.values() if column not in keys]
    reason = next((column for column in others if _REASON_WORDS & set(words(column.name))), None)
    outcome = _outcome_column(table, [column for column in others if column is not reason], records)
    outcome = Column(outcome.name, pa.chunked_array([unguard(outcome)]), decimal=outcome.decimal)
    record = _matched(table, keys, records, plan)
    known = vocabulary_of(records.outcomes, plan, yes)
    meaning = known.read(outcome)
    _refuse_rows(table, outcome, meaning == Outcome.UNREADABLE, f"is no outcome that can be used here. {known.remedy}")
    happened = _class_columns(table, outcome, records, record, meaning)
    rows = _first_rows(table, outcome, records, record, meaning)
    return Corrections(
        file=table.name,
        row=rows,
        record=record[rows],
        code=np.where(meaning >= FIRST_CLASS, RESOLVED, meaning).astype(np.int8)[rows],
        happened=happened[rows],
        word=outcome.text.take(rows),
        reason=unguard(reason).take(rows) if reason else pa.repeat("", len(rows)),
        before=records.outcomes,
        skipped_lines=table.skipped,
    )


def _id_columns(table: Table, records: Records) -> list[Column]:
    """The columns that the scored files have for an id or, failing those, one that holds the id as we show it."""
    same = [column for name in records.id_columns if (column := table.find(name))]
    if same and len(same) == len(records.id_columns):
        return same
    headers = ("id", "record") if records.id_columns else ("line", "row", "id", "record")
    found = [column for name in headers if (column := table.find(name))]
    found += [column for column in table.columns.values() if column.named and vocabulary.says_id(column.name)]
    if not found:
        wanted = quoted_list(records.id_columns or ["id"])
        raise InputError(
            f"The corrections file {table.name} has no id column: its headers are {quoted_list(list(table.columns))}. "
            f'Head its columns {wanted}, "outcome" and, if you like, "reason".',
            _WITHOUT,
        )
    return found[:1]


def _outcome_column(table: Table, columns: list[Column], records: Records) -> Column:
    """Beside a copy of the old outcome, the column whose header says that it is the new one."""
    columns = [column for column in columns if not _ABOUT_THE_EDIT & set(words(column.name))] or columns
    named = [table.find(name) for name in ("outcome", *records.role_names("outcome"))]
    tiers = [[column for column in columns if new & set(words(column.name))] for new in _NEW_WORDS]
    for found in (*tiers, [column for column in columns if column in named], columns):
        if len(found) == 1:
            return found[0]
        if found:
            break
    raise InputError(
        f"The corrections file {table.name} has no clear column of corrected outcomes: its headers are "
        f'{quoted_list(list(table.columns))}. Head that column, and no other, "corrected outcome".',
        _WITHOUT,
    )


def _matched(table: Table, keys: list[Column], records: Records, plan: Plan) -> np.ndarray:
    """Each row's record."""
    ids = _all_ids(records)
    as_written = pc.binary_join_element_wise(*(key.text for key in keys), " | ")
    plain = pc.binary_join_element_wise(*map(unguard, keys), " | ")
    spellings = [plain, as_written]  # an apostrophe is most often our own guard against formulas
    if plan.every:  # a moment has its question's outcome
        spellings.append(pc.replace_substring_regex(plain, r" @ [^@]*$", ""))
    if not records.id_columns and keys[0].name.lower() in ("line", "row"):
        spellings.append(pc.binary_join_element_wise(records.files[0].place, plain, " "))
    positions = pc.index_in(pa.concat_arrays(spellings), ids)
    found = pc.coalesce(*(positions.slice(at * table.rows, table.rows) for at in range(len(spellings))))
    if found.null_count:
        shown = replace(keys[0], held=pa.chunked_array([as_written]))
        is_stray = found.is_null().to_numpy(zero_copy_only=False)
        remedy = _id_remedy(records, plain.filter(is_stray))
        _refuse_rows(table, shown, is_stray, f"matches no record in {records.file_names}. {remedy}")
    return np.array(found.to_numpy(), np.int64)


@memo()
def _all_ids(records: Records) -> pa.Array:
    return records.ids(np.arange(records.count))


def _id_remedy(records: Records, strays: pa.Array) -> str:
    if records.keys is None:
        return f"With no id column there, a record goes by where it stands, as in {records.name(0)}."
    hint = near_match_hint(strays, _all_ids(records).drop_null())
    return hint or f"Write the id as it is there, such as {records.name(0)}, or remove the row."


def _class_columns(
    table: Table, outcome: Column, records: Records, record: np.ndarray, meaning: np.ndarray
) -> np.ndarray:
    """Where each corrected class stands among its record's classes; 0 where a row names no class."""
    outcomes = records.outcomes
    number = (meaning - FIRST_CLASS).clip(0)
    if not isinstance(outcomes, ClassOutcomes) or outcomes.options is None:
        return number
    is_class = meaning >= FIRST_CLASS
    is_it = outcomes.options[record] == number[:, None]
    complaint = 'is none of this record\'s options. Write one of those, or "void".'
    _refuse_rows(table, outcome, is_class & ~is_it.any(axis=1), complaint)
    return np.where(is_class, is_it.argmax(axis=1), 0)


def _first_rows(table: Table, outcome: Column, records: Records, record: np.ndarray, meaning: np.ndarray) -> np.ndarray:
    """The first row for each record. A later one must agree with it."""
    _, first, which = np.unique(record, return_index=True, return_inverse=True)
    disagrees = meaning != meaning[first][which]
    if disagrees.any():
        row = int(disagrees.argmax())
        earlier = first[which[row]]
        complaint = (
            f"disagrees with {table.place} {table.lines[earlier]}, which corrects {records.name(record[row])} to "
            f"{quoted(outcome.cell(earlier))}. Keep one of the two."
        )
        _refuse_rows(table, outcome, disagrees, complaint)
    return np.sort(first)


def _refuse_rows(table: Table, column: Column, is_bad: np.ndarray, complaint: str) -> None:
    """Raise for the first bad row, if there is one. `complaint` follows its value."""
    bad = np.flatnonzero(is_bad)
    if not len(bad):
        return
    first, *others = bad[:7].tolist()
    value = quoted(column.cell(first)) if column.cell(first) else "a blank"
    text = f"{table.where(first, column.name)}: {value} {complaint}"
    if others:
        lines = table.listed_lines(others, total=len(bad) - 1)
        text += f" {counted(len(bad) - 1, 'more cell is', 'more cells are')} like it: {lines}."
    raise InputError(text, _WITHOUT)
