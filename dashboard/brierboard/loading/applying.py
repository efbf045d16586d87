"""Applying stored recalibrations to a file that needs no outcomes: a copy of it, with the new columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import scipy

from brierboard.common.csv_export import as_csv
from brierboard.common.text import counted, fold, listed, quoted, quoted_list, unique_names
from brierboard.errors import Answer, InputError, Placeholder
from brierboard.evaluation.sharing.mappings import StoredMapping
from brierboard.intake.cells.lists import members_of, with_list_columns
from brierboard.intake.cells.probabilities import SLACK, headed_as_percent, read_probabilities
from brierboard.intake.cells.scales import COMPLAINTS, ODDS
from brierboard.intake.cells.value_ranges import ValueRanges
from brierboard.intake.exports.harness import with_harness_forecasts
from brierboard.intake.schema.class_headers import ClassSet, plain, sets_spelling
from brierboard.loading.tables import tables_of
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.reading.table import Column, Table

_NAME_IT = Answer("Name its column, or those of its classes in order", typed={"forecast": Placeholder("COLUMN")})


@dataclass(frozen=True)
class Applied:
    """The new file, and a sentence on what was done."""

    csv: bytes
    summary: str


def apply_mappings(mappings: Sequence[StoredMapping], file: SourceFile, choices: Plan) -> Applied:
    """Of `choices`, only those about one file's layout and its forecasts' columns and cells count."""
    first, *others = tables_of(file, choices.sheet, choices.header_line)
    if others or (choices.forecast and len(mappings) > 1):
        raise InputError("Apply one mapping to one table: unpack the archive, or pick the mapping.", choices=["name"])
    table = with_harness_forecasts(first, choices)
    split = with_list_columns(table, choices)
    found = {each: columns for each in mappings if (columns := _columns(each, split, choices, len(mappings) == 1))}
    if not found:
        raise InputError(
            f"{table.name} has no column for {listed([_title(each) for each in mappings])}, only "
            f"{quoted_list(list(table.columns), 12)}.",
            _NAME_IT,
            choices=["name"] if len(mappings) > 1 else [],
        )
    added = [pair for each, columns in found.items() for pair in _recalibrated(each, split, columns, choices)]
    names = unique_names([*table.columns, *(name for name, _ in added)])
    headers = [name if column.named else "" for name, column in table.columns.items()] + names[len(table.columns) :]
    cells = [*(column.cells for column in table.columns.values()), *(pa.array(p, from_pandas=True) for _, p in added)]
    summary = f"Added {quoted_list(names[len(table.columns) :], 6)} to {counted(table.rows, 'row')}."
    for each, columns in found.items():
        if each.yes and len(columns) == 1 and not _is_of_no(each, columns[0], choices):
            summary += f" {quoted(columns[0].name)} was read as the chance of {quoted_list(each.yes, last='or')}."
    if unused := [_title(each) for each in mappings if each not in found]:
        summary += f" There was no column for {listed(unused)}."
    if table.left_out:
        summary += f" Not copied, as it holds no record: {table.place} {listed(table.skipped, 10)}."
    return Applied(as_csv(pa.table(cells, names=headers), spare_numbers=True), summary)


def _title(stored: StoredMapping) -> str:
    name = quoted(stored.forecast) if stored.forecast else "the mapping"
    return f"{name}, which has the classes {quoted_list(stored.classes, 12)}" if stored.classes else name


def _columns(stored: StoredMapping, table: Table, choices: Plan, is_alone: bool) -> list[Column]:
    """The forecast's column, or its columns in class order. A header that several mappings may share is no clue."""
    if choices.forecast:
        names = [member for name in choices.forecast for member in members_of(name, [table])]
        if absent := [name for name in names if not table.find(name)]:
            raise InputError(f"{table.name} has no column {quoted_list(absent)}.", choices=["forecast"])
        return list(filter(None, map(table.find, names)))
    wanted = [name for name in (stored.forecast, stored.column if is_alone else None) if name]
    free = [column for column in table.columns.values() if column.is_numeric or not len(column.sample)]
    for keys in ([plain(name) for name in stored.classes], [str(at) for at in range(len(stored.classes) or 2)]):
        sets = [each for each in sets_spelling(free, keys) if len(each.columns) == len(keys)]
        sets = [each for each in sets if stored.classes or each.is_list]
        if len(sets := [each for each in sets if not wanted or fold(each.stem) in map(fold, wanted)]) == 1:
            _refuse_other_classes(stored, table, sets[0])
            return [sets[0].columns[key] for key in keys]
    if stored.is_of_classes:
        return []
    if wanted:
        return list(filter(None, map(table.find, wanted)))[:1]
    like = [
        column
        for column in free
        if column.shows_fractions and ValueRanges.of(column, "probability", ()).mostly_probabilities
    ]
    return like if len(like) == 1 else []


