"""Each forecast's entries, gathered from the columns and rows that hold them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from brierboard import limits
from brierboard.dataset.faults import Fault
from brierboard.dataset.forecast import Forecast, Origin
from brierboard.errors import Answer, InputError
from brierboard.intake.build.class_forecasts import read_option_rows, read_set
from brierboard.intake.build.forecast_column import ForecastColumn, Series, read_column
from brierboard.intake.build.record_outcomes import RecordOutcomes
from brierboard.intake.build.repeats import without_repeats
from brierboard.intake.cells.faults import bad_cells
from brierboard.intake.detect.draft import stem
from brierboard.intake.records.join import Join, Link
from brierboard.intake.schema.presets import LEDGER, UNNAMED
from brierboard.plan import Plan
from brierboard.reading.dates import NO_TIME
from brierboard.text import fold, quoted, unique_names


def read_series(joined: Join, outcomes: RecordOutcomes, plan: Plan) -> tuple[dict[str, Series], list[Fault]]:
    """The forecasts by name, and faults that belong to none of them."""
    links = [link for link in joined.links if link.draft.get("forecast")]
    _check_withdrawals(joined, links)
    splits = {link: _split_by_model(link) for link in links}
    count = len({(header, model) for link in links for header in _headers(link) for model in splits[link]})
    _check_read(", ".join(link.table.name for link in links[:3]), count)
    wide = Counter(header for link in links if not link.draft.get("model") for header in _headers(link))
    pieces: dict[str, list[Series]] = {}
    faults = []
    for link in links:
        if link.draft.get("model") and (unnamed := splits[link].pop("", None)) is not None:
            faults += bad_cells(link.table, link.draft.get("model")[0], *link.pairs(unnamed), "names no forecaster")
        for header, whole in zip(_headers(link), _read(joined, link, splits[link], outcomes, plan), strict=True):
            for model, rows in splits[link].items():
                name = _name(link, header, model, several_files=len(links) > 1, taken=wide[header] > 1)
                origin = Origin(link.file, header, name, model)
                pieces.setdefault(_renamed(origin, link), []).append(whole.for_rows(rows, origin))
    named = {
        name: _with_blank_times(without_repeats(_merged(name, parts), joined, plan)) for name, parts in pieces.items()
    }
    return named, faults


def _check_withdrawals(joined: Join, with_forecasts: Sequence[Link]) -> None:
    """A column of withdrawals that stands beside no forecast would do nothing."""
    if (holders := joined.in_role("until")) and not any(link.draft.get("until") for link in with_forecasts):
        link, column = holders[0]
        raise InputError(
            f"{link.table.name} has no forecasts, so {quoted(column.name)} there can't say when each was withdrawn"
            ". Move that column to the file of forecasts.",
            Answer("Do without it", {"until": ""}),
            choices=["until"],
        )


def _headers(link: Link) -> list[str]:
    """What each of a file's forecasts is headed: its column's name, or the stem of its class columns."""
    if link.draft.class_sets:
        return unique_names([each.stem or stem(link.table.name) for each in link.draft.class_sets])
    return [column.name for column in link.draft.get("forecast")]


def _read(
    joined: Join, link: Link, models: dict[str, np.ndarray | None], outcomes: RecordOutcomes, plan: Plan
) -> Iterator[ForecastColumn]:
    """A file's forecasts, in the order of their headers."""
    columns = link.draft.get("forecast")
    if link.draft.class_sets:
        return (read_set(joined, link, each, plan) for each in link.draft.class_sets)
    if layout := outcomes.layout:
        return (read_option_rows(joined, link, column, layout, models=models, plan=plan) for column in columns)
    return (read_column(joined, link, column, outcomes, plan) for column in columns)


def _check_read(where: str, count: int) -> None:
    remedy = "That is too many even to choose from. Keep fewer, or check which column names them."
    limits.check(where, count, limits.FORECASTS_READ, "forecasts", remedy)


def _name(link: Link, header: str, model: str, *, several_files: bool, taken: bool) -> str:
    """A forecast's name, unless the user gives it another. `taken` says that another file has the same header."""
    alone = len(_headers(link)) == 1
    if model:
        return model if alone else f"{model} {header}"
    if several_files and alone and (taken or not link.draft.class_sets):
        return stem(link.table.name)
    return f"{stem(link.table.name)} {header}" if taken else header


def _renamed(origin: Origin, link: Link) -> str:
    names = link.draft.source.names
    is_the_file = not origin.model and len(_headers(link)) == 1
    return names.get(origin.key) or names.get(stem(link.table.name) if is_the_file else origin.name) or origin.name


def _split_by_model(link: Link) -> dict[str, np.ndarray | None]:
    """Each forecaster's rows. None stands for all rows."""
    if not link.draft.get("model"):
        return {"": None}
    coded = link.coded(link.draft.get("model")[0])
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


def _merged(name: str, pieces: Sequence[Series]) -> Series:
    """Entries under one name are one forecast, as when each month has a file of its own."""
    parts = [piece.forecast for piece in pieces]
    if len(parts) == 1:
        return replace(pieces[0], forecast=replace(parts[0], name=name))
    timed = any(part.time is not None for part in parts)
    times = [np.full(len(part.p), NO_TIME) if part.time is None else part.time for part in parts]
    date_only = [np.zeros(len(part.p), bool) if part.date_only is None else part.date_only for part in parts]
    withdraws = any(part.until is not None for part in parts)
    until = [np.full(len(part.p), NO_TIME) if part.until is None else part.until for part in parts]
    forecast = Forecast(
        name=name,
        origins=tuple(part.origins[0] for part in parts),
        record=np.concatenate([part.record for part in parts]),
        p=np.concatenate([part.p for part in parts]),
        row=np.concatenate([part.row for part in parts]),
        origin=np.repeat(np.arange(len(parts), dtype=np.int16), [len(part.p) for part in parts]),
        time=np.concatenate(times) if timed else None,
        date_only=np.concatenate(date_only) if timed else None,
        until=np.concatenate(until) if withdraws else None,
        outcome=_end_to_end([part.outcome for part in parts]),
        faults=tuple(fault for part in parts for fault in part.faults),
        time_doubts=tuple(doubt for part in parts for doubt in part.time_doubts),
    )
    return Series(
        forecast,
        holders=tuple(piece.holders[0] for piece in pieces),
        snapped=sum(piece.snapped for piece in pieces),
        margins=_end_to_end([piece.margins for piece in pieces]),
    )


def _end_to_end(parts: Sequence[np.ndarray | None]) -> np.ndarray | None:
    given = [part for part in parts if part is not None]
    return np.concatenate(given) if given else None


def _with_blank_times(series: Series) -> Series:
    """With a fault for each entry that lacks its time, for the rules that need one."""
    forecast = series.forecast
    if forecast.time is None or not len(blank := np.flatnonzero(np.isnat(forecast.time))):
        return series
    faults = []
    for position, (link, column) in enumerate(series.holders):
        own = blank[forecast.origin[blank] == position]
        shown = (link.draft.get("time") or [column])[0]
        complaint = "leaves open when this forecast was made"
        faults += bad_cells(link.table, shown, forecast.row[own], forecast.record[own], complaint)
    return replace(series, forecast=replace(forecast, untimed=tuple(faults)))
