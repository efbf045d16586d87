"""What reading did, and what it doubts, once the files are joined."""

from collections.abc import Iterator, Mapping

import numpy as np

from brierboard.dataset.outcomes import Outcome
from brierboard.errors import Answer, Doubt
from brierboard.intake.build.forecast_column import Series
from brierboard.intake.build.option_gaps import gap_warnings
from brierboard.intake.build.record_outcomes import RecordOutcomes
from brierboard.intake.cells.probabilities import headed_as_percent, is_percent
from brierboard.intake.cells.scales import ODDS, scale_of
from brierboard.intake.checks.forecasters import forecaster_findings
from brierboard.intake.checks.late_forecasts import time_warnings
from brierboard.intake.detect.class_numbers import shift_warning
from brierboard.intake.detect.scale_questions import possible_scale
from brierboard.intake.records.join import Join, Link
from brierboard.intake.schema.presets import UNNAMED
from brierboard.plan import Plan
from brierboard.scoring.arrays import distinct
from brierboard.text import counted, listed, percent, quoted, quoted_list

Forecasts = Mapping[str, Series]


def remarks(joined: Join, outcomes: RecordOutcomes, forecasts: Forecasts, plan: Plan) -> Iterator[Doubt]:
    for series in forecasts.values():
        name = series.forecast.name
        if series.snapped:
            yield snapped_note(name, series.snapped)
        yield from _scale(series, plan)
        yield from _export_quirks(series)
    yield from _margins(forecasts, plan)
    yield from gap_warnings(joined, outcomes.layout, plan)
    for link in joined.links:
        yield from _possible_scales(link, plan)
        yield from shift_warning(link.draft, plan)
        yield from _rows(link, forecasts)
        yield from _renaming(link, forecasts)
        yield from forecaster_findings(link, joined, forecasts, plan)
    yield from time_warnings(joined, plan)
    if outcomes.predicted:
        yield from _predicted(joined, outcomes)


def snapped_note(name: str, count: int) -> Doubt:
    summary = (
        f"{counted(count, 'value')} of {quoted(name)} lay up to 0.000001 outside 0 to 1, and "
        "now stand at the nearer end. That is rounding noise, and needs nothing from you."
    )
    return Doubt("rounded", "note", summary, forecast=name)


def _possible_scales(link: Link, plan: Plan) -> Iterator[Doubt]:
    draft = link.draft
    headed = {each.stem: next(iter(each.columns.values())) for each in draft.class_sets}
    for name, column in (headed or {column.name: column for column in draft.get("forecast")}).items():
        yield from possible_scale(draft, column, name, plan)


def _margins(forecasts: Forecasts, plan: Plan) -> Iterator[Doubt]:
    """What became of the bookmakers' margins."""
    taken = []
    lone = []
    for name, series in forecasts.items():
        link, column = series.holders[0]
        if series.margins is not None and len(series.margins):
            taken.append(f"{percent(float(series.margins.mean()))} for {quoted(name)}")
        elif series.margins is None and scale_of(link.draft, column, plan) in ODDS:
            lone.append(name)
    if taken:
        summary = f"Each set of odds was divided by its sum, which took out a mean margin of {listed(taken, 10)}."
        yield Doubt("overround", "note", summary)
    if lone:
        summary = (
            f"A lone price still holds the bookmaker's margin, so the probabilities of {quoted_list(lone)} run a "
            "little high. With a column of odds for each outcome, the margin is taken out."
        )
        yield Doubt("overround", "note", summary)


def _export_quirks(series: Series) -> Iterator[Doubt]:
    if series.superseded:
        summary = (
            f"{quoted(series.forecast.name)} changed {counted(series.superseded, 'forecast')} within the same second. "
            "The later edit counts, going by the order of the rows."
        )
        yield Doubt("repeated-records", "note", summary, forecast=series.forecast.name)
    if series.forecast.origins[0].model == UNNAMED:
        summary = f"Forecasts with no forecaster's name are scored together as {quoted(UNNAMED)}."
        yield Doubt("possible-forecaster", "note", f"{summary} If several people made them, fill in the names.")