def _refuse_other_classes(stored: StoredMapping, table: Table, each: ClassSet) -> None:
    others = [c for c in table.columns.values() if c not in each.columns.values() and each.class_in(c.name)]
    if others := [c for c in others if each.stem and c.shows_fractions and not c.name.endswith(")")]:
        raise InputError(
            f"{table.name}: {quoted(others[0].name)} seems to be a class of the same forecast, but is none of those "
            f"of {_title(stored)}. Use the mapping that was fitted for these classes.",
            _NAME_IT,
        )


def _recalibrated(
    stored: StoredMapping, table: Table, columns: list[Column], choices: Plan
) -> list[tuple[str, np.ndarray]]:
    """Each new column's header and values."""
    if stored.of in ("predicted", "option") and not choices.forecast:
        raise InputError(
            f"The mapping for {_title(stored)} was fitted on probabilities that were worked out from several columns "
            "or rows. Give the file a column with just those probabilities.",
            _NAME_IT,
        )
    classes = stored.classes or ("0", "1")
    if len(columns) != len(classes) and (stored.is_of_classes or len(columns) > 1):
        raise InputError(f"{table.name}: {counted(len(columns), 'column')} can't be those of {_title(stored)}.")
    p = _probabilities(stored, table, columns, choices)
    suffix = f" ({stored.mapping.describe()['method']})"
    if stored.is_of_classes:
        return [(column.name + suffix, new) for column, new in zip(columns, stored.mapping(p).T, strict=True)]
    if len(columns) == 1:
        is_of_no = _is_of_no(stored, columns[0], choices)
        return [(columns[0].name + suffix, 1 - stored.mapping(1 - p[:, 0]) if is_of_no else stored.mapping(p[:, 0]))]
    if stored.of == "top-choice":
        return [(f"{stored.forecast} confidence{suffix}", stored.mapping(p.max(axis=1)))]
    chosen = [at for at, name in enumerate(classes) if name in (stored.yes or ("1",))]
    return [(" + ".join(columns[at].name for at in chosen) + suffix, stored.mapping(p[:, chosen].sum(axis=1)))]


def _is_of_no(stored: StoredMapping, column: Column, choices: Plan) -> bool:
    """Whether a lone column is the chance of NO: as stated now, as when it was fitted, or by its header."""
    return "of-no" in choices.scale or (stored.of == "no" and not choices.forecast) or stored.names_no(column.name)


def _probabilities(stored: StoredMapping, table: Table, columns: list[Column], choices: Plan) -> np.ndarray:
    """A row for each record, read on the scale that is given now, or else on the one that the mapping was fitted on."""
    stated = [kind for kind in (stored.scale, *choices.scale) if kind and kind != "of-no"]
    is_percent = headed_as_percent(columns[0]) and not choices.scale
    scale = "percent" if is_percent else stated[-1] if stated else "probability"
    read = [read_probabilities(column, scale, choices.na, keep_logits=len(columns) > 1) for column in columns]
    for column, cells in zip(columns, read, strict=True):
        for row in cells.bad_rows[:1]:
            said = f"{table.where(row, column.name)}: {quoted(column.cell(row))} {COMPLAINTS[scale]}."
            raise InputError(f"{said} Correct it, or say how to read it.", choices=["scale", "na"])
    p = np.column_stack([cells.values for cells in read])
    if scale == "percent" and not (choices.scale or is_percent) and not (p > 0.01).any():
        raise InputError(
            f"{table.name}: {quoted(columns[0].name)} never goes above 1, but the mapping was fitted on percents.",
            *(Answer(f"It is a {kind}", {"scale": [kind]}) for kind in ("probability", "percent")),
        )
    if len(columns) == 1:
        return p
    is_blank = np.isnan(p).all(axis=1)
    p = (
        scipy.special.softmax(p, axis=1)
        if scale == "logit"
        else p / p.sum(axis=1, keepdims=True)
        if scale in ODDS
        else p
    )
    for row in np.flatnonzero(~(np.abs(p.sum(axis=1) - 1) <= SLACK) & ~is_blank)[:1]:
        raise InputError(
            f"{table.where(row)}: {quoted_list([column.name for column in columns], 12)} add up to "
            f"{np.nansum(p[row]):.6g}, or one is blank. Give each class a probability, so that they add up to 1."
        )
    return p
