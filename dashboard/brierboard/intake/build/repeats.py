"""Rows that give one forecast twice, for the same record and time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from brierboard.common.text import counted, listed, quoted
from brierboard.dataset.conditions import write_condition
from brierboard.dataset.faults import Fault
from brierboard.dataset.outcomes import Outcome
from brierboard.errors import Answer, Doubt, More
from brierboard.intake.build.forecast_column import ParsedForecast
from brierboard.intake.records.join import Join
from brierboard.intake.schema.binding import BoundFile
from brierboard.intake.schema.class_words import says_answerer
from brierboard.reading.values.dates import format_time
from brierboard.reading.vocabulary import says_model
from brierboard.scoring.arrays import HASH_MIX, run_starts, varies_within


def without_repeats(series: ParsedForecast, joined: Join) -> ParsedForecast:
    """One entry for each record and time: an exact repeat counts once, and a different value is a fault."""
    forecast = series.forecast
    if forecast.in_order or not len(forecast.p):
        return series
    time = np.zeros(len(forecast.p), np.int64) if forecast.time is None else forecast.time.view(np.int64)
    hashes = np.sort(forecast.record.astype(np.uint64) * HASH_MIX + time.view(np.uint64))
    if len(run_starts(hashes)) == len(hashes):  # the usual case, settled without the slow sort below
        return series
    order = np.lexsort((time, forecast.record))
    repeated = (np.diff(forecast.record[order]) == 0) & (time[order][1:] == time[order][:-1])
    earlier = order[:-1][repeated]
    later = order[1:][repeated]
    differs = forecast.p[earlier] != forecast.p[later]
    if differs.ndim > 1:
        differs = differs.any(axis=1)
    if forecast.outcome is not None:
        differs |= forecast.outcome[earlier] != forecast.outcome[later]
    if forecast.until is not None:
        differs |= forecast.until[earlier].view(np.int64) != forecast.until[later].view(np.int64)
    is_counted = ~_is_unscored_option(series, later)
    dropped = later
    if _has_quick_edits(series):
        dropped = later if is_newest_first(forecast.record, time) else earlier
        series = replace(series, superseded=int(np.count_nonzero(differs & is_counted)))
    elif differs.any():
        conflict = _conflict(series, earlier[differs], later[differs], joined)
        forecast = replace(forecast, faults=(*forecast.faults, conflict))
    kept = forecast.subset(np.delete(np.arange(len(order)), dropped))
    return replace(series, forecast=kept, repeats=int(np.count_nonzero(~differs & is_counted)))


def _is_unscored_option(series: ParsedForecast, entries: np.ndarray) -> np.ndarray:
    """The options of a multiple-choice question that is left out share a time, and are no repeats of each other."""
    source = series.link.source
    if not _has_quick_edits(series) or source.get("option") or not (source.preset and source.preset.yes_or_no):
        return np.zeros(len(entries), bool)
    header, plain = source.preset.yes_or_no
    if (kinds := source.table.find(header)) is None:
        return np.zeros(len(entries), bool)
    return kinds.text.take(series.forecast.row[entries]).to_numpy(zero_copy_only=False) != plain


def _has_quick_edits(series: ParsedForecast) -> bool:
    """Whether two values at one time are an edit and its correction, as they are in some exports."""
    preset = series.link.source.preset
    return bool(preset and preset.has_quick_edits) and len(series.holders) == 1 and series.forecast.time is not None


def is_newest_first(record: np.ndarray, time: np.ndarray) -> bool:
    """Whether a record's rows mostly run back in time."""
    same_record = record[1:] == record[:-1]
    backward = np.count_nonzero(same_record & (time[1:] < time[:-1]))
    forward = np.count_nonzero(same_record & (time[1:] > time[:-1]))
    return bool(backward > forward)


def _conflict(series: ParsedForecast, earlier: np.ndarray, later: np.ndarray, joined: Join) -> Fault:
    """`earlier` and `later` are pairs of entries that disagree."""
    forecast = series.forecast

    def gives(entry: int) -> str:
        link, column = series.holders[forecast.origin[entry]]
        given = listed([f"{p:.10g}" for p in np.atleast_1d(forecast.p[entry])])
        if forecast.outcome is not None:
            given += f" with the outcome {Outcome(forecast.outcome[entry]).name}"
        if forecast.until is not None and not np.isnat(forecast.until[entry]):
            given += f" until {format_time(forecast.until[entry])}"
        return f"{link.table.where(forecast.row[entry], column.name)} gives {given}"

    def ask(positions: np.ndarray) -> Doubt:
        first = earlier[positions[0]]
        second = later[positions[0]]
        others = len(positions) - 1
        more = f" {counted(others, 'more row is', 'more rows are')} like it." if others else ""
        link, _ = series.holders[forecast.origin[first]]
        is_one_file = forecast.origin[first] == forecast.origin[second]
        answers = tuple(tellers_apart(link.source, forecast.row[[first, second]])) if is_one_file else ()
        when = "" if forecast.time is None else " at one time"
        return Doubt(
            "rows-disagree",
            "question" if answers else "error",
            f"{quoted(forecast.name)} has two forecasts for record {joined.name(forecast.record[first])}{when}: "
            f"{gives(first)}, but {gives(second)}.{more} Remove one, or say what tells them apart.",
            answers,
            file=link.table.name,
        )

    return Fault(forecast.record[later], ask, skippable=False)


def tellers_apart(source: BoundFile, rows: Sequence[int] | np.ndarray) -> Iterator[Answer]:
    """Roles for the columns in which these rows, of one record, differ."""
    differing = [column for column in source.free() if column.named and len(set(map(column.cell, rows))) > 1]
    outcomes_differ = _outcomes_differ(source)
    for column in [c for c in differing if c.is_dates or not c.holds_fractions or c.few_values][:3]:
        name = quoted(column.name)
        roles = []
        if column.is_dates and not source.get("time"):
            roles.append(Answer(f"{name} is when each forecast was made", {"time": column.name}))
        elif not source.get("model"):
            roles.append(Answer(f"{name} names the forecaster", {"model": column.name}))
        apart = Answer(f"Each {name} is a record of its own", {"id": [*source.names("id"), column.name]})
        is_likelier = outcomes_differ and not (says_model(column.name) or says_answerer(column.name))
        yield from [apart, *roles] if is_likelier else [*roles, apart]
        if column.few_values and not column.is_dates:
            for cell in list(dict.fromkeys(map(column.cell, rows)))[:2]:
                only = More([write_condition(column.name, "=", cell)])
                yield Answer(f"Read only the rows where {name} is {quoted(cell)}", {"rows": only})


def _outcomes_differ(source: BoundFile) -> bool:
    """Whether rows with one id have different outcomes, as they do where each fold numbers its records afresh."""
    ids, outcomes = source.get("id"), source.get("outcome")
    return len(ids) == len(outcomes) == 1 and varies_within(outcomes[0].coded.codes, ids[0].coded.codes)
