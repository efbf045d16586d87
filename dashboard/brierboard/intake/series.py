"""Each forecast's entries: long arrays of record, time and probability."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from brierboard import limits
from brierboard.errors import Answer, Question
from brierboard.intake.answers import percent_answer
from brierboard.intake.draft import stem
from brierboard.intake.faults import Fault, bad_cells
from brierboard.intake.ids import HASH_MIX
from brierboard.intake.join import Join, Link
from brierboard.intake.outcomes import Outcome
from brierboard.intake.presets import LEDGER, UNNAMED
from brierboard.intake.probabilities import is_percent, read_probabilities, tidied
from brierboard.intake.record_columns import NOT_A_DATE, date_doubts, times_of
from brierboard.intake.record_outcomes import RecordOutcomes
from brierboard.plan import Plan
from brierboard.reading.dates import NO_TIME
from brierboard.reading.table import Coded, Column
from brierboard.scoring.tally import run_starts
from brierboard.text import counted, fold, quoted

FORECASTS_READ = 50_000  # far more than can be compared, so that a few can be chosen from a crowd


@dataclass(frozen=True, eq=False)
class Origin:
    """Where some of a forecast's entries come from."""

    link: Link
    column: Column
    name: str  # before any renaming
    model: str

    @property
    def key(self) -> str:
        """What a renaming goes by. Unlike the name, it is the same whichever other files there are."""
        return self.name if self.model else self.column.name

    @property
    def renamed(self) -> str:
        names, alone = self.link.draft.source.names, not self.model and len(self.link.draft.get("forecast")) == 1
        return names.get(self.key) or names.get(stem(self.link.table.name) if alone else self.name) or self.name


@dataclass(frozen=True, eq=False)
class Series:
    """One forecast's entries."""

    name: str
    origins: tuple[Origin, ...]
    record: np.ndarray
    p: np.ndarray
    row: np.ndarray
    origin: np.ndarray  # positions in `origins`
    time: np.ndarray | None
    date_only: np.ndarray | None
    faults: tuple[Fault, ...] = ()
    time_doubts: tuple[Question, ...] = ()
    snapped: int = 0
    repeats: int = 0  # rows that only repeated an earlier one
    superseded: int = 0  # rows that an edit with the same time replaced

    @cached_property
    def has_repeats(self) -> bool:
        """Whether some record was forecast more than once."""
        if self.origins[0].link.is_identity or not len(self.record):
            return False
        if self.record.max() > 20 * len(self.record):  # one of a crowd: don't spend time on every record
            return len(np.unique(self.record)) < len(self.record)
        return bool(np.bincount(self.record).max() > 1)

    def subset(self, kept: np.ndarray) -> "Series":
        arrays = {name: getattr(self, name) for name in ("record", "p", "row", "origin", "time", "date_only")}
        return replace(self, **{name: values[kept] for name, values in arrays.items() if values is not None})

    def where(self, entry: int) -> str:
        origin = self.origins[self.origin[entry]]
        return origin.link.table.where(self.row[entry], origin.column.name)


def read_series(joined: Join, outcomes: RecordOutcomes, plan: Plan) -> tuple[dict[str, Series], list[Fault]]:
    """The forecasts by name, and faults that belong to none of them."""
    links = [link for link in joined.links if link.draft.get("forecast")]
    splits = {link: _split_by_model(link) for link in links}
    count = len({(c.name, model) for link in links for c in link.draft.get("forecast") for model in splits[link]})
    _check_read(", ".join(link.table.name for link in links[:3]), count)
    wide = Counter(c.name for link in links if not link.draft.get("model") for c in link.draft.get("forecast"))
    pieces: dict[str, list[Series]] = {}
    faults = []
    for link in links:
        if link.draft.get("model") and (unnamed := splits[link].pop("", None)) is not None:
            faults += bad_cells(link.table, link.draft.get("model")[0], *link.pairs(unnamed), "names no forecaster")
        for column in link.draft.get("forecast"):
            whole = _read_column(joined, link, column, outcomes, plan)
            for model, rows in splits[link].items():
                name = _name(link, column, model, several_files=len(links) > 1, taken=wide[column.name] > 1)
                series = whole.for_rows(rows, Origin(link, column, name, model))
                pieces.setdefault(series.origins[0].renamed, []).append(series)
    return {name: _without_repeats(_merged(name, parts), joined, plan) for name, parts in pieces.items()}, faults


def check_compared(count: int, records: int, where: str) -> None:
    """Refuse to compare more forecasts than there is room for. `where` names the file or files."""
    remedy = "Choose the forecasts to compare (--only), or check which column names them."
    limits.check(where, count, limits.FORECASTS, "forecasts", remedy)
    limits.check(where, count * records, limits.FORECAST_CELLS, "record-by-forecast cells", remedy)


def _check_read(where: str, count: int) -> None:
    remedy = "That is too many even to choose from with --only. Keep fewer, or check which column names them."
    limits.check(where, count, FORECASTS_READ, "forecasts", remedy)