def _scale(series: Series, plan: Plan) -> Iterator[Doubt]:
    link, column = series.holders[0]
    name = series.forecast.name
    if scale_of(link.draft, column, plan) or series.forecast.p.ndim > 1:
        return
    if not len(series.forecast.p) or len(series.holders) > 1 or headed_as_percent(column):
        return
    told = is_percent(link.table, column, link.draft.source, plan)
    if not told and not column.numbers.has_percent_signs:
        return
    signs = column.numbers.percent[series.forecast.row]
    if told and not signs.any() and column.numbers.values[series.forecast.row].max() <= 1:
        summary = (
            f"{quoted(name)} was read as percents, but never goes above 1, so it never says more than 1%. "
            "If it runs from 0 to 1, don't mark it as percents."
        )
        yield Doubt("mixed-scales", "warning", summary, forecast=name)
    elif not told and 2 * np.count_nonzero(signs) > len(series.forecast.row):
        bare = series.forecast.row[~signs & (column.numbers.values[series.forecast.row] > 0)]
        if len(bare):
            row = bare[0]
            summary = (
                f"Most values of {quoted(name)} have a % sign, but {len(bare):,} lack one and are read from "
                f"0 to 1, as is {column.cell(row)} at {link.table.where(row)}. If they are percents, add the sign."
            )
            yield Doubt("mixed-scales", "warning", summary, forecast=name)


def _rows(link: Link, forecasts: Forecasts) -> Iterator[Doubt]:
    if link.draft.get("forecast"):
        by_column: dict[str, int] = {}
        for series in forecasts.values():
            last_link, column = series.holders[-1]
            if last_link is link:
                by_column[column.name] = by_column.get(column.name, 0) + series.repeats
        repeats = max(by_column.values(), default=0)
    elif link.draft.get("option"):
        repeats = 0
    else:
        repeats = len(link.records) - int(np.count_nonzero(np.bincount(link.records)))
    if repeats:
        summary = f"{link.table.name}: {counted(repeats, 'row')} only repeated an earlier one. Each counts once."
        yield Doubt("repeated-records", "note", summary)
    if link.rows is not None and (unused := link.table.rows - len(distinct(link.rows))):
        summary = f"{link.table.name}: {counted(unused, 'row')} matched no record with a forecast, and went unused."
        yield Doubt("unmatched-rows", "note", summary)


def _renaming(link: Link, forecasts: Forecasts) -> Iterator[Doubt]:
    if idle := [old for old, new in link.draft.source.names.items() if new not in forecasts]:
        summary = f"The plan renames {quoted_list(idle)}, but {link.table.name} has no such forecast. Check the name."
        yield Doubt("unused-name", "note", summary)


def _predicted(joined: Join, outcomes: RecordOutcomes) -> Iterator[Doubt]:
    labels = quoted_list(sorted({column.name for link in joined.links for column in link.draft.get("predicted")}))
    reading = (
        f"There are more than two classes, so YES means that the prediction in {labels} was right."
        if outcomes.outcomes.top_label
        else f"Confidence in the label in {labels} was turned into the probability of YES."
    )
    caution = (
        "A token's probability, or a chatbot's stated certainty, is no probability of the event until it has been "
        "checked as one: look at its reliability before you rely on it."
    )
    yield Doubt("predicted-label", "note", f"{reading} {caution}")
    for link, label in outcomes.predicted.items():
        for column in link.draft.get("forecast"):
            on_no = column.numbers.values[label == Outcome.NO]
            if len(on_no) and (on_no < 0.5).all():
                summary = (
                    f"{quoted(column.name)} is under 0.5 wherever the label is NO, so it may be the probability of YES "
                    "already. If so, converting it is wrong: name no predicted label."
                )
                remedy = Answer("Don't convert it", {"predicted": ""})
                yield Doubt("predicted-label", "warning", summary, (remedy,))
