"""What reading did, and what it doubts, once the files are joined."""

from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow.compute as pc

from brierboard import limits
from brierboard.errors import Answer, Finding, Question
from brierboard.intake.join import Join, Link
from brierboard.intake.outcomes import Outcome
from brierboard.intake.probabilities import headed_as_percent, is_percent
from brierboard.intake.record_outcomes import RecordOutcomes
from brierboard.intake.series import Series
from brierboard.intake.vocabulary import may_name_forecaster
from brierboard.plan import Plan
from brierboard.reading.table import Column
from brierboard.text import counted, quoted, quoted_list

Forecasts = Mapping[str, Series]


def remarks(joined: Join, outcomes: RecordOutcomes, forecasts: Forecasts, plan: Plan) -> Iterator[Finding]:
    for series in forecasts.values():
        if series.snapped:
            summary = (
                f"{counted(series.snapped, 'value')} of {quoted(series.name)} lay up to 0.000001 outside 0 to 1, and "
                "now stand at the nearer end. That is rounding noise, and needs nothing from you."
            )
            yield Finding("rounded", "note", summary, series.name)
        yield from _scale(series, plan)
    for link in joined.links:
        yield from _rows(link, forecasts)
        yield from _renaming(link, forecasts)
        for column in _possible_forecasters(link, forecasts)[:1]:
            summary = f"{_merged(link, column)} If it names the forecaster, say so (--model)."
            yield Finding("possible-forecaster", "note", summary, remedies=(_names_forecaster(column),))
    if outcomes.predicted:
        yield from _predicted(joined, outcomes)


def forecaster_questions(joined: Join, forecasts: Forecasts, plan: Plan) -> Iterator[Question]:
    """Several people's forecasts would otherwise pass for one person's updates."""
    for link in joined.links:
        if plan.model is None and link.draft.source.model is None:
            for column in [c for c in _possible_forecasters(link, forecasts) if may_name_forecaster(c.name)][:1]:
                answers = _names_forecaster(column), Answer("No, they are updates of one forecast", {"model": ""})
                yield Question(f"{_merged(link, column)} Does it name the forecaster?", answers)


def _possible_forecasters(link: Link, forecasts: Forecasts) -> list[Column]:
    draft = link.draft
    repeats = (series.has_repeats for series in forecasts.values() if series.origins[0].link is link)
    if draft.get("model") or draft.preset or not any(repeats):
        return []
    words = [c for c in draft.free() if may_name_forecaster(c.name) or not (c.is_numeric or c.is_dates)]
    varying = [c for c in words if 1 < len(pc.unique(c.sample)) <= limits.FORECASTS and _varies(link, c)]
    return sorted(varying, key=lambda column: not may_name_forecaster(column.name))


def _varies(link: Link, column: Column) -> bool:
    codes, one_of_each = link.take(column.coded.codes), np.zeros(link.records.max() + 1, np.int32)
    one_of_each[link.records] = codes
    return len(column.coded.values) <= limits.FORECASTS and bool((one_of_each[link.records] != codes).any())


def _merged(link: Link, column: Column) -> str:
    return f"{link.table.name}: a record's rows differ in {quoted(column.name)}, but only one of them is scored."


def _names_forecaster(column: Column) -> Answer:
    return Answer(f"{quoted(column.name)} names the forecaster", {"model": column.name})


def _scale(series: Series, plan: Plan) -> Iterator[Finding]:
    link, column = series.origins[0].link, series.origins[0].column
    if not len(series.p) or len(series.origins) > 1 or headed_as_percent(column):
        return
    told, signs = is_percent(link.table, column, link.draft.source, plan), column.numbers.percent
    if told and not signs.any() and column.numbers.values[series.row].max() <= 1:
        summary = (
            f"{quoted(series.name)} was read as percents, but never goes above 1, so it never says more than 1%. "
            "If it runs from 0 to 1, don't mark it as percents."
        )
        yield Finding("mixed-scales", "warning", summary, series.name)
    elif not told and signs.any() and 2 * np.count_nonzero(signs[series.row]) > len(series.row):
        bare = series.row[~signs[series.row] & (column.numbers.values[series.row] > 0)]
        if len(bare):
            row = bare[0]
            summary = (
                f"Most values of {quoted(series.name)} have a % sign, but {len(bare):,} lack one and are read from "
                f"0 to 1, as is {column.cell(row)} at {link.table.where(row)}. If they are percents, add the sign."
            )
            yield Finding("mixed-scales", "warning", summary, series.name)


def _rows(link: Link, forecasts: Forecasts) -> Iterator[Finding]:
    if link.draft.get("forecast"):
        by_column: dict[str, int] = {}
        for series in forecasts.values():
            if (origin := series.origins[-1]).link is link:
                by_column[origin.column.name] = by_column.get(origin.column.name, 0) + series.repeats
        repeats = max(by_column.values(), default=0)
    else:
        repeats = len(link.records) - int(np.count_nonzero(np.bincount(link.records)))
    if repeats:
        summary = f"{link.table.name}: {counted(repeats, 'row')} only repeated an earlier one. Each counts once."
        yield Finding("repeated-records", "note", summary)
    if link.rows is not None and (unused := link.table.rows - len(np.unique(link.rows))):
        summary = f"{link.table.name}: {counted(unused, 'row')} matched no record with a forecast, and went unused."
        yield Finding("skipped-lines", "note", summary)


def _renaming(link: Link, forecasts: Forecasts) -> Iterator[Finding]:
    if idle := [old for old, new in link.draft.source.names.items() if new not in forecasts]:
        summary = f"The plan renames {quoted_list(idle)}, but {link.table.name} has no such forecast. Check the name."
        yield Finding("ignored-column", "note", summary)


def _predicted(joined: Join, outcomes: RecordOutcomes) -> Iterator[Finding]:
    labels = quoted_list(sorted({column.name for link in joined.links for column in link.draft.get("predicted")}))
    reading = (
        f"There are more than two classes, so YES means that the prediction in {labels} was right."
        if outcomes.top_label
        else f"Confidence in the label in {labels} was turned into the probability of YES."
    )
    caution = (
        "A token's probability, or a chatbot's stated certainty, is no probability of the event until it has been "
        "checked as one: look at its reliability before you rely on it."
    )
    yield Finding("predicted-label", "note", f"{reading} {caution}")
    for link, label in outcomes.predicted.items():
        for column in link.draft.get("forecast"):
            on_no = column.numbers.values[label == Outcome.NO]
            if len(on_no) and (on_no < 0.5).all():
                summary = (
                    f"{quoted(column.name)} is under 0.5 wherever the label is NO, so it may be the probability of YES "
                    "already. If so, converting it is wrong: name no predicted label."
                )
                remedy = Answer("Don't convert it", {"predicted": ""}, typed="drop --predicted")
                yield Finding("predicted-label", "warning", summary, remedies=(remedy,))