def _name(link: Link, column: Column, model: str, several_files: bool, taken: bool) -> str:
    alone = len(link.draft.get("forecast")) == 1
    if model:
        return model if alone else f"{model} {column.name}"
    if several_files and alone:
        return stem(link.table.name)
    return f"{stem(link.table.name)} {column.name}" if taken else column.name


def _split_by_model(link: Link) -> dict[str, np.ndarray | None]:
    """Each forecaster's rows. None stands for all rows."""
    if not link.draft.get("model"):
        return {"": None}
    coded = Coded.of(link.text(link.draft.get("model")[0]))
    _check_read(link.table.name, len(coded.values) - 1)  # one value may be a blank
    spelled = coded.values.to_pylist()
    if link.draft.preset and link.draft.preset.allows_unnamed:
        spelled = [name or UNNAMED for name in spelled]
    # Ana and ana are one forecaster, under the first spelling. A ledger's names are already settled.
    keys = spelled if link.draft.preset is LEDGER else [fold(name) for name in spelled]
    first_of = {key: position for position, key in reversed(list(enumerate(keys)))}
    codes = np.array([first_of[key] for key in keys], np.uint16)[coded.codes]
    rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return {name: own for name, own in zip(spelled, rows, strict=False) if len(own)}


@dataclass(frozen=True, eq=False)
class _ForecastColumn:
    """One column for all of a file's rows, before it is split by forecaster."""

    link: Link
    p: np.ndarray
    time: np.ndarray | None
    date_only: np.ndarray | None
    complaints: Sequence[tuple[Column, np.ndarray, str]]  # a column, its bad rows, and what is wrong with them
    answers: "_Remedies"
    doubts: tuple[Question, ...]
    snapped_rows: np.ndarray

    def for_rows(self, rows: np.ndarray | None, origin: Origin) -> Series:
        """The entries on these rows, in time that depends on their number alone. None stands for all rows."""
        link = self.link
        faults = []
        for column, bad, complaint in self.complaints:
            answers = self.answers if column is origin.column else lambda rows: ()
            faults += bad_cells(link.table, column, *link.pairs(_among(bad, rows)), complaint, answers)
        series = Series(
            name=origin.name,
            origins=(origin,),
            record=link.records,
            p=self.p,
            row=self._row_numbers,
            origin=self._first_origin,
            time=self.time,
            date_only=self.date_only,
            faults=tuple(faults),
            time_doubts=self.doubts,
            snapped=len(_among(self.snapped_rows, rows)),
        )
        if rows is not None:
            series = series.subset(rows)
        missing = np.isnan(series.p)
        return series.subset(~missing) if missing.any() else series

    @cached_property
    def _row_numbers(self) -> np.ndarray:
        return self.link.records if self.link.is_identity else np.arange(self.link.table.rows, dtype=np.int32)

    @cached_property
    def _first_origin(self) -> np.ndarray:
        return np.broadcast_to(np.int16(0), self.link.table.rows)


def _among(marked: np.ndarray, rows: np.ndarray | None) -> np.ndarray:
    """The `marked` rows, which are in order, that are among `rows`."""
    if rows is None or not len(marked):
        return marked
    nearest = marked[np.searchsorted(marked, rows).clip(max=len(marked) - 1)]
    return rows[nearest == rows]


@dataclass(frozen=True, eq=False)
class _Remedies:
    """What a forecast's bad cells might really be."""

    joined: Join
    link: Link
    column: Column
    plan: Plan

    def __call__(self, rows: np.ndarray) -> Iterator[Answer]:
        draft, values = self.link.draft, self.column.numbers.values
        if draft.source.percent is None and ((values[rows] > 1) & (values[rows] <= 100)).all():
            if not ((values > 0) & (values < 1)).any():
                yield percent_answer(draft, [self.column], [link.draft for link in self.joined.links], self.plan)
        elif len(marks := set(self.column.text.take(rows[:1000]).to_pylist())) == 1:
            yield Answer(f"{quoted(min(marks))} stands for missing", {"na": [*self.plan.na, *marks]})


def _read_column(joined: Join, link: Link, column: Column, outcomes: RecordOutcomes, plan: Plan) -> _ForecastColumn:
    percent = is_percent(link.table, column, link.draft.source, plan)
    read = read_probabilities(column, percent, plan.na)
    p = read.values
    complaints = [(column, read.bad_rows, f"is not a probability ({'0 to 100%' if percent else '0 to 1'})")]
    if (label := outcomes.predicted.get(link)) is not None:
        unknown = np.flatnonzero((label > Outcome.YES) & ~np.isnan(p))
        complaints.append((link.draft.get("predicted")[0], unknown, "is not one of the outcome's classes"))
        p = np.select([label == Outcome.YES, label == Outcome.NO], [p, tidied(1 - p)], np.nan)
    time = date_only = None
    doubts: list[Question] = []
    for made in link.draft.get("time"):
        times = times_of(link, made, plan.date_order)
        time, date_only, doubts = times.values, times.date_only, date_doubts(link, made, times)
        complaints.append((made, np.flatnonzero(times.unreadable & ~np.isnan(p)), NOT_A_DATE))
        p = np.where(times.unreadable, np.nan, p) if times.unreadable.any() else p
    remedies = _Remedies(joined, link, column, plan)
    return _ForecastColumn(link, p, time, date_only, complaints, remedies, tuple(doubts), read.snapped_rows)


