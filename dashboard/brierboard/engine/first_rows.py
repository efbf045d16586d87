"""What the ordinary intake makes of a table's first rows: the columns' roles, and what each outcome means."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa

from brierboard.common.text import fold_value, quoted
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.outcomes import Outcome
from brierboard.engine.choices import WITHOUT
from brierboard.engine.expressions import is_one_of
from brierboard.engine.source import POSITION, Source
from brierboard.errors import Answer, Doubt, InputError, refuse
from brierboard.intake.detect.meanings import interpret
from brierboard.intake.schema.binding import BoundFile
from brierboard.intake.schema.model import Schema
from brierboard.ledger.filters import select
from brierboard.ledger.questions import open_records
from brierboard.loading.pipeline import with_implied_no
from brierboard.loading.shaping import Reading, read
from brierboard.plan import Plan
from brierboard.plan import Source as Hints
from brierboard.reading.table import Column, Table
from brierboard.reading.typed_column import as_text, column_of

FIRST_ROWS = 20_000
_MOST_OUTCOME_VALUES = 10_000
_MOST_ROWS_ADDED = 20
_COUNTED_ON_ALL_ROWS = ("rounded", "repeated-records")


@dataclass(frozen=True, eq=False, kw_only=True)
class FirstRows:
    """The first rows as a Dataset, with one more row for each outcome value that they lack."""

    plan: Plan  # with every guess filled in
    file: BoundFile
    hints: Hints
    dataset: Dataset
    meanings: Mapping[Any, Outcome]  # of every value in the whole outcome column, as `Source.value` gives it
    total: int  # rows in the whole table

    @property
    def outcome(self) -> str:
        return self.file.get("outcome")[0].name

    def column(self, name: str) -> Column:
        return self.file.table.columns[name]

    def is_percent(self, name: str) -> bool:
        return any(name in forecast.columns and forecast.scale == "percent" for forecast in self.file.schema.forecasts)

    def notes(self) -> Iterator[Doubt]:
        """What intake remarked on. Its counts are of these rows alone."""
        records = self.dataset.records
        passes, _ = select(records, self.plan.where)
        eligible = passes & records.outcomes.is_resolved
        for note in (*self.dataset.notes, *open_records(records, eligible)):
            if note.code in _COUNTED_ON_ALL_ROWS:
                continue
            is_whole = self.total <= FIRST_ROWS
            yield note if is_whole else replace(note, text=f"Going by the first {FIRST_ROWS:,} rows: {note.text}")


def read_first_rows(source: Source, choices: Plan) -> FirstRows:
    """Raises the questions that intake has, and refuses a layout that an engine can't score."""
    rows = _rows(source, FIRST_ROWS)
    if not rows.num_rows:
        raise InputError(f"{source.name} has no records. Check that the export finished.")
    choices = choices.changed(stack=None)
    reading = _read(source, rows, choices)
    outcomes = reading.detection.files[0].names("outcome")
    if len(outcomes) != 1:
        refuse(reading.detection.open_doubts(choices.accept))
        raise _unsupported(source, "several outcome columns")
    values = _outcome_values(source, outcomes[0])
    if unseen := _unseen(source, outcomes[0], values, rows):
        rows = pa.concat_tables([rows, *unseen])
        reading = _read(source, rows, choices)
    refuse(reading.detection.open_doubts(choices.accept))
    file = reading.detection.files[0]
    _require_wide_and_binary(source, file, reading.schema)
    refuse(_about_times(source, file))
    dataset = reading.dataset()
    if dataset.records.outcomes.kind != "binary" or file.get("outcome")[0].name != outcomes[0]:
        raise _unsupported(source, "outcomes other than one YES or NO for each record")
    folded = [fold_value(text) for text in as_text(values["value"]).to_pylist()]
    meanings = interpret(file.table, file.get("outcome")[0], file.schema.words, folded)
    return FirstRows(
        plan=with_implied_no(reading.complete(choices), dataset),
        file=file,
        hints=reading.detection.hints[0],
        dataset=dataset,
        meanings={value: meanings[key] for value, key in zip(values["value"].to_pylist(), folded, strict=True)},
        total=sum(values["rows"].to_pylist()),
    )


def _rows(source: Source, count: int, keep: nw.Expr | None = None) -> pa.Table:
    columns = {source.alias(name): source.stored(name) for name in source.names}
    return source.collect(source.select(columns, keep, located=True).head(count), "Reading the first rows")


def _read(source: Source, rows: pa.Table, choices: Plan) -> Reading:
    columns = {name: column_of(name, rows[source.alias(name)], source.named[name]) for name in source.names}

    def lines() -> np.ndarray:
        places = (source.where(position) for position in rows[POSITION].to_pylist())
        return np.array([line or number for number, (_, line) in enumerate(places, start=1)])

    return read([Table(source.name, columns, lines, place=source.place)], {}, choices)


def _outcome_values(source: Source, name: str) -> pa.Table:
    """Each value in the whole column, the commonest first, and how many rows hold it."""
    counted = source.select({"value": source.value(name)}).group_by("value").agg(rows=nw.len())
    values = source.collect(counted.head(_MOST_OUTCOME_VALUES + 1), "Reading the outcomes")
    if values.num_rows > _MOST_OUTCOME_VALUES:
        raise InputError(
            f"{source.name}: the outcome column {quoted(name)} has over {_MOST_OUTCOME_VALUES:,} different values. "
            "Name the column that says YES or NO.",
            choices=["outcome"],
        )
    return values.sort_by([("rows", "descending"), ("value", "ascending")])


def _unseen(source: Source, name: str, values: pa.Table, rows: pa.Table) -> list[pa.Table]:
    """A row for each of the commonest outcome values that the first rows lack, as in a table sorted by outcome."""
    seen = {fold_value(text) for text in as_text(rows[source.alias(name)]).unique().to_pylist()}
    spelled = zip(values["value"].to_pylist(), as_text(values["value"]).to_pylist(), strict=True)
    unseen = [value for value, text in spelled if fold_value(text) not in seen]
    return [_rows(source, 1, is_one_of(source.value(name), [value])) for value in unseen[:_MOST_ROWS_ADDED]]


def _require_wide_and_binary(source: Source, file: BoundFile, schema: Schema) -> None:
    if file.preset:
        raise _unsupported(source, "the layout of a known export")
    if schema.form == "classes":
        raise _unsupported(source, "probabilities of several classes")
    for role, layout in (("model", "a row for each forecaster"), ("predicted", "predicted labels")):
        for column in file.get(role):
            raise _unsupported(source, f"{layout}, in {quoted(column.name)}")


def _about_times(source: Source, file: BoundFile) -> Iterator[Doubt]:
    """With both times, a late forecast would be left out, and History would be built. An engine does neither."""
    for made in file.get("time"):
        for resolved in file.get("resolved"):
            yield Doubt(
                "engine-limit",
                "error",
                f"{source.name} says when each forecast was made, in {quoted(made.name)}, and when its "
                f"outcome became known, in {quoted(resolved.name)}. An engine can't leave out late "
                f"forecasts. {WITHOUT}",
                (Answer("No forecast is late: score them all", {"resolved": ""}),),
                choices=("time", "resolved"),
            )


def _unsupported(source: Source, layout: str) -> InputError:
    return InputError(
        f"{source.name} has {layout}, which an engine can't score. It needs one row for each record, with a YES or NO "
        "outcome and a column of probabilities for each forecast. Reshape it, or score a part without an engine."
    )
