"""Each forecast's entries, gathered from the columns and rows that hold them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from brierboard.common import limits
from brierboard.common.text import fold, quoted, stem
from brierboard.dataset.faults import Fault
from brierboard.dataset.forecast import Forecast, Origin
from brierboard.errors import Answer, InputError
from brierboard.intake.build.class_forecasts import read_option_rows, read_set
from brierboard.intake.build.forecast_column import ForecastColumn, ParsedForecast, read_column
from brierboard.intake.build.record_outcomes import RecordOutcomes
from brierboard.intake.build.repeats import without_repeats
from brierboard.intake.cells.faults import bad_cells
from brierboard.intake.records.join import Join, Link
from brierboard.intake.schema.model import ForecastSchema
from brierboard.intake.schema.presets import LEDGER, UNNAMED
from brierboard.reading.values.dates import NO_TIME


def read_series(joined: Join, outcomes: RecordOutcomes) -> tuple[dict[str, ParsedForecast], list[Fault]]:
    """The forecasts by name, and faults that belong to none of them."""
    links = [link for link in joined.links if link.source.get("forecast")]
    _check_withdrawals(joined, links)
    splits = {link: _split_by_model(link) for link in links}
    count = len(
        {(each.header, model) for link in links for each in link.source.schema.forecasts for model in splits[link]}
    )
    _check_read(", ".join(link.table.name for link in links[:3]), count)
    pieces: dict[str, list[ParsedForecast]] = {}
    faults = []
    for link in links:
        if link.source.get("model") and (unnamed := splits[link].pop("", None)) is not None:
            faults += bad_cells(link.table, link.source.get("model")[0], *link.pairs(unnamed), "names no forecaster")
        for forecast in link.source.schema.forecasts:
            whole = _read(link, forecast, splits[link], outcomes)
            for model, rows in splits[link].items():
                name = " ".join(filter(None, [model, forecast.name]))
                origin = Origin(link.file, forecast.header, name, model, forecast.scale, forecast.of)
                pieces.setdefault(_renamed(origin, link), []).append(whole.for_rows(rows, origin))
    named = {name: _with_blank_times(without_repeats(_merged(name, parts), joined)) for name, parts in pieces.items()}
    return named, faults


def _check_withdrawals(joined: Join, with_forecasts: Sequence[Link]) -> None:
    """A column of withdrawals that stands beside no forecast would do nothing."""
    if (holders := joined.in_role("until")) and not any(link.source.get("until") for link in with_forecasts):
        link, column = holders[0]
        raise InputError(
            f"{link.table.name} has no forecasts, so {quoted(column.name)} there can't say when each was withdrawn"
            ". Move that column to the file of forecasts.",
            Answer("Do without it", {"until": ""}),
            choices=["until"],
        )


def _read(
    link: Link, forecast: ForecastSchema, models: dict[str, np.ndarray | None], outcomes: RecordOutcomes
) -> ForecastColumn:
    if forecast.of == "classes":
        return read_set(link, forecast)
    if outcomes.layout:
        return read_option_rows(link, forecast, outcomes.layout, models)
    return read_column(link, forecast, outcomes)


def _check_read(where: str, count: int) -> None:
    remedy = "That is too many even to choose from. Keep fewer, or check which column names them."
    limits.check(where, count, limits.FORECASTS_READ, "forecasts", remedy)


def _renamed(origin: Origin, link: Link) -> str:
    names = link.source.schema.new_names
    is_the_file = not origin.model and len(link.source.schema.forecasts) == 1
    return names.get(origin.key) or names.get(stem(link.table.name) if is_the_file else origin.name) or origin.name


def _split_by_model(link: Link) -> dict[str, np.ndarray | None]:
    """Each forecaster's rows. None stands for all rows."""
    if not link.source.get("model"):
        return {"": None}
    coded = link.coded(link.source.get("model")[0])
    _check_read(link.table.name, len(coded.values) - 1)  # one value may be a blank
    spelled = coded.values.to_pylist()
    if link.source.preset and link.source.preset.allows_unnamed:
        spelled = [name or UNNAMED for name in spelled]
    # Ana and ana are one forecaster, under the first spelling. A ledger's names are already settled.
    keys = spelled if link.source.preset is LEDGER else [fold(name) for name in spelled]
    first_of = {key: position for position, key in reversed(list(enumerate(keys)))}
    codes = np.array([first_of[key] for key in keys], np.uint16)[coded.codes]
    rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return {name: own for name, own in zip(spelled, rows, strict=False) if len(own)}


def _merged(name: str, pieces: Sequence[ParsedForecast]) -> ParsedForecast:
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
        expires=any(part.expires for part in parts),
        outcome=_end_to_end([part.outcome for part in parts]),
        faults=tuple(fault for part in parts for fault in part.faults),
        time_doubts=tuple(doubt for part in parts for doubt in part.time_doubts),
    )
    return ParsedForecast(
        forecast,
        holders=tuple(piece.holders[0] for piece in pieces),
        snapped=sum(piece.snapped for piece in pieces),
        margins=_end_to_end([piece.margins for piece in pieces]),
    )


def _end_to_end(parts: Sequence[np.ndarray | None]) -> np.ndarray | None:
    given = [part for part in parts if part is not None]
    return np.concatenate(given) if given else None


def _with_blank_times(series: ParsedForecast) -> ParsedForecast:
    """With a fault for each entry that lacks its time, for the rules that need one."""
    forecast = series.forecast
    if forecast.time is None or not len(blank := np.flatnonzero(np.isnat(forecast.time))):
        return series
    faults = []
    for position, (link, column) in enumerate(series.holders):
        own = blank[forecast.origin[blank] == position]
        shown = (link.source.get("time") or [column])[0]
        complaint = "leaves open when this forecast was made"
        faults += bad_cells(link.table, shown, forecast.row[own], forecast.record[own], complaint)
    return replace(series, forecast=replace(forecast, untimed=tuple(faults)))