def _merged(name: str, parts: Sequence[Series]) -> Series:
    """Entries under one name are one forecast, as when each month has a file of its own."""
    if len(parts) == 1:
        return replace(parts[0], name=name)
    timed = any(part.time is not None for part in parts)
    times = [np.full(len(part.p), NO_TIME) if part.time is None else part.time for part in parts]
    date_only = [np.zeros(len(part.p), bool) if part.date_only is None else part.date_only for part in parts]
    return Series(
        name,
        tuple(part.origins[0] for part in parts),
        np.concatenate([part.record for part in parts]),
        np.concatenate([part.p for part in parts]),
        np.concatenate([part.row for part in parts]),
        np.repeat(np.arange(len(parts), dtype=np.int16), [len(part.p) for part in parts]),
        np.concatenate(times) if timed else None,
        np.concatenate(date_only) if timed else None,
        tuple(fault for part in parts for fault in part.faults),
        tuple(doubt for part in parts for doubt in part.time_doubts),
        sum(part.snapped for part in parts),
    )


def _without_repeats(series: Series, joined: Join, plan: Plan) -> Series:
    """One entry for each record and time: an exact repeat counts once, and a different value is a fault."""
    if (len(series.origins) == 1 and series.origins[0].link.is_identity) or not len(series.p):
        return series
    time = np.zeros(len(series.p), np.int64) if series.time is None else series.time.view(np.int64)
    hashes = np.sort(series.record.astype(np.uint64) * HASH_MIX + time.view(np.uint64))
    if len(run_starts(hashes)) == len(hashes):  # the usual case, settled without the slow sort below
        return series
    order = np.lexsort((time, series.record))
    repeated = (np.diff(series.record[order]) == 0) & (time[order][1:] == time[order][:-1])
    earlier, later = order[:-1][repeated], order[1:][repeated]
    differs = series.p[earlier] != series.p[later]
    repeats = int(np.count_nonzero(~differs))
    if _has_quick_edits(series):
        replaced = later if _is_newest_first(series.record, time) else earlier
        kept = series.subset(np.delete(np.arange(len(order)), replaced))
        return replace(kept, repeats=repeats, superseded=int(np.count_nonzero(differs)))
    faults = _conflicts(series, earlier[differs], later[differs], joined, plan)
    kept = series.subset(np.delete(np.arange(len(order)), later))
    return replace(kept, faults=(*series.faults, *faults), repeats=repeats)


def _has_quick_edits(series: Series) -> bool:
    """Whether two values at one time are an edit and its correction, as they are in some exports."""
    preset = series.origins[0].link.draft.preset
    return bool(preset and preset.has_quick_edits) and len(series.origins) == 1 and series.time is not None


def _is_newest_first(record: np.ndarray, time: np.ndarray) -> bool:
    """Whether a record's rows mostly run back in time."""
    same_record = record[1:] == record[:-1]
    backward = np.count_nonzero(same_record & (time[1:] < time[:-1]))
    forward = np.count_nonzero(same_record & (time[1:] > time[:-1]))
    return bool(backward > forward)


def _conflicts(series: Series, earlier: np.ndarray, later: np.ndarray, joined: Join, plan: Plan) -> list[Fault]:
    def ask(positions: np.ndarray) -> Question:
        first, second = earlier[positions[0]], later[positions[0]]
        others = len(positions) - 1
        more = f" {counted(others, 'more row is', 'more rows are')} like it." if others else ""
        return Question(
            f"{quoted(series.name)} has two forecasts for record {joined.name(series.record[first])}"
            f"{'' if series.time is None else ' at one time'}: {series.where(first)} gives {series.p[first]:.10g}, "
            f"but {series.where(second)} gives {series.p[second]:.10g}.{more} "
            "Remove one, or say what tells them apart.",
            tuple(_tellers_apart(series, first, second)),
        )

    return [Fault(series.record[later], ask, skippable=False)] if len(later) else []


def _tellers_apart(series: Series, first: int, second: int) -> Iterator[Answer]:
    if series.origin[first] != series.origin[second]:
        return
    draft = series.origins[series.origin[first]].link.draft
    ids = [column.name for column in draft.get("id")]
    differing = [c for c in draft.free() if c.named and c.cell(series.row[first]) != c.cell(series.row[second])]
    for column in [c for c in differing if c.is_dates or not c.holds_fractions][:3]:
        if column.is_dates and series.time is None:
            yield Answer(f"{quoted(column.name)} is when each forecast was made", {"time": column.name})
        elif not draft.get("model"):
            yield Answer(f"{quoted(column.name)} names the forecaster", {"model": column.name})
        yield Answer(f"Each {quoted(column.name)} is a record of its own", {"id": [*ids, column.name]})
